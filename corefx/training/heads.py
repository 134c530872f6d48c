"""Training the heads for `effort="max"`.

They read the fast model's scores, which on its own training documents are too good. So the scores
come from copies of the detector and the ranker that never saw the document.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from corefx.base.arrays import as_ints
from corefx.base.progress import Progress
from corefx.base.spool import Arrays, Mapped, select, spool
from corefx.document.document import Document
from corefx.document.repeats import assign_folds, number_texts
from corefx.encoder import fitting
from corefx.encoder.backprop import new_network
from corefx.encoder.checkpoint import Checkpoint
from corefx.encoder.fitting import LinkExample, SpanExample
from corefx.encoder.heads import Heads
from corefx.encoder.links import MENTION_COLUMNS, Features, LinkEvidence, Pairs, join_pairs
from corefx.encoder.passages import (
    Passage,
    Projection,
    name_ends,
    read_passage,
    spooled,
    token_vectors,
)
from corefx.encoder.ranking import Ranked
from corefx.encoder.spans import MAX_TAGS, SpanEvidence, Spans, span_sizes
from corefx.encoder.transformer import Transformer
from corefx.encoder.windows import windows
from corefx.engine import decode
from corefx.features.attributes import Attributes
from corefx.features.declared.ranker import COMPARISONS
from corefx.ranking.folds import FOLDS
from corefx.ranking.ranker import Ranker, build_examples, train_ranker
from corefx.resolvers.base import conll_of
from corefx.resolvers.samplerank import training
from corefx.resolvers.samplerank.fitted import Fitted
from corefx.resolvers.samplerank.pairs import Trial
from corefx.resolvers.samplerank.ranked import RankedLinks
from corefx.resolvers.samplerank.resolver import SampleRankResolver
from corefx.text.frontend import FrontEnd
from corefx.text.learning.frontend import Trained
from corefx.training.examples import _label

MENTION_THRESHOLD = 0.45
MENTION_THRESHOLD_WITHOUT_SINGLETONS = 0.15
_DETECTOR_LAYERS = 384, 64
_RANKER_LAYERS = 256, 128
_MENTIONS_PER_STEP = 128
_MAX_SAMPLE = 40_000
# One text in so many is kept from the ranker's head, to set its threshold and its confidence.
_HELD_OUT_EVERY = 12
_THRESHOLD_CHANGES = (0, -0.4, 0.4, -0.8, 0.8)
# The CoNLL F1 that each unit of such a change must gain: so few documents are a noisy judge.
_MIN_GAIN = 0.01
_FURTHER_RATE_SHARE = 0.4


class Version(NamedTuple):
    """A labelled document with true or with detected mentions, as the fast model meets it."""

    text: int
    """The number of the training document."""
    document: Document
    mentions: Attributes
    ranker: Ranker


@dataclass(frozen=True, eq=False)
class Encoded:
    """A corpus after the one pass of the encoder."""

    projection: Projection
    raw: Sequence[Passage]
    starts: Sequence[int]
    """Where each document's passages start, and then their number."""

    def passages(self, text: int) -> list[Passage]:
        own = select(self.raw, range(self.starts[text], self.starts[text + 1]))
        return [
            each._replace(vectors=self.projection(each.vectors).astype(np.float16)) for each in own
        ]


