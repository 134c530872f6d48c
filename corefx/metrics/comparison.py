"""One document's key and response with their mentions paired, and the counts of each metric."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from corefx.base.arrays import Ints
from corefx.base.errors import InputError
from corefx.document.document import Document
from corefx.metrics.matching import shared_tokens, twins, zero_edges
from corefx.metrics.overlapping import token_counts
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
    place: InputError
    """Says where the key's document was read, and has no cause."""
    _counts: dict[str, Counts] = field(default_factory=dict)

    @classmethod
    def of(cls, key: Document, response: Document, settings: Settings) -> Comparison:
        sides = sides_of(key, response, settings)
        edges = zero_edges((key, response), *sides) if settings.zeros == "dependency" else ()
        with _at(place := key.error("")):
            twin = twins(*sides, settings, edges)
        return cls(key.name, key.meta.get("genre"), *sides, twin, place)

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
        with _at(self.place):
            found = shared_tokens(self.key, self.response)
        given, wanted = (token_counts(side.mentions).sum() for side in (self.response, self.key))
        return found, given, found, wanted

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


def repeated_spans(pair: tuple[Document, Document], comparison: Comparison) -> Iterator[str]:
    """A message for each span that counted only for the first of its entities."""
    for document, side in zip(pair, (comparison.key, comparison.response), strict=True):
        for row in side.repeated:
            start, end = int(document.mentions.start[row]), int(document.mentions.end[row])
            words = " ".join(document.strings(document.form[start:end]))
            cause = f"the span {words!r:.60} (tokens {start + 1} to {end}) is in two entities"
            yield str(document.error(f"{cause}; it counts for the one that starts first"))


@contextmanager
def _at(place: InputError) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(place.cause + error.cause, place.path, place.line) from None
