"""The protocol that every resolver follows."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from corefx._core.columns import nearest_mates
from corefx.archive import Section, State, write_archive
from corefx.arrays import Floats, Ints, renumber
from corefx.atomic import StrPath
from corefx.document import Document
from corefx.errors import UsageError
from corefx.mentions import Mentions
from corefx.progress import Progress, silent

EFFORTS = ("low", "medium", "high")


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


class Resolver(ABC):
    """Partitions the mentions of tagged and parsed documents. Once fitted, it is thread-safe."""

    method: ClassVar[str]
    """Its name in model files and for `corefx train --method`."""
    _effort = "high"

    @abstractmethod
    def fit(
        self,
        documents: Iterable[Document],
        *,
        dev: Sequence[Document] = (),
        progress: Progress = silent,
    ) -> Self:
        """Learn from documents. `dev` is only scored, and the scores go to `progress`."""

    def predict(self, document: Document) -> Prediction:
        """Partition the document's mention spans; its entities and types are never seen."""
        return self._predict(document.without_labels())

    def explain(self, document: Document, antecedent: int, anaphor: int) -> list[tuple[str, float]]:
        """The named features behind a link between two mentions, strongest first."""
        if not 0 <= antecedent < anaphor < len(document.mentions):
            raise UsageError(
                f"a link joins an earlier and a later of the {len(document.mentions)} mentions, "
                f"not {antecedent} and {anaphor}"
            )
        features = self._explain(document.without_labels(), antecedent, anaphor)
        return sorted(features, key=lambda feature: -abs(feature[1]))

    def with_effort(self, effort: str) -> Self:
        """The same model, trading speed for accuracy, if its method has such a trade."""
        if effort not in EFFORTS:
            raise UsageError(f"effort must be one of {', '.join(EFFORTS)}, not {effort!r}")
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _effort=effort)
        return twin

    def save(self, path: StrPath) -> None:
        """Write a model that `corefx.load` opens."""
        write_archive(path, {"resolver": self._stored()})

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._from_state, (Section(self._to_state()),), {"_effort": self._effort}

    def _stored(self) -> State:
        return {"method": self.method, **self._to_state()}

    @abstractmethod
    def _predict(self, document: Document) -> Prediction: ...

    @abstractmethod
    def _explain(
        self, document: Document, antecedent: int, anaphor: int
    ) -> list[tuple[str, float]]: ...

    @abstractmethod
    def _to_state(self) -> State: ...

    @classmethod
    @abstractmethod
    def _from_state(cls, state: Section) -> Self: ...
