import json
import re

import pytest

from tests.formats.helpers import EXAMPLES, SAMPLES

KEY, RESPONSE = EXAMPLES / "sample.conllu", EXAMPLES / "response.conllu"


def test_the_table_shows_its_settings(cli):
    status, out, err = cli("score", KEY, RESPONSE)
    assert (status, err) == (0, "")
    assert "match exact, singletons drop" in out
    assert re.search(r"MUC +75.00 +60.00 +66.67\n", out)


def test_json_has_fractions(cli):
    result = json.loads(cli("score", KEY, "-", "--json", stdin=RESPONSE.read_bytes()).out)
    assert result["muc"] == pytest.approx({"precision": 0.75, "recall": 0.6, "f1": 2 / 3})
    mean = sum(result[metric]["f1"] for metric in ("muc", "bcub", "ceafe")) / 3
    assert result["conll"] == pytest.approx(mean)
    kept = json.loads(cli("score", KEY, RESPONSE, "--json", "--singletons", "keep").out)
    assert kept["conll"] != result["conll"] and kept["settings"]["singletons"] == "keep"


def test_breakdowns_intervals_comparison_and_report(cli, tmp_path):
    options = "--by", "genre", "--by", "document", "--intervals", "--against", RESPONSE
    result = json.loads(cli("score", KEY, KEY, *options, "--json").out)
    assert result["by_genre"]["fiction"]["conll"] == result["by_document"]["call"]["conll"] == 1
    assert result["intervals"]["conll"] == [1, 1]
    assert result["against"]["muc"]["gain"] == pytest.approx(1 / 3)
    out = cli("score", KEY, KEY, *options, "--report", tmp_path / "errors.html").out
    assert "+33.33" in out and "conversation" in out
    assert "Missed links" in (tmp_path / "errors.html").read_text("utf-8")


def test_a_report_cannot_replace_a_corpus(cli, tmp_path):
    assert cli("score", KEY, KEY, "--report", tmp_path / "key.conllu").status == 2
    assert not list(tmp_path.iterdir())
    (corpus := tmp_path / "key.html").write_bytes(KEY.read_bytes())
    (link := tmp_path / "errors.html").symlink_to(corpus)
    for files in [corpus, KEY], [KEY, corpus], [KEY, KEY, "--against", corpus]:
        status, _, err = cli("score", *files, "--from", "conllu", "--report", link)
        assert status == 2 and "is also an input" in err
    assert corpus.read_bytes() == KEY.read_bytes()


def test_the_encoding_can_be_named(cli, tmp_path):
    line = '{"tokens": ["Łódź", "it"], "clusters": [[[0, 0], [1, 1]]]}'
    (key := tmp_path / "key.jsonl").write_bytes(line.encode("cp1250"))
    options = "--encoding", "cp1250", "--report", tmp_path / "errors.html"
    assert cli("score", key, key, *options).status == 0
    assert "Łódź" in (tmp_path / "errors.html").read_text("utf-8")


def test_a_repeated_span_is_named(cli):
    response = SAMPLES["jsonl"].replace(b"[[0, 0], [9, 9]]", b"[[0, 0], [7, 7], [9, 9]]")
    status, _, err = cli("score", KEY, "-", stdin=response)
    assert status == 0 and "'He' (tokens 8 to 8) is in two entities" in err


def test_a_bad_document_stops_or_is_skipped(cli):
    response = SAMPLES["conll2012"].replace(b"\t0)\n", b"\t-\n", 1)
    status, out, err = cli("score", KEY, "-", stdin=response)
    assert (status, out) == (1, "") and "line 2: document 'cafe'" in err
    status, out, err = cli("score", KEY, "-", "--on-error", "skip", "--json", stdin=response)
    assert (status, json.loads(out)["conll"]) == (0, 1) and "skipped" in err


def test_nothing_to_score_is_an_error(cli, tmp_path):
    (tmp_path / "empty").touch()
    status, _, err = cli("score", tmp_path / "empty", tmp_path / "empty")
    assert status == 1 and "no documents" in err


def test_a_key_without_entities_is_refused(cli, tmp_path):
    (tmp_path / "key.jsonl").write_text('{"tokens": ["a", "b"]}')
    status, _, err = cli("score", tmp_path / "key.jsonl", tmp_path / "key.jsonl")
    assert status == 1 and "key.jsonl: the key has no mention" in err


def test_a_document_that_resolve_skipped_is_explained(cli):
    line = '{"doc_key": "cafe", "clusters": [], "error": "too long"}'
    assert "only an error: too long" in cli("score", KEY, "-", stdin=line).err
