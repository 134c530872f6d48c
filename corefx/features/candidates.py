"""Which earlier mentions are worth comparing with each mention, at a cost linear in length."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefx._core.features.candidates import LOOKUP, CandidateIndex
from corefx.base.archive import Section, State
from corefx.base.arrays import Ints, Longs
from corefx.base.checks import check_count
from corefx.base.errors import UsageError
from corefx.features.attributes import BUILT_IN, Attributes, locate

_LIMITS = ("noun_window", "pronoun_window", "horizon")
_MAX_REACH = 100


class Lookup(NamedTuple):
    """The `limit` nearest mentions whose `earlier` attribute shares a word with one's `later`."""

    earlier: str
    later: str
    limit: int


@dataclass(eq=False, repr=False)
class Candidates:
    """Pairs of an earlier (`first`) and a later (`second`) mention, ordered by the later."""

    starts: Longs
    """Where each mention's pairs start, and then the number of pairs."""
    first: Ints
    second: Ints


@dataclass(frozen=True)
class Reach:
    """The last few mentions, more for a pronoun, and those that the lookups find.

    More than `horizon` mentions back, only names and speakers are looked up.
    """

    noun_window: int
    pronoun_window: int
    lookups: Sequence[Lookup]
    horizon: int = 2**31 - 1

    def index(self) -> CandidateIndex:
        """A search for one thread."""
        return CandidateIndex(self._located, self.noun_window, self.pronoun_window, self.horizon)

    def candidates(self, mentions: Attributes) -> Candidates:
        starts, first = self.index().find_all(mentions.rows)
        second = np.arange(len(mentions), dtype=np.int32).repeat(np.diff(starts))
        return Candidates(starts, first, second)

    def to_state(self) -> State:
        return {
            **{name: getattr(self, name) for name in _LIMITS},
            "lookups": list(map(list, self.lookups)),
        }

    @classmethod
    def from_state(cls, state: Section) -> Reach:
        noun_window, pronoun_window, horizon = (state.value(name, int) for name in _LIMITS)
        try:
            lookups = [Lookup(*fields) for fields in state.value("lookups", list)]
            for count in (len(lookups), noun_window, pronoun_window, *(n for *_, n in lookups)):
                check_count("a reach", count, 0, _MAX_REACH)
            check_count("the horizon", horizon, 0, 2**31 - 1)
            reach = cls(noun_window, pronoun_window, lookups, horizon)
            reach.index()
        except (TypeError, UsageError) as error:
            raise state.damaged(f"a reach is malformed: {error}") from None
        return reach

    @cached_property
    def _located(self) -> NDArray[np.void]:
        rows = [
            (*(locate(BUILT_IN, name, "column", "bag")[:2] for name in names), limit)
            for *names, limit in self.lookups
        ]
        return np.array(rows, dtype=LOOKUP)
