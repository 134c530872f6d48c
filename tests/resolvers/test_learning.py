"""Each test names a learner and scores unseen data. Without that learner's updates, it fails."""

import random
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np
import pytest

import corefx
from corefx import AInfResolver, AssociationTable, SampleRankResolver, SucreResolver, UnselResolver
from corefx._core.text.categories import Form
from corefx.engine import PROPOSERS, SIGNALS, UPDATES
from corefx.text.learning.frontend import train_front_end, without_syntax
from tests.resolvers.parsed import clause, parsed

EMPTY = AssociationTable.empty()
CHOICES = {"proposer": PROPOSERS, "update": UPDATES, "signal": SIGNALS}
OPTIONS = [{name: value} for name, values in CHOICES.items() for value in values]


@cache
def gum(data, split, count):
    """Documents of many genres."""
    step = 10 if split == "train" else 3
    return list(islice(corefx.read(data / f"gum/{split}.conllu.gz"), 0, step * count, step))


@pytest.fixture(scope="module")
def train(data):
    return gum(data, "train", 10)


@pytest.fixture(scope="module")
def dev(data):
    return gum(data, "dev", 10)


def conll(resolver, documents):
    answers = [resolver.predict(document).apply_to(document) for document in documents]
    return 100 * corefx.score(documents, answers).conll


def story(seed):
    """A thing and some creatures, each introduced by a noun that other stories lack."""
    draw = random.Random(seed)
    cast = [(f"thing{seed}", "it"), (f"bird{seed}s", "they"), ("king", "he"), ("queen", "she")]
    order = draw.sample(range(4), 4)
    clauses = [clause(cast[entity][0], entity) for entity in order]
    clauses += [clause(cast[entity][1], entity) for entity in draw.sample(order, 4)]
    return parsed(*clauses).replace(name=str(seed))


def test_samplerank_learns_the_papers_model_with_every_proposer_update_and_signal():
    models = [
        SampleRankResolver(preset="paper", associations=EMPTY, steps=300, passes=3, **options)
        for options in OPTIONS
    ]
    SampleRankResolver.fit_many(models, map(story, range(10)))
    unseen = list(map(story, range(10, 15)))
    assert conll(corefx.HeadMatchResolver(), unseen) == 0
    for options, model in zip(OPTIONS, models, strict=True):
        assert conll(model, unseen) > 50, options


def test_samplerank_corrects_the_default_preset_with_every_proposer_update_and_signal():
    """Here "they" mostly is "it". The ranker's odds are too low to pay the cost that is set."""
    corpus = [
        parsed(clause("it", 0), clause("they", int(number % 3 == 0))).replace(name=str(number))
        for number in range(24)
    ]
    models = [
        SampleRankResolver(associations=EMPTY, steps=1500, passes=4, **options)
        for options in OPTIONS
    ]
    for model in models:
        costs = (("pronoun", Form.IT, Form.THEY, 2),)
        model._settings = replace(model._settings, mixture_costs=costs)
    SampleRankResolver.fit_many(models, corpus)
    unseen = parsed(*(clause(word).replace("left", "sang") for word in ("it", "they")))
    for options, model in zip(OPTIONS, models, strict=True):
        assert model.predict(unseen).labels.tolist() == [0, 0], options


@pytest.fixture(scope="module")
def default(train):
    return SampleRankResolver().fit(train)


def test_the_ranker_learns(default, dev):
    assert conll(default, dev) > conll(corefx.HeadMatchResolver(), dev) + 5


def test_the_type_classifier_learns(default, dev):
    true, found = [], []
    for document in dev:
        prediction = default.predict(document)
        true += [document.mentions.type_names[index] for index in document.mentions.type]
        found += [prediction.type_names[index] for index in prediction.type]
    commonest = max(map(true.count, set(true))) / len(true)
    assert np.mean(np.equal(true, found)) > commonest + 0.2


@pytest.mark.parametrize(("preset", "floor"), [("default", 58), ("paper", 48)])
def test_sucres_tree_learns(train, dev, preset, floor):
    assert conll(SucreResolver(preset=preset).fit(train), dev) > floor


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_unsel_learns_from_its_teacher_and_no_labels(train, dev, preset):
    unsel = UnselResolver(preset=preset).fit(document.without_labels() for document in train)
    assert conll(unsel, dev) > conll(AInfResolver(preset=preset), dev) - 5


@pytest.fixture(scope="module")
def front_end(train):
    return train_front_end(train).front_end


def test_the_tagger_learns(front_end, dev):
    tagged = [front_end.annotate(without_syntax(document)) for document in dev]
    true, found = (
        np.concatenate([document.strings(document.upos) for document in documents])
        for documents in (dev, tagged)
    )
    assert (true == found).mean() > 0.85


def test_the_parser_learns(front_end, dev):
    """From the true tags."""
    unparsed = (each.replace(deprel=each.deprel * 0, parent=each.parent * 0 - 1) for each in dev)
    found = list(map(front_end.annotate, unparsed))
    pairs = list(zip(dev, found, strict=True))
    assert np.concatenate([a.parent == b.parent for a, b in pairs]).mean() > 0.65
    same_labels = [np.equal(a.strings(a.deprel), b.strings(b.deprel)) for a, b in pairs]
    assert np.concatenate(same_labels).mean() > 0.7


def test_the_detector_learns(front_end, dev):
    """From the true parses."""
    found = list(map(front_end.detect, dev))
    assert corefx.score(dev, found, singletons="keep").mentions.f1 > 0.75
