import bz2
import gzip
import io
import json
import lzma
import pickle
import re
import unicodedata
import warnings
from codecs import BOM_UTF8

import pytest

from corefx.base.errors import CorefxWarning, InputError, UsageError
from corefx.document.document import EMPTY_NODE, NO_SPACE_AFTER, STARTS_PARAGRAPH
from corefx.formats import chunks, compression, read, streams
from corefx.formats.names import format_of_name
from tests.formats.helpers import SAMPLES, ZEROS, content, entities, parse, render, touched

pytestmark = [
    pytest.mark.kernel,
    pytest.mark.filterwarnings("error::corefx.CorefxWarning"),
]
TABLES = ["conllu", "conll2012", "semeval"]


def test_conllu_gives_every_column():
    cafe, call = parse(SAMPLES["conllu"])
    assert (cafe.name, cafe.meta["genre"], call.meta["line"]) == ("cafe", "fiction", 25)
    assert cafe.sentences()[1] == ["He", "gave", "her", "the", "key", "."]
    assert cafe.strings(cafe.lemma[3:4]) + cafe.strings(cafe.feats[:2]) == [
        "open",
        "Number=Sing",
        "",
    ]
    assert cafe.parent.tolist() == [2, 0, 3, -1, 5, 3, 3, 8, -1, 8, 11, 8, 8]
    assert cafe.flags[:6].tolist() == [
        STARTS_PARAGRAPH | NO_SPACE_AFTER,
        0,
        0,
        0,
        0,
        NO_SPACE_AFTER,
    ]
    assert cafe.mentions.head.tolist() == [2, 0, 5, 7, 9, 11]
    assert [cafe.mentions.type_names[kind] for kind in cafe.mentions.type[1:3]] == [
        "person",
        "place",
    ]
    assert call.strings(call.speaker) == ["Ivo"] * 5 + ["Mai"] * 4


def test_zeros_pieces_and_shared_spans():
    (document,) = parse(ZEROS)
    assert document.sentences()[1] == ["_", "Likes", "#", "_", "|"]
    assert (document.flags[5], document.parent[5]) == (EMPTY_NODE, 6)
    assert entities(document) == [
        [((0, 2), (3, 5)), ((5, 6),)],
        [((7, 8),)],
        [((7, 8),)],
        [((7, 9),)],
    ]


@pytest.mark.parametrize("format", SAMPLES)
def test_every_format_holds_the_same_entities(format):
    documents, expected = parse(SAMPLES[format]), parse(SAMPLES["conllu"])
    assert [(d.name, d.sentences(), entities(d)) for d in documents] == [
        (d.name, d.sentences(), entities(d)) for d in expected
    ]
    assert render(pickle.loads(pickle.dumps(documents)), format) == SAMPLES[format]


SAVED = {
    "spaces": lambda data: data.replace(b"\t", b" "),
    "aligned": lambda data: data.replace(b"\t", b"    "),
    "padded": lambda data: data.replace(b"\t", b" \t"),
    "indented": lambda data: data.replace(b"\n", b"\n  "),
    "trailing spaces": lambda data: data.replace(b"\n", b" \n"),
    "trailing tabs": lambda data: data.replace(b"\n", b"\t\n"),
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "bom": lambda data: BOM_UTF8 + data,
    "cp1252": lambda data: data.decode().encode("cp1252"),
    "utf-16": lambda data: data.decode().encode("utf-16"),
    "utf-16 without a mark": lambda data: data.decode().encode("utf-16-be"),
    "no last newline": bytes.rstrip,
    "extra blank lines": lambda data: b"\n\n" + data.replace(b"\n\n", b"\n\n \n\n") + b"\n\n",
    "decomposed": lambda data: unicodedata.normalize("NFD", data.decode()).encode(),
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
}


@pytest.mark.parametrize("format", SAMPLES)
@pytest.mark.parametrize("way", SAVED)
def test_files_as_people_save_them(format, way):
    clean, saved = parse(SAMPLES[format]), parse(SAVED[way](SAMPLES[format]))
    assert content(saved) == content(clean)
    assert [document.name for document in saved] == ["cafe", "call"]
    assert content(parse(render(saved, format))) == content(clean)
    if way not in ("decomposed", "trailing spaces", "trailing tabs"):
        assert render(map(touched, saved), format) == render(map(touched, clean), format)


