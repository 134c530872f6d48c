"""The validator of Universal Dependencies accepts the CoNLL-U that corefx writes."""

import json
from itertools import islice

import pytest

import corefx
from corefx.formats import read, write
from corefx.text.inputs import as_document
from tests.formats.helpers import EXAMPLES, SAMPLES, parse

validator = pytest.importorskip("udtools.validator")
argparser = pytest.importorskip("udtools.argparser")
pytestmark = pytest.mark.filterwarnings("ignore:.*white space")

TEXTS = [
    "Zoe\u0308 left  home.\xa0 She\tran to the cafe\u0301 (\u0301x) <\u0338 _ # |.\n\nTom saw her.",
    "",
    " \n",
    "Tom left.He ran",
]


@pytest.fixture
def validate(tmp_path):
    def run(documents):
        write(documents, path := tmp_path / "out.conllu")
        options = argparser.parse_args_validator(["--lang", "ud", "--level", "2", "--coref"])
        state = validator.Validator(args=options).validate_files([str(path)])
        assert state.passed(), str(state)
        return list(read(path))

    return run


def resolved(documents, **options):
    return [result.document for result in corefx.load().pipe(documents, **options)]


def test_the_validator_can_fail(validate):
    with pytest.raises(AssertionError, match="MORPHO"):
        validate(parse(SAMPLES["conllu"].replace(b"VERB", b"WORD")))


@pytest.mark.parametrize("name", ["", "same", "a/b  c/e\u0301"])
def test_raw_text(validate, name):
    documents = resolved(as_document(text).replace(name=name) for text in TEXTS)
    assert list(map(len, validate(documents))) == list(map(len, documents))


def test_tokens_with_spaces(validate):
    record = {"sentences": [["New  York", " is\xa0", " ", "a\t b"]], "speakers": ["Al  Bo"]}
    (document,) = validate(resolved(parse(json.dumps(record).encode())))
    assert document.sentences() == [["New York", "is", "_", "a b"]]


@pytest.mark.parametrize("format", ["conll2012", "semeval", "jsonl"])
def test_a_resolved_corpus_with_repeated_ids(validate, format):
    documents = validate(resolved(parse(2 * SAMPLES[format]), mentions="given"))
    assert [document.name for document in documents] == 2 * ["cafe", "call"]


def test_joined_files_and_decomposed_accents(validate):
    decomposed = SAMPLES["conllu"].replace("é".encode(), "e\u0301".encode())
    assert decomposed != SAMPLES["conllu"]
    validate([*read(EXAMPLES / "sample.conllu"), *parse(decomposed)])


@pytest.mark.parametrize("name", ["gum/dev.conllu.gz", "litbank/dev.conll.gz"])
def test_real_corpora(validate, data, name):
    validate(resolved(islice(read(data / name), 2)))
