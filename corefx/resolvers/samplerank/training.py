"""Training in three stages, so that many resolvers can share the earlier ones."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from corefx._core.base.arena import Arena
from corefx._core.features.passes import Pass
from corefx._core.text.categories import Form
from corefx.base.arrays import Bools, Floats, Ints, as_ints, renumber
from corefx.base.errors import InputError
from corefx.base.progress import Progress
from corefx.base.spool import Mapped, select, spool
from corefx.document.document import Document
from corefx.document.repeats import named_by_text, number_texts, repetition, without_copies
from corefx.engine import Decoded, Learner, Problem, decode
from corefx.features.attributes import Attributes, Layout, describe
from corefx.features.sources import FeatureSource, add_vectors, layout_with
from corefx.knowledge.words import WordKnowledge
from corefx.ranking.entity_types import TypeClassifier, common_types
from corefx.ranking.folds import cross_fit
from corefx.resolvers.base import conll_of, dev_note
from corefx.resolvers.samplerank.fitted import Fitted
from corefx.resolvers.samplerank.pairs import PairSource, Trial
from corefx.resolvers.samplerank.ranked import RankedLinks
from corefx.resolvers.samplerank.settings import Settings


@dataclass(frozen=True)
class Corpus:
    """The first stage: labelled documents and their mentions' attributes."""

    words: WordKnowledge
    features: Sequence[FeatureSource]
    documents: list[Document]
    attributes: Sequence[Attributes]
    dev: Sequence[Document]
    repetition: int

    @property
    def widths(self) -> dict[str, int]:
        return {source.name: source.width for source in self.features}


@dataclass(frozen=True)
class HeldOut:
    """The second stage, for one preset, ranker and seed: the networks and their problems.

    Those of the training documents are posed by networks that never saw them.
    """

    corpus: Corpus
    types: TypeClassifier | None
    pairs: PairSource
    weights: Floats | None
    """Those of the model that training continues from, if any."""
    problems: list[Problem]
    dev_problems: list[Problem | None]
    """None for a document without mentions."""


class Learned(NamedTuple):
    """The third stage."""

    model: Fitted
    history: list[float]
    """The CoNLL F1 on dev after each pass."""
    conll: float | None
    """That of the pass that was kept."""


def with_mentions(documents: Iterable[Document]) -> list[Document]:
    """The documents that have something to teach, or an error if there are none."""
    kept = [each for each in without_copies(documents) if len(each.mentions)]
    if not any(
        len(mentions) > mentions.entity.max() + 1 for mentions in (d.mentions for d in kept)
    ):
        raise InputError("there is nothing to learn from: no entity has two mentions")
    return kept


def describe_corpus(
    documents: list[Document],
    dev: Sequence[Document],
    words: WordKnowledge,
    features: Sequence[FeatureSource],
    further: Pass | None,
    progress: Progress,
) -> Corpus:
    def described() -> Iterator[Attributes]:
        for done, document in enumerate(documents, 1):
            mentions = describe(document.without_labels(), words, further)
            add_vectors(mentions, features)
            progress("mention attributes", done, len(documents))
            yield mentions

    # Only after they are described: a feature source may look a document up by its own name.
    named = named_by_text(documents)
    unlabelled = [document.without_labels() for document in named]
    layout = layout_with((source.name, source.width) for source in features)
    attributes = _spooled(described(), layout, unlabelled)
    return Corpus(words, features, named, attributes, dev, repetition(documents))


def _spooled(
    corpus: Iterable[Attributes], layout: Layout, documents: Sequence[Document]
) -> Sequence[Attributes]:
    rows = spool(((mentions.rows,) for mentions in corpus), len(documents))
    return Mapped(lambda n: Attributes(rows[n][0], layout, documents[n]), range(len(rows)))


def cross_fit_networks(
    corpus: Corpus, settings: Settings, start: Fitted | None, progress: Progress
) -> HeldOut:
    """`start` is a model to continue from. Its ranker relies on its entity types, so those stay."""
    rng = np.random.default_rng([settings.seed, 0])
    types, attributes = _with_types(corpus, start, rng, progress)
    gold = [document.mentions.entity for document in corpus.documents]
    source: PairSource
    if settings.has_ranker:
        first = start.pairs if start and isinstance(start.pairs, RankedLinks) else None
        options = replace(settings.ranker, repetition=corpus.repetition)
        source, pairs = RankedLinks.fit(attributes, gold, rng, progress, options, first)
    elif start:
        source, pairs = (
            start.pairs,
            [start.pairs.score(each, "high", Arena()) for each in attributes],
        )
    else:
        source, pairs = settings.source.fit(attributes, gold, rng, progress)
    no_weights = np.zeros(0, dtype=np.float32)
    model = Fitted(settings, corpus.words, corpus.widths, types, source, no_weights)
    described = (model.describe(each.without_labels(), corpus.features) for each in corpus.dev)
    dev = [model.problem(each, "high", Arena()) if len(each) else None for each in described]
    problems = list(map(settings.problem, attributes, pairs))
    return HeldOut(corpus, types, source, start.weights if start else None, problems, dev)


