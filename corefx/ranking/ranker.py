"""The mention ranker: the log-odds of each candidate link against starting a new entity."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from itertools import repeat
from typing import NamedTuple, Self

import numpy as np

from corefx._core.base.arena import Arena
from corefx._core.ranking import backprop
from corefx._core.ranking.layers import WIDTH, aligned_zeros
from corefx._core.ranking.links import BONUS_SCALE, Links, LinkScorer
from corefx.base.archive import Section, State
from corefx.base.arrays import Bools, Bytes, Floats, Ints, as_ints
from corefx.base.checks import check_amount, check_count
from corefx.base.errors import UsageError
from corefx.base.spool import Mapped, spool
from corefx.features.attributes import Attributes, Layout, Records
from corefx.features.candidates import Candidates, Reach
from corefx.features.declared.ranker import COMPARISONS, MENTION_COLUMNS, RULES, TRAINING_REACH
from corefx.features.templates import Comparison, Rule, compare, compile_comparisons
from corefx.ranking import network

_PASSES = 6
_PEAK_RATE = 0.007
# For a ranker that continues from another.
_FURTHER_PASSES = 4
_FURTHER_PEAK_RATE = 0.003
_MAX_PASSES = 1000
_MAX_RATE = 0.05
_MAX_DROPOUT = 0.9
# Margins asked of the right answer over a wrong "new entity" and over a wrong antecedent.
_FALSE_NEW_COST = 1.5
_WRONG_LINK_COST = 2.0
_DRAWN_SHARE = 0.2
# Embeddings of words are the quickest to overfit.
_EMBEDDING_DECAY = 1.0
# What 16 bits hold, less room for rounding.
_MAX_SUM = 32_500


@dataclass(frozen=True)
class RankerOptions:
    """How the ranker is trained. None leaves a value to the corpus's size and to the start."""

    passes: int | None = None
    learning_rate: float | None = None
    """At its peak, after the warm-up."""
    dropout: float | None = None
    """The share of a mention's features that each step hides."""
    repetition: int = 1
    """How many times the corpus says everything. One pass then counts for so many."""

    def __post_init__(self) -> None:
        if self.passes is not None:
            check_count("ranker_passes", self.passes, 1, _MAX_PASSES)
        for name, highest in (("learning_rate", _MAX_RATE), ("dropout", _MAX_DROPOUT)):
            if (value := getattr(self, name)) is not None:
                check_amount(name, value, positive=name == "learning_rate")
                if value > highest:
                    raise UsageError(f"{name} must be at most {highest}, not {value!r}")


class Example(NamedTuple):
    """A training document."""

    mentions: Attributes
    candidates: Candidates
    codes: Bytes
    is_right: Bools

    @classmethod
    def build(
        cls, mentions: Attributes, gold: Ints, comparisons: Sequence[Comparison] = COMPARISONS
    ) -> Self:
        pairs = TRAINING_REACH.candidates(mentions)
        codes = compare(mentions, comparisons, pairs.first, pairs.second).T
        return cls(mentions, pairs, codes, gold[pairs.first] == gold[pairs.second])


@dataclass(eq=False, repr=False)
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
    rules: tuple[Rule, ...] = RULES

    def rank(
        self, mentions: Records, reach: Reach, min_probability: float, scratch: Arena
    ) -> Links:
        """The links within reach that are likelier than `min_probability`."""
        return self._kernel.rank(mentions.rows, reach.index(), min_probability, scratch)

    @cached_property
    def _kernel(self) -> LinkScorer:
        asked = [*self.comparisons, *(rule.comparison for rule in self.rules)]
        bases, rows = _bases(asked), self.outcomes.copy()
        learned, ruled = np.split(bases, [len(self.comparisons)])
        rows[learned] = 0
        # The hidden layer is scaled up as far as the largest sum of rows allows.
        largest = np.maximum.reduceat(np.abs(rows), learned).sum(axis=0).max()
        scale = np.float32(_MAX_SUM / max(largest, 1))
        outcomes = aligned_zeros(_count_outcomes(asked), WIDTH, dtype=np.int16)
        outcomes[: len(rows)] = np.rint(scale * rows)
        bonuses = np.zeros(len(outcomes), dtype=np.int32)
        for base, rule in zip(ruled, self.rules, strict=True):
            bonuses[base + rule.code] = round(BONUS_SCALE * rule.bonus)
        projections = aligned_zeros(*self.projections.shape)
        projections[:] = scale * self.projections
        return LinkScorer(
            self.encoder.kernel,
            compile_comparisons(asked, self.encoder.inputs.layout),
            outcomes,
            bonuses,
            projections,
            np.stack([self.outputs[0] / scale, self.outputs[1]]),
        )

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
            *self._applied_rules(mentions, first, second),
            ("the antecedent itself", float(parts[0] @ slope)),
            ("the anaphor itself", float(parts[1] @ slope - units[1] @ self.outputs[1])),
        ]

    def _applied_rules(self, mentions: Records, first: int, second: int) -> list[tuple[str, float]]:
        asked = [rule.comparison for rule in self.rules]
        codes = compare(mentions, asked, as_ints([first]), as_ints([second]))[:, 0]
        found = zip(self.rules, codes, strict=True)
        return [(rule.comparison.name, rule.bonus) for rule, code in found if code == rule.code]

    def _to_state(self) -> State:
        return {
            "comparisons": [list(astuple(comparison)) for comparison in self.comparisons],
            "rules": [
                [list(astuple(asked)), outcome, float(bonus)]
                for asked, outcome, bonus in self.rules
            ],
            "encoder": self.encoder._to_state(),
            "outcomes": network.stored(self.outcomes),
            "projections": network.stored(self.projections),
            "outputs": network.stored(self.outputs),
        }

    @classmethod
    def _from_state(cls, state: Section, layout: Layout) -> Self:
        try:
            comparisons = tuple(Comparison(*fields) for fields in state.value("comparisons", list))
            rules = tuple(
                Rule(Comparison(*fields), outcome, float(bonus))
                for fields, outcome, bonus in state.value("rules", list)
            )
            compile_comparisons([*comparisons, *(rule.comparison for rule in rules)], layout)
            if not all(rule.code > 0 and abs(rule.bonus) <= 100 for rule in rules):
                raise ValueError("a bonus is out of range")
        except (TypeError, ValueError, UsageError) as error:
            raise state.damaged(f"a comparison or a rule is malformed: {error}") from None
        if not comparisons:
            raise state.damaged("there are no comparisons")
        encoder = network.Encoder._from_state(state.section("encoder"), layout)
        return cls(
            comparisons,
            encoder,
            network.restored(state, "outcomes", _count_outcomes(comparisons)),
            network.restored(state, "projections", 2, WIDTH),
            network.restored(state, "outputs", 2),
            rules,
        )