def train_heads(
    trained: Trained,
    resolver: SampleRankResolver,
    checkpoint: Checkpoint,
    transformer: Transformer,
    start: Heads | None,
    seed: int,
    progress: Progress,
) -> Heads:
    """`resolver` is already fitted to the corpus. `start` are heads to continue from."""
    rng, fitted = np.random.default_rng([seed, 2]), resolver._learned()
    front_ends = trained.held_out_front_ends()
    versions = held_out_versions(trained, front_ends, resolver, rng, progress)
    encoded = encode(trained.documents, versions, transformer, start, progress)
    width = encoded.projection.width

    tags = start.tags if start else common_tags(trained.parsed)
    detector = fitting.fit(
        start.detector if start else new_network(span_sizes(width), *_DETECTOR_LAYERS, rng),
        span_examples(trained.parsed, front_ends, encoded, tags),
        fitting.detector_step,
        _schedule(fitting.DETECTOR, start),
        rng,
        partial(progress, "the detector's head"),
    )

    features = start.features if start else Features(MENTION_COLUMNS, COMPARISONS)
    types = start.type_names if start else resolver._type_names
    sizes = features.sizes(width, transformer.attention_heads, len(types))
    texts = number_texts(version.mentions.document.name for version in versions)
    is_held_out = [text % _HELD_OUT_EVERY == _HELD_OUT_EVERY // 2 for text in texts]
    kept = [each for each, is_out in zip(versions, is_held_out, strict=True) if not is_out]
    ranker = fitting.fit(
        start.ranker if start else new_network(sizes, *_RANKER_LAYERS, rng),
        link_examples(kept, encoded, features, types),
        fitting.ranker_step,
        _schedule(fitting.RANKER, start),
        rng,
        partial(progress, "the ranker's head"),
    )
    heads = Heads(
        checkpoint,
        transformer.attention_heads,
        encoded.projection,
        tags,
        detector,
        MENTION_THRESHOLD if trained.has_singletons else MENTION_THRESHOLD_WITHOUT_SINGLETONS,
        features,
        types,
        ranker,
    )
    held_out = [each for each, is_out in zip(versions, is_held_out, strict=True) if is_out]
    if held_out:
        return calibrated(heads, held_out, encoded, fitted)
    if start:
        return replace(heads, link_threshold=start.link_threshold, calibration=start.calibration)
    return heads


def _schedule(fresh: fitting.Schedule, start: Heads | None) -> fitting.Schedule:
    return fresh._replace(rate=_FURTHER_RATE_SHARE * fresh.rate) if start else fresh


def held_out_versions(
    trained: Trained,
    front_ends: Sequence[FrontEnd],
    resolver: SampleRankResolver,
    rng: np.random.Generator,
    progress: Progress,
) -> list[Version]:
    """Each document as annotated, and as the front end gives it, with all its errors."""
    numbered = list(enumerate(trained.documents))
    for text, (truth, parsed) in enumerate(zip(trained.documents, trained.parsed, strict=True)):
        numbered.append((text, _label(front_ends[text].detect(parsed), truth, by_head=True)))
    numbered = [(text, document) for text, document in numbered if len(document.mentions)]
    documents = [document for _, document in numbered]
    fitted, start = resolver._learned(), resolver._start
    further, sources = fitted.settings.further_pass, resolver._feature_sources
    corpus = training.describe_corpus(documents, [], fitted.words, sources, further, progress)
    _, attributes = training._with_types(corpus, start, rng, progress)
    first = start.pairs.ranker if start and isinstance(start.pairs, RankedLinks) else None
    assert isinstance(fitted.pairs, RankedLinks)
    comparisons = fitted.pairs.ranker.comparisons
    examples = build_examples(attributes, [each.mentions.entity for each in documents], comparisons)
    folds = assign_folds([each.name for each in corpus.documents], FOLDS)
    rankers = []
    for fold in range(max(folds) + 1):
        progress("held-out rankers", fold, max(folds) + 1)
        others = [number for number, own in enumerate(folds) if own != fold or not max(folds)]
        options = replace(fitted.settings.ranker, repetition=corpus.repetition)
        rankers.append(train_ranker(select(examples, others), rng, comparisons, options, first))
    return [
        Version(*text, mentions, rankers[fold])
        for text, mentions, fold in zip(numbered, attributes, folds, strict=True)
    ]


def encode(
    documents: Sequence[Document],
    versions: Sequence[Version],
    transformer: Transformer,
    start: Heads | None,
    progress: Progress,
) -> Encoded:
    is_head = [np.zeros(len(document), dtype=bool) for document in documents]
    for version in versions:
        is_head[version.text][version.mentions["head"]] = True
    total = sum(map(len, documents))
    cut = [list(windows(document, transformer.tokenize)) for document in documents]
    starts, sample = [0, *accumulate(map(len, cut))], []

    def passages() -> Iterator[Passage]:
        done = 0
        for document, own, marked in zip(documents, cut, is_head, strict=True):
            ends = name_ends(document)
            for window in own:
                states = transformer.run(window.ids)
                vectors = token_vectors(window, states)
                sample.append(vectors[:: 1 + total // _MAX_SAMPLE].astype(np.float16))
                yield read_passage(window, states, vectors, marked, ends)
                done += window.end - window.start
                progress("encoding tokens", done, total)

    raw = spooled(passages(), starts[-1])
    if start:
        return Encoded(start.projection, raw, starts)
    return Encoded(Projection.fit(np.concatenate(sample, dtype=np.float32)), raw, starts)


def common_tags(documents: Sequence[Document]) -> tuple[str, ...]:
    counts = Counter(
        tag for each in documents for tags in (each.upos, each.deprel) for tag in each.strings(tags)
    )
    return tuple(tag for tag, _ in counts.most_common(MAX_TAGS - 1))


def span_examples(
    documents: Sequence[Document],
    front_ends: Sequence[FrontEnd],
    encoded: Encoded,
    tags: Sequence[str],
) -> Sequence[SpanExample]:
    def arrays() -> Iterator[Arrays]:
        for text, (document, front_end) in enumerate(zip(documents, front_ends, strict=True)):
            evidence, mentions = SpanEvidence(document, front_end, tags), document.mentions
            size = np.int64(len(document))
            true = np.delete(mentions.start * size + mentions.end - 1, list(mentions.parts))
            for passage in encoded.passages(text):
                spans = evidence.spans(passage.start, passage.end)
                first, last, _ = passage.start + spans.members
                vectors = passage.vectors[passage.start - passage.context :]
                yield vectors, np.isin(first * size + last, true), *spans

    def example(number: int) -> SpanExample:
        vectors, is_mention, *spans = stored[number]
        return SpanExample(vectors, Spans(*spans), is_mention)

    stored = spool(arrays(), encoded.starts[-1])
    return Mapped(example, range(len(stored)))


def link_examples(
    versions: Sequence[Version], encoded: Encoded, features: Features, types: Sequence[str]
) -> Sequence[LinkExample]:
    arrays = (
        (*each[:4], *each.pairs, each.is_right)
        for version in versions
        for each in _link_examples(version, encoded, features, types)
    )
    stored = spool(arrays, sum(map(_count_steps, versions)))

    def example(number: int) -> LinkExample:
        mentions, numbers, codes, types, *pairs, is_right = stored[number]
        return LinkExample(mentions, numbers, codes, types, Pairs(*pairs), is_right)

    return Mapped(example, range(len(stored)))


def _count_steps(version: Version) -> int:
    return round(len(version.mentions) / _MENTIONS_PER_STEP) or 1


def _link_examples(
    version: Version, encoded: Encoded, features: Features, type_names: Sequence[str]
) -> Iterator[LinkExample]:
    evidence = LinkEvidence(version.mentions, version.ranker, features, encoded.projection)
    owners = [
        (passage, owned)
        for passage in encoded.passages(version.text)
        if len(owned := evidence.owned(passage))
    ]
    order = np.argsort(np.concatenate([owned for _, owned in owners]))
    items = zip(*(evidence.items(*owner) for owner in owners), strict=True)
    numbers, codes = (np.concatenate(column)[order] for column in items)
    pairs = join_pairs([evidence.pairs(each, evidence.candidates(owned)) for each, owned in owners])
    gold = version.document.mentions
    number_of = {name: number for number, name in enumerate(type_names)}
    types = as_ints([*(number_of.get(name, -1) for name in gold.type_names), -1])[gold.type]
    for later in np.array_split(np.arange(len(gold)), _count_steps(version)):
        own = slice(*np.searchsorted(pairs.members[1], [later[0], later[-1] + 1]))
        first, second = members = pairs.members[:, own]
        used = np.union1d(first, later)
        evidence_columns: list[Any] = [each[own] for each in pairs[1:]]
        yield LinkExample(
            as_ints(used),
            numbers[used],
            codes[used],
            np.where(used >= later[0], types[used], -1),
            Pairs(as_ints(np.searchsorted(used, members)), *evidence_columns),
            gold.entity[first] == gold.entity[second],
        )


def calibrated(
    heads: Heads, held_out: Sequence[Version], encoded: Encoded, fitted: Fitted
) -> Heads:
    """With the threshold that scores best on held-out documents, and a confidence true to them."""
    settings, source = fitted.settings, fitted.pairs
    assert isinstance(source, RankedLinks)
    ranked = []
    for version in held_out:
        examples = list(_link_examples(version, encoded, heads.features, heads.type_names))
        members = np.hstack([each.mentions[each.pairs.members] for each in examples])
        scores = np.concatenate([fitting.link_scores(heads.ranker, each) for each in examples])
        ranked.append(Ranked(members, scores))

    def trials(threshold: float) -> Iterator[Trial]:
        for links, (_, document, mentions, _) in zip(ranked, held_out, strict=True):
            pairs = links.likely(mentions, source.min_probability, threshold)
            problem = settings.problem(mentions, pairs)
            decoded = decode(problem, settings.factors, fitted.weights, settings.decoding)
            yield Trial(mentions, pairs.features, decoded, document.mentions.entity)

    def merit(change: float) -> float:
        labels = (trial.decoded.labels for trial in trials(heads.link_threshold + change))
        return conll_of([each.document for each in held_out], labels) - _MIN_GAIN * abs(change)

    best = heads.link_threshold + max(_THRESHOLD_CHANGES, key=merit)
    calibration = RankedLinks(source.ranker, cost_bias=0).calibrated(trials(best)).calibration
    return replace(heads, link_threshold=best, calibration=calibration)