def _with_types(
    corpus: Corpus, start: Fitted | None, rng: np.random.Generator, progress: Progress
) -> tuple[TypeClassifier | None, Sequence[Attributes]]:
    """The classifier, and the attributes with types from one that never saw their document."""
    documents, attributes = corpus.documents, corpus.attributes

    def train(kept: Sequence[int]) -> TypeClassifier:
        used = [number for number in kept if number in best]
        targets = [documents[number].mentions for number in used]
        return TypeClassifier.train(names, select(attributes, used), targets, rng)

    def typed(mentions: Attributes, classifier: TypeClassifier) -> Attributes:
        own = mentions.copy()
        classifier.assign(own)
        return own

    if start and start.types:
        types, classifiers = start.types, [start.types] * len(documents)
    elif not start and (names := common_types(documents)):
        best = _best_typed(documents)
        types, classifiers = cross_fit(
            train,
            [document.name for document in documents],
            lambda done, total: progress("entity types", done, total),
        )
    else:
        return None, attributes
    unlabelled = [mentions.document for mentions in attributes]
    return types, _spooled(map(typed, attributes, classifiers), attributes[0].layout, unlabelled)


def _best_typed(documents: Sequence[Document]) -> set[int]:
    """The numbers of those with the most types of their text. Its other versions would overfit."""
    best: dict[int, tuple[int, int]] = {}
    for number, text in enumerate(number_texts(each.name for each in documents)):
        own = int((documents[number].mentions.type >= 0).sum()), number
        best[text] = max(best.get(text, own), own)
    return {number for _, number in best.values()}


def learn(held_out: HeldOut, settings: Settings, progress: Progress) -> Learned:
    """SampleRank, over the documents in a new order each pass."""
    rng, corpus = np.random.default_rng([settings.seed, 1]), held_out.corpus
    initial = settings.initial_weights() if held_out.weights is None else held_out.weights
    learner, documents = Learner(settings.factors, settings.learning, initial), corpus.documents
    total = settings.passes * len(documents)
    history: list[float] = []
    for number in range(1, settings.passes + 1):
        for done, index in enumerate(rng.permutation(len(documents)).tolist(), 1):
            problem, gold = held_out.problems[index], documents[index].mentions.entity
            learner.visit(problem, gold, settings.training, int(rng.integers(2**63)))
            progress("SampleRank", (number - 1) * len(documents) + done, total)
        if not corpus.dev and number < settings.passes:
            continue
        weights, conll = _with_bonus(held_out, settings, learner.averaged()), None
        if corpus.dev:
            conll = _dev_score(held_out, settings, weights)
            history.append(conll)
            progress(
                "SampleRank", number * len(documents), total, f"pass {number}: {dev_note(conll)}"
            )
        passes_since_best = number - 1 - int(np.argmax(history)) if settings.patience else 0
        if not passes_since_best:
            kept = weights, conll
        elif passes_since_best == settings.patience:
            break
    weights, conll = kept
    pairs = held_out.pairs.calibrated(_trials(held_out, settings, weights))
    model = Fitted(settings, corpus.words, corpus.widths, held_out.types, pairs, weights)
    return Learned(model, history, conll)


def _decode(problem: Problem, settings: Settings, weights: Floats) -> Decoded:
    return decode(problem, settings.factors, weights, settings.decoding)


def _dev_score(held_out: HeldOut, settings: Settings, weights: Floats) -> float:
    nothing = np.zeros(0, dtype=np.int32)
    found = (
        _decode(problem, settings, weights).labels if problem else nothing
        for problem in held_out.dev_problems
    )
    return conll_of(held_out.corpus.dev, found)


def _trials(held_out: HeldOut, settings: Settings, weights: Floats) -> Iterator[Trial]:
    corpus = held_out.corpus
    texts = zip(held_out.problems, corpus.attributes, corpus.documents, strict=True)
    for problem, mentions, document in texts:
        decoded = _decode(problem, settings, weights)
        yield Trial(mentions, problem.features, decoded, document.mentions.entity)


def _with_bonus(held_out: HeldOut, settings: Settings, weights: Floats) -> Floats:
    """The weights with the bonus for links that scores best on the held-out problems."""

    def training_score(tried: Floats) -> float:
        found = [_decode(problem, settings, tried).labels for problem in held_out.problems]
        return _pooled_conll([each.mentions.entity for each in held_out.corpus.documents], found)

    if len(settings.link_bonuses) == 1:
        return weights
    # Every link has one of the first features, for the form of its later mention.
    is_form = np.arange(len(weights)) <= len(Form)
    versions = [(weights + bonus * is_form).astype(np.float32) for bonus in settings.link_bonuses]
    return max(versions, key=training_score)


def _pooled_conll(key: Sequence[Ints], response: Sequence[Ints]) -> float:
    """CoNLL F1 of the same mentions' labels, ten times as fast as by way of documents."""
    from corefx.metrics.partition import Table, bcub, ceafe, muc

    def without_singletons(partitions: Sequence[Ints]) -> tuple[Ints, Bools]:
        sizes = list(map(len, partitions))
        labels = np.concatenate(partitions) + np.repeat(np.cumsum(sizes) - sizes, sizes)
        is_kept = np.bincount(labels)[labels] > 1
        return renumber(as_ints(labels))[is_kept], is_kept

    (true, is_true), (found, is_found) = without_singletons(key), without_singletons(response)
    if not (is_true & is_found).any():
        return 0.0
    twin = as_ints(np.where(is_found, np.cumsum(is_found) - 1, -1)[is_true])
    table = Table.build(renumber(true), renumber(found), twin)
    ratios = ((a / b, c / d) for a, b, c, d in (muc(table), bcub(table), ceafe(table)))
    return sum(2 * p * r / (p + r) for p, r in ratios if p + r) / 3
