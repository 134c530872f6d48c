"""The mention ranker: the log-odds of each candidate link against starting a new entity."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from corefx._core import layers
from corefx._core.layers import WIDTH
from corefx._core.ranking import Links, LinkScorer
from corefx.archive import Section, State
from corefx.arrays import Bools, Bytes, Doubles, Floats, Ints, as_ints
from corefx.errors import UsageError
from corefx.features.attributes import BUILT_IN, Attributes
from corefx.features.candidates import Candidates, Reach
from corefx.features.declared import COMPARISONS, MENTION_COLUMNS, TRAINING_REACH
from corefx.features.templates import Comparison, compare, compile_comparisons
from corefx.ranking import network

_INPUTS = network.Inputs(MENTION_COLUMNS, ("type_vector",))
_PASSES = 6
_PEAK_RATE = 0.007
# Margins asked of the right answer over a wrong "new entity" and over a wrong antecedent.
_FALSE_NEW_COST = 1.5
_WRONG_LINK_COST = 1.0
# Pairs with a smaller slope are left out of the backward pass: most of them.
_NEGLIGIBLE_SLOPE = 2e-3


class Example(NamedTuple):
    """A training document."""

    mentions: Attributes
    candidates: Candidates
    codes: Bytes
    is_right: Bools

    @classmethod
    def build(cls, mentions: Attributes, gold: Ints) -> Self:
        pairs = TRAINING_REACH.candidates(mentions)
        codes = compare(mentions, COMPARISONS, pairs.first, pairs.second).T
        return cls(mentions, pairs, codes, gold[pairs.first] == gold[pairs.second])


@dataclass(frozen=True, eq=False)
class Ranker:
    """One hidden layer, fed by a row for each comparison and by each mention's own units.

    A mention's part of the sum is computed once, however many pairs it is in.
    """

    comparisons: tuple[Comparison, ...]
    encoder: network.Encoder
    outcomes: Floats
    """A row for each outcome of each comparison."""
    projections: Floats
    """From a mention's units to its part as the earlier, and as the later, of a pair."""
    outputs: Floats
    """The weights of a pair's hidden units, and of a mention's units for "new entity"."""

    def rank(self, mentions: Attributes, reach: Reach, faintest: float) -> Links:
        """The links within reach whose probability is above `faintest`."""
        room = network.aligned_zeros(len(mentions), WIDTH)
        return self._kernel.rank(reach.finder(mentions), mentions.document.parent, room, faintest)

    @cached_property
    def _kernel(self) -> LinkScorer:
        comparer = compile_comparisons(self.comparisons, BUILT_IN)
        tables = self.outcomes, self.projections, self.outputs
        return LinkScorer(self.encoder.kernel, comparer, _bases(self.comparisons), *tables)

    def explain(self, mentions: Attributes, first: int, second: int) -> list[tuple[str, float]]:
        """The share of each input in one link's score. The shares add up to the score."""
        units = self.encoder.encode(*self.encoder.kernel.read(mentions.rows[[first, second]]))
        codes = compare(mentions, self.comparisons, as_ints([first]), as_ints([second]))[:, 0]
        present = np.flatnonzero(codes)
        rows = self.outcomes[(_bases(self.comparisons) + codes)[present]]
        parts = np.einsum("su,suh->sh", units, self.projections)
        slope = self.outputs[0] * (rows.sum(axis=0) + parts.sum(axis=0) > 0)
        names = [self.comparisons[index].phrase(int(codes[index])) for index in present]
        return [
            *zip(names, (rows @ slope).tolist(), strict=True),
            ("the antecedent itself", float(parts[0] @ slope)),
            ("the anaphor itself", float(parts[1] @ slope - units[1] @ self.outputs[1])),
        ]

    def _to_state(self) -> State:
        return {
            "comparisons": [list(astuple(comparison)) for comparison in self.comparisons],
            "encoder": self.encoder._to_state(),
            "outcomes": network.stored(self.outcomes),
            "projections": network.stored(self.projections),
            "outputs": network.stored(self.outputs),
        }

    @classmethod
    def _from_state(cls, state: Section) -> Self:
        try:
            comparisons = tuple(Comparison(*fields) for fields in state.value("comparisons", list))
            compile_comparisons(comparisons, BUILT_IN)
        except (TypeError, UsageError) as error:
            raise state.damaged(f"a comparison is malformed: {error}") from None
        if not comparisons:
            raise state.damaged("there are no comparisons")
        encoder = network.Encoder._from_state(state.section("encoder"))
        return cls(
            comparisons,
            encoder,
            network.restored(state, "outcomes", _count_outcomes(comparisons)),
            network.restored(state, "projections", 2, WIDTH),
            network.restored(state, "outputs", 2),
        )


