"""The protocol that every resolver follows."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self

from corefx.base.archive import Section, State, write_archive
from corefx.base.atomic import StrPath
from corefx.base.errors import UsageError
from corefx.base.progress import Progress, silent
from corefx.document.document import Document
from corefx.document.prediction import Prediction

EFFORTS = ("low", "medium", "high")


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
