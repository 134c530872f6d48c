"""What nouns and names stand for: semantic classes, genders, descriptions and nicknames."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from corefx.base.archive import Section, State
from corefx.base.arrays import Bytes, Hashes
from corefx.knowledge.keys import rising_keys

CLASS_ROOM = 16
STEPS_PER_BIT = 8
# The largest gender, Givenness and naming level.
_MAX_FACTS = (2, 2, 3)
_PAIRS = ("descriptions", "nicknames")


@dataclass(eq=False, repr=False)
class Semantics:
    """A row for each usage of a word. Row 0, all zeros, stands for the unknown ones.

    A word is the low half of its folded hash, and a key is two such halves, or a `Usage` and one.
    """

    keys: Hashes
    """A usage and a word, rising from 0."""
    weights: NDArray[np.int8]
    """Shape (rows, CLASS_ROOM): log2 odds of each SemanticClass, times STEPS_PER_BIT. The rows of
    a mention's usages add up."""
    facts: Bytes
    """Shape (rows, 3): a Gender; a Givenness; and from 0 to 3, how often a noun describes names."""
    descriptions: Hashes
    """A noun or a name's last word, and a noun that describes it, rising from 0."""
    nicknames: Hashes
    """A nickname and a given name, rising from 0."""

    @classmethod
    def merge(cls, parts: Sequence[Semantics]) -> Self:
        """All that any part knows. The first part that has a key gives its row."""
        keys, first = np.unique(np.concatenate([part.keys for part in parts]), return_index=True)

        def stacked(name: str) -> NDArray[np.generic]:
            return np.concatenate([getattr(part, name) for part in parts])

        rows = (stacked(name)[first] for name in ("weights", "facts"))
        return cls(keys, *rows, *(np.unique(stacked(name)) for name in _PAIRS))  # type: ignore[arg-type]

    def to_state(self) -> State:
        return dict(vars(self))

    @classmethod
    def from_state(cls, state: Section) -> Self:
        keys, *pairs = (rising_keys(state, name) for name in ("keys", *_PAIRS))
        weights = state.array("weights", np.int8, len(keys), CLASS_ROOM)
        facts = state.array("facts", np.uint8, len(keys), len(_MAX_FACTS))
        if any(column.max() > most for column, most in zip(facts.T, _MAX_FACTS, strict=True)):
            raise state.damaged("a fact about a word is out of range")
        return cls(keys, weights, facts, *pairs)
