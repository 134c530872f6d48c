"""The result of scoring: every metric, its breakdowns and its uncertainty."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple, Protocol

import numpy as np

from corefx.base.arrays import Doubles
from corefx.base.errors import UsageError
from corefx.metrics.formulas import MEASURES_OF, NUMBERS, TRIPLES, Metric, evaluate
from corefx.metrics.partition import Counts, Table
from corefx.metrics.resampling import bootstrap_weights, swap_masks
from corefx.metrics.settings import Settings


class Compared(Protocol):
    """One document's key and response."""

    name: str
    genre: str | None

    @property
    def table(self) -> Table: ...

    def counts(self, measure: str) -> Counts: ...


class Score(NamedTuple):
    """Fractions from 0 to 1."""

    precision: float
    recall: float
    f1: float


class Difference(NamedTuple):
    """How much better one system is than another, its 95% interval, and its p-value."""

    gain: float
    low: float
    high: float
    p_value: float


def _triple(metric: str, about: str) -> Any:
    return property(lambda self: Score(*self._value(metric).tolist()), doc=about)


def _number(metric: str, about: str) -> Any:
    return property(lambda self: float(self._value(metric)[-1]), doc=about)


class Scores:
    """What `score` returns. Each metric is computed when it is first asked for."""

    muc: Score = _triple("muc", "MUC: the links that join each entity.")
    bcub: Score = _triple("bcub", "B-cubed: each mention's share of its entity.")
    ceafm: Score = _triple("ceafm", "CEAF-m: the mentions in the best pairing of entities.")
    ceafe: Score = _triple("ceafe", "CEAF-e: the likeness of entities in their best pairing.")
    blanc: Score = _triple("blanc", "BLANC: the mean over links and non-links.")
    lea: Score = _triple("lea", "LEA: each entity's share of links, weighted by its size.")
    pairwise: Score = _triple("pairwise", "All pairs of mentions in one entity.")
    mentions: Score = _triple("mentions", "Mention detection.")
    mor: Score = _triple("mor", "The mention overlap ratio: tokens shared by paired mentions.")
    zero: Score = _triple("zero", "The resolution of zero anaphors.")
    conll: float = _number("conll", "The mean F1 of MUC, B-cubed and CEAF-e.")
    accuracy: float = _number("accuracy", "The share of pairs rightly joined or kept apart.")
    nmi: float = _number("nmi", "Normalised mutual information, the mean over documents.")

    def __init__(self, comparisons: Sequence[Compared], settings: Settings) -> None:
        self._comparisons = comparisons
        self.settings = settings

    def __len__(self) -> int:
        return len(self._comparisons)

    def __repr__(self) -> str:
        count = f"{len(self)} document{'s' * (len(self) != 1)}"
        return f"<Scores of {count}: CoNLL F1 {self.conll:.2%}; {self.settings}>"

    def to_dict(self) -> dict[str, Any]:
        """Every metric and the settings, as plain data; `zero` only if there are zeros."""
        triples = {metric: getattr(self, metric)._asdict() for metric in TRIPLES}
        if not self._counts("zero").any():
            del triples["zero"]
        numbers = {metric: getattr(self, metric) for metric in NUMBERS}
        return triples | numbers | {"settings": asdict(self.settings)}

    def by_document(self) -> dict[str, Scores]:
        """The scores of each document, by name; one without a name has its number."""
        return self._grouped(lambda number, comparison: comparison.name or str(number))

    def by_genre(self) -> dict[str, Scores]:
        """The scores of each genre that the key names; the rest are `unknown`."""
        groups = self._grouped(lambda _, comparison: comparison.genre or "unknown")
        return dict(sorted(groups.items()))

    def interval(
        self, metric: Metric = "conll", *, samples: int = 10_000, seed: int = 0
    ) -> tuple[float, float]:
        """The 95% bootstrap interval of a metric's F1, resampling documents."""
        counts = self._counts(metric)
        blocks = bootstrap_weights(len(self), samples, seed)
        return _central([self._weighted(metric, weights, counts) for weights in blocks])

    def compare(
        self, baseline: Scores, metric: Metric = "conll", *, samples: int = 10_000, seed: int = 0
    ) -> Difference:
        """The gain over another system that was scored on the same key with the same settings.

        The interval is a paired bootstrap. The p-value is two-sided, from a randomisation test
        that swaps the two systems' answers for whole documents.
        """
        if not isinstance(baseline, Scores):
            raise UsageError(f"compare takes another system's Scores, not {baseline!r:.60}")
        if self._fingerprint() != baseline._fingerprint():
            raise UsageError(
                "the two systems must be scored on the same key with the same settings"
            )
        ours, theirs = self._counts(metric), baseline._counts(metric)
        gain = float(self._value(metric)[-1] - baseline._value(metric)[-1])
        gains = [
            self._weighted(metric, weights, ours) - self._weighted(metric, weights, theirs)
            for weights in bootstrap_weights(len(self), samples, seed)
        ]
        both, as_large = np.concatenate([ours, theirs]), 0
        for swaps in swap_masks(len(self), samples, seed):
            by_chance = self._weighted(metric, swaps, both) - self._weighted(
                metric, 1 - swaps, both
            )
            as_large += int((np.abs(by_chance) >= abs(gain) - 1e-12).sum())
        return Difference(gain, *_central(gains), (as_large + 1) / (samples + 1))

    def _fingerprint(self) -> object:
        return self.settings, [(each.name, each.table.n_key) for each in self._comparisons]

    def _grouped(self, label: Callable[[int, Compared], str]) -> dict[str, Scores]:
        groups = defaultdict(list)
        for number, comparison in enumerate(self._comparisons, 1):
            groups[label(number, comparison)].append(comparison)
        return {name: Scores(members, self.settings) for name, members in groups.items()}

    def _counts(self, metric: str) -> Doubles:
        """Shape (documents, measures, 4)."""
        if metric not in MEASURES_OF:
            raise UsageError(f"metric must be one of {', '.join(MEASURES_OF)}, not {metric!r}")
        measures = MEASURES_OF[metric]
        counts = [[each.counts(measure) for measure in measures] for each in self._comparisons]
        return np.array(counts, dtype=float).reshape(len(self), len(measures), 4)

    def _value(self, metric: str) -> Doubles:
        return evaluate(metric, self._counts(metric).sum(axis=0), self.settings)

    def _weighted(self, metric: str, weights: Doubles, counts: Doubles) -> Doubles:
        """The F1 for each row of document weights."""
        return evaluate(metric, np.tensordot(weights, counts, 1), self.settings)[..., -1]


def _central(values: list[Doubles]) -> tuple[float, float]:
    low, high = np.quantile(np.concatenate(values), [0.025, 0.975]).tolist()
    return low, high
