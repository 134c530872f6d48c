"""What the front end knows of each word before it sees the context."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from corefx._core.document.batch import Batch
from corefx._core.text.words import ATTRIBUTES, Lookup, Tokens
from corefx.base.archive import Section, State

Keys = NDArray[np.uint32]
COLUMN = {name: index for index, name in enumerate(ATTRIBUTES)}
FACTS = ATTRIBUTES[COLUMN["known"] : COLUMN["tag"]]


@dataclass(eq=False, repr=False)
class Vocabulary:
    """A row of FACTS for each folded word's hash.

    `known` is the hash again, for words common enough to have weights. `choices` sums up the tags
    that the word had, `usual` is the commonest and `sure` the only one. `group`, `cluster` and
    `niche` are word classes, from coarse to fine.
    """

    keys: Keys = field(default_factory=lambda: np.zeros(0, dtype=np.uint32))
    facts: Keys = field(default_factory=lambda: np.zeros((0, len(FACTS)), dtype=np.uint32))
    lookup: Lookup = field(init=False)

    def __post_init__(self) -> None:
        self.lookup = Lookup(self.keys)

    def read(self, batch: Batch, for_detector: bool = False) -> Tokens:
        """The table of the words that want syntax, or that want mentions."""
        return Tokens(batch, self.lookup, self.facts, for_detector)

    def to_state(self) -> State:
        columns = self.facts.T.copy()
        columns[0] = columns[0] > 0
        return {"keys": self.keys, "facts": columns}

    @classmethod
    def from_state(cls, state: Section, n_tags: int) -> Vocabulary:
        keys = read_keys(state)
        facts = state.array("facts", np.uint32, len(FACTS), len(keys)).T.copy()
        facts[:, 0] *= keys
        if facts[:, FACTS.index("sure")].max(initial=0) > n_tags:
            raise state.damaged("a word has a tag that does not exist")
        return cls(keys, facts)


def read_keys(state: Section) -> Keys:
    keys = state.array("keys", np.uint32, None)
    if (keys[1:] <= keys[:-1]).any():
        raise state.damaged("keys must rise")
    return keys
