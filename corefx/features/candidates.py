"""Which earlier mentions are worth comparing with each mention, at a cost linear in length."""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil
from typing import NamedTuple, Self

import numpy as np

from corefx._core.candidates import find_sharers, gather_candidates
from corefx.arrays import Bools, Doubles, Floats, Ints, Longs
from corefx.features.attributes import Attributes


class Lookup(NamedTuple):
    """The nearest `limit` mentions whose `earlier` bag shares a word with one's `later` bag."""

    earlier: str
    later: str
    limit: int


PRONOUN_WINDOW = 24
NOUN_WINDOW = 10
LOOKUPS = (
    Lookup("key", "key", 8),
    Lookup("content", "content", 2),
    Lookup("stems", "stems", 6),
    Lookup("heads", "heads", 3),
    Lookup("noun_sort", "sort", 6),
    Lookup("participant", "participant", 2),
    Lookup("name_words", "participant_names", 2),
    Lookup("participant_names", "name_words", 1),
    Lookup("initials", "acronym", 1),
    Lookup("pronoun", "pronoun", 3),
)


@dataclass(frozen=True, eq=False)
class Candidates:
    """Pairs of an earlier (`first`) and a later (`second`) mention, ordered by the later."""

    starts: Longs
    """Where each mention's pairs start, and then the number of pairs."""
    first: Ints
    second: Ints

    @classmethod
    def find(cls, mentions: Attributes, reach: float = 1) -> Self:
        """The candidates of mentions that have a `type`. `reach` scales every limit."""
        sort = 4 * mentions["type"] + mentions["number"]
        mentions.add(sort=sort, noun_sort=sort * (1 - mentions["is_pronoun"]))
        far = [
            find_sharers(mentions.bag(earlier), mentions.bag(later), ceil(reach * limit))
            for earlier, later, limit in LOOKUPS
        ]
        windows = np.array([ceil(reach * NOUN_WINDOW), ceil(reach * PRONOUN_WINDOW)])
        starts, first = gather_candidates(windows[mentions["is_pronoun"]], np.hstack(far))
        return cls(starts, first, np.arange(len(mentions), dtype=np.int32).repeat(np.diff(starts)))

    def select(self, kept: Longs) -> Candidates:
        """The pairs with these ascending numbers."""
        return Candidates(kept.searchsorted(self.starts), self.first[kept], self.second[kept])

    def total(self, values: Bools | Floats | Doubles) -> Doubles:
        """The sum over each mention's candidates."""
        return np.bincount(self.second, values, len(self.starts) - 1).astype(np.float64, copy=False)
