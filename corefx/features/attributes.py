"""What resolvers know about each mention. csrc/records.pxd lists the attributes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from corefx._core.features.describe import RECORD, KnownWords, describe_spans
from corefx._core.text.tokenfacts import TokenFacts
from corefx.base.arrays import Bools, Ints, Longs
from corefx.base.errors import UsageError
from corefx.document.document import Document
from corefx.knowledge.words import WordKnowledge
from corefx.text.token_facts import word_lists

Shape = Literal["column", "bag", "vector"]


class Slot(NamedTuple):
    """Where an attribute lies in a mention's row."""

    offset: int
    shape: Shape


Layout = Mapping[str, Slot]


def _built_in_layout() -> Layout:
    shapes: dict[str, Shape] = {"words": "bag", "axes": "vector"}
    return {
        name: Slot(offset // 8, shapes[dtype.names[0]] if dtype.names else "column")
        for name, (dtype, offset, *_) in (RECORD.fields or {}).items()
    }


BUILT_IN = _built_in_layout()
_INDEXED: WeakKeyDictionary[WordKnowledge, KnownWords] = WeakKeyDictionary()


def locate(layout: Layout, name: str, *shapes: Shape) -> Slot:
    """The slot of an attribute, which must have one of these shapes."""
    slot = layout.get(name) if isinstance(name, str) else None
    if slot is None:
        raise UsageError(f"no such attribute: {name!r}")
    if slot.shape not in shapes:
        raise UsageError(f"the attribute {name!r} is a {slot.shape}, not a {' or '.join(shapes)}")
    return slot


@dataclass
class Attributes:
    """A row of facts for each mention of a document. Index it by name to get a column."""

    document: Document
    rows: Longs
    layout: Layout

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Longs:
        return self.rows[:, locate(self.layout, name, "column").offset].copy()

    def at(self, indices: Ints, name: str) -> Longs:
        """A column's values for some mentions, without copying all of it."""
        values: Longs = self.rows[indices, locate(self.layout, name, "column").offset]
        return values

    def add(self, **columns: Longs | Bools) -> None:
        """Add columns under new names."""
        if taken := columns.keys() & self.layout.keys():
            raise UsageError(f"there is already an attribute named {min(taken)!r}")
        width = self.rows.shape[1]
        added = {name: Slot(width + place, "column") for place, name in enumerate(columns)}
        values = np.array(list(columns.values()), dtype=np.int64).T
        self.rows = np.ascontiguousarray(np.hstack([self.rows, values]))
        self.layout = {**self.layout, **added}

    def select(self, kept: Longs) -> Attributes:
        """The rows of some mentions. Attributes that count mentions still count them all."""
        return Attributes(self.document, self.rows[kept], self.layout)

    def copy(self) -> Attributes:
        return Attributes(self.document, self.rows.copy(), self.layout)


def _indexed(words: WordKnowledge) -> KnownWords:
    known = _INDEXED.get(words)
    if known is None:
        known = _INDEXED[words] = KnownWords(words)
    return known


def describe(document: Document, words: WordKnowledge | None = None) -> Attributes:
    """The attributes of a document's mentions, from its words, syntax and speakers alone."""
    known = None if words is None else _indexed(words)
    spans, facts = document.mentions, TokenFacts(document, word_lists())
    rows = describe_spans(facts, spans.start, spans.end, document.syntactic_heads(), known)
    return Attributes(document, rows, BUILT_IN)
