import csv
import io
import json

TEXTS = {"a": "Ada Lovelace wrote a program. She died.", "=b()": "We admire Lovelace."}
LINES = "".join(json.dumps({"id": key, "text": text}) + "\n" for key, text in TEXTS.items())


def test_a_table_has_a_row_for_each_mention_and_no_formula(cli):
    status, out, _ = cli("link", stdin=LINES)
    header, *rows = csv.reader(io.StringIO(out))
    assert status == 0
    assert ",".join(header) == "entity,name,aliases,type,document,index,start_char,end_char"
    assert {tuple(row[:4]) for row in rows} == {("0", "Ada Lovelace", "Lovelace", "person")}
    spans = [["a", "0", "0", "12"], ["a", "0", "30", "33"], ["'=b()", "1", "10", "18"]]
    assert [row[4:] for row in rows] == spans


def test_a_folder_gives_a_line_for_each_entity(cli, tmp_path):
    (tmp_path / "in").mkdir()
    for number, text in enumerate(TEXTS.values()):
        (tmp_path / f"in/{number}.txt").write_text(text, "utf-16")
    outcome = cli("link", tmp_path / "in", "-o", tmp_path / "out.jsonl", "-j", 2)
    assert "1 entity in 2 documents" in outcome.err
    entity = json.loads((tmp_path / "out.jsonl").read_text())
    assert entity["mentions"] == [[0, 0, 12], [0, 30, 33], [1, 10, 18]]
    assert entity["documents"] == {str(n): str(tmp_path / f"in/{n}.txt") for n in range(2)}


def test_a_table_is_read_by_its_fields(cli, tmp_path):
    (tmp_path / "in.csv").write_text("key;body\nx;Ada left.\n")
    fields = "--text-field", "body", "--id-field", "key"
    out = cli("link", tmp_path / "in.csv", *fields, "--to", "tsv").out
    assert out.splitlines()[1].split("\t") == ["0", "Ada", "", "person", "x", "0", "0", "3"]


def test_known_entities_give_their_names(cli, tmp_path):
    (tmp_path / "cast.csv").write_text("name,aliases\n=Countess,Ada Lovelace\n")
    out = cli("link", "--entities", tmp_path / "cast.csv", stdin=LINES).out
    assert next(csv.DictReader(io.StringIO(out)))["name"] == "'=Countess"


def test_a_bad_line_stops_or_is_skipped_and_keeps_its_index(cli):
    lines = '{"text": "It rained."}\n{"text": 7}\n' + LINES
    stopped = cli("link", stdin=lines)
    assert (stopped.status, stopped.out) == (1, "") and "standard input, line 2" in stopped.err
    skipped = cli("link", "--on-error", "skip", "--to", "jsonl", stdin=lines)
    assert json.loads(skipped.out)["documents"] == {"2": "a", "3": "=b()"}


def test_no_file_is_damaged(cli, tmp_path):
    old = tmp_path / "old.jsonl"
    old.write_text(LINES)
    assert cli("link", old, "-o", old).status == 2
    assert cli("link", "-o", old, "--on-error", "skip", stdin='{"text": 7}\n').status == 1
    assert cli("link", old, "-o", tmp_path / "out.html").status == 2
    assert cli("link", old, "-o", f"{tmp_path}/out/").status == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == [LINES]


def test_texts_without_a_name_give_only_the_header(cli):
    assert cli("link", stdin="It rained.").out.count("\n") == 1
