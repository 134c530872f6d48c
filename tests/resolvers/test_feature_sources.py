import pickle
import random

import numpy as np
import pytest
from sklearn.base import clone

import corefx
from corefx import AssociationTable, ModelError, SampleRankResolver, UnselResolver, UsageError
from corefx.features.attributes import describe
from corefx.features.templates import Comparison, compare
from corefx.plugins import FeatureSource
from tests.resolvers.parsed import clause, parsed
from tests.test_stored_models import MODELS

EMPTY = AssociationTable.empty()


class Vowels(FeatureSource):
    """Knows what no attribute does: whether the second letter of a mention's word is a vowel."""

    name, width = "vowels", 2

    def vectors(self, document):
        assert len(set(document.mentions.entity.tolist())) == len(document.mentions)
        words = document.strings(document.form[document.mentions.start])
        return [[word[1] in "aeiou", word[1] not in "aeiou"] for word in words]


def source(**changes):
    changed = Vowels()
    vars(changed).update(changes)
    return changed


def riddle(seed):
    """Two unheard-of nouns. "It" is the one with a vowel for its second letter."""
    draw = random.Random(seed)
    nouns = [
        (draw.choice("bdfg") + draw.choice(letters) + "".join(draw.sample("aeioklmn", 5)), entity)
        for entity, letters in enumerate(["aeiou", "lrnmw"])
    ]
    clauses = [clause(*noun) for noun in draw.sample(nouns, 2)]
    return parsed(*clauses, clause("it", 0)).replace(name=str(seed))


TRAIN, UNSEEN = [riddle(seed) for seed in range(80)], [riddle(seed) for seed in range(80, 120)]


def labels(pipeline):
    return [r.document.mentions.entity.tolist() for r in pipeline.pipe(UNSEEN, mentions="given")]


def share_solved(resolver):
    found = labels(corefx.Pipeline(resolver))
    return np.mean([a == b.mentions.entity.tolist() for a, b in zip(found, UNSEEN, strict=True)])


@pytest.fixture(scope="module")
def informed():
    return SampleRankResolver(associations=EMPTY, features=iter([Vowels()])).fit(TRAIN)


def test_an_informative_source_helps_on_unseen_documents(informed):
    assert share_solved(informed) > 0.9
    assert share_solved(SampleRankResolver(associations=EMPTY).fit(TRAIN)) < 0.7


def test_a_stored_model_with_a_source_opens():
    stored = corefx.load(MODELS / "version-2/extended/features.model", features=[Vowels()])
    assert share_solved(stored.resolver) > 0.9


def test_vectors_that_only_resemble_each_other_help_and_documents_keep_their_names():
    def identities(document):
        entities = gold[document.name]
        return np.random.default_rng(int(document.name)).normal(0, 0.2, (2, 32))[entities]

    gold = {each.name: each.mentions.entity for each in TRAIN + UNSEEN}
    embeddings = source(width=32, vectors=identities)
    resolver = SampleRankResolver(associations=EMPTY, features=[embeddings]).fit(TRAIN)
    assert share_solved(resolver) > 0.9


@pytest.mark.kernel
def test_the_cosine_equals_its_twin():
    vectors = np.random.default_rng(0).normal(size=(12, 3)).astype(np.float32)
    vectors[:4] = [[0, 0, 0], 3e38 * np.sign(vectors[4]), 2 * vectors[5], -vectors[5]]
    mentions = describe(parsed(*[clause("it")] * 12))
    mentions.add_dense("mine", vectors)
    comparison, pairs = Comparison("", "cosine", "mine"), np.triu_indices(12, 1)
    (codes,) = compare(mentions, [comparison], *pairs)
    for code, a, b in zip(codes, *(vectors[side].astype(float) for side in pairs), strict=True):
        expected = "unknown"
        if a.any():
            cosine = max(a @ b / np.linalg.norm(a) / np.linalg.norm(b), -1)
            expected = "same" if cosine > 0.999 else f"{np.floor(10 * cosine) / 10}+"
        assert comparison.outcomes[code] == expected


def test_an_explanation_counts_the_source_in(informed):
    right = UNSEEN[0].mentions.entity.tolist().index(UNSEEN[0].mentions.entity[2])
    shares = [dict(informed.explain(UNSEEN[0], first, 2)) for first in (right, 1 - right)]
    assert sum(shares[0].values()) > sum(shares[1].values())


def test_a_stored_model_needs_its_sources_and_says_so(informed, tmp_path):
    informed.save(tmp_path / "model")
    loaded = corefx.load(tmp_path / "model", features=[source(name="other"), Vowels()])
    assert labels(loaded) == labels(corefx.Pipeline(informed))
    for offered in [], [source(name="other")], [source(width=3)]:
        with pytest.raises(ModelError, match="named 'vowels' of width 2"):
            corefx.load(tmp_path / "model", features=offered)


def test_a_pickle_takes_its_sources_along(informed):
    unsel = UnselResolver(
        teacher=informed, learner=SampleRankResolver(associations=EMPTY, features=[Vowels()])
    )
    for resolver in informed, unsel.fit(TRAIN[:20]):
        pipeline = corefx.Pipeline(resolver)
        assert labels(pickle.loads(pickle.dumps(pipeline))) == labels(pipeline)


def test_it_works_on_raw_text_with_and_without_mentions(informed):
    results = corefx.Pipeline(informed).pipe(["The gate fell. It broke.", ""], jobs=2)
    assert [bool(result.mentions) for result in results] == [True, False]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"features": Vowels()}, "a list of"),
        ({"features": [Vowels]}, "a list of"),
        ({"features": [source(name=None)]}, "needs a name"),
        ({"features": [source(width=0)]}, "width of 'vowels'"),
        ({"features": [source(width=10**6)]}, "1024 numbers"),
        ({"features": [Vowels(), Vowels()]}, "already an attribute"),
        ({"features": [source(name="gender")]}, "already an attribute"),
        ({"features": [Vowels()], "preset": "paper"}, "paper preset"),
    ],
)
def test_bad_sources_are_refused(options, message):
    with pytest.raises(UsageError, match=message):
        SampleRankResolver(**options)


@pytest.mark.parametrize(
    "vectors", [np.zeros((3, 1)), np.zeros(6), np.full((3, 2), np.nan), None, [[1], [1, 2]], "no"]
)
def test_bad_vectors_are_refused(vectors):
    resolver = SampleRankResolver(associations=EMPTY, features=[source(vectors=lambda _: vectors)])
    with pytest.raises(UsageError, match="'vowels' must give 2 finite numbers"):
        resolver.fit(TRAIN[:3])


@pytest.mark.kernel
def test_the_widest_source_that_is_allowed_works():
    wide = source(width=1024, vectors=lambda document: np.ones((len(document.mentions), 1024)))
    resolver = SampleRankResolver(associations=EMPTY, features=[wide]).fit(TRAIN[:3])
    assert np.isfinite(resolver.predict(UNSEEN[0]).confidence).all()


def test_a_pickled_model_is_cloned_and_fitted_anew_with_its_sources():
    original = SampleRankResolver(features=[Vowels()], ranker_passes=1).fit(TRAIN[:4])
    twin = pickle.loads(pickle.dumps(original))
    for resolver in clone(twin), twin:
        assert resolver.fit(TRAIN[:4])._fitted.feature_widths == {"vowels": 2}


def test_large_vectors_are_refused():
    large = source(vectors=lambda document: np.full((len(document.mentions), 2), -1e3))
    with pytest.raises(UsageError, match=r"it gave 1e\+03, so scale them"):
        SampleRankResolver(associations=EMPTY, features=[large]).fit(TRAIN[:3])
