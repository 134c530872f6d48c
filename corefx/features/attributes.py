"""The catalogue of mention attributes. csrc/features/records.pxd explains the built-in ones."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from corefx._core.document.batch import Batch
from corefx._core.features import describe as kernel
from corefx._core.features.mined import KnownWords
from corefx._core.features.passes import Pass
from corefx._core.features.records import FIELD, RECORD
from corefx.base.arrays import Bools, Bytes, Floats, Ints, Longs
from corefx.base.errors import UsageError
from corefx.document.batch import borrowed_batch
from corefx.document.document import Document
from corefx.knowledge.words import WordKnowledge
from corefx.text.token_facts import word_lists

Shape = Literal["column", "bag", "vector", "dense"]
"""An integer; a small set of words; a unit vector of bytes; or floats from a feature source."""


class Slot(NamedTuple):
    """Where an attribute lies in a mention's row, in bytes."""

    offset: int
    width: int
    shape: Shape


Layout = Mapping[str, Slot]


def _slots(record: np.dtype[np.void], start: int = 0) -> Iterator[tuple[str, Slot]]:
    shapes: dict[str | None, Shape] = {None: "column", "words": "bag", "axes": "vector"}
    for name, (dtype, offset, *_) in (record.fields or {}).items():
        if shape := shapes.get(dtype.names[0] if dtype.names else None):
            yield name, Slot(start + offset, dtype.itemsize, shape)
        else:
            yield from _slots(dtype, start + offset)


BUILT_IN: Layout = dict(_slots(RECORD))
_INDEXED: WeakKeyDictionary[WordKnowledge, KnownWords] = WeakKeyDictionary()


def locate(layout: Layout, name: str, *shapes: Shape) -> Slot:
    """The slot of an attribute, which must have one of these shapes."""
    slot = layout.get(name) if isinstance(name, str) else None
    if slot is None:
        raise UsageError(f"no such attribute: {name!r}")
    if slot.shape not in shapes:
        raise UsageError(f"the attribute {name!r} is a {slot.shape}, not a {' or '.join(shapes)}")
    return slot


def column_fields(layout: Layout, names: Sequence[str]) -> NDArray[np.void]:
    """Some columns' places, for the kernels."""
    return np.array([locate(layout, name, "column")[:2] for name in names], dtype=FIELD)


def extended(layout: Layout, added: Sequence[tuple[str, int, Shape]]) -> Layout:
    """A layout with more attributes at the end of the row, each a name, a width and a shape."""
    slots = dict(layout)
    for name, width, shape in added:
        if name in slots:
            raise UsageError(f"there is already an attribute named {name!r}")
        slots[name] = Slot(
            max(RECORD.itemsize, *(slot.offset + slot.width for slot in slots.values())),
            width,
            shape,
        )
    return slots


@dataclass
class Records:
    """A row of attributes for each mention of some documents. Index it by name for a column."""

    rows: Bytes
    layout: Layout

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Longs:
        return self._column(name).astype(np.int64)

    def at(self, indices: Ints, name: str) -> Longs:
        """A column's values for some mentions, without copying all of it."""
        return self._column(name)[indices].astype(np.int64)

    def bag(self, name: str) -> Ints:
        """A view of a bag's values: a row a mention, padded with 0."""
        offset, width, _ = locate(self.layout, name, "bag")
        # A signature and a size follow them.
        return self.rows.view(np.int32)[:, offset // 4 : (offset + width) // 4 - 2]

    def add(self, **columns: Longs | Bools) -> None:
        """Add columns of 32-bit integers under new names."""
        self.layout = extended(self.layout, [(name, 4, "column") for name in columns])
        self._append(np.array(list(columns.values()), dtype=np.int32).T)

    def add_dense(self, name: str, values: Floats) -> None:
        """Add a row of floats to each mention."""
        self.layout = extended(self.layout, [(name, 4 * values.shape[1], "dense")])
        self._append(values)

    def _append(self, values: NDArray[Any]) -> None:
        self.rows = np.hstack([self.rows, np.ascontiguousarray(values).view(np.uint8)])

    def _column(self, name: str) -> NDArray[np.integer[Any]]:
        offset, width, _ = locate(self.layout, name, "column")
        return self.rows[:, offset] if width == 1 else self.rows.view(np.int32)[:, offset // 4]


@dataclass
class Attributes(Records):
    """The records of one document."""

    document: Document

    def select(self, kept: Longs) -> Attributes:
        """The rows of some mentions. Attributes that count mentions still count them all."""
        return Attributes(self.rows[kept], self.layout, self.document)

    def copy(self) -> Attributes:
        return Attributes(self.rows.copy(), self.layout, self.document)


def _indexed(words: WordKnowledge) -> KnownWords:
    known = _INDEXED.get(words)
    if known is None:
        known = _INDEXED[words] = KnownWords(words)
    return known


def describe_batch(
    batch: Batch, words: WordKnowledge | None, further: Pass | None = None
) -> Records:
    """The attributes of a batch's mentions, from words, syntax and speakers. Heads must be set."""
    known = None if words is None else _indexed(words)
    return Records(kernel.describe_batch(batch, word_lists(), known, further), BUILT_IN)


def describe(
    document: Document, words: WordKnowledge | None = None, further: Pass | None = None
) -> Attributes:
    with borrowed_batch() as batch:
        batch.add(document)
        batch.find_heads()
        return Attributes(describe_batch(batch, words, further).rows, BUILT_IN, document)
