from dataclasses import replace

import numpy as np
import pytest

from corefx import AssociationTable
from corefx._core.base.arena import Arena
from corefx._core.ranking import backprop
from corefx._core.text.categories import Form
from corefx.features.attributes import describe
from corefx.features.declared.ranker import TRAINING_REACH
from corefx.features.templates import Comparison, Rule
from corefx.ranking.entity_types import TypeClassifier, common_types
from corefx.ranking.folds import cross_fit
from corefx.ranking.network import Table
from corefx.ranking.ranker import Example, train_ranker
from tests.features.nonsense import nonsense
from tests.reference import features as twin

pytestmark = pytest.mark.kernel


@pytest.fixture(scope="module")
def trained():
    documents = [nonsense(seed) for seed in range(2)]
    documents = [document.replace(speaker=document.speaker * 0) for document in documents]
    corpus = [describe(document, AssociationTable.shipped().words) for document in documents]
    examples = list(map(Example.build, corpus, (d.mentions.entity for d in documents)))
    return replace(train_ranker(examples, np.random.default_rng(0)), rules=()), examples[0]


@pytest.mark.parametrize("network", ["types", "ranker"])
def test_gradients_equal_finite_differences_of_the_loss(network):
    rng = np.random.default_rng(1)
    sizes = [9, 5, 64] if network == "types" else [9, 5, 6, 64, 64, 2]
    tables = [Table(size, 0.15, rng) for size in sizes]
    kernels = [table.kernel for table in tables]
    inputs = rng.integers(9, size=(4, 3), dtype=np.int32), rng.random((4, 5), dtype=np.float32)
    pairs = np.int64([0, 0, 1, 3, 6]), np.int32([0, 0, 1, 0, 1, 2])
    codes, is_right = rng.integers(3, size=(6, 2), dtype=np.uint8), np.uint8([0, 1, 0, 1, 0, 1])

    def loss():
        # The same seed drops the same features and units.
        encoder = backprop.EncoderLearner(*kernels[:2], (0.25, 0.2), (4, 3), 0)
        if network == "types":
            learner = backprop.TypeLearner(encoder, kernels[2], 3)
            return learner.slopes(*inputs, np.int32([2, -1, 0, 1]))
        learner = backprop.RankLearner(encoder, kernels[2:], np.int32([0, 3]), (1.5, 1), 0.3)
        return learner.slopes(*inputs, *pairs, codes, is_right)

    before = loss()
    for table, slope in [(table, table.gradient.copy()) for table in tables]:
        step = 2e-3 * slope / np.linalg.norm(slope)
        table.weights += step
        assert loss() - before == pytest.approx((step * slope).sum(), rel=0.05)
        table.weights -= step


def test_ranking_equals_its_twin_and_prunes_by_probability(trained):
    ranker, (mentions, pairs, codes, _) = trained
    scores = twin.link_scores(ranker, mentions, pairs.first, pairs.second, codes)
    likely = np.exp(scores) / (1 + np.bincount(pairs.second, np.exp(scores)))[pairs.second] > 0.05
    links = ranker.rank(mentions, TRAINING_REACH, 0.05, Arena())
    assert 0 < likely.sum() < len(likely)
    assert links.first.tolist() == pairs.first[likely].tolist()
    # The kernel rounds its rows to 16 bits.
    assert links.scores == pytest.approx(scores[likely], abs=3e-3)


def test_an_explanation_adds_up_to_the_score(trained):
    ranker, (mentions, pairs, codes, _) = trained
    scores = twin.link_scores(ranker, mentions, pairs.first, pairs.second, codes)
    for pair in range(0, len(scores), 40):
        shares = ranker.explain(mentions, int(pairs.first[pair]), int(pairs.second[pair]))
        assert sum(share for _, share in shares) == pytest.approx(scores[pair], abs=1e-3)


def test_a_rule_adds_its_bonus_to_the_links_with_its_outcome(trained):
    ranker, (mentions, pairs, *_) = trained
    ruled = replace(ranker, rules=(Rule(Comparison("mine", "match", "form"), "yes", -3),))
    plain, changed = (r.rank(mentions, TRAINING_REACH, -1, Arena()).scores for r in (ranker, ruled))
    applies = mentions.at(pairs.first, "form") == mentions.at(pairs.second, "form")
    assert applies.any() and changed == pytest.approx(plain - 3 * applies, abs=1e-4)
    pair = applies.argmax()
    assert ("mine", -3) in ruled.explain(mentions, int(pairs.first[pair]), int(pairs.second[pair]))


def test_types_are_learned_and_voted_on():
    document = nonsense(3)
    mentions, gold = describe(document), document.mentions
    names = common_types([document])
    classifier = TypeClassifier.train(names, [mentions], [gold], np.random.default_rng(0))
    classifier.assign(mentions)
    typed = gold.type >= 0
    predicted = np.array(names)[mentions["type"] - 1]
    assert (predicted == np.array(gold.type_names)[gold.type])[typed].mean() > 0.8
    beliefs = np.array([twin.attribute(mentions, n, "type_vector") for n in range(len(gold))]) ** 2
    beliefs[~np.isin(mentions["form"], [Form.IT, Form.THEY, Form.DEMONSTRATIVE])] *= 4
    votes = [beliefs[gold.entity == entity].sum(axis=0).argmax() for entity in gold.entity]
    assert classifier.vote(mentions, gold.entity).tolist() == votes


@pytest.mark.parametrize("names", [["", ""], list("abcdefg"), list("abcdeab")])
def test_cross_fitting_gives_each_document_a_model_that_never_saw_its_text(names):
    whole, held_out_models = cross_fit(set, names, lambda done, total: None)
    assert whole == set(range(len(names)))
    for number, seen in enumerate(held_out_models):
        assert seen and number not in seen
        assert not names[number] or names[number] not in {names[other] for other in seen}