@pytest.mark.parametrize("format", SAMPLES)
def test_files_joined_with_their_marks(format):
    data = SAMPLES[format]
    assert content(parse(2 * (BOM_UTF8 + data))) == 2 * content(parse(data))


@pytest.mark.parametrize("size", [1, 7, 64])
@pytest.mark.parametrize("format", SAMPLES)
def test_block_boundaries_change_nothing(monkeypatch, format, size):
    expected = parse(SAMPLES[format])
    monkeypatch.setattr(streams, "BLOCK_SIZE", size)
    found = parse(SAMPLES[format])
    assert [(d.meta, d.source.data) for d in found] == [(d.meta, d.source.data) for d in expected]


@pytest.mark.parametrize(
    "header",
    ["#newdoc id=", "# newdoc_id = ", "# NewDoc ID: ", "# newdoc = ", "# newdoc ", "# doc_id = "],
)
def test_spellings_of_newdoc(header):
    data = re.sub(rb"# global.*\n", b"", SAMPLES["conllu"]).replace(
        b"# newdoc id = ", header.encode()
    )
    assert [document.name for document in parse(data)] == ["cafe", "call"]
    assert render(parse(data), "conllu").count(b"# newdoc id = ca") == 2


@pytest.mark.parametrize(
    ("header", "name"),
    [
        (r"# begin document (\1); part 0", "cafe"),
        (r"#begin document \1", "cafe"),
        (r"#Begin Document (\1);", "cafe"),
        (r"#begin document(\1) part 002", "cafe_2"),
        (r"#begin_document \1; part=1", "cafe_1"),
        (r"#begin document", ""),
    ],
)
def test_spellings_of_begin_document(header, name):
    data = re.sub(rb"#begin document \((\w+)\).*", header.encode(), SAMPLES["conll2012"])
    assert parse(data)[0].name == name
    assert content(parse(data)) == content(parse(SAMPLES["conll2012"]))


@pytest.mark.parametrize(
    ("format", "headers"),
    [("conllu", rb"# newdoc.*\n"), ("conll2012", rb"#.*\n")],
)
def test_documents_are_told_apart_without_headers(format, headers):
    assert content(parse(re.sub(headers, b"", SAMPLES[format]))) == content(parse(SAMPLES[format]))


@pytest.mark.parametrize("format", ["conllu", "semeval"])
def test_a_file_without_comments_is_one_document(format):
    (document,) = parse(re.sub(rb"#.*\n", b"", SAMPLES[format]))
    assert (len(document.sentences()), len(document.mentions)) == (4, 11)


@pytest.mark.parametrize("format", TABLES)
def test_stray_lines_are_reported(format):
    data = re.sub(rb"(# newdoc|#begin)", rb"Exported on 3 May\n\1", SAMPLES[format]) + b"-----\n"
    with pytest.warns(CorefxWarning, match="ignored text") as caught:
        documents = parse(data)
    assert len(caught) == 3
    assert "line 1:" in str(caught[0].message)
    assert render(documents, format) == SAMPLES[format]


def test_more_stray_lines_than_a_title_has_are_refused():
    with pytest.raises(InputError, match=r"line 1: expected a row for each token, not 'Prose\.'"):
        parse(b"Prose.\n" * 11 + SAMPLES["conll2012"], format="conll2012")


@pytest.mark.parametrize("format", ["conll2012", "semeval"])
def test_a_file_cut_off_anywhere_in_its_last_document_is_refused(format):
    data = SAMPLES[format]
    for end in range(data.rindex(b"#begin") + len(b"#begin document"), data.rindex(b"#end") + 4):
        errors = []
        assert len(parse(data[:end], format=format, on_error=errors.append)) == 1
        assert len(errors) == 1 and "cut off" in str(errors[0])


@pytest.mark.parametrize("format", TABLES)
@pytest.mark.parametrize("data", [b"EU NNP B-NP B-ORG\n", b"# only a comment\n", b'{"a": 1}\n'])
def test_a_file_without_a_row_is_refused(format, data):
    with (
        warnings.catch_warnings(action="ignore"),
        pytest.raises(InputError, match=r"no row|10 tab"),
    ):
        parse(data, format=format)


