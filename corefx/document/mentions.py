"""The mentions of one document, held as columns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from corefx._core.base.labels import group
from corefx.base.arrays import Ints, as_ints, renumber
from corefx.base.errors import InputError

Span: TypeAlias = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Mentions:
    """Half-open token spans, ordered by start and then longest first. Make one with `build`."""

    start: Ints
    end: Ints
    head: Ints
    """The head token of each mention, or -1 where it is not known."""
    entity: Ints
    """The entity of each mention, numbered from 0 in order of first appearance."""
    type: Ints
    """An index into `type_names`, or -1 for a mention without an entity type."""
    type_names: tuple[str, ...] = ()
    parts: Mapping[int, tuple[Span, ...]] = field(default_factory=dict)
    """The pieces of each discontinuous mention; its `start` and `end` enclose them."""

    @classmethod
    def build(
        cls,
        start: ArrayLike = (),
        end: ArrayLike = (),
        *,
        head: ArrayLike | None = None,
        entity: ArrayLike | None = None,
        type: ArrayLike | None = None,
        type_names: Sequence[str] = (),
        parts: Mapping[int, tuple[Span, ...]] | None = None,
    ) -> Mentions:
        """Sort columns given in any order. Without `entity`, every mention is alone."""
        starts, ends = as_ints(start), as_ints(end)
        unknown = np.full(len(starts), -1, dtype=np.int32)
        heads = unknown if head is None else as_ints(head)
        types = unknown if type is None else as_ints(type)
        entities = np.arange(len(starts), dtype=np.int32) if entity is None else np.asarray(entity)
        if any(column.shape != (len(starts),) for column in (starts, ends, heads, types, entities)):
            raise InputError("the mention columns differ in length")
        keys = [-ends, starts]
        if parts:
            # Equal outer spans are ordered by their pieces, never by how a file listed them.
            piece_rank = np.zeros(len(starts), dtype=np.int32)
            piece_rank[sorted(parts, key=parts.__getitem__)] = np.arange(1, len(parts) + 1)
            keys.insert(0, piece_rank)
        order = np.lexsort(keys)
        position = np.argsort(order) if parts else order
        return cls(
            starts[order],
            ends[order],
            heads[order],
            renumber(entities[order]),
            types[order],
            tuple(type_names),
            {int(position[index]): pieces for index, pieces in (parts or {}).items()},
        )

    @classmethod
    def from_clusters(cls, clusters: Sequence[Sequence[Span]]) -> Mentions:
        """The mentions of entities given as lists of half-open token spans."""
        rows = [(*span, entity) for entity, spans in enumerate(clusters) for span in spans]
        start, end, entity = np.array(rows, dtype=np.int64).reshape(-1, 3).T
        return cls.build(start, end, entity=entity)

    def __len__(self) -> int:
        return len(self.start)

    def pieces(self, index: int) -> tuple[Span, ...]:
        """The one span of a mention, or the several of a discontinuous one."""
        return self.parts.get(index) or ((int(self.start[index]), int(self.end[index])),)

    def clusters(self) -> list[list[int]]:
        """The mention indices of each entity, singletons included."""
        return group(range(len(self)), self.entity, 1)

    def select(self, keep: ArrayLike) -> Mentions:
        """The mentions that a boolean mask keeps."""
        kept = np.flatnonzero(np.asarray(keep))
        parts = {new: self.parts[old] for new, old in enumerate(kept.tolist()) if old in self.parts}
        return Mentions(
            self.start[kept],
            self.end[kept],
            self.head[kept],
            renumber(self.entity[kept]),
            self.type[kept],
            self.type_names,
            parts,
        )

    def spans_only(self) -> Mentions:
        """The same spans with nothing that an annotator said about them."""
        unknown = np.full(len(self), -1, dtype=np.int32)
        alone = np.arange(len(self), dtype=np.int32)
        return Mentions(self.start, self.end, unknown, alone, unknown, (), self.parts)
