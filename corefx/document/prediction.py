"""A resolver's answer for one document."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corefx._core.document.columns import nearest_mates
from corefx.base.arrays import Floats, Ints, renumber
from corefx.document.document import Document
from corefx.document.mentions import Mentions


class CandidateLinks(NamedTuple):
    """The links that a resolver weighed, ordered by their later mention."""

    earlier: Ints
    later: Ints
    probability: Floats


@dataclass(frozen=True, eq=False)
class Prediction:
    """A resolver's answer, with one row for each of the document's mentions."""

    labels: Ints
    """The entity of each mention, numbered from 0 in order of first appearance."""
    antecedent: Ints
    """The earlier mention of its entity that each mention is linked to; -1 for a first one."""
    confidence: Floats
    """In [0, 1]: the belief in that link or, for a first mention, in its being new."""
    type: Ints
    """An index into `type_names`, or -1."""
    type_names: tuple[str, ...] = ()

    @classmethod
    def from_labels(cls, labels: Ints) -> Prediction:
        """A bare partition, with each mention surely linked to its nearest earlier mate."""
        labels = renumber(labels)
        sure, untyped = np.ones(len(labels), dtype=np.float32), np.full_like(labels, -1)
        return cls(labels, nearest_mates(labels), sure, untyped)

    def apply_to(self, document: Document) -> Document:
        """The document with these entities in place of its own, ready to score or write."""
        spans, heads = document.mentions, document.syntactic_heads()
        return document.replace(
            mentions=Mentions(
                spans.start, spans.end, heads, self.labels, self.type, self.type_names, spans.parts
            )
        )