@pytest.mark.parametrize("format", ["conllu", "conll2012", "jsonl"])
def test_spellings_of_a_speaker_are_one_person(format):
    data = SAMPLES[format].replace(b"Ivo", b"Ivo_Ek").replace(b"Mai", b"IVO EK")
    call = parse(data)[1]
    assert call.strings(call.speaker) == ["Ivo_Ek"] * 9


@pytest.mark.parametrize("data", [b"\n\n", b"\n"], ids=["double-spaced", "no blank lines"])
def test_conllu_sentences_follow_the_word_numbers(data):
    assert render(parse(re.sub(b"\n+", data, SAMPLES["conllu"])), "conllu") == SAMPLES["conllu"]


@pytest.mark.parametrize("kept", [[3], [2, 3], [0, 2, 3], [0, 1, 2, 3], [*range(11), 10, 10, 10]])
@pytest.mark.parametrize("ending", [b"\n", b"\t\n"])
def test_conll2012_with_any_number_of_columns(kept, ending):
    rows = [line.split(b"\t") for line in SAMPLES["conll2012"].split(b"\n")]
    lines = [[row[at] for at in [*kept, -1]] if row[1:] else row for row in rows]
    documents = parse(ending.join(map(b"\t".join, lines)))
    assert [(d.sentences(), entities(d)) for d in documents] == [
        (d.sentences(), entities(d)) for d in parse(SAMPLES["conll2012"])
    ]


def test_semeval_keeps_a_gold_column_that_only_starts_blank():
    rows = b"1 Go _ go VB _ _ _ 0 _ root _ _ _ _ _ _\n2 on on ON RP _ _ _ 1 _ prt _ _ _ _ _ _\n"
    (document,) = parse(rows)
    assert document.strings(document.lemma) == ["", "on"]


def test_semeval_falls_back_on_predicted_columns():
    (document,) = parse(b"1 Go _ go _ VB _ _ _ 0 _ root _ _ _ _ (1)\n")
    assert [document.strings(column) for column in (document.lemma, document.xpos)] == [
        ["go"],
        ["VB"],
    ]


@pytest.mark.parametrize(
    ("format", "old", "new", "line", "cause"),
    [
        ("conllu", b"Entity=e1)", b"_", 8, "'e1' is never closed"),
        ("conllu", b"(e1-person-3", b"", 10, "never opened"),
        ("conllu", b"e1-person-3", b"e1-person-9", 8, "head is word 9"),
        ("conllu", b"e1-person-3", b"e1-person-x", 8, "head must be"),
        ("conllu", b"-3(e2", b"-3|(e2", 8, "without |"),
        ("conllu", b"(e2-person-1)", b"(e2[2/2]-person-1)", 8, "earlier piece"),
        ("conllu", b"(e2-person-1)", b"(e2[1/2]-person-1)", 8, "2 pieces has 1"),
        ("conllu", b"\t0\troot", b"\t3\troot", 10, "cycle"),
        ("conllu", b"\t0\troot", b"\t99\troot", 11, "past the end"),
        ("conllu", b"\t0\troot", b"\troot", 11, "10 tab-separated"),
        ("conllu", b"4\topened", b"9\topened", 11, "out of sequence"),
        ("conllu", b"opened\t", b"open\xe9d\t", 11, "0xE9 is not UTF-8"),
        ("conllu", b"eid-etype", b"etype", 1, "eid or GRP"),
        ("conll2012", b"\t0)\n", b"\t-\n", 2, "never closed"),
        ("conll2012", b"\t0)\n", b"\t7)\n", 4, "never opened"),
        ("conll2012", b"\t0)\n", b"\tzero\n", 4, "expected coreference brackets"),
        ("conll2012", b"opened\tVBD\t*\t-\t-", b"opened", 5, "fewer columns"),
        ("semeval", b"\t0)\n", b"\t_\n", 2, "never closed"),
        ("jsonl", b"[0, 2]", b"[0, 13]", 1, "does not fit the 13 tokens"),
        ("jsonl", b"[0, 2]", b"[0, 2.5]", 1, "must be [first, last]"),
        ("jsonl", b'"He"', b"7", 1, "must be a string"),
    ],
)
def test_a_bad_document_is_named_and_can_be_skipped(tmp_path, format, old, new, line, cause):
    path = tmp_path / "bad"
    path.write_bytes(SAMPLES[format].replace(old, new, 1))
    with pytest.raises(InputError, match=re.escape(cause)) as caught:
        list(read(path))
    assert str(caught.value).startswith(f"{path}, line {line}: document 'cafe': ")
    with pytest.warns(CorefxWarning, match="skipped .* 'cafe'"):
        assert [document.name for document in read(path, on_error="skip")] == ["call"]
    errors = []
    assert len(list(read(path, on_error=errors.append))) == len(errors) == 1


