import numpy as np
import pytest

from corefx import AssociationTable
from corefx._core import layers
from corefx.features.attributes import describe
from corefx.features.declared import TRAINING_REACH
from corefx.ranking.entity_types import TypeClassifier, common_types
from corefx.ranking.folds import cross_fit
from corefx.ranking.ranker import Example, train_ranker
from tests.features.nonsense import nonsense
from tests.reference import features as twin

pytestmark = pytest.mark.kernel


def normal(rng, *shape):
    return rng.normal(size=(*shape, layers.WIDTH)).astype(np.float32)


@pytest.fixture(scope="module")
def trained():
    documents = [nonsense(seed) for seed in range(2)]
    documents = [document.replace(speaker=document.speaker * 0) for document in documents]
    corpus = [describe(document, AssociationTable.shipped().words) for document in documents]
    examples = list(map(Example.build, corpus, (d.mentions.entity for d in documents)))
    return train_ranker(examples, np.random.default_rng(0)), examples[0]


def test_layers_equal_matrix_products():
    rng = np.random.default_rng(0)
    table, inputs, slope = normal(rng, 64), normal(rng, 9).clip(0), normal(rng, 9)
    rows = rng.integers(64, size=(9, 5), dtype=np.int32)
    counts = np.eye(64)[rows].sum(axis=1)
    embedded, scattered, outer = np.zeros_like(slope), np.zeros_like(table), np.zeros_like(table)
    layers.embed(table, rows, embedded)
    layers.scatter(scattered, rows, slope)
    layers.add_outer(outer, inputs, slope)
    assert embedded == pytest.approx(counts @ table, abs=1e-4)
    assert scattered == pytest.approx(counts.T @ slope, abs=1e-4)
    assert layers.multiply(inputs, table) == pytest.approx(inputs @ table, abs=1e-4)
    assert outer == pytest.approx(inputs.T @ slope, abs=1e-4)


def test_the_pair_layers_slopes_equal_finite_differences():
    rng = np.random.default_rng(1)
    table, sides, (weights,) = normal(rng, 6), normal(rng, 2, 4), normal(rng, 1)
    pairs = (
        rng.integers(3, size=(7, 2), dtype=np.uint8),
        *rng.integers(4, size=(2, 7), dtype=np.int32),
    )
    layer = layers.PairLayer(table, np.int32([0, 3]), sides, weights)
    slopes = rng.normal(size=7).astype(np.float32)
    table_slope, weight_slope = np.zeros_like(table), np.zeros_like(weights)
    side_slopes = layer.backward(*pairs, slopes, table_slope, weight_slope)
    for values, slope in (table, table_slope), (sides, side_slopes), (weights, weight_slope):
        step, before = 1e-3 * rng.normal(size=values.shape), layer.score(*pairs) @ slopes
        values += step
        assert layer.score(*pairs) @ slopes - before == pytest.approx(
            (step * slope).sum(), abs=2e-3
        )
        values -= step


def test_ranking_equals_its_twin_and_prunes_by_probability(trained):
    ranker, (mentions, pairs, codes, _) = trained
    scores = twin.link_scores(ranker, mentions, pairs.first, pairs.second, codes)
    likely = np.exp(scores) / (1 + pairs.total(np.exp(scores)))[pairs.second] > 0.05
    links = ranker.rank(mentions, TRAINING_REACH, 0.05)
    assert 0 < likely.sum() < len(likely)
    assert links.first.tolist() == pairs.first[likely].tolist()
    assert links.scores == pytest.approx(scores[likely], abs=1e-3)


def test_an_explanation_adds_up_to_the_score(trained):
    ranker, (mentions, pairs, codes, _) = trained
    scores = twin.link_scores(ranker, mentions, pairs.first, pairs.second, codes)
    for pair in range(0, len(scores), 40):
        shares = ranker.explain(mentions, int(pairs.first[pair]), int(pairs.second[pair]))
        assert sum(share for _, share in shares) == pytest.approx(scores[pair], abs=1e-3)


def test_the_ranker_fits_its_training_links(trained):
    ranker, (mentions, pairs, codes, is_right) = trained
    scores = twin.link_scores(ranker, mentions, pairs.first, pairs.second, codes)
    assert scores[is_right].mean() > scores[~is_right].mean() + 1


def test_types_are_learned_and_voted_on():
    document = nonsense(3)
    mentions, gold = describe(document), document.mentions
    names = common_types([gold])
    classifier = TypeClassifier.train(names, [mentions], [gold], np.random.default_rng(0))
    classifier.assign(mentions)
    typed = gold.type >= 0
    predicted = np.array(names)[mentions["type"] - 1]
    assert (predicted == np.array(gold.type_names)[gold.type])[typed].mean() > 0.8
    beliefs = np.array([twin.attribute(mentions, n, "type_vector") for n in range(len(gold))]) ** 2
    votes = [beliefs[gold.entity == entity].sum(axis=0).argmax() for entity in gold.entity]
    assert classifier.vote(mentions, gold.entity).tolist() == votes


@pytest.mark.parametrize("names", [["", ""], list("abcdefg"), list("abcdeab")])
def test_cross_fitting_gives_each_document_a_model_that_never_saw_its_text(names):
    whole, strangers = cross_fit(set, names, lambda done, total: None)
    assert whole == set(range(len(names)))
    for number, seen in enumerate(strangers):
        assert seen and number not in seen
        assert not names[number] or names[number] not in {names[other] for other in seen}
