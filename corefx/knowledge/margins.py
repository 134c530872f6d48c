"""What a table knows about each head word, and the association scores that follow from it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from corefx._core.document.lexicon import Lexicon
from corefx._core.knowledge.counts import raise_maxima, select_words, signed_information
from corefx.base.archive import Section, State
from corefx.base.arrays import Bytes, Doubles, Hashes, Ints, Longs
from corefx.knowledge.counting import Block
from corefx.knowledge.keys import find_rows, is_vocabulary

_MAX_WAITING = 1_000_000


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Folded words, numbered in order of their hashes. Word 0 is empty, and stands for any other.

    The order is the same in every vocabulary, so renumbering leaves sorted pairs sorted.
    """

    hashes: Hashes
    spelling: Bytes
    """The words in UTF-8, with a zero byte between each two."""

    @classmethod
    def of(cls, words: Iterable[str]) -> Self:
        lexicon = Lexicon(words)
        hashes, order = np.unique(lexicon.hashes(), return_index=True)
        text = "\0".join(lexicon[index] for index in order.tolist())
        return cls(hashes, np.frombuffer(text.encode(errors="replace"), dtype=np.uint8))

    @classmethod
    def union(cls, parts: Iterable[Vocabulary]) -> Self:
        """All their words, in memory for little more than the distinct ones."""
        known: list[Vocabulary] = [cls.of([])]
        waiting = 0
        for part in parts:
            known.append(part)
            waiting += len(part)
            if waiting > max(_MAX_WAITING, len(known[0])):
                known, waiting = [cls._joined(known)], 0
        return cls._joined(known)

    @classmethod
    def _joined(cls, parts: Sequence[Vocabulary]) -> Self:
        separator = np.zeros(1, dtype=np.uint8)
        spellings = [each for part in parts for each in (separator, part.spelling)]
        hashes = np.concatenate([part.hashes for part in parts])
        hashes, first = np.unique(hashes, return_index=True)
        return cls(hashes, select_words(np.concatenate(spellings)[1:], first))

    def __len__(self) -> int:
        return len(self.hashes)

    @cached_property
    def words(self) -> Sequence[str]:
        return self.spelling.tobytes().decode(errors="replace").split("\0")

    def rows(self, hashes: Hashes) -> Ints:
        return find_rows(self.hashes, hashes)


@dataclass(frozen=True, eq=False)
class Margins:
    """Each word's totals and strongest association, as antecedent [0] and as anaphor [1]."""

    vocabulary: Vocabulary
    totals: Longs
    """Shape (2, words)."""
    total: int
    min_count: int
    """A pair seen less often is not associated."""
    maxima: Doubles
    """Shape (2, words): the largest MI with any other word."""
    diagonal: Doubles
    """Each word's MI with itself."""

    @classmethod
    def start(cls, vocabulary: Vocabulary, totals: Longs, min_count: int) -> Self:
        """Margins whose maxima are right once `observed` has yielded every pair."""
        maxima = np.zeros(totals.shape)
        return cls(vocabulary, totals, int(totals[0].sum()), min_count, maxima, maxima[0].copy())

    def observed(self, run: Iterable[Block]) -> Iterator[Block]:
        """The run, whose pairs raise the maxima as they pass."""
        for block in run:
            raise_maxima(
                self.maxima, self.diagonal, self.totals, self.total, self.min_count, *block
            )
            yield block

    def information(self, first: Ints, second: Ints, counts: Longs) -> Doubles:
        """The MI of pairs with these counts, negated where the words avoid each other."""
        return signed_information(counts, self.totals[0][first], self.totals[1][second], self.total)

    def scores(self, first: Ints, second: Ints, counts: Longs, diagonal: bool) -> Doubles:
        """N of pairs with these counts; `diagonal` lets MI(a, a) be one of the maxima."""
        association = self._association(first, second, counts)
        found = np.flatnonzero(association)
        strength, scores = association[found], np.zeros(len(counts))
        for maxima, words in zip(self.maxima, (first[found], second[found]), strict=True):
            best = np.maximum(maxima[words], self.diagonal[words] * diagonal)
            scores[found] += 0.5 * strength / np.maximum(best, strength)
        return scores

    def select(self, rows: Ints) -> Margins:
        """The margins of some words, given in rising order from 0. No score changes."""
        spelling = select_words(self.vocabulary.spelling, rows.astype(np.int64))
        vocabulary = Vocabulary(self.vocabulary.hashes[rows], spelling)
        totals, maxima = self.totals.take(rows, axis=1), self.maxima.take(rows, axis=1)
        return Margins(vocabulary, totals, self.total, self.min_count, maxima, self.diagonal[rows])

    def _association(self, first: Ints, second: Ints, counts: Longs) -> Doubles:
        trusted = counts * (counts >= self.min_count)
        return np.maximum(self.information(first, second, trusted), 0)

    def to_state(self) -> State:
        words = {"hashes": self.vocabulary.hashes, "spelling": self.vocabulary.spelling}
        return words | {name: value for name, value in vars(self).items() if name != "vocabulary"}

    @classmethod
    def from_state(cls, state: Section) -> Self:
        hashes = state.array("hashes", np.uint64, None)
        spelling = state.array("spelling", np.uint8, None)
        if not is_vocabulary(hashes) or np.count_nonzero(spelling == 0) != len(hashes) - 1:
            raise state.damaged("the words and their hashes do not fit together")
        totals, total = state.array("totals", np.int64, 2, len(hashes)), state.value("total", int)
        min_count = state.value("min_count", int)
        if not (0 <= totals.min() <= totals.max() <= total < 2**63 and 1 <= min_count < 2**63):
            raise state.damaged("a count is out of range")
        maxima = state.array("maxima", np.float64, 2, len(hashes))
        diagonal = state.array("diagonal", np.float64, len(hashes))
        return cls(Vocabulary(hashes, spelling), totals, total, min_count, maxima, diagonal)
