"""Training in three stages, so that many resolvers can share the earlier ones."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from corefx.base.arrays import Floats
from corefx.base.errors import InputError
from corefx.base.progress import Progress
from corefx.document.document import Document
from corefx.document.prediction import Prediction
from corefx.engine import Learner, Problem
from corefx.features.attributes import Attributes, describe
from corefx.knowledge.words import WordKnowledge
from corefx.ranking.entity_types import TypeClassifier, common_types
from corefx.ranking.folds import cross_fit
from corefx.resolvers.samplerank.design import Design
from corefx.resolvers.samplerank.fitted import Fitted
from corefx.resolvers.samplerank.settings import Settings


@dataclass(frozen=True)
class Corpus:
    """The first stage: labelled documents and their mentions' attributes."""

    words: WordKnowledge
    documents: list[Document]
    attributes: list[Attributes]


@dataclass(frozen=True)
class Groundwork:
    """The second stage, for one preset and seed: all that SampleRank does not learn."""

    corpus: Corpus
    types: TypeClassifier | None
    design: Design
    problems: list[Problem]


def with_mentions(documents: Iterable[Document]) -> list[Document]:
    """The documents that have something to teach, or an error if there are none."""
    kept = [document.replace(source=None) for document in documents if len(document.mentions)]
    if not any(
        len(mentions) > mentions.entity.max() + 1 for mentions in (d.mentions for d in kept)
    ):
        raise InputError("there is nothing to learn from: no entity has two mentions")
    return kept


def describe_corpus(documents: list[Document], words: WordKnowledge, progress: Progress) -> Corpus:
    attributes = []
    for document in documents:
        attributes.append(describe(document.without_labels(), words))
        progress("mention attributes", len(attributes), len(documents))
    return Corpus(words, documents, attributes)


def lay_groundwork(corpus: Corpus, settings: Settings, progress: Progress) -> Groundwork:
    rng = np.random.default_rng([settings.seed, 0])
    labelled = [document.mentions for document in corpus.documents]
    attributes = [mentions.copy() for mentions in corpus.attributes]
    types = None
    if names := common_types(labelled):
        types, strangers = cross_fit(
            lambda kept: TypeClassifier.train(
                names, [attributes[n] for n in kept], [labelled[n] for n in kept], rng
            ),
            [document.name for document in corpus.documents],
            lambda done, total: progress("entity types", done, total),
        )
        for mentions, stranger in zip(attributes, strangers, strict=True):
            stranger.assign(mentions)
    gold = [mentions.entity for mentions in labelled]
    return Groundwork(corpus, types, *settings.design.fit(attributes, gold, rng, progress))


def learn(
    ground: Groundwork, settings: Settings, dev: Sequence[Document], progress: Progress
) -> Fitted:
    """The third stage: SampleRank, over the documents in a new order each pass."""
    rng = np.random.default_rng([settings.seed, 1])
    learner = Learner(ground.design.model, settings.learning)
    documents = ground.corpus.documents
    total = settings.passes * len(documents)
    fitted = Fitted(ground.corpus.words, ground.types, ground.design, learner.averaged())
    for number in range(1, settings.passes + 1):
        for done, index in enumerate(rng.permutation(len(documents)).tolist(), 1):
            problem, gold = ground.problems[index], documents[index].mentions.entity
            learner.visit(problem, gold, settings.training, int(rng.integers(2**63)))
            progress("SampleRank", (number - 1) * len(documents) + done, total)
        if dev or number == settings.passes:
            fitted = replace(fitted, weights=_best_leaning(ground, settings, learner.averaged()))
        if dev:
            answers = [fitted.predict(d.without_labels(), settings.decoding, "high") for d in dev]
            note = f"pass {number}: dev CoNLL F1 {100 * _conll(dev, answers):.2f}"
            progress("SampleRank", number * len(documents), total, note)
    return fitted


def _best_leaning(ground: Groundwork, settings: Settings, weights: Floats) -> Floats:
    def training_score(leaning: Floats) -> float:
        decoded = (
            ground.design.decode(c, leaning, settings.decoding, "high") for c in ground.problems
        )
        return _conll(ground.corpus.documents, [Prediction.from_labels(d.labels) for d in decoded])

    leanings = ground.design.leanings(weights)
    return max(leanings, key=training_score) if len(leanings) > 1 else leanings[0]


def _conll(key: Sequence[Document], answers: Sequence[Prediction]) -> float:
    from corefx.metrics import score

    return score(key, list(map(Prediction.apply_to, answers, key))).conll
