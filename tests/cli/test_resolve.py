import gzip
import json
import re
import shlex
from pathlib import Path

import pytest

import corefx
from tests.formats.helpers import ZEROS

EXAMPLES = Path(__file__).parents[2] / "examples"
TINY = EXAMPLES / "tiny.conllu"
DOGS = "The café’s dog ran.\r\nThe dog slept."


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.delenv("NO_COLOR", raising=False)


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def spans(text):
    clusters = corefx.load().resolve(text).get_clusters(as_strings=False)
    assert clusters
    return json.loads(json.dumps(clusters))


def test_text_is_shown_with_its_entities(cli, monkeypatch):
    status, out, err = cli("resolve", EXAMPLES / "story.txt")
    assert (status, err) == (0, "")
    assert out.startswith("[Ada Okafor]₁ kept") and "\x1b" not in out
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[" in cli("resolve", EXAMPLES / "story.txt").out


def test_rewriting_standard_input(cli):
    outcome = cli("resolve", "--rewrite", "--threshold", "0", stdin="Tom left.\r\nHe ran.\r\n")
    assert outcome == (0, "Tom left.\r\nTom ran.\r\n", "")


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_common_encoding_gives_the_same_line(cli, encoding):
    Path("a.txt").write_bytes(DOGS.encode(encoding))
    status, out, err = cli("resolve", "a.txt", "--to", "jsonl")
    assert lines(out) == [{"id": "a.txt", "text": DOGS, "clusters": spans(DOGS), "offsets": "char"}]
    assert (status, err) == (0, "")


def test_another_encoding_can_be_named(cli):
    out = cli("resolve", "--encoding", "koi8-r", "--to", "jsonl", stdin="Анна".encode("koi8-r")).out
    assert lines(out)[0]["text"] == "Анна"


@pytest.mark.parametrize("damage", [b"\xe2\x80", b"\xff and more", b"caf\xe9 "])
def test_damaged_utf8_is_refused_and_not_garbled(cli, damage):
    status, out, err = cli("resolve", stdin="Zoë’s dog\nran ".encode() + damage)
    assert (status, out) == (1, "") and "line 2: the byte" in err and "--encoding" in err


@pytest.mark.parametrize(
    "text", ["", " \n", "# Title\n\n1 dog", "{braces} open", "1\t2\t3", f"{DOGS}\0"]
)
def test_prose_is_not_taken_for_a_corpus(cli, text):
    assert lines(cli("resolve", "--to", "jsonl", stdin=text).out)[0]["text"] == text


def test_json_lines_keep_their_fields_and_their_order(cli):
    records = [{"text": DOGS, "tags": [n, "\u2028\ud83d"]} for n in range(9)] + [{"text": ""}]
    Path("in.gz").write_bytes(gzip.compress("\n\n".join(map(json.dumps, records)).encode()))
    added = [{"clusters": spans(DOGS)}] * 9 + [{"clusters": []}]
    expected = [old | new | {"offsets": "char"} for old, new in zip(records, added, strict=True)]
    assert lines(cli("resolve", "in.gz", "--jobs", 3).out) == expected


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_lines_as_other_systems_save_them(cli, ending, encoding):
    data = ending.join([json.dumps({"text": DOGS}, ensure_ascii=False)] * 2).encode(encoding)
    assert [line["text"] for line in lines(cli("resolve", stdin=data).out)] == [DOGS] * 2


def test_json_lines_with_given_mentions_and_rewriting(cli):
    record = json.dumps(
        {"text": "Tom left. He saw Rome.", "mentions": [[0, 3], [10, 12], [17, 20]]}
    )
    options = "--mentions", "given", "--singletons", "keep", "--rewrite", "--threshold", 0
    (line,) = lines(cli("resolve", *options, stdin=record).out)
    assert line["clusters"] == [[[0, 3], [10, 12]], [[17, 20]]]
    assert line["resolved_text"] == "Tom left. Tom saw Rome."


def test_a_bad_line_stops_the_batch_or_keeps_its_place(cli):
    good = json.dumps({"text": DOGS})
    Path("in.jsonl").write_text("\n".join([good, '{"text": "cut', '{"id": 3, "body": "x"}', good]))
    Path("out.jsonl").write_text("old")
    status, _, err = cli("resolve", "in.jsonl", "-o", "out.jsonl")
    assert status == 1 and "in.jsonl, line 2" in err and Path("out.jsonl").read_text() == "old"
    status, out, err = cli("resolve", "in.jsonl", "--on-error", "skip")
    assert status == 0 and "line 2" in err and "line 3: it needs a `text` field" in err
    assert ["error" in line for line in lines(out)] == [False, True, True, False]
    assert lines(out)[2]["id"] == 3 and lines(out)[3]["clusters"] == spans(DOGS)


def test_a_bad_corpus_document_can_be_skipped(cli):
    Path("in.conllu").write_text(TINY.read_text().replace("Entity=e2)|", "", 1))
    assert cli("resolve", "in.conllu").status == 1
    status, out, err = cli("resolve", "in.conllu", "--on-error", "skip")
    assert status == 0 and "'keys'" in err and out.count("# newdoc") == 5


def test_a_folder_is_read_in_order_and_what_is_left_out_is_reported(cli):
    Path("in/deep").mkdir(parents=True)
    for name in ("b.md", "a.txt", "deep/c.txt", ".hidden.txt", "photo.png"):
        Path("in", name).write_text(DOGS, "utf-8")
    Path("in/binary.txt").write_bytes(bytes(range(256)))
    status, out, err = cli("resolve", "in", "--to", "jsonl", "--on-error", "skip")
    assert [line["id"] for line in lines(out)] == [
        f"in/{name}" for name in ("a.txt", "b.md", "binary.txt", "deep/c.txt")
    ]
    assert status == 0 and "photo.png" in err and "binary.txt: this is not a text" in err


@pytest.mark.parametrize("name", ["out.conllu.gz", "out.conll", "out.semeval", "out.jsonl"])
def test_the_output_name_chooses_a_format_that_can_be_resolved_again(cli, name):
    assert cli("resolve", TINY, "--mentions", "given", "-o", name).status == 0
    assert cli("resolve", name, "--mentions", "given", "-o", "again.conllu").status == 0
    for path in (name, "again.conllu"):
        scores = corefx.score(TINY, path, singletons="keep")
        assert scores.mentions.f1 == 1 and scores.conll > 0.7


def test_raw_text_can_become_a_corpus_or_a_page(cli):
    for name in ("out.conllu", "out.html"):
        assert (
            cli("resolve", EXAMPLES / "story.txt", "-o", name, "--singletons", "drop").status == 0
        )
    (document,) = corefx.read("out.conllu")
    assert document.has_syntax and min(map(len, document.mentions.clusters())) > 1
    assert Path("out.html").read_text("utf-8").startswith("<!doctype html>")


def test_given_mentions_ignore_the_files_entities(cli):
    merged = TINY.read_text().replace("(e1-person-1)", "(e4-place-1)")
    assert merged != TINY.read_text()
    outputs = [
        cli("resolve", "--mentions", "given", stdin=text) for text in (TINY.read_text(), merged)
    ]
    assert outputs[0] == outputs[1] and "Entity=" in outputs[0].out


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["missing.txt"], 1, "missing.txt: no such file"),
        (["a.txt", "-m", "a.txt"], 1, "not a corefx model"),
        (["a.txt", "-o", "nowhere/out.html"], 2, "nowhere/out.html: its folder does not exist"),
        (["a.txt", "--mentions", "given"], 1, "plain text has no mentions"),
        (["a.txt", "--encoding", "ascii"], 1, "line 1: the byte 0xC3 is not ASCII"),
        (["a.txt", "--encoding", "base64"], 2, "unknown encoding"),
        (["a.txt", "-o", "a.txt"], 2, "also an input"),
        (["a.txt", "-o", "out.xlsx"], 2, "--to"),
        (["a.txt", "--to", "xml"], 2, "text, html, csv"),
        (["a.txt", "--rewrite", "-o", "out.html"], 2, "--rewrite"),
        (["a.txt", "--threshold", "0.5"], 2, "--rewrite"),
        (["a.txt", "--style", "annotate"], 2, "--rewrite"),
        (["a.txt", "--chunk-size", "9", "--chunk-overlap", "9"], 2, "smaller"),
        (["a.txt", "--chunk-size", "9", "-o", "out.html"], 2, "JSON or a table"),
        (["a.txt", "--chunk-size", "9", "--rewrite"], 2, "without --rewrite"),
        (["a.txt", "-o", "./"], 2, "also an input"),
        (["a.txt", "--jobs", "0"], 2, "--jobs"),
    ],
)
def test_mistakes_get_a_plain_message_and_write_nothing(cli, arguments, status, message):
    Path("a.txt").write_bytes(DOGS.encode())
    outcome = cli("resolve", *arguments)
    assert (outcome.status, outcome.out) == (status, "") and message in outcome.err
    assert [path.read_bytes() for path in Path().iterdir()] == [DOGS.encode()]


