"""A document's annotation as the text of table cells."""

from __future__ import annotations

import re
from itertools import pairwise
from unicodedata import normalize

import numpy as np

from corefx.document.document import EMPTY_NODE, Document
from corefx.formats.losses import Loss, Losses

BLANKS = re.compile(r"\s+")
LINE_BREAKS = re.compile(r"[\t-\r\x1c-\x1e\x85\u2028\u2029]+")
# CoNLL-U allows a word to hold single spaces.
BREAKS_AND_GAPS = re.compile(rf"\s{{2,}}|{LINE_BREAKS.pattern}")


def encode(lines: list[str]) -> bytes:
    """UTF-8 with composed accents, which Universal Dependencies demands."""
    return "".join([f"{normalize('NFC', line)}\n" for line in lines]).encode(
        errors="backslashreplace"
    )


class Cells:
    """Columns of strings that cannot break a table: `forbidden` is replaced by `filler`."""

    def __init__(
        self, document: Document, forbidden: re.Pattern[str], filler: str, losses: Losses
    ) -> None:
        self._document = document
        self._strings = document.lexicon.strings()
        self._cells = [forbidden.sub(filler, string).strip() for string in self._strings]
        is_changed = np.array([a != b for a, b in zip(self._strings, self._cells, strict=True)])
        if changed := int(is_changed[document.form].sum()):
            losses[Loss.WHITE_SPACE] += changed

    def column(self, name: str, missing: str = "_") -> list[str]:
        if name == "parent":
            return self._heads()
        return [self._cells[index] or missing for index in getattr(self._document, name).tolist()]

    def changes(self, name: str, original: Document) -> dict[int, str]:
        """The cells of a column that differ from what was read, by token."""
        document = self._document
        if name == "parent":
            is_parsed_now = (original.deprel == 0) & (document.deprel > 0)
            differs = is_parsed_now | (original.parent != document.parent)
        else:
            before = original.lexicon.hashes()[getattr(original, name)]
            differs = before != document.lexicon.hashes()[getattr(document, name)]
        if name in ("parent", "deprel"):
            differs &= document.flags & EMPTY_NODE == 0
        cells = self.column(name) if differs.any() else []
        return {token: cells[token] for token in np.flatnonzero(differs).tolist()}

    def _heads(self) -> list[str]:
        document = self._document
        numbers = word_numbers(document)
        return [
            str(numbers[parent]) if parent >= 0 else "0" if relation else "_"
            for parent, relation in zip(
                document.parent.tolist(), document.deprel.tolist(), strict=True
            )
        ]


def word_numbers(document: Document) -> list[int]:
    """Each word's number in its sentence, from 1. An empty node has that of the word before."""
    counts = np.concatenate([[0], np.cumsum(document.flags & EMPTY_NODE == 0)])
    numbers = counts[1:] - counts[document.sentence_starts[document.sentence_of_tokens()]]
    return list(numbers.tolist())


def words_of_sentences(document: Document) -> list[list[int]]:
    """The tokens of each sentence that are not empty nodes."""
    is_word, starts = (document.flags & EMPTY_NODE == 0).tolist(), document.sentence_starts.tolist()
    sentences = ([token for token in range(*edges) if is_word[token]] for edges in pairwise(starts))
    return [words for words in sentences if words]
