import gzip

import pytest

from tests.formats.helpers import EXAMPLES, SAMPLES, SUFFIXES, ZEROS


@pytest.mark.parametrize("format", SAMPLES)
def test_the_name_gives_the_format(cli, tmp_path, format):
    output = tmp_path / f"out.{SUFFIXES[format]}.gz"
    status, _, err = cli("convert", EXAMPLES / "sample.conllu", "-o", output)
    assert (status, gzip.decompress(output.read_bytes())) == (0, SAMPLES[format])
    for kind in ("multiword tokens", "entity types", "entity attributes", "bridging", "comments"):
        assert (kind in err) == (format != "conllu")
    assert ("lemmas" in err) == (format in ("conll2012", "jsonl"))
    assert ("speakers" in err) == (format == "semeval")


def test_pipes_and_overrides(cli):
    outcome = cli("convert", "-", "--from", "conll2012", "--to", "jsonl", stdin="It (1)\nis -\n")
    assert outcome.err == "" and '"sentences": [["It", "is"]]' in outcome.out
    assert cli("convert", EXAMPLES / "sample.conll").status == 2
    assert "no documents" in cli("convert", "-", "--to", "jsonl").err


def test_unread_columns_and_fields_are_reported(cli):
    parsed = SAMPLES["conll2012"].replace(b"NNP\t*", b"NNP\t(NP*)")
    assert "other columns" in cli("convert", "-", "--to", "conllu", stdin=parsed).err
    assert cli("convert", "-", "--to", "conllu", stdin=SAMPLES["conll2012"]).err == ""
    line = '{"tokens": ["a"], "ner": [1]}'
    assert "the field `ner`" in cli("convert", "-", "--to", "conllu", stdin=line).err


def test_a_bad_document_spoils_no_file(cli, tmp_path):
    path, output = tmp_path / "corpus.conllu", tmp_path / "out.conllu"
    bad = SAMPLES["conllu"].replace(b"Entity=e6)", b"A=b")
    path.write_bytes(bad)
    output.write_bytes(b"old")
    assert cli("convert", path, "-o", output).status == 1
    assert output.read_bytes() == b"old"
    status, _, err = cli("convert", path, "-o", output, "--on-error", "skip")
    assert status == 0 and "skipped" in err and "'call'" in err
    assert output.read_bytes() == bad[: bad.index(b"# newdoc id = call")]


def test_an_input_is_never_overwritten(cli, tmp_path):
    path = tmp_path / "corpus.conllu"
    path.write_bytes(SAMPLES["conllu"])
    for source in (path, tmp_path):
        status, _, err = cli("convert", source, "-o", path, "--to", "jsonl")
        assert status == 2 and "is also an input" in err
    assert path.read_bytes() == SAMPLES["conllu"]


def test_a_folder_is_converted_in_name_order(cli, tmp_path):
    (tmp_path / "part").mkdir()
    lines = [f'{{"tokens": ["{word}"]}}\n' for word in "ab"]
    (tmp_path / "part/2.jsonl").write_text(lines[1])
    (tmp_path / "part/1.jsonl").write_text(lines[0])
    assert cli("convert", tmp_path, "--to", "jsonl") == (0, "".join(lines), "")


def test_mentions_are_dropped_only_on_request(cli, tmp_path):
    output = tmp_path / "out.conll"
    status, _, err = cli("convert", "-", "-o", output, stdin=ZEROS)
    assert status == 1 and "--lossy" in err and not output.exists()
    status, _, err = cli("convert", "-", "-o", output, "--lossy", stdin=ZEROS)
    assert status == 0 and "mentions of zeros were left out (1)" in err


def test_an_encoding_can_be_named(cli):
    row = "Žofie (1)\n".encode("iso8859-2")
    options = "--from", "conll2012", "--to", "jsonl", "--encoding", "iso8859-2"
    assert '"Žofie"' in cli("convert", "-", *options, stdin=row).out


@pytest.mark.parametrize("command", ["convert", "resolve", "train"])
def test_a_wildcard_after_the_output_option_costs_no_file(cli, tmp_path, command):
    paths = [tmp_path / f"{name}.conllu" for name in "abc"]
    for path in paths:
        path.write_bytes(SAMPLES["conllu"])
    status, _, err = cli(command, "-o", *paths)
    assert status == 2 and "wildcard" in err and paths[0].read_bytes() == SAMPLES["conllu"]
    # With the inputs first, only a model is no replacement for a corpus.
    assert cli(command, *paths[1:], "-o", paths[0]).status == (2 if command == "train" else 0)


@pytest.mark.parametrize("pattern", ["ch*.txt", "*_raw.txt", "ch*_raw.txt"])
def test_a_wildcard_that_matches_part_of_a_folder_costs_no_file(cli, tmp_path, pattern):
    for name in ("ch1_raw.txt", "ch2_raw.txt", "notes.txt"):
        (tmp_path / name).write_text("Tom left. He ran.")
    paths = sorted(tmp_path.glob(pattern))
    status, _, err = cli("resolve", "-o", *paths)
    assert status == 2 and "wildcard" in err and paths[0].read_text() == "Tom left. He ran."
    for _ in range(2):
        assert cli("resolve", "-o", paths[0].with_suffix(".html"), paths[0]).status == 0


@pytest.mark.parametrize(
    "arguments",
    [
        ["resolve", "in/a.txt", "-o", ""],
        ["resolve", "in/a.txt", "-m", ""],
        ["resolve", ""],
        ["sweep", "in/a.txt", "-o", ""],
        ["mine", "in/a.txt", "-o", "t.assoc", "--work", ""],
    ],
)
def test_an_empty_name_is_not_the_current_folder(cli, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    for path in (tmp_path / "in/a.txt", tmp_path / "a.txt"):
        path.write_text("Tom left. He ran.")
    status, _, err = cli(*arguments)
    assert status == 2 and "the name is empty" in err
    assert (tmp_path / "a.txt").read_text() == "Tom left. He ran."
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "in"]


def test_a_file_of_another_kind_can_be_skipped(cli, tmp_path):
    (tmp_path / "a.csv").write_text("a,b")
    (tmp_path / "b.jsonl").write_bytes(SAMPLES["jsonl"])
    assert cli("convert", tmp_path, "--to", "jsonl").status == 1
    status, out, err = cli("convert", tmp_path, "--to", "jsonl", "--on-error", "skip")
    assert (status, out.encode()) == (0, SAMPLES["jsonl"]) and "a.csv: this is a CSV" in err
