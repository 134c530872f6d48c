"""Vectors, classes and pronoun affinities of words, induced from unlabelled text."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from corefx.base.archive import Section, State
from corefx.base.arrays import Hashes, Ints
from corefx.knowledge.keys import find_rows, rising_keys
from corefx.knowledge.semantics import Semantics

DIMENSIONS = 48
VECTOR_LENGTH = 127
CLASS_COUNTS = (32, 256, 1024)
TRAITS = ("he", "she", "it", "they")
TRAIT_STEPS_PER_BIT = 24


@dataclass(eq=False, repr=False)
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
    semantics: Semantics | None = None
    """Absent from tables of format 1, and from those of a few articles."""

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
        return {**vars(self), "semantics": self.semantics and self.semantics.to_state()}

    @classmethod
    def _from_state(cls, state: Section) -> Self:
        hashes = rising_keys(state, "hashes")
        classes = state.array("classes", np.int16, len(hashes), len(CLASS_COUNTS))
        grains = zip(classes.T, CLASS_COUNTS, strict=True)
        if classes.min() < 0 or any(column.max() > count for column, count in grains):
            raise state.damaged("a word class is out of range")
        vectors = state.array("vectors", np.int8, len(hashes), DIMENSIONS)
        traits = state.array("traits", np.int8, len(hashes), len(TRAITS))
        has_semantics = state.has("semantics")
        semantics = Semantics.from_state(state.section("semantics")) if has_semantics else None
        return cls(hashes, vectors, classes, traits, semantics)
