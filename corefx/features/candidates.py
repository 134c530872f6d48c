"""Which earlier mentions are worth comparing with each mention, at a cost linear in length."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corefx._core.features.candidates import LOOKUP, Finder
from corefx.base.arrays import Ints, Longs
from corefx.features.attributes import BUILT_IN, Attributes, locate


class Lookup(NamedTuple):
    """The `limit` nearest mentions whose `earlier` attribute shares a word with one's `later`."""

    earlier: str
    later: str
    limit: int


@dataclass(frozen=True, eq=False)
class Candidates:
    """Pairs of an earlier (`first`) and a later (`second`) mention, ordered by the later."""

    starts: Longs
    """Where each mention's pairs start, and then the number of pairs."""
    first: Ints
    second: Ints


class Reach:
    """The last few mentions, more for a pronoun, and those that the lookups find.

    More than `horizon` mentions back, only names and speakers are looked up.
    """

    def __init__(
        self,
        noun_window: int,
        pronoun_window: int,
        lookups: Sequence[Lookup],
        horizon: int = 2**31 - 1,
    ) -> None:
        self._limits = noun_window, pronoun_window, horizon
        self._lookups = np.array([_locate(lookup) for lookup in lookups], dtype=LOOKUP)

    def finder(self, mentions: Attributes) -> Finder:
        return Finder(mentions.rows, self._lookups, *self._limits)

    def candidates(self, mentions: Attributes) -> Candidates:
        starts, first = self.finder(mentions).find_all()
        second = np.arange(len(mentions), dtype=np.int32).repeat(np.diff(starts))
        return Candidates(starts, first, second)


def _locate(lookup: Lookup) -> tuple[int, int, bool, bool, int]:
    earlier, later = (locate(BUILT_IN, name, "column", "bag") for name in lookup[:2])
    return earlier.offset, later.offset, earlier.shape == "bag", later.shape == "bag", lookup.limit
