from itertools import combinations

import numpy as np
import pytest

from corefx import AssociationTable, UsageError
from corefx._core.resolvers.extractors import MEASURES
from corefx.features.attributes import describe
from corefx.features.candidates import Lookup, Reach
from corefx.features.declared.ranker import COMPARISONS
from corefx.features.templates import Comparison, compare
from corefx.resolvers.samplerank.extractors import N_WEIGHTS, Rarity, paper_features
from tests.features.nonsense import nonsense
from tests.reference import features as twin

pytestmark = pytest.mark.kernel
seeds = pytest.mark.parametrize("seed", range(6))


@seeds
def test_attributes_equal_their_twin(seed):
    document = nonsense(seed)
    mentions = describe(document)
    rows = twin.describe(document, mentions["key"])
    for name in rows[0]:
        assert mentions[name].tolist() == [row[name] for row in rows], name


@seeds
def test_comparisons_equal_their_twin(seed):
    mentions = describe(nonsense(seed, 40, 12), AssociationTable.shipped().words)
    pairs = list(combinations(range(len(mentions)), 2))
    for comparison, codes in zip(
        COMPARISONS, compare(mentions, COMPARISONS, *np.array(pairs).T), strict=True
    ):
        expected = [twin.compare(mentions, comparison, *pair) for pair in pairs]
        assert [comparison.outcomes[code] for code in codes] == expected, comparison.name


@seeds
@pytest.mark.parametrize("horizon", [8, 1000])
def test_candidates_equal_their_twin(seed, horizon):
    mentions = describe(nonsense(seed, 200, 90))
    lookups = [
        Lookup("key", "key", 3),
        Lookup("head_word", "next_word", 2),
        Lookup("text", "text", 0),
    ]
    found = Reach(2, 5, lookups, horizon).candidates(mentions)
    lists = [part.tolist() for part in np.split(found.first, found.starts[1:-1])]
    assert lists == twin.candidates(mentions, (2, 5), lookups, horizon)


def test_an_index_large_enough_to_prefetch_finds_each_words_nearest_mention():
    mentions = describe(nonsense(0, 30_000, 20_000))
    found = Reach(0, 0, [Lookup("key", "key", 1)] * 6, len(mentions)).candidates(mentions)
    latest, expected = {}, []
    for second in range(len(mentions)):
        key = twin.attribute(mentions, second, "key")
        if key and key in latest:
            expected.append((latest[key], second))
        latest[key] = second
    assert len(mentions) > 15_000 and expected
    assert list(zip(found.first.tolist(), found.second.tolist(), strict=True)) == expected


@seeds
def test_a_lookup_with_room_finds_everything_that_shares_a_word(seed):
    mentions = describe(nonsense(seed))
    found = Reach(0, 0, [Lookup("heads", "words", 200)]).candidates(mentions)
    assert set(zip(found.first.tolist(), found.second.tolist(), strict=True)) == {
        (first, second)
        for first, second in combinations(range(len(mentions)), 2)
        if twin.attribute(mentions, first, "heads") & twin.attribute(mentions, second, "words")
    }


@seeds
def test_the_papers_extractors_equal_their_twin(seed):
    corpus = [nonsense(number, 10, 2) for number in range(3)]
    mentions = describe(nonsense(seed, 40, 14))
    features = paper_features(mentions, Rarity.count([describe(d) for d in corpus]))
    for first, second in combinations(range(len(mentions)), 2):
        indices, values, measures = features.of_pair(first, second)
        relevant = {
            name: value for name, value in zip(MEASURES, measures, strict=True) if value >= 0
        }
        expected = twin.paper_measures(mentions, corpus, first, second)
        assert relevant == pytest.approx({k: float(v) for k, v in expected.items()}, abs=1e-5)
        assert 0 <= indices.min() <= indices.max() < N_WEIGHTS
        measured = np.bincount(indices, values)[1 : 1 + len(MEASURES)]
        assert measured == pytest.approx(measures.clip(0))


@seeds
def test_a_parse_with_cycles_is_described(seed):
    document = nonsense(seed)
    parent = np.random.default_rng(seed).integers(-1, len(document), len(document), dtype=np.int32)
    mentions = describe(document.replace(parent=parent))
    assert ((mentions["start"] <= mentions["head"]) & (mentions["head"] < mentions["end"])).all()


@pytest.mark.parametrize(
    ("comparison", "cause"),
    [
        (Comparison("mine", "match", "colour"), "'mine': no such attribute: 'colour'"),
        (Comparison("mine", "overlap", "number"), "is a column, not a bag"),
    ],
)
def test_a_comparison_must_fit_its_attributes(comparison, cause):
    with pytest.raises(UsageError, match=cause):
        compare(describe(nonsense(0)), [comparison], [0], [1])
