"""What the front end knows of each word before it sees the context."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from corefx._core.text.words import ATTRIBUTES, Lookup, Tokens
from corefx.base.archive import Section, State
from corefx.base.arrays import Ints
from corefx.document.document import Document

if TYPE_CHECKING:
    from corefx.knowledge.words import WordKnowledge

Keys = NDArray[np.uint32]
COLUMN = {name: index for index, name in enumerate(ATTRIBUTES)}
FACTS = ATTRIBUTES[COLUMN["known"] : COLUMN["tag"]]
_FEWEST_TO_KNOW = 3
_FEWEST_TO_BE_SURE = 25


@dataclass(frozen=True, eq=False)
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
        object.__setattr__(self, "lookup", Lookup(self.keys))

    @classmethod
    def from_counts(cls, keys: Keys, counts: Ints, words: WordKnowledge | None) -> Vocabulary:
        """From how often each word (a row) had each tag (a column), and any word classes."""
        classed = keys[:0] if words is None else words.hashes[1:].astype(np.uint32)
        merged = np.union1d(keys, classed)
        facts = np.zeros((len(merged), len(FACTS)), dtype=np.uint32)
        rows = np.searchsorted(merged, keys)
        facts[rows, 0] = keys * (counts.sum(axis=1) >= _FEWEST_TO_KNOW)
        facts[rows, 1:4] = summarize_tags(counts)
        if words is not None:
            facts[np.searchsorted(merged, classed), 4:] = words.classes[1:]
        return cls(merged, facts)

    def read(self, document: Document) -> Tokens:
        """The table of a document that has no empty nodes."""
        tokens = Tokens(document.sentence_starts)
        tokens.read(document.lexicon, document.form, self.lookup, self.facts)
        return tokens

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


def summarize_tags(counts: Ints) -> Keys:
    """The `choices`, `usual` and `sure` of each row of tag counts."""
    rows, total, left = np.arange(len(counts)), counts.sum(axis=1), counts.copy()
    ranked = []
    for _ in range(3):
        best = left.argmax(axis=1)
        ranked.append((best + 1) * (left[rows, best] * 25 > total))
        left[rows, best] = 0
    choices = ranked[0] | ranked[1] << 8 | ranked[2] << 16 | (total > 3) << 24
    is_sure = (total >= _FEWEST_TO_BE_SURE) & (counts.max(axis=1) >= 0.99 * total)
    return np.stack([choices, ranked[0], ranked[0] * is_sure], axis=1).astype(np.uint32)
