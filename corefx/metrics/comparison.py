"""One document's key and response with their mentions paired, and the counts of each metric."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from corefx.base.arrays import Ints
from corefx.document.document import Document
from corefx.metrics.matching import Edge, best_edges, overlap, size_of, twins, zero_edges
from corefx.metrics.partition import MEASURES, Counts, Table
from corefx.metrics.settings import Settings
from corefx.metrics.sides import Side, sides_of


@dataclass(eq=False)
class Comparison:
    name: str
    genre: str | None
    key: Side
    response: Side
    twin: Ints
    """For each of the key's mentions, the response's that matches it, or -1."""
    _counts: dict[str, Counts] = field(default_factory=dict)

    @classmethod
    def of(cls, key: Document, response: Document, settings: Settings) -> Comparison:
        sides = sides_of(key, response, settings)
        edges = zero_edges((key, response), *sides) if settings.zeros == "dependency" else ()
        return cls(key.name, key.meta.get("genre"), *sides, twins(*sides, settings, edges))

    def counts(self, measure: str) -> Counts:
        """Computed on first use, so that asking for one metric does not pay for all."""
        if measure not in self._counts:
            own = {"mor": self._mention_overlap, "zero": self._zero_anaphora}.get(measure)
            self._counts[measure] = own() if own else MEASURES[measure](self.table)
        return self._counts[measure]

    @cached_property
    def table(self) -> Table:
        return Table.build(self.key.mentions.entity, self.response.mentions.entity, self.twin)

    def _mention_overlap(self) -> Counts:
        """The tokens shared by the best pairing of mentions, whatever their entities."""
        key, response = self.key.mentions, self.response.mentions
        edges: list[Edge] = []
        active: list[int] = []
        starts, ends, arrived = response.start.tolist(), response.end.tolist(), 0
        for row in np.argsort(key.start, kind="stable").tolist():
            start, end = int(key.start[row]), int(key.end[row])
            while arrived < len(starts) and starts[arrived] < end:
                active.append(arrived)
                arrived += 1
            active = [column for column in active if ends[column] > start]
            shared = ((column, overlap(key, row, response, column)) for column in active)
            edges += [(row, column, tokens) for column, tokens in shared if tokens]
        found = sum(tokens for _, _, tokens in best_edges(edges))
        sizes = [sum(size_of(side, row) for row in range(len(side))) for side in (response, key)]
        return found, sizes[0], found, sizes[1]

    def _zero_anaphora(self) -> Counts:
        """A zero is right if its response entity holds an earlier mention of its key entity."""
        if not (self.key.is_zero.any() or self.response.is_zero.any()):
            return 0, 0, 0, 0
        entity = self.response.mentions.entity.tolist()
        is_anaphor = np.ones(len(entity), dtype=bool)
        is_anaphor[np.unique(entity, return_index=True)[1].astype(int)] = False
        is_spurious = is_anaphor & self.response.is_zero
        right = linked = wanted = 0
        for cluster in self.key.mentions.clusters():
            earlier = set()
            for row, twin in zip(cluster, self.twin[cluster].tolist(), strict=True):
                if row != cluster[0] and self.key.is_zero[row]:
                    wanted += 1
                    if twin >= 0 and is_anaphor[twin]:
                        is_spurious[twin] = False
                        linked += 1
                        right += entity[twin] in earlier
                if twin >= 0:
                    earlier.add(entity[twin])
        return right, linked + int(is_spurious.sum()), right, wanted
