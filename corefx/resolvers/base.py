"""The protocol that every resolver follows."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import deepcopy
from typing import Any, ClassVar, Self

import numpy as np

from corefx._core.document.batch import Batch
from corefx.base.archive import Section, State, write_archive
from corefx.base.arrays import Ints, as_ints
from corefx.base.atomic import StrPath
from corefx.base.checks import check_name
from corefx.base.errors import InputError, UsageError
from corefx.base.memo import Memo
from corefx.base.progress import Progress, silent
from corefx.document.batch import Source, document_at, store_prediction
from corefx.document.document import Document
from corefx.document.prediction import CandidateLinks, Prediction
from corefx.features.sources import FeatureSource
from corefx.resolvers import provenance
from corefx.resolvers.params import Parameterized
from corefx.resolvers.provenance import Meta
from corefx.text.frontend import FrontEnd

EFFORTS = ("low", "medium", "high", "max")


class Resolver(Parameterized, ABC):
    """Partitions the mentions of tagged and parsed documents. Once fitted, it is thread-safe."""

    method: ClassVar[str]
    """Its name in model files and for `corefx train --method`."""
    history_: list[float]
    """After `fit`: the CoNLL F1 on `dev`, from 0 to 1, after each pass or round."""
    _provenance: Meta | None = None
    """Set by fitting or loading."""
    _needs_fit: ClassVar[bool] = True
    _is_slow: ClassVar[bool] = False
    """A batch would save it nothing, and would keep threads idle and results waiting."""
    _rewrite_threshold: ClassVar[float | None] = None
    """For its results, in place of the usual default."""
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
        """Learn from documents. The scores on `dev` go to `history_` and to `progress`."""

    def predict(self, document: Document) -> Prediction:
        """Partition the document's mention spans; its entities and types are never seen."""
        return self._predict(parsed([document], "predict")[0].without_labels())

    def score(self, documents: Iterable[Document], y: None = None) -> float:
        """The CoNLL F1, from 0 to 1, on the given mentions of labelled documents.

        scikit-learn passes `y`, but the labels are in the documents.
        """
        if y is not None:
            raise UsageError("score takes no y: the labels are in the documents")
        key = parsed(documents, "score")
        return conll_of(key, (self.predict(document).labels for document in key))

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
        write_archive(path, self._file_state())

    def __sklearn_is_fitted__(self) -> bool:
        return self._provenance is not None or not self._needs_fit

    def __reduce__(self) -> tuple[Any, ...]:
        if not self.__sklearn_is_fitted__():
            return _unfitted, (type(self), self.get_params(deep=False))
        kept = ("_effort", "_feature_sources", "_provenance", "history_")
        in_use = {name: getattr(self, name) for name in kept if hasattr(self, name)}
        # A fitted model leaves behind the tables and models that it was made from.
        is_new = self._provenance is None
        in_use["_params"] = self.get_params(deep=False) if is_new else self._plain_params()
        return type(self)._from_state, (Section(self._to_state()),), in_use

    def _check_dev(self, dev: Sequence[Document]) -> None:
        """Refuse, before any work, to be fitted without a dev corpus that it needs."""

    def _shared_work(self) -> Hashable:
        """Equal for the resolvers that `_fit_sharing` saves the most for."""
        return None

    def _fit_sharing(
        self, documents: list[Document], dev: list[Document], memo: Memo, progress: Progress
    ) -> Self:
        """`fit`, with a memo of what other resolvers have made of the same documents."""
        return self.fit(documents, dev=dev, progress=progress)

    def _record_fit(
        self, documents: Sequence[Document], dev: Sequence[Document], history: list[float]
    ) -> Self:
        corpus, held_out = provenance.summarize(documents), provenance.summarize(dev)
        conll = history[-1] if history else None
        self.history_ = history
        self._provenance = provenance.of_fit(self._settings_used(), corpus, held_out, conll)
        return self

    def _settings_used(self) -> Meta:
        """The plain arguments, with what the preset chose for those left open."""
        return self._plain_params()

    def _meta(self) -> Meta:
        """What `Pipeline.meta` has of the resolver."""
        known = {"settings": self._settings_used()} | deepcopy(self._provenance or {})
        return {"method": self.method, **{name: known.get(name) for name in provenance.FIELDS}}

    def _file_state(self) -> State:
        stored, meta = self._stored(), self._meta()
        return {"resolver": stored, "meta": {name: meta[name] for name in provenance.FIELDS}}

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
        vars(twin).update(vars(self), _effort="high" if effort == "max" else effort)
        return twin

    def _reading(self, batch: Batch, sources: Sequence[Source], detector: FrontEnd | None) -> Self:
        """The resolver for one parsed batch. Given a `detector`, a new one sets the mentions."""
        return self

    def _resolve(self, batch: Batch, sources: Sequence[Source]) -> dict[int, InputError]:
        """Set the entities of a parsed batch whose heads are known. Returns what it refused."""
        return resolve_each(batch, sources, lambda _, document: self._predict(document))

    def _candidates(self, document: Document) -> CandidateLinks:
        """Without probabilities of its own, a resolver has only the links that it made."""
        found = self._predict(document)
        later = as_ints(np.flatnonzero(found.antecedent >= 0))
        return CandidateLinks(found.antecedent[later], later, found.confidence[later])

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


def _unfitted(kind: type[Resolver], params: dict[str, Any]) -> Resolver:
    return kind(**params)


def parsed(documents: Iterable[Document], taker: str = "fit") -> list[Document]:
    """The documents as a list, once each with mentions is known to have tags and a parse.

    They leave behind what a reader kept for writing, which is most of their memory.
    """
    if isinstance(documents, str | bytes) or not isinstance(documents, Iterable):
        kind = type(documents).__name__
        raise UsageError(f"{taker} takes a list of Documents, not a {kind}: see corefx.read")
    listed = []
    for document in documents:
        if not isinstance(document, Document):
            kind = type(document).__name__
            raise UsageError(f"{taker} takes Documents, not a {kind}: see corefx.read")
        if len(document.mentions) and not document.has_syntax:
            raise document.error(
                "it lacks tags or a parse, which a resolver needs: corefx.train and "
                "corefx.Pipeline(resolver) add them"
            )
        listed.append(document if document.source is None else document.replace(source=None))
    return listed


def checked_dev(documents: Iterable[Document]) -> list[Document]:
    """Development documents as a list. Without a link, every model would score 0 on them."""
    dev = parsed(documents, "dev")
    if dev and all(len(set(each.mentions.entity.tolist())) == len(each.mentions) for each in dev):
        cause = "the dev corpus has no entity with two mentions to score"
        raise InputError(cause, dev[0].meta.get("path"))
    return dev


def conll_of(key: Sequence[Document], labels: Iterable[Ints]) -> float:
    """The score of a partition of each document's own mentions."""
    from corefx.metrics import score

    answers = map(Prediction.apply_to, map(Prediction.from_labels, labels), key)
    return score(key, list(answers)).conll


def score_dev(
    resolver: Resolver, dev: Sequence[Document], progress: Progress, stage: str
) -> list[float]:
    """The score on the development documents, if there are any, which `progress` is told too."""
    if not dev:
        return []
    conll = resolver.score(dev)
    progress(stage, 1, 1, f"{stage}: {dev_note(conll)}")
    return [conll]


def dev_note(conll: float) -> str:
    return f"dev CoNLL F1 {100 * conll:.2f} on given mentions"