def test_json_variants():
    lines = [
        {"tokens": ["a", "b"], "text": "a b", "speakers": [1, 2], "clusters": [[[0, 0], [1.0, 1]]]},
        {"id": 7, "sentences": [["a"], []], "clusters": [], "predicted_clusters": [[[0, 0]]]},
    ]
    first, second = parse("\n\n \n".join(map(json.dumps, lines)).encode())
    assert content([first]) == [([["a", "b"]], ["", ""], ["1", "2"], [[((0, 1),), ((1, 2),)]])]
    assert (second.name, second.meta["line"], entities(second)) == ("7", 4, [[((0, 1),)]])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"# newdoc\n1\t" + b"x" * (2 << 20), "line 2: the line is longer"),
        (
            b"#begin document\na\t" + b"(1" * 1001 + b"\n#end document",
            "more than 1,000 mentions are open",
        ),
        (b'{"sentences": ' + b"[" * 100_000, "nested too deeply"),
        (b'{"sentences": [["a"]], ', "line 1: expected one JSON object"),
        (b'{"text": "a", "clusters": [], "offsets": "char"}', "character offsets"),
        (gzip.compress(SAMPLES["conllu"])[:-9], "cut off"),
        (gzip.compress(SAMPLES["conllu"])[:-8] + bytes(8), "damaged"),
        (lzma.compress(SAMPLES["conllu"])[:40] + bytes(99), "damaged"),
        (b"PK\x03\x04", "zip archive"),
        (b"Once upon a time.", "this is not CoNLL-U"),
    ],
    ids=range(10),
)
def test_refusals(data, cause):
    with pytest.raises(InputError, match=cause):
        parse(data)


def test_size_limits(monkeypatch):
    monkeypatch.setattr(compression, "FREE_EXPANSION", 1000)
    with pytest.raises(InputError, match="expands more than 500 times"):
        parse(bz2.compress(b"\n" * 1_000_000))
    monkeypatch.setattr(chunks, "MAX_DOCUMENT", 100)
    with pytest.raises(InputError, match="larger than the limit"):
        parse(SAMPLES["conllu"])


def test_reading_streams():
    stream = io.BytesIO(SAMPLES["conllu"] * 2000)
    documents = read(stream)
    assert next(documents).name == "cafe"
    assert stream.tell() < len(stream.getvalue()) / 4


def test_a_long_first_json_line_is_recognised():
    assert len(parse(json.dumps({"text": "a " * 99_999, "tokens": ["a"]}).encode())[0]) == 1


def test_names_and_options():
    names = ["a.CoNLLU.gz", "a.v4_gold_conll", "a.jsonlines.xz", "a.semeval", "conll", "a.txt"]
    assert list(map(format_of_name, names)) == [
        "conllu",
        "conll2012",
        "jsonl",
        "semeval",
        None,
        "text",
    ]
    assert parse(b"") == parse(b"\n \n") == []
    for options in ({"format": "xml"}, {"on_error": "ignore"}):
        with pytest.raises(UsageError):
            read("unopened", **options)


def test_a_list_of_paths_is_refused():
    with pytest.raises(UsageError, match="one path or stream"):
        list(read(["a.conllu", "b.conllu"]))


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b'[{"tokens": []}', "cut off"), (b'["a", "b"]', "a JSON object"), (b"7", "not 7")],
)
def test_json_that_is_not_in_lines_is_explained(data, cause):
    with pytest.raises(InputError, match=cause):
        list(read(io.BytesIO(data), format="jsonl"))
