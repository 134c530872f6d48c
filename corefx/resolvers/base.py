"""The protocol that every resolver follows."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, Self

from corefx._core.document.batch import Batch
from corefx.base.archive import Section, State, write_archive
from corefx.base.atomic import StrPath
from corefx.base.checks import check_name
from corefx.base.errors import InputError, UsageError
from corefx.base.progress import Progress, silent
from corefx.document.batch import Source, document_at, store_prediction
from corefx.document.document import Document
from corefx.document.prediction import Prediction
from corefx.features.sources import FeatureSource

EFFORTS = ("low", "medium", "high")


class Resolver(ABC):
    """Partitions the mentions of tagged and parsed documents. Once fitted, it is thread-safe."""

    method: ClassVar[str]
    """Its name in model files and for `corefx train --method`."""
    _effort = "high"
    _feature_sources: tuple[FeatureSource, ...] = ()

    @abstractmethod
    def fit(
        self,
        documents: Iterable[Document],
        *,
        dev: Iterable[Document] = (),
        progress: Progress = silent,
    ) -> Self:
        """Learn from documents. `dev` is only scored, and the scores go to `progress`."""

    def predict(self, document: Document) -> Prediction:
        """Partition the document's mention spans; its entities and types are never seen."""
        return self._predict(parsed([document], "predict")[0].without_labels())

    def explain(self, document: Document, antecedent: int, anaphor: int) -> list[tuple[str, float]]:
        """The named features behind a link between two mentions, strongest first."""
        (document,) = parsed([document], "explain")
        if not 0 <= antecedent < anaphor < len(document.mentions):
            raise UsageError(
                f"a link joins an earlier and a later of the {len(document.mentions)} mentions, "
                f"not {antecedent} and {anaphor}"
            )
        features = self._explain(document.without_labels(), antecedent, anaphor)
        return sorted(features, key=lambda feature: -abs(feature[1]))

    def save(self, path: StrPath) -> None:
        """Write a model that `corefx.load` opens."""
        write_archive(path, {"resolver": self._stored()})

    def __reduce__(self) -> tuple[Any, ...]:
        in_use = {"_effort": self._effort, "_feature_sources": self._feature_sources}
        return type(self)._from_state, (Section(self._to_state()),), in_use

    @property
    def _type_names(self) -> tuple[str, ...]:
        """What the types of its predictions are indices into."""
        return ()

    @property
    def _defers_quoted_pronouns(self) -> bool:
        """Whether a quotation's "I" and "you" are left to the attribution of speakers."""
        return False

    def _using(self, effort: str, features: Sequence[FeatureSource] = ()) -> Self:
        """The same model, trading speed for accuracy if it can, with the sources that it needs."""
        check_name("effort", effort, EFFORTS)
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _effort=effort)
        return twin

    def _resolve(self, batch: Batch, sources: Sequence[Source]) -> dict[int, InputError]:
        """Set the entities of a parsed batch whose heads are known. Returns what it refused."""
        return resolve_each(batch, sources, lambda _, document: self._predict(document))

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


def resolve_each(
    batch: Batch, sources: Sequence[Source], predict: Callable[[int, Document], Prediction]
) -> dict[int, InputError]:
    """`Resolver._resolve`, with one document and its place in the batch at a time."""
    errors = {}
    for index, source in enumerate(sources):
        try:
            document = document_at(batch, index, source)
            if len(document.mentions):
                store_prediction(batch, index, predict(index, document.without_labels()))
        except InputError as error:
            errors[index] = error
    return errors


def parsed(documents: Iterable[Document], taker: str = "fit") -> list[Document]:
    """The documents as a list, once each with mentions is known to have tags and a parse."""
    if isinstance(documents, str | bytes) or not isinstance(documents, Iterable):
        kind = type(documents).__name__
        raise UsageError(f"{taker} takes a list of Documents, not a {kind}: see corefx.read")
    listed = list(documents)
    for document in listed:
        if not isinstance(document, Document):
            kind = type(document).__name__
            raise UsageError(f"{taker} takes Documents, not a {kind}: see corefx.read")
        if len(document.mentions) and not document.has_syntax:
            raise document.error(
                "it lacks tags or a parse, which a resolver needs: corefx.train and "
                "corefx.Pipeline(resolver) add them"
            )
    return listed


def checked_dev(documents: Iterable[Document]) -> list[Document]:
    """Development documents as a list. Without a link, every model would score 0 on them."""
    dev = parsed(documents, "dev")
    if dev and all(len(set(each.mentions.entity.tolist())) == len(each.mentions) for each in dev):
        cause = "the dev corpus has no entity with two mentions to score"
        raise InputError(cause, dev[0].meta.get("path"))
    return dev


def dev_note(conll: float) -> str:
    return f"dev CoNLL F1 {100 * conll:.2f} on given mentions"
