"""Hard constraints on pairs of mentions, declared as data, and the pairs that pass them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corefx._core.features.filtering import MAX_FILTERS, Sieve
from corefx.base.arrays import Bools, Bytes, Ints, Longs, as_ints
from corefx.base.errors import UsageError
from corefx.features.attributes import Attributes, Records
from corefx.features.templates import Comparison, compile_comparisons

WINDOW_SENTENCES = 10
# Far above real text; it keeps a table or a list without full stops from costing quadratic time.
MAX_CANDIDATES = 2000
_CHUNK_PAIRS = 1 << 18
_N_CODES = 256


@dataclass(frozen=True)
class Filter:
    """A pair passes only if its comparison has one of the outcomes in `allows`.

    `antecedent` and `anaphor` name attributes: the filter then applies only where that mention
    has a value other than 0 for it.
    """

    comparison: Comparison
    allows: tuple[str, ...]
    antecedent: str = ""
    anaphor: str = ""

    def __post_init__(self) -> None:
        outcomes = self.comparison.outcomes
        if isinstance(self.allows, str) or not set(self.allows) <= set(outcomes):
            raise UsageError(
                f"filter {self.comparison.name!r}: allows must be a tuple of some of {outcomes}"
            )

    @cached_property
    def _rejects(self) -> Bytes:
        row = np.zeros(_N_CODES, dtype=np.uint8)
        outcomes = self.comparison.outcomes
        row[: len(outcomes)] = [outcome not in self.allows for outcome in outcomes]
        return row

    def _applies(self, mentions: Records, name: str) -> Bools | bool:
        if name and name not in mentions.layout:
            raise UsageError(f"filter {self.comparison.name!r}: no such attribute: {name!r}")
        return not name or mentions[name] != 0


_DISTANCE = Comparison("sentence distance", "gap", "sentence")
_NUMBER = Comparison("number", "agreement", "number")
_GENDER = Comparison("gender", "agreement", "gender")
_COMPATIBLE = ("unknown", "agree")

PAPER_FILTERS = (
    Filter(_DISTANCE, ("0",), anaphor="is_reflexive"),
    Filter(_DISTANCE, ("0", "1", "2", "3"), anaphor="is_pronoun"),
    Filter(_NUMBER, _COMPATIBLE, anaphor="is_pronoun"),
    Filter(_NUMBER, _COMPATIBLE, antecedent="is_pronoun"),
    Filter(_GENDER, _COMPATIBLE, antecedent="is_pronoun", anaphor="is_pronoun"),
)
"""Filters (i) to (iv) of Kobdani et al. (2011); (iii) takes two lines."""


def make_sieve(filters: Sequence[Filter], mentions: Records) -> Sieve:
    if len(filters) > MAX_FILTERS:
        raise UsageError(f"there can be at most {MAX_FILTERS} filters")
    scopes = np.zeros((len(mentions), 2), dtype=np.uint64)
    for place, item in enumerate(filters):
        for side, name in enumerate((item.antecedent, item.anaphor)):
            scopes[:, side] |= item._applies(mentions, name) * np.uint64(1 << place)
    comparer = compile_comparisons([item.comparison for item in filters], mentions.layout)
    rejects = np.array([item._rejects for item in filters], dtype=np.uint8).reshape(-1, _N_CODES)
    return Sieve(mentions.rows, comparer, rejects, scopes)


def pass_filters(
    filters: Sequence[Filter], mentions: Attributes, first: Ints, second: Ints
) -> Bools:
    """Whether each pair of an earlier and a later mention passes every filter."""
    return make_sieve(filters, mentions).passes(as_ints(first), as_ints(second))


def window_sizes(sentence: Longs) -> Ints:
    """How many earlier mentions lie within WINDOW_SENTENCES of each mention."""
    # A mention may start in the sentence before its head's, so the numbers need not be sorted.
    rising = np.maximum.accumulate(sentence)
    sizes = np.arange(len(rising)) - rising.searchsorted(rising - WINDOW_SENTENCES)
    return as_ints(np.minimum(sizes, MAX_CANDIDATES))


def window_pairs(sizes: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Each mention with its `sizes` predecessors, farthest first, in chunks of whole mentions."""
    # A mention's last pair is with the mention just before it. Overflow cancels out.
    shift = (np.arange(len(sizes)) - np.cumsum(sizes, dtype=np.int64)).astype(np.int32)
    for start, second in chunk_pairs(sizes):
        yield np.arange(start, start + len(second)).astype(np.int32) + shift.take(second), second


def chunk_pairs(sizes: Ints | Longs) -> Iterator[tuple[int, Ints]]:
    """Chunks of the list that has `sizes` pairs for each mention: its start, and its mentions."""
    ends = np.cumsum(sizes, dtype=np.int64)
    cuts = ends.searchsorted(np.arange(_CHUNK_PAIRS, ends.max(initial=0), _CHUNK_PAIRS))
    start = 0
    for anaphors in np.split(np.arange(len(sizes), dtype=np.int32), cuts):
        second = np.repeat(anaphors, sizes[anaphors])
        yield start, second
        start += len(second)
