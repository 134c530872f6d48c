"""Round trips of random documents, and damaged files that must fail cleanly."""

import gzip
import random
import unicodedata
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefx.base.errors import InputError
from corefx.document.document import Document
from corefx.document.mentions import Mentions
from corefx.formats.omissions import omissions
from corefx.metrics import score
from tests.formats.helpers import SAMPLES, ZEROS, entities, parse, render, touched

pytestmark = pytest.mark.kernel

AWKWARD = ["#", "_", "|", "-", "(", ")", "(1)", "1", "0", "*", "#begin", "Entity=(e1)", "{", "é"]
LETTERS = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=4)
WORDS = st.sampled_from(AWKWARD) | LETTERS.map(lambda word: unicodedata.normalize("NFC", word))


@st.composite
def documents(draw):
    sentences = draw(st.lists(st.lists(WORDS, min_size=1, max_size=6), min_size=1, max_size=3))
    document = Document.from_sentences(sentences, name=draw(st.sampled_from(["", "a", "b/c d"])))
    starts, rows = document.sentence_starts.tolist(), set()
    for _ in range(draw(st.integers(0, 8))):
        sentence = draw(st.integers(0, len(sentences) - 1))
        start = draw(st.integers(starts[sentence], starts[sentence + 1] - 1))
        rows.add(
            (start, draw(st.integers(start + 1, starts[sentence + 1])), draw(st.integers(0, 3)))
        )
    start, end, entity = zip(*sorted(rows), strict=True) if rows else ((), (), ())
    return document.replace(mentions=Mentions.build(start, end, entity=entity))


@pytest.mark.parametrize("format", SAMPLES)
@given(originals=st.lists(documents(), min_size=1, max_size=3))
def test_round_trip(format, originals):
    with warnings.catch_warnings(record=True) as losses:
        warnings.simplefilter("always")
        data = render(originals, format, lossy=True)
    copies = parse(data)
    assert render(copies, format) == data
    for original, copy in zip(originals, copies, strict=True):
        assert copy.sentences() == original.sentences()
        assert sorted(sum(entities(copy), [])) == sorted(sum(entities(original), []))  # noqa: RUF017
        assert losses or entities(copy) == entities(original)


SPLINTERS = [
    *(bytes([byte]) for byte in b'\t\n\r ()|-.#_=[]{}",:019\x00\x0b\x0c\x1c\xff'),
    *(
        b"\n\n",
        b"\xef\xbb\xbf",
        b"e\xcc\x81",
        b"\xc2\xa0",
        b"\xe2\x80\xa8",
        b"99999999999",
        b"null",
    ),
    *(b"\n# newdoc\n", b"\n#begin document\n", b"\n#end document\n", b"[1/2]", b"[2/2]", b"[0/0]"),
    *(b"Entity=", b"\\ud800", b"\n# global.Entity = GRP\n", b"true", b"[]", b"1.1", b"1-2"),
]


def damaged(data, chance):
    for _ in range(chance.choice([1, 1, 2, 5])):
        at, other = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        patch = chance.choice([b"", data[other : other + 80], *chance.choices(SPLINTERS, k=4)])
        data = data[:at] + patch + data[at + chance.choice([0, 0, 1, 2, 9, 80, 800]) :]
    return data


def exercise(data, format):
    """Whatever is read can also be scored, and written in every format and read again."""
    try:
        found = parse(data, format=format, on_error="skip")
    except InputError as error:
        assert error.path
        return 0
    if any(len(document.mentions) for document in found):
        score(found, found, preset="corefud", singletons="keep").to_dict()
    for target in SAMPLES:
        for document in found:
            omissions(document, target)
        for version in (found, list(map(touched, found))):
            copies = parse(render(version, target, lossy=True), format=target)
            assert sum(map(len, copies)) <= sum(map(len, found))
    return len(found)


@pytest.mark.filterwarnings("ignore::corefx.CorefxWarning")
@pytest.mark.parametrize("name", [*SAMPLES, "zeros", "gzip"])
def test_damaged_files_raise_only_input_errors(name):
    data = (SAMPLES | {"zeros": ZEROS, "gzip": gzip.compress(ZEROS, mtime=0)})[name]
    chance = random.Random(name)
    formats = [None, None, None, None, *SAMPLES]
    read = [exercise(damaged(data, chance), chance.choice(formats)) for _ in range(80)]
    assert min(read) == 0
    assert name == "gzip" or max(read) > 0
