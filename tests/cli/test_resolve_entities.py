"""`--entities` and `--details`."""

import csv
import io
import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import corefx
from corefx.entities.listed import checked_entity
from corefx.formats.entity_files import read_entities

TEXT = 'Lizzy met Tom at the gate. "I am late," said Eliza.'
LIZZY = {"name": "Zoë Bennet", "aliases": ["Lizzy", "Eliza"], "gender": "female", "type": None}
ACME = {"name": "Acme", "aliases": ["Acme, Inc."], "gender": None, "type": "firm"}
CLEAN = 'name,aliases,gender,type\nZoë Bennet,Lizzy; Eliza,female,\nAcme,"Acme, Inc.",,firm\n'


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cast.csv").write_text(CLEAN, "utf-8")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("a", "\ufeffThe cast\n\n" + CLEAN.replace("Lizzy; Eliza", '"Lizzy, Eliza"')),
        ("a.csv", CLEAN.replace("Lizzy; Eliza", "\"['Lizzy', 'Eliza']\"").replace(",,", ",N/A,")),
        ("a.csv", "Name;Alias 1;Alias 2;GENDER;Type\nZoë\xa0Bennet;Lizzy;Eliza;Woman;\n;;;;\n"
         "Acme;Acme, Inc.;;;firm\n"),
        ("a.tsv", "name\talias\tgender\ttype\nZoë Bennet\tLizzy\tfemale\nZoë Bennet\tEliza\tfemale"
         "\nAcme\tAcme, Inc.\t\tfirm\n"),
        ("a.json", json.dumps([LIZZY, ACME], indent=2)),
        ("a.json", json.dumps({"entities": [LIZZY, ACME]}, indent=2)),
        ("a.jsonl", json.dumps(LIZZY | {"aliases": "Lizzy|Eliza"}) + "\n" + json.dumps(ACME)),
    ],
    ids=range(8),
)  # fmt: skip
def test_a_list_as_people_save_it(name, content):
    Path(name).write_text(content, "utf-8")
    assert read_entities(name, checked_entity) == [LIZZY, ACME]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "name,gender\nAda,f\nTom,tall\n", "a.csv, line 3: gender must be"),
        ("a.csv", "name,gender\n,f\n", "a.csv, line 2: a name must be"),
        ("a.csv", "name,aliases\nAda,A,B\n", "a.csv, line 2: the row has 3 cells"),
        ("a.csv", "name,aliases\nAda,['A\n", "a.csv, line 2: the list of aliases"),
        ("a.csv", "Who,Aliases\nAda,A\n", "a.csv: no columns are called name, among Who, Aliases"),
        ("a.json", '[\n{"name": "A"},\n{"nom": "B"}]', "a.json, line 3: an entity needs a `name`"),
        ("a.json", '[{"name": "A", "aliases": [3]}]', "a.json, line 1: a name must be"),
        ("a.json", '{"entities": [{"name": "A"}, 3]}', "a.json: entity 2: expected a JSON object"),
        ("a.json", "", "a.json: it lists no entities"),
    ],
)
def test_a_bad_list_names_its_file_line_and_cause(cli, name, content, message):
    Path(name).write_text(content)
    outcome = cli("resolve", "--entities", name, stdin=TEXT)
    assert (outcome.status, outcome.out) == (1, "") and message in outcome.err


def test_an_unread_column_is_named_and_the_list_is_never_replaced(cli):
    Path("a.csv").write_text("name,nicknames\nAda,A\n")
    assert "not nicknames" in cli("resolve", "--entities", "a.csv", stdin=TEXT).err
    assert "also an input" in cli("resolve", "--entities", "a.csv", "-o", "a.csv", stdin=TEXT).err


def test_details_are_those_of_the_api_and_replace_no_field(cli):
    given = {"text": TEXT, "entities": {"urls": []}, "quotes": 0, "gender": "x", "aliases": []}
    options = "resolve", "--entities", "cast.csv", "--details"
    record = json.loads(cli(*options, stdin=json.dumps(given)).out)
    expected = corefx.load().resolve(TEXT, entities=[LIZZY, ACME]).to_dict()
    assert {name: record[name] for name in given} == given
    assert record["coref_entities"] == expected["entities"]
    assert record["coref_quotes"] == expected["quotes"]
    assert (
        record["coref_entities"][0]["name"] == record["coref_quotes"][0]["speaker"] == "Zoë Bennet"
    )
    cli(*options, "-o", "a.parquet", stdin=TEXT)
    (row,) = pq.read_table("a.parquet").to_pylist()
    assert (row["coref_entities"], row["coref_quotes"]) == (
        expected["entities"],
        expected["quotes"],
    )


def test_details_count_the_apostrophe_of_a_guarded_cell(cli):
    out = cli(
        "resolve", "--entities", "cast.csv", "--details", "--to", "csv", stdin=f"- {TEXT}"
    ).out
    (row,) = csv.DictReader(io.StringIO(out))
    (quote,), entity = json.loads(row["coref_quotes"]), json.loads(row["coref_entities"])[0]
    assert row["text"][quote["start_char"] : quote["end_char"]] == quote["text"]
    for span in (quote["speaker_span"], entity["mentions"][0]):
        assert row["text"][slice(*span)] == "Lizzy"
