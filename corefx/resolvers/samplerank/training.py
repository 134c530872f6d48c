"""Training in three stages, so that many resolvers can share the earlier ones."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from corefx._core.base.arena import Arena
from corefx._core.features.passes import Pass
from corefx._core.text.categories import Form
from corefx.base.arrays import Floats
from corefx.base.errors import InputError
from corefx.base.progress import Progress
from corefx.document.document import Document
from corefx.document.prediction import Prediction
from corefx.engine import Learner, Problem, decode
from corefx.features.attributes import Attributes, describe
from corefx.features.sources import FeatureSource, add_vectors
from corefx.knowledge.words import WordKnowledge
from corefx.ranking.entity_types import TypeClassifier, common_types
from corefx.ranking.folds import cross_fit, number_texts
from corefx.resolvers.base import dev_note, parsed
from corefx.resolvers.samplerank.fitted import Fitted
from corefx.resolvers.samplerank.pairs import PairSource, Trial
from corefx.resolvers.samplerank.settings import Settings


@dataclass(frozen=True)
class Corpus:
    """The first stage: labelled documents and their mentions' attributes."""

    words: WordKnowledge
    features: Sequence[FeatureSource]
    documents: list[Document]
    attributes: list[Attributes]


@dataclass(frozen=True)
class HeldOut:
    """The second stage, for one preset and seed: the networks, and their held-out problems."""

    corpus: Corpus
    types: TypeClassifier | None
    pairs: PairSource
    problems: list[Problem]


def with_mentions(documents: Iterable[Document]) -> list[Document]:
    """The documents that have something to teach, or an error if there are none."""
    kept = [each.replace(source=None) for each in parsed(documents) if len(each.mentions)]
    if not any(
        len(mentions) > mentions.entity.max() + 1 for mentions in (d.mentions for d in kept)
    ):
        raise InputError("there is nothing to learn from: no entity has two mentions")
    return kept


def describe_corpus(
    documents: list[Document],
    words: WordKnowledge,
    features: Sequence[FeatureSource],
    further: Pass | None,
    progress: Progress,
) -> Corpus:
    attributes = []
    for document in documents:
        attributes.append(describe(document.without_labels(), words, further))
        add_vectors(attributes[-1], features)
        progress("mention attributes", len(attributes), len(documents))
    return Corpus(words, features, documents, attributes)


def cross_fit_networks(corpus: Corpus, settings: Settings, progress: Progress) -> HeldOut:
    rng = np.random.default_rng([settings.seed, 0])
    labelled = [document.mentions for document in corpus.documents]
    attributes = [mentions.copy() for mentions in corpus.attributes]
    types = None
    if names := common_types(corpus.documents):
        best = _best_typed(corpus.documents)

        def train_types(kept: Sequence[int]) -> TypeClassifier:
            used = [number for number in kept if number in best]
            inputs, targets = [attributes[n] for n in used], [labelled[n] for n in used]
            return TypeClassifier.train(names, inputs, targets, rng)

        types, held_out_models = cross_fit(
            train_types,
            [document.name for document in corpus.documents],
            lambda done, total: progress("entity types", done, total),
        )
        for mentions, model in zip(attributes, held_out_models, strict=True):
            model.assign(mentions)
    gold = [mentions.entity for mentions in labelled]
    source, pairs = settings.source.fit(attributes, gold, rng, progress)
    return HeldOut(corpus, types, source, list(map(settings.problem, attributes, pairs)))


def _best_typed(documents: Sequence[Document]) -> set[int]:
    """The numbers of those with the most types of their text. Its other versions would overfit."""
    best: dict[int, tuple[int, int]] = {}
    for number, text in enumerate(number_texts(each.name for each in documents)):
        own = int((documents[number].mentions.type >= 0).sum()), number
        best[text] = max(best.get(text, own), own)
    return {number for _, number in best.values()}


def learn(
    held_out: HeldOut, settings: Settings, dev: Sequence[Document], progress: Progress
) -> Fitted:
    """The third stage: SampleRank, over the documents in a new order each pass."""
    rng, corpus = np.random.default_rng([settings.seed, 1]), held_out.corpus
    weights, documents = settings.initial_weights(), corpus.documents
    learner = Learner(settings.factors, settings.learning, weights)
    total = settings.passes * len(documents)
    widths = {source.name: source.width for source in corpus.features}
    fitted = Fitted(settings, corpus.words, widths, held_out.types, held_out.pairs, weights)
    for number in range(1, settings.passes + 1):
        for done, index in enumerate(rng.permutation(len(documents)).tolist(), 1):
            problem, gold = held_out.problems[index], documents[index].mentions.entity
            learner.visit(problem, gold, settings.training, int(rng.integers(2**63)))
            progress("SampleRank", (number - 1) * len(documents) + done, total)
        if dev or number == settings.passes:
            fitted = replace(fitted, weights=_with_bonus(held_out, settings, learner.averaged()))
        if dev:
            described = (fitted.describe(each.without_labels(), corpus.features) for each in dev)
            answers = [fitted.predict(mentions, "high", Arena()) for mentions in described]
            note = f"pass {number}: {dev_note(_conll(dev, answers))}"
            progress("SampleRank", number * len(documents), total, note)
    return replace(fitted, pairs=held_out.pairs.calibrated(_trials(held_out, fitted)))


def _trials(held_out: HeldOut, fitted: Fitted) -> Iterator[Trial]:
    settings, corpus = fitted.settings, held_out.corpus
    texts = zip(held_out.problems, corpus.attributes, corpus.documents, strict=True)
    for problem, mentions, document in texts:
        decoded = decode(problem, settings.factors, fitted.weights, settings.decoding)
        yield Trial(mentions, problem.features, decoded, document.mentions.entity)


def _with_bonus(held_out: HeldOut, settings: Settings, weights: Floats) -> Floats:
    """The weights with the bonus for links that scores best on the held-out problems."""

    def training_score(tried: Floats) -> float:
        decoded = (decode(p, settings.factors, tried, settings.decoding) for p in held_out.problems)
        answers = [Prediction.from_labels(each.labels) for each in decoded]
        return _conll(held_out.corpus.documents, answers)

    if len(settings.link_bonuses) == 1:
        return weights
    # Every link has one of the first features, for the form of its later mention.
    is_form = np.arange(len(weights)) <= len(Form)
    versions = [(weights + bonus * is_form).astype(np.float32) for bonus in settings.link_bonuses]
    return max(versions, key=training_score)


def _conll(key: Sequence[Document], answers: Sequence[Prediction]) -> float:
    from corefx.metrics import score

    return score(key, list(map(Prediction.apply_to, answers, key))).conll