def train_ranker(
    examples: Sequence[Example],
    rng: np.random.Generator,
    comparisons: tuple[Comparison, ...] = COMPARISONS,
    options: RankerOptions = RankerOptions(),
    start: Ranker | None = None,
    *,
    is_held_out: bool = False,
) -> Ranker:
    """Raise the likelihood of any right antecedent, with RMSProp.

    `start` is a ranker to continue from, and whose comparisons come first. One that
    `is_held_out` only poses problems for later stages, and half the passes serve those as well.
    """
    corpus = Mapped(lambda number: examples[number].mentions, range(len(examples)))
    layout = corpus[0].layout
    sources = (name for name, slot in layout.items() if slot.shape == "dense")
    columns = start.encoder.inputs.columns if start else MENTION_COLUMNS
    inputs = network.Inputs(columns, ("type_vector", *sources), layout)
    dropout = network.FEATURE_DROPOUT if options.dropout is None else options.dropout
    encoder = network.EncoderTrainer(
        inputs, corpus, 8, rng, _EMBEDDING_DECAY, dropout, start.encoder if start else None
    )
    if start:
        learned = (
            network.padded(start.outcomes, _count_outcomes(comparisons)),
            *start.projections,
            start.outputs,
        )
        tables = [network.Table.continuing(weights, rng) for weights in learned]
        passes = _FURTHER_PASSES
        peak_rate = options.learning_rate or _FURTHER_PEAK_RATE
    else:
        sizes = _count_outcomes(comparisons), WIDTH, WIDTH, 2
        tables = [network.Table(size, 0.1, rng) for size in sizes]
        passes = network.scaled_passes(_PASSES, math.ceil(len(examples) / options.repetition))
        peak_rate = options.learning_rate or _PEAK_RATE
    passes = options.passes or math.ceil(passes / options.repetition)
    if is_held_out and not start:
        passes = math.ceil(passes / 2)
    learner = backprop.RankLearner(
        encoder.kernel,
        [table.kernel for table in tables],
        _bases(comparisons),
        (_FALSE_NEW_COST, _WRONG_LINK_COST),
        _DRAWN_SHARE,
    )
    for batch, rate in network.schedule(encoder.sizes, passes, peak_rate, rng):
        for document in batch:
            _, pairs, codes, is_right = examples[document]
            rows, dense = encoder.documents[document]
            learner.slopes(rows, dense, pairs.starts, pairs.first, codes, is_right.view(np.uint8))
        learner.step(rate)
    outcomes, *projections, outputs = (table.weights for table in tables)
    outcomes, both, outputs = map(network.rounded, (outcomes, np.stack(projections), outputs))
    rules = start.rules if start else RULES
    return Ranker(comparisons, encoder.finish(), outcomes, both, outputs, rules)


def comparisons_for(layout: Layout, start: Ranker | None) -> tuple[Comparison, ...]:
    """With the cosine of each feature source: one hidden layer cannot learn a dot product."""
    cosines = (
        Comparison(f"similar {name}", "cosine", name)
        for name, slot in layout.items()
        if slot.shape == "dense" and slot.width > 4
    )
    return tuple(dict.fromkeys([*(start.comparisons if start else COMPARISONS), *cosines]))


def build_examples(
    corpus: Sequence[Attributes], gold: Sequence[Ints], comparisons: Sequence[Comparison]
) -> Sequence[Example]:
    """The examples of a corpus of any size: their pairs take some 2 kB a mention."""
    built = map(Example.build, corpus, gold, repeat(comparisons))
    arrays = ((*vars(pairs).values(), codes, is_right) for _, pairs, codes, is_right in built)
    stored = spool(arrays, len(corpus))

    def example(number: int) -> Example:
        *pairs, codes, is_right = stored[number]
        return Example(corpus[number], Candidates(*pairs), codes, is_right)

    return Mapped(example, range(len(corpus)))


def _bases(comparisons: Sequence[Comparison]) -> Ints:
    return as_ints(np.cumsum([0, *(len(comparison.outcomes) for comparison in comparisons[:-1])]))


def _count_outcomes(comparisons: Sequence[Comparison]) -> int:
    return sum(len(comparison.outcomes) for comparison in comparisons)
