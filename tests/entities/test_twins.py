"""The census, the ties and the matching of listed names, on random texts against their twins."""

import io
import random
from itertools import combinations, product

import pytest

import corefx
from corefx._core.entities.characters import NameClusterer
from corefx._core.entities.lists import Address
from corefx._core.entities.table import EntityTable
from corefx.entities.characters import shipped_weights
from corefx.entities.table import entity_words
from corefx.features.attributes import describe
from corefx.knowledge.table import as_table
from tests.reference import names as twin
from tests.reference.namesets import relation

pytestmark = pytest.mark.kernel
ADDRESSES = {"": Address.PLAIN, "Mr.": Address.MISTER, "Mrs.": Address.MISSUS}
# One family, so that all its names fall into one group.
FAMILY = [
    *product([""], ["Mary", "Henry", "Susan"], ["Moen", ""]),
    ("Mr.", "", "Moen"),
    ("Mrs.", "", "Moen"),
    ("Mr.", "Henry", "Moen"),
]


def family_story(rng):
    sentences, spans, uses, length = [], [], [], 0
    for name in rng.sample(FAMILY, len(FAMILY)) + rng.choices(FAMILY, k=50):
        quote, words = ['"'] * (rng.random() < 0.4), list(filter(None, name))
        start = length + len(quote) + 2
        spans.append((start, start + len(words)))
        uses.append(twin.Use(name, start, bool(quote)))
        sentences.append([*quote, "We", "thanked", *words, ".", *quote])
        sentences += [["It", "rained", "."]] * rng.choice([0, 0, 0, 0, 0, 1, 80])
        length = sum(map(len, sentences))
    return corefx.load().resolve(sentences, mentions=spans).document, uses


def census_of(document):
    groups = []

    def keep(factor, labels):
        groups.append(factor.census())
        return labels

    table = EntityTable(entity_words(), NameClusterer(shipped_weights(), keep, 0))
    describe(document, as_table(None).words, table)
    ((variants, ties, _),) = groups
    return variants, ties


@pytest.mark.parametrize("seed", range(8))
def test_variants_and_ties_equal_the_twins(seed):
    document, uses = family_story(random.Random(seed))
    variants, ties = census_of(document)
    counts, meetings = twin.variants(uses), twin.meetings(uses)
    assert [
        (each["address"], bool(each["given"]), bool(each["surname"]), each["count"])
        for each in variants
    ] == [(ADDRESSES[title], bool(a), bool(b), count) for (title, a, b), count in counts.items()]
    for (first, one), (second, other) in combinations(enumerate(counts), 2):
        tie = ties.get((first, second), dict.fromkeys(("relation", *meetings), 0))
        assert relation(tie) == twin.relation(one, other), (one, other)
        for measure, by_pair in meetings.items():
            assert tie[measure] == by_pair[frozenset((one, other))], (one, other, measure)


def thanking(names):
    """A sentence for each name, with its parse, so that the tagger's mistakes play no part."""
    lines = []
    for first, *rest in names:
        rows = [("We", "PRON", 2, "nsubj"), ("thanked", "VERB", 0, "root")]
        rows += [(first, "PROPN", 2, "obj"), *((word, "PROPN", 3, "flat") for word in rest)]
        for number, (word, tag, head, label) in enumerate([*rows, (".", "PUNCT", 2, "punct")], 1):
            lines.append(f"{number}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{label}\t_\t_\n")
        lines.append("\n")
    return next(corefx.read(io.BytesIO("".join(lines).encode()), format="conllu"))


@pytest.mark.parametrize("seed", range(8))
def test_listed_names_are_found_where_the_twin_finds_them(seed):
    rng = random.Random(seed)
    words = ["Quill", "Zoë", "Brandt", "R2", "Okafor"]
    uses = [rng.sample(words, rng.randint(1, 3)) for _ in range(40)]
    cast = sorted({" ".join(use) for use in uses[:12]})
    spelled = {rng.choice([" ", "_", ". "]).join(name.lower().split()): name for name in cast}
    document = thanking([[rng.choice([word, word.upper()]) for word in use] for use in uses])
    tokens = [token for sentence in document.sentences() for token in sentence]
    starts = [place + 1 for place, token in enumerate(tokens) if token == "thanked"]
    spans = [(start, start + len(use)) for start, use in zip(starts, uses, strict=True)]
    # Each mention is alone unless the list joins it.
    pipeline = corefx.Pipeline(corefx.SingletonResolver())
    result = pipeline.resolve(document, mentions=spans, entities=[{"name": n} for n in spelled])
    found = {
        span: result._table.listed[entity].name
        for span, entity in zip(spans, result.document.mentions.entity.tolist(), strict=True)
        if entity in result._table.listed
    }
    expected = twin.listed_spans(tokens, spelled)
    assert len(found) >= 12
    assert found == {span: expected[span] for span in spans if span in expected}