def train_ranker(
    examples: Sequence[Example],
    rng: np.random.Generator,
    comparisons: tuple[Comparison, ...] = COMPARISONS,
) -> Ranker:
    """Raise the likelihood of any right antecedent, with Adam, a document a step."""
    trainer = _Trainer(examples, comparisons, rng)
    for document, rate in network.schedule(len(examples), _PASSES, _PEAK_RATE, rng):
        trainer.step(document, rate)
    return trainer.finish()


class _Trainer:
    def __init__(
        self,
        examples: Sequence[Example],
        comparisons: tuple[Comparison, ...],
        rng: np.random.Generator,
    ) -> None:
        self.examples, self.comparisons, self.bases = examples, comparisons, _bases(comparisons)
        corpus = [example.mentions for example in examples]
        self.encoder = network.EncoderTrainer(_INPUTS, corpus, min(len(corpus) // 15, 8), rng)
        self.outcomes = network.Table(_count_outcomes(comparisons), 0.1, rng)
        self.projections = [network.Table(WIDTH, 0.1, rng) for _ in range(2)]
        self.outputs = network.Table(2, 0.1, rng)

    def step(self, document: int, rate: float) -> None:
        _, pairs, codes, is_right = self.examples[document]
        units, outputs = self.encoder.forward(document), self.outputs.weights
        sides = _sides(units, [table.weights for table in self.projections])
        layer = layers.PairLayer(self.outcomes.weights, self.bases, sides, outputs[0])
        scores = layer.score(codes, pairs.first, pairs.second)
        slope = _loss_slope(scores - _newness(units, outputs)[pairs.second], pairs, is_right)
        slope *= np.abs(slope) > _NEGLIGIBLE_SLOPE
        side_slopes = layer.backward(
            codes,
            pairs.first,
            pairs.second,
            slope,
            self.outcomes.gradient,
            self.outputs.gradient[0],
        )
        new_slope = -pairs.total(slope).astype(np.float32)[:, None]
        self.outputs.gradient[1] = (new_slope * units).sum(axis=0)
        unit_slope = new_slope * outputs[1]
        for table, side_slope in zip(self.projections, side_slopes, strict=True):
            unit_slope += table.step_back(units, side_slope, rate)
        self.encoder.backward(unit_slope, rate)
        self.outcomes.step(rate)
        self.outputs.step(rate)

    def finish(self) -> Ranker:
        projections = np.stack([table.weights for table in self.projections])
        tables = map(network.rounded, (self.outcomes.weights, projections, self.outputs.weights))
        return Ranker(self.comparisons, self.encoder.finish(), *tables)


def _loss_slope(scores: Floats, pairs: Candidates, is_right: Bools) -> Floats:
    """The slope of minus the log-probability of the right answers, with costs added to others."""
    is_anaphoric = pairs.total(is_right) > 0
    cost = np.float32(_WRONG_LINK_COST) * (is_anaphoric[pairs.second] & ~is_right)
    odds = np.exp(np.clip(scores + cost, -40, 40))
    right_odds = odds * is_right
    all_total = pairs.total(odds) + np.exp(_FALSE_NEW_COST * is_anaphoric)
    right_total = pairs.total(right_odds) + ~is_anaphoric
    slope: Doubles = odds / all_total[pairs.second] - right_odds / right_total[pairs.second]
    return slope.astype(np.float32)


def _sides(units: Floats, projections: Floats | Sequence[Floats]) -> Floats:
    return np.array([layers.multiply(units, projection) for projection in projections])


def _newness(units: Floats, outputs: Floats) -> Floats:
    newness: Floats = np.einsum("mu,u->m", units, outputs[1])
    return newness


def _bases(comparisons: Sequence[Comparison]) -> Ints:
    return as_ints(np.cumsum([0, *(len(comparison.outcomes) for comparison in comparisons[:-1])]))


def _count_outcomes(comparisons: Sequence[Comparison]) -> int:
    return sum(len(comparison.outcomes) for comparison in comparisons)
