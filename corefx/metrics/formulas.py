"""From summed counts to precision, recall and F1."""

from __future__ import annotations

from typing import Literal, TypeAlias

import numpy as np

from corefx.base.arrays import Doubles
from corefx.metrics.settings import Settings

Metric: TypeAlias = Literal[
    "conll",
    "muc",
    "bcub",
    "ceafm",
    "ceafe",
    "blanc",
    "lea",
    "pairwise",
    "mentions",
    "mor",
    "zero",
    "accuracy",
    "nmi",
]
TRIPLES: dict[Metric, str] = {
    "muc": "MUC",
    "bcub": "B-cubed",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
    "pairwise": "Pairwise",
    "mentions": "Mentions",
    "mor": "Mention overlap",
    "zero": "Zero anaphora",
}
NUMBERS: dict[Metric, str] = {"accuracy": "Pair accuracy", "nmi": "NMI", "conll": "CoNLL"}
MEASURES_OF: dict[str, tuple[str, ...]] = {metric: (metric,) for metric in TRIPLES | NUMBERS}
MEASURES_OF |= {"blanc": ("pairwise", "non_links"), "conll": ("muc", "bcub", "ceafe")}


def evaluate(metric: str, counts: Doubles, settings: Settings) -> Doubles:
    """Counts of shape (..., measures, 4) give (..., 3): the mean over the metric's measures."""
    if metric == "accuracy":
        # Without a pair to judge, none is judged wrongly.
        counts = np.where(counts[..., 1:2] > 0, counts, 1)
    precision = _ratio(counts[..., 0], counts[..., 1])
    recall = _ratio(counts[..., 2], counts[..., 3])
    values = np.stack([precision, recall, _ratio(2 * precision * recall, precision + recall)], -1)
    weights = np.ones(precision.shape)
    if metric == "blanc":
        # A kind of link that does not occur is left out. The Perl scorer looks only at the key.
        in_response = 0 if settings.preset == "conll" else counts[..., 1]
        weights *= counts[..., 3] + in_response > 0
    return _ratio((values * weights[..., None]).sum(axis=-2), weights.sum(axis=-1)[..., None])


def _ratio(numerator: Doubles, denominator: Doubles) -> Doubles:
    """As in both official scorers, 0/0 is 0."""
    return np.asarray(numerator / np.where(denominator > 0, denominator, np.inf))
