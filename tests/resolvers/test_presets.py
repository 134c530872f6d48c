"""The linear preset, and that no option wrecks the default one."""

import pickle
from collections import defaultdict
from itertools import combinations

import numpy as np
import pytest

import corefx
from corefx import SampleRankResolver
from corefx._core.resolvers.conjunctions import TEMPLATES
from corefx._core.resolvers.extractors import MEASURES
from corefx.engine import PROPOSERS, SIGNALS, UPDATES, PairGraph
from corefx.features.attributes import describe
from corefx.resolvers.samplerank.extractors import Rarity, conjoined_features, paper_features
from tests.features.nonsense import nonsense
from tests.resolvers.parsed import clause, parsed
from tests.resolvers.test_learning import EMPTY, conll, gum, story

CHOICES = {"proposer": PROPOSERS, "update": UPDATES, "signal": SIGNALS}
OPTIONS = [{name: value} for name, values in CHOICES.items() for value in values]


def fitted(options, documents, **common):
    models = [SampleRankResolver(**common, **each) for each in options]
    SampleRankResolver.fit_many(models, documents)
    return models


@pytest.fixture(scope="module")
def linear():
    return SampleRankResolver(preset="linear", associations=EMPTY).fit(map(story, range(10)))


def test_the_linear_preset_learns_with_every_option():
    models = fitted(OPTIONS, map(story, range(10)), preset="linear", associations=EMPTY)
    unseen = list(map(story, range(10, 15)))
    for options, model in zip(OPTIONS, models, strict=True):
        assert conll(model, unseen) > 90, options


def test_the_linear_preset_beats_matching_heads_on_unseen_text(data):
    model = SampleRankResolver(preset="linear").fit(gum(data, "train", 10))
    dev = gum(data, "dev", 10)
    assert conll(model, dev) > conll(corefx.HeadMatchResolver(), dev) + 3


def test_the_linear_preset_keeps_a_man_and_a_woman_apart():
    """It has only seen documents in which every mention is of one entity."""
    corpus = [parsed(*[clause(word, 0)] * 3).replace(name=word) for word in ("he", "she", "it")]
    model = SampleRankResolver(preset="linear", associations=EMPTY).fit(corpus)
    assert model.predict(parsed(*map(clause, ["he", "she", "he"]))).labels.tolist() == [0, 1, 0]


def test_a_stored_linear_model_gives_the_same_answers(linear, tmp_path):
    linear.save(tmp_path / "model")
    document = nonsense(5, 200, 60)
    for twin in corefx.load(tmp_path / "model").resolver, pickle.loads(pickle.dumps(linear)):
        assert twin.predict(document).labels.tolist() == linear.predict(document).labels.tolist()


@pytest.mark.kernel
@pytest.mark.parametrize("count", [0, 1, 2, 5001])
def test_the_linear_preset_takes_any_number_of_mentions(linear, count):
    assert len(linear.predict(nonsense(0, 9000, count)).labels) == count


def test_a_linear_link_is_explained_in_full(linear):
    document = story(20)
    score = linear._landscape(document).pair_scores()[1, 6]
    shares = dict(linear.explain(document, 1, 6))
    assert shares.keys() <= set(TEMPLATES) and len(shares) > 5
    assert sum(shares.values()) == pytest.approx(score, abs=1e-4)


def test_a_word_of_one_document_leaves_no_trace_in_the_weights():
    def weights(word):
        corpus = [story(0), story(1), parsed(clause(word, 0), clause("it", 0)).replace(name="own")]
        return SampleRankResolver(preset="linear", associations=EMPTY).fit(corpus)._fitted.weights

    assert (weights("zebra") == weights("otter")).all()
    assert (weights("zebra") != weights("king")).any()


@pytest.mark.kernel
def test_two_pairs_share_a_conjunction_when_they_share_its_parts():
    mentions = describe(nonsense(3, 120, 40))
    rarity = Rarity.count([mentions, mentions])
    features = conjoined_features(mentions, rarity, PairGraph(len(mentions)))
    paper, form = paper_features(mentions, rarity), mentions["form"]
    gender, sentence = mentions["likely_gender"], mentions["sentence"]
    parts_of = defaultdict(set)
    for i, j in combinations(range(len(mentions)), 2):
        holds = dict(zip(MEASURES, paper.of_pair(i, j)[2] == 1, strict=True))
        gap = int(sentence[j] - sentence[i])
        distance = gap if gap < 4 else (gap.bit_length(), gap >> gap.bit_length() - 2)
        outcomes = {
            "forms": (),
            "genders": (gender[i], gender[j]),
            "string match": tuple(holds[name] for name in (*MEASURES[2:7], "closest overlap")),
            "sentence distance": (distance, holds["same head"], holds["same text"]),
            "nesting and c-command": (holds["nested"], holds["c-command"]),
        }
        indices, templates = features.of_pair(i, j)
        for name, outcome in outcomes.items():
            own = indices[templates == TEMPLATES.index(name)]
            for index, forms in zip(own, [(), (form[j],), (form[i], form[j])], strict=False):
                parts_of[index].add((name, outcome, forms))
    parts = [each for shared in parts_of.values() for each in shared]
    assert len(parts) == len(set(parts)) > 200
    assert len(parts_of) > 0.98 * len(parts)  # hashes may collide


@pytest.fixture(scope="module")
def defaults(data):
    return fitted(OPTIONS, gum(data, "train", 10), passes=6)


def test_no_option_wrecks_the_default_preset(defaults, data):
    scores = [conll(model, gum(data, "dev", 10)) for model in defaults]
    assert min(scores) > scores[0] - 2, dict(zip(map(str, OPTIONS), scores, strict=True))
    # On so few documents, a drift of the tallies shows before the score falls.
    tallies = [model._fitted.weights[model._settings.factors.blocks["tally"]] for model in defaults]
    assert np.abs(np.array(tallies) - tallies[0]).max() < 0.1


def test_each_update_rule_gives_weights_of_its_own(defaults):
    weights = [model._fitted.weights for model in defaults if model.get_params()["update"]]
    assert len(weights) == len(UPDATES)
    for one, other in combinations(weights, 2):
        assert np.abs(one - other).max() > 0.003