@pytest.mark.parametrize("suffix", ["conll", "conllu", "jsonl"])
def test_input_without_documents_replaces_no_output(cli, suffix):
    Path(f"in.{suffix}").write_text("\n")
    (old := Path(f"out.{suffix}")).write_text("old")
    outcome = cli("resolve", f"in.{suffix}", "-o", old)
    assert outcome.status == 1 and f"in.{suffix}: there are no documents" in outcome.err
    assert old.read_text() == "old"


def test_a_text_field_that_is_no_string_is_shown(cli):
    assert "`text` must be a string, not null" in cli("resolve", stdin='{"text": null}').err


def test_the_manuals_console_examples_print_what_it_shows(cli):
    page = (EXAMPLES.parent / "docs/command-line.md").read_text("utf-8")
    examples = re.findall(r"```console\n\$ (.*?)\n(.*?)```", page, re.DOTALL)
    assert examples
    for command, shown in examples:
        _echo, text, _pipe, _corefx, *arguments = shlex.split(command)
        assert cli(*arguments, stdin=text + "\n") == (0, shown, "")


@pytest.mark.parametrize("first", ["nonsense", '{"doc_key": "a"}', '{"sentences": [[3]]}'])
def test_each_json_line_is_judged_alone(cli, first):
    good = [{"sentences": [["Tom"]]}, {"text": DOGS}, {"text": DOGS, "sentences": []}]
    Path("in.jsonl").write_text("\n".join([first, *map(json.dumps, good)]))
    bad, tokens, *texts = lines(cli("resolve", "in.jsonl", "--on-error", "skip").out)
    kept = json.loads(first) if first[0] == "{" else {}
    assert "line 1" in bad.pop("error") and bad == kept | {"clusters": []}
    assert tokens.keys() == {"sentences", "clusters"}
    assert [text["clusters"] for text in texts] == [spans(DOGS)] * 2


