"""The association table: how often two head words were candidates for coreference."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from corefx._core.document.lexicon import fold, string_hash
from corefx.base.archive import Section, State
from corefx.base.arrays import Doubles, Hashes, Ints, as_ints
from corefx.base.atomic import StrPath
from corefx.base.checks import check_count
from corefx.base.errors import UsageError
from corefx.knowledge import storage
from corefx.knowledge.counting import Block, merge_runs
from corefx.knowledge.counts import Counts
from corefx.knowledge.margins import Margins, Vocabulary
from corefx.knowledge.selection import best_pairs, pairs_above
from corefx.knowledge.semantics import Semantics
from corefx.knowledge.source import Source, add_sources
from corefx.knowledge.words import WordKnowledge

SHIPPED = Path(__file__).parent.parent / "models" / "english.assoc"

Side: TypeAlias = Literal["antecedent", "anaphor"]


class Partner(NamedTuple):
    """A word, and its association with the word that was asked about."""

    word: str
    pairs: int
    mi: float
    score: float


class AssociationTable:
    """Counts, mutual information and scores of ordered pairs of case-folded head words.

    Get one from `open`, `shipped`, `empty`, `merge` or `Miner.mine`. It is thread-safe.
    """

    def __init__(
        self, margins: Margins, counts: Counts, words: WordKnowledge, source: Source
    ) -> None:
        self._margins, self._counts = margins, counts
        self.words = words
        """The vectors, classes, pronoun affinities and semantics induced from the same text."""
        self.source = source

    @classmethod
    def open(cls, path: StrPath) -> AssociationTable:
        """Open a table file. The counts of a large one are read as they are needed."""
        return cls._around(*storage.read_table(path))

    @staticmethod
    @cache
    def shipped() -> AssociationTable:
        """The small table that comes with corefx, mined from English Wikipedia."""
        return AssociationTable.open(SHIPPED)

    @classmethod
    def empty(cls) -> AssociationTable:
        """A table that knows no word."""
        margins = Margins.start(Vocabulary.of([]), np.zeros((2, 1), dtype=np.int64), 1)
        return cls(margins, Counts.from_run([], 1), WordKnowledge.empty(), Source())

    @classmethod
    def merge(
        cls, tables: Iterable[AssociationTable | StrPath], path: StrPath, *, min_count: int = 1
    ) -> AssociationTable:
        """Add up tables, or their files, into a new file.

        Word vectors come from the largest table, and semantics from the largest that has a word.
        """
        check_count("min_count", min_count, 1)
        storage.check_table_output(path)
        is_list = isinstance(tables, Iterable) and not isinstance(tables, str | bytes | Mapping)
        if not is_list or not (given := list(tables)) or any(table is None for table in given):
            raise UsageError("merge takes a list of tables or of their files")
        parts = list(map(as_table, given))
        source = add_sources([table.source for table in parts])
        vocabulary = Vocabulary.union(table._margins.vocabulary for table in parts)
        totals = np.zeros((2, len(vocabulary)), dtype=np.int64)
        runs = []
        for table in parts:
            rows = vocabulary.rows(table._margins.vocabulary.hashes)
            totals[:, rows] += table._margins.totals
            runs.append(_renumbered(table._counts.run(), rows))
        by_size = [table.words for table in sorted(parts, key=lambda table: -table.source.tokens)]
        semantics = [words.semantics for words in by_size if words.semantics]
        words = replace(by_size[0], semantics=Semantics.merge(semantics) if semantics else None)
        margins = Margins.start(vocabulary, totals, int(min_count))
        storage.write_table(path, margins, margins.observed(merge_runs(runs)), words, source)
        return cls.open(path)

    def __len__(self) -> int:
        """The number of distinct pairs."""
        return len(self._counts)

    def __contains__(self, word: str) -> bool:
        return bool(self._row(word)[0])

    def __repr__(self) -> str:
        return f"<AssociationTable: {len(self):,} pairs from {self.source.articles:,} articles>"

    def __reduce__(self) -> tuple[Any, ...]:
        return AssociationTable._from_state, (Section(self._to_state()),)

    @property
    def total(self) -> int:
        """The number of pairs that were counted, repeats included."""
        return self._margins.total

    @property
    def heads(self) -> Sequence[str]:
        """The head words, in no useful order."""
        return self._margins.vocabulary.words[1:]

    def summary(self) -> str:
        """One line on the table's size and source."""
        source = self.source
        return (
            f"{source.articles:,} article{'s' * (source.articles != 1)}, "
            f"{f'{source.damaged:,} skipped as damaged, ' * bool(source.damaged)}"
            f"{source.tokens:,} tokens, {source.markables:,} markables, {self.total:,} pairs; "
            f"{'pruned to ' * source.is_pruned}{len(self):,} distinct pairs of "
            f"{len(self._margins.vocabulary) - 1:,} heads"
        )

    def count(self, antecedent: str, anaphor: str) -> int:
        """How often the pair passed the filters."""
        return int(self._counts.find(self._row(antecedent), self._row(anaphor))[0])

    def mi(self, antecedent: str, anaphor: str) -> float:
        """Four-cell mutual information in bits; 0 for a pair that was never seen."""
        pair = self._row(antecedent), self._row(anaphor)
        return abs(float(self._margins.information(*pair, self._counts.find(*pair))[0]))

    def score(self, antecedent: str, anaphor: str, *, diagonal: bool = True) -> float:
        """N, in [0, 1]: the mean of MI as a share of each word's largest; 0 for words that meet
        less than by chance. Without `diagonal`, a word's MI with itself is not among its largest.
        """
        return float(self._scores(self._row(antecedent), self._row(anaphor), diagonal)[0])

    def partners(
        self,
        word: str,
        *,
        role: Side = "antecedent",
        top: int = 20,
        diagonal: bool = True,
    ) -> list[Partner]:
        """The words most associated with `word` when it has this role, by falling MI."""
        check_count("top", top, 1)
        if role not in ("antecedent", "anaphor"):
            raise UsageError(f"role must be 'antecedent' or 'anaphor', not {role!r}")
        others = np.arange(len(self._margins.vocabulary), dtype=np.int32)
        itself = np.full_like(others, self._row(word)[0])
        pairs = (itself, others) if role == "antecedent" else (others, itself)
        counts = self._counts.find(*pairs)
        scores = self._margins.scores(*pairs, counts, diagonal)
        information = self._margins.information(*pairs, counts)
        found = np.flatnonzero(scores)
        names = self._margins.vocabulary.words
        return [
            Partner(names[row], int(counts[row]), float(information[row]), float(scores[row]))
            for row in found[np.argsort(-information[found], kind="stable")[:top]]
        ]

    def pruned(self, *, heads: int = 12_000, pairs: int = 140_000) -> AssociationTable:
        """A small table: the pairs of highest N, without the diagonal, among the commonest heads.

        The pairs that stay keep their counts, MI and scores.
        """
        check_count("heads", heads, 1)
        check_count("pairs", pairs, 1)
        return self._with_only(best_pairs(self._margins, self._counts.run(), heads, int(pairs)))

    def save(self, path: StrPath) -> None:
        """Write the table to a file, atomically. Only another table is replaced."""
        storage.check_table_output(path)
        storage.write_table(path, self._margins, self._counts.run(), self.words, self.source)

    def _row(self, word: str) -> Ints:
        if not isinstance(word, str):
            raise UsageError(f"a word must be a string, not {word!r}")
        folded = fold(unicodedata.normalize("NFC", word))
        return self._rows(np.array([string_hash(folded)], dtype=np.uint64))

    def _rows(self, hashes: Hashes) -> Ints:
        """The number of each folded word hash, for `_scores`; 0 for an unknown word."""
        return self._margins.vocabulary.rows(hashes)

    def _scores(self, antecedents: Ints, anaphors: Ints, diagonal: bool) -> Doubles:
        """N for each of many pairs of word numbers."""
        counts = self._counts.find(antecedents, anaphors)
        return self._margins.scores(antecedents, anaphors, counts, diagonal)

    def _scoring_at_least(self, threshold: float, diagonal: bool) -> AssociationTable:
        """The part of the table that can link two markables, without the word knowledge."""
        table = self._with_only(pairs_above(self._margins, self._counts.run(), threshold, diagonal))
        table.words = WordKnowledge.empty()
        return table

    def _with_only(self, block: Block) -> AssociationTable:
        first, second = block.words()
        used = as_ints(np.unique(np.concatenate([[0], first, second])))
        first, second = as_ints(used.searchsorted(first)), as_ints(used.searchsorted(second))
        counts = Counts.from_run([Block.of(first, second, block.counts)], len(used))
        source = replace(self.source, is_pruned=True)
        return AssociationTable(self._margins.select(used), counts, self.words, source)

    def _to_state(self) -> State:
        return {
            **self._counts.to_state(),
            **storage.state_of(self._margins, self.words, self.source),
        }

    @classmethod
    def _from_state(cls, state: Section) -> AssociationTable:
        margins = Margins.from_state(state)
        return cls._around(state, margins, Counts.from_state(state, len(margins.vocabulary)))

    @classmethod
    def _around(cls, state: Section, margins: Margins, counts: Counts) -> AssociationTable:
        facts: dict[str, Any] = {
            field.name: state.value(field.name, type(field.default))
            for field in fields(Source)
            # The first tables did not record their filters.
            if field.name != "filters" or state.has("filters")
        }
        words = WordKnowledge._from_state(state.section("words"))
        return cls(margins, counts, words, Source(**facts))


Associations: TypeAlias = "AssociationTable | StrPath | None"


def as_table(associations: Associations) -> AssociationTable:
    """A table, the one in a file, or for None the shipped one."""
    if isinstance(associations, AssociationTable):
        return associations
    return (
        AssociationTable.shipped() if associations is None else AssociationTable.open(associations)
    )


def _renumbered(run: Iterator[Block], rows: Ints) -> Iterator[Block]:
    for block in run:
        first, second = block.words()
        yield Block.of(rows[first], rows[second], block.counts)
