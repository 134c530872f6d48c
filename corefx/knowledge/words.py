"""Vectors, classes and pronoun affinities of words, induced from unlabelled text."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from corefx.base.archive import Section, State
from corefx.base.arrays import Hashes, Ints

DIMENSIONS = 48
VECTOR_LENGTH = 127
CLASS_COUNTS = (32, 256, 1024)
TRAITS = ("he", "she", "it", "they")
TRAIT_STEPS_PER_BIT = 24


@dataclass(frozen=True, eq=False)
class WordKnowledge:
    """One row for each known case-folded word. Row 0, all zeros, stands for the unknown ones."""

    hashes: Hashes
    """`Lexicon.hashes(folded=True)` of each row's word, rising from 0."""
    vectors: NDArray[np.int8]
    """Shape (rows, DIMENSIONS), of length VECTOR_LENGTH: similar words point the same way."""
    classes: NDArray[np.int16]
    """Shape (rows, 3): the word's class, from 1 up to each of CLASS_COUNTS."""
    traits: NDArray[np.int8]
    """Shape (rows, 4): log2 of how much likelier than usual each of TRAITS is to refer to the
    word, times TRAIT_STEPS_PER_BIT."""

    @classmethod
    def empty(cls) -> Self:
        """Knowledge of no word."""
        return cls(
            np.zeros(1, dtype=np.uint64),
            np.zeros((1, DIMENSIONS), dtype=np.int8),
            np.zeros((1, len(CLASS_COUNTS)), dtype=np.int16),
            np.zeros((1, len(TRAITS)), dtype=np.int8),
        )

    def __len__(self) -> int:
        return len(self.hashes)

    def rows(self, hashes: Hashes) -> Ints:
        """The row of each folded word hash; 0 for an unknown word."""
        return find_rows(self.hashes, hashes)

    def _to_state(self) -> State:
        return dict(vars(self))

    @classmethod
    def _from_state(cls, state: Section) -> Self:
        hashes = state.array("hashes", np.uint64, None)
        if not is_vocabulary(hashes):
            raise state.damaged("hashes must rise from 0")
        classes = state.array("classes", np.int16, len(hashes), len(CLASS_COUNTS))
        if (classes < 0).any() or (classes > CLASS_COUNTS).any():
            raise state.damaged("a word class is out of range")
        vectors = state.array("vectors", np.int8, len(hashes), DIMENSIONS)
        traits = state.array("traits", np.int8, len(hashes), len(TRAITS))
        return cls(hashes, vectors, classes, traits)


def is_vocabulary(hashes: Hashes) -> bool:
    """Whether hashes rise from 0, the hash of the empty word, as `find_rows` needs."""
    return bool(len(hashes) and hashes[0] == 0 and (hashes[1:] > hashes[:-1]).all())


def find_rows(vocabulary: Hashes, hashes: Hashes) -> Ints:
    """The place of each hash in a vocabulary; 0 where it is absent."""
    below = np.searchsorted(vocabulary, hashes, side="right") - 1
    return np.where(vocabulary[below] == hashes, below, 0).astype(np.int32)