def test_fastcorefs_strings_follow_the_new_clusters(cli):
    line = json.dumps({"text": DOGS, "clusters": [], "clusters_strings": [["old"]]})
    (answer,) = lines(cli("resolve", stdin=line).out)
    expected = [[DOGS[start:end] for start, end in cluster] for cluster in spans(DOGS)]
    assert answer["clusters_strings"] == expected


@pytest.mark.parametrize(("format", "mark"), [("text", "]₁"), ("html", 'data-entity="1"')])
def test_the_views_show_singletons_on_request(cli, format, mark):
    command, text = ("resolve", "--to", format), "Tom left."
    assert mark not in cli(*command, stdin=text).out
    assert mark in cli(*command, "--singletons", "keep", stdin=text).out


@pytest.mark.parametrize("format", ["text", "html"])
@pytest.mark.parametrize("end", ["\r", "\r\n"])
def test_the_views_show_any_line_end(cli, format, end):
    assert "Yes.\n\nNo." in cli("resolve", "--to", format, stdin=f"Yes.{end}{end}No.").out


@pytest.mark.parametrize(
    "bare",
    [
        '{"tokens": ["a"]}',
        '{"tokens": ["a"], "clusters": []}',
        '{"text": "a", "clusters": []}',
        "#begin document\na -\n#end document\n",
        re.sub(r"Entity=[^|\n]*", "A=b", TINY.read_text()),
    ],
    ids=range(5),
)
def test_given_mentions_must_be_there(cli, bare):
    Path("in").write_text(bare)
    status, out, err = cli("resolve", "in", "--mentions", "given")
    assert (status, out) == (1, "") and "error: in" in err and "--mentions given" in err


