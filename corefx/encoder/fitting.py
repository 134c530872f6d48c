"""The examples, the losses and the schedules of the two heads."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from corefx.base.arrays import Bools, Floats, Ints, as_ints
from corefx.encoder.backprop import Trainer
from corefx.encoder.links import Pairs, link_probabilities
from corefx.encoder.network import Inputs, Network, softmax
from corefx.encoder.spans import Spans, sigmoid
from corefx.encoder.transformer import Halves

# A step sees this share of the spans that nothing speaks for, and weighs them up.
_UNLIKELY_SHARE = 0.2
_TYPE_WEIGHT = 0.3
_MIN_STEPS = 1000
_MAX_PASSES = 12

_Example = TypeVar("_Example")


class Schedule(NamedTuple):
    passes: float
    rate: float
    decay: float
    dropout: float


DETECTOR = Schedule(passes=6, rate=2e-3, decay=0.1, dropout=0.2)
RANKER = Schedule(passes=3, rate=2e-3, decay=0.2, dropout=0.3)


class SpanExample(NamedTuple):
    """One window."""

    vectors: Halves
    spans: Spans
    is_mention: Bools


class LinkExample(NamedTuple):
    """The links of some consecutive mentions. `pairs.members` count in `mentions`."""

    mentions: Ints
    numbers: Halves
    codes: NDArray[np.uint16]
    types: Ints
    """-1 where there is none, and for the mentions that are only antecedents here."""
    pairs: Pairs
    is_right: Bools


def fit(
    start: Network,
    examples: Sequence[_Example],
    step: Callable[[Trainer, _Example], None],
    schedule: Schedule,
    rng: np.random.Generator,
    progress: Callable[[int, int], None],
) -> Network:
    """Train a head. `step` is `detector_step` or `ranker_step`."""
    order = _order(len(examples), schedule, rng)
    trainer = Trainer(start, len(order), *schedule[1:], rng)
    for done, number in enumerate(order, 1):
        step(trainer, examples[number])
        progress(done, len(order))
    return trainer.network.rounded()


def detector_step(trainer: Trainer, example: SpanExample) -> None:
    """Logistic loss on each span."""
    vectors, spans, is_mention = example
    is_rare = spans.is_unlikely & ~is_mention
    kept = np.flatnonzero(~is_rare | (trainer.rng.random(len(is_rare)) < _UNLIKELY_SHARE))
    weights = np.where(is_rare[kept], 1 / _UNLIKELY_SHARE, 1).astype(np.float32)
    trainer.step(
        Inputs(vectors.astype(np.float32), spans.token_codes),
        as_ints(spans.members[:, kept]),
        spans._replace(codes=spans.codes[kept]).inputs(),
        partial(span_loss, is_mention[kept], spans.offsets[kept], weights),
    )


def span_loss(
    is_mention: Bools, offsets: Floats, weights: Floats, scores: Floats, classes: Floats
) -> tuple[Floats, Floats]:
    return (sigmoid(scores + offsets) - is_mention) * weights, classes


def ranker_step(trainer: Trainer, example: LinkExample) -> None:
    """The likelihood of any right antecedent, or of none, and of each mention's type."""
    items, pairs = Inputs(example.numbers.astype(np.float32), example.codes), example.pairs
    trainer.step(items, pairs.members, pairs.inputs(), partial(link_loss, example))


def link_loss(example: LinkExample, scores: Floats, classes: Floats) -> tuple[Floats, Floats]:
    later = example.pairs.members[1]
    probabilities = link_probabilities(later, scores + example.pairs.offsets)
    right = (probabilities + 1e-30) * example.is_right
    wanted = right / np.maximum(np.bincount(later, right)[later], 1e-30)
    d_classes = softmax(classes) - (example.types[:, None] == np.arange(classes.shape[1]))
    d_classes *= np.float32(_TYPE_WEIGHT) * (example.types[:, None] >= 0)
    return (probabilities - wanted).astype(np.float32), d_classes


def link_scores(network: Network, example: LinkExample) -> Floats:
    pairs = example.pairs
    units = network.units(Inputs(example.numbers.astype(np.float32), example.codes))
    parts, outputs = network.embed(units)
    hidden = network.hidden(parts, pairs.members, pairs.inputs())
    return network.scores(hidden, outputs, pairs.members) + pairs.offsets + pairs.bonuses


def _order(n_examples: int, schedule: Schedule, rng: np.random.Generator) -> list[int]:
    """Shuffled passes, and more of them over a small corpus."""
    n_steps = max(ceil(schedule.passes * n_examples), min(_MIN_STEPS, _MAX_PASSES * n_examples))
    passes = [rng.permutation(n_examples) for _ in range(ceil(n_steps / max(n_examples, 1)))]
    return [number for each in passes for number in each.tolist()][:n_steps]
