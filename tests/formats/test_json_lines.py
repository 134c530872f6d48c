"""The JSON lines of other tools."""

import json

import pytest

import corefx
from corefx.base.errors import InputError
from corefx.document.document import Document
from corefx.formats.batch import BatchReader
from corefx.text.inputs import as_document
from tests.formats.helpers import entities, parse, render, touched

PIECES = {
    "sentences": [
        ["[CLS]", "O", "##ka", "##for", "left", ".", "She", "ran", "[SEP]"],
        ["[CLS]", "U", ".", "S", ".", "[SEP]"],
    ],
    "speakers": [["[SPL]", *"aaaaabb", "[SPL]"], ["[SPL]", *"cccc", "[SPL]"]],
    "subtoken_map": [0, 0, 0, 0, 1, 2, 3, 4, 4, 4, 5, 5, 5, 5, 5],
    "sentence_map": [0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 2],
    "clusters": [[[1, 3], [6, 6]], [[10, 13]]],
}
FASTCOREF = {
    "text": ["Our", "dog", "ran", ".", "It", "won"],
    "clusters": [[[0, 2], [4, 5]]],
    "clusters_strings": [[["Our", "dog"], ["It"]]],
}


def document_of(record):
    (document,) = parse(json.dumps(record).encode())
    return document


def test_word_pieces_become_words():
    document = document_of(PIECES)
    assert document.sentences() == [["Okafor", "left", "."], ["She", "ran"], ["U.S."]]
    assert document.strings(document.speaker) == list("aaabbc")
    assert entities(document) == [[((0, 1),), ((3, 4),)], [((5, 6),)]]
    assert entities(document_of(PIECES | {"clusters": [[[2, 2]]]})) == [[((0, 1),)]]


def test_fastcorefs_token_spans_exclude_their_end():
    assert entities(document_of(FASTCOREF)) == [[((0, 2),), ((4, 5),)]]


@pytest.mark.parametrize("record", [PIECES, FASTCOREF])
def test_new_clusters_count_as_the_line_does(record):
    written = json.loads(render(touched(document_of(record)), "jsonl"))
    assert written == record | {"input_clusters": record["clusters"]}


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (PIECES | {"sentence_map": None}, "`sentence_map` must have"),
        (PIECES | {"subtoken_map": [0]}, "`subtoken_map` must have"),
        (PIECES | {"sentences": [["Ġa"]], "speakers": None}, "only BERT's"),
        (PIECES | {"clusters": [[[8, 9]]]}, "does not fit"),
        (FASTCOREF | {"clusters": [[[1, 1]]]}, "the end is excluded"),
        (FASTCOREF | {"clusters": [[[5, 7]]]}, "does not fit the 6 tokens"),
        (FASTCOREF | {"clusters": [[[True, 2]]]}, "must be"),
        ({"text": ["Our dog ran.", "It won."]}, "must hold tokens"),
    ],
)
def test_what_cannot_be_read_as_words_is_refused(record, cause):
    with pytest.raises(InputError, match=cause):
        document_of(record)


def test_raw_text_brings_its_entities_to_training(tmp_path):
    record = {"text": "Tom's dog bit him.", "clusters": [[[14, 17.0], [0, 3]]]}
    records = [record, record | {"mentions": [[0, 3], [0, 9]]}, {"text": "Unlabelled."}]
    (path := tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    entries = BatchReader(annotation="entities").read([str(path)])
    tom = [((0, 1),), ((4, 5),)]
    assert [entities(as_document(each.content)) for each in entries] == [
        [tom],
        [tom, [((0, 3),)]],
        [],
    ]


def test_spellings_of_a_speaker_are_one_person():
    names, turns = ["Ann Lee", "Bo", " ann  LEE"], ["I left.", "I ran.", "I won."]
    for document in (
        as_document(turns, names),
        as_document([turn.split() for turn in turns], names),
        as_document("a b c", [(2 * at, 2 * at + 1, name) for at, name in enumerate(names)]),
    ):
        assert document.strings(document.speaker[document.sentence_starts[:-1]]) == [
            "Ann Lee",
            "Bo",
            "Ann Lee",
        ]


@pytest.mark.parametrize("speakers", [7, "A", b"A", {"A"}, {0: "A"}, [7], [[7]], iter(["A"]), True])
def test_speakers_of_a_wrong_type_are_named(speakers):
    for source in ("I left.", ["I left."], [["I"]]):
        with pytest.raises(InputError, match="speaker"):
            corefx.load().resolve(source, speakers=speakers)
    with pytest.raises(InputError, match="speaker"):
        Document.from_sentences([["I"]], speakers=speakers)