def test_one_document_may_lack_given_mentions_but_not_a_whole_treebank(cli):
    Path("a.conll").write_text("#begin document\na -\n#end document\n")
    Path("a.conllu").write_text("1\ta\t_\t_\t_\t_\t_\t_\t_\t_\n")
    status, out, _ = cli("resolve", "a.conll", TINY, "--mentions", "given", "--to", "jsonl")
    assert status == 0 and [bool(line["clusters"]) for line in lines(out)[:2]] == [False, True]
    status, _, err = cli("resolve", TINY, "a.conllu", "--mentions", "given", "-o", "out.conllu")
    assert status == 1 and "a.conllu: the input marks no mentions" in err


@pytest.mark.parametrize("on_error", ["stop", "skip"])
def test_a_corpus_without_rows_leaves_the_old_output(cli, on_error):
    Path("in.conll").write_text("EU NNP B-NP B-ORG\n")
    Path("out.conll").write_text("old")
    status, _, err = cli("resolve", "in.conll", "-o", "out.conll", "--on-error", on_error)
    assert status == 1 and "no row of CoNLL-2012" in err and Path("out.conll").read_text() == "old"


def test_given_zeros_are_dropped_only_on_request(cli):
    command = "resolve", "--mentions", "given", "--to", "conll2012"
    assert "--lossy" in cli(*command, stdin=ZEROS).err
    status, _, err = cli(*command, "--lossy", stdin=ZEROS)
    assert status == 0 and "zeros were left out (1)" in err


def test_a_skipped_first_file_does_not_choose_the_output_format(cli):
    Path("a.pdf").write_text("%PDF-1.4")
    assert cli("resolve", "a.pdf", TINY, "--on-error", "skip").out.startswith("# newdoc")


@pytest.mark.parametrize("words", [{"text": "Tom left. He ran."}, {"tokens": ["Tom", "left"]}])
def test_the_inputs_own_clusters_and_error_are_kept_aside(cli, words):
    record = words | {"clusters": [[[0, 1]]], "error": "404"}
    first = cli("resolve", stdin=json.dumps(record)).out
    for (line,) in (lines(first), lines(cli("resolve", stdin=first).out)):
        assert (line["input_clusters"], line["input_error"]) == ([[[0, 1]]], "404")
        assert "error" not in line


@pytest.mark.parametrize(
    ("bad", "good"),
    [({"text": 7}, {"text": "Tom left."}), ({"tokens": ["Tom", ""]}, {"tokens": ["Tom", "left"]})],
)
def test_a_mended_line_gives_what_a_good_one_does(cli, bad, good):
    gold = {"clusters": [[[0, 1]]]}
    command = "resolve", "--mentions", "given", "--on-error", "skip"
    (failed,) = lines(cli(*command, stdin=json.dumps(bad | gold)).out)
    assert failed["error"] and failed["clusters"] == []
    mended, clean = (cli(*command, stdin=json.dumps(old | good)) for old in (failed, gold))
    assert lines(mended.out) == lines(clean.out) and "error" not in mended.out


def test_the_name_of_a_folder_does_not_become_a_file(cli):
    assert "has no name" in cli("resolve", "-o", "out/", stdin=DOGS).err
    assert cli("train", TINY, "-o", "out/").status == 2
    assert not Path("out").exists()


@pytest.mark.parametrize("opening", ['<?xml version="1.0"?>\n<mediawiki>', '<doc id="1">'])
def test_wikipedia_markup_is_not_taken_for_prose(cli, opening):
    assert "corefx mine" in cli("resolve", stdin=f"{opening}\n{DOGS}").err
    assert cli("resolve", "--from", "text", stdin=f"{opening}\n{DOGS}").status == 0


def test_rewriting_overwrites_no_field_and_passes_over_no_line(cli):
    record = json.dumps({"text": "Tom left.", "offsets": [0], "resolved_text": "Mine."})
    (line,) = lines(cli("resolve", "--rewrite", stdin=record).out)
    assert (line["input_offsets"], line["input_resolved_text"]) == ([0], "Mine.")
    status, _, err = cli("resolve", "--rewrite", stdin=record + '\n{"tokens": ["a"]}')
    assert status == 1 and "line 2: --rewrite" in err
