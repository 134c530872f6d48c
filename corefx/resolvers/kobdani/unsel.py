"""UNSEL: A-INF labels a corpus, and a second learner trains on it (Kobdani et al. 2011)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Self

from corefx._core.document.batch import Batch
from corefx.base.archive import Section, State
from corefx.base.checks import check_count
from corefx.base.errors import InputError, UsageError
from corefx.base.progress import Progress, silent
from corefx.document.batch import Source
from corefx.document.document import Document
from corefx.document.prediction import CandidateLinks, Prediction
from corefx.features.sources import FeatureSource
from corefx.knowledge.table import Associations, as_table
from corefx.resolvers.base import Resolver, checked_dev, parsed, score_dev
from corefx.resolvers.kobdani.ainf import AInfResolver
from corefx.resolvers.kobdani.pairwise import PresetName
from corefx.resolvers.provenance import Meta
from corefx.resolvers.registry import resolver_class, restore_resolver


class UnselResolver(Resolver):
    """Self-training that reads no label: only the words, syntax and mention spans of a corpus.

    The "paper" preset trains SUCRE on the chains of the paper's A-INF. The default one trains
    the SampleRank model on those of the default A-INF. `teacher` and `learner` replace either.
    In each further one of `rounds`, the learner trains on its own answers.
    """

    method = "unsel"
    _nested = ("teacher", "learner")

    def __init__(
        self,
        *,
        preset: PresetName = "default",
        associations: Associations = None,
        teacher: Resolver | None = None,
        learner: Resolver | None = None,
        rounds: int = 1,
        seed: int = 0,
    ) -> None:
        check_count("rounds", rounds, 1)
        for name, given in (("teacher", teacher), ("learner", learner)):
            if not isinstance(given, Resolver | None):
                raise UsageError(f"{name} must be a resolver, not {given!r:.60}")
        table = as_table(associations)
        self._teacher: Resolver | None = teacher or AInfResolver(preset=preset, associations=table)
        second = resolver_class("sucre" if preset == "paper" else "samplerank")
        self._learner = learner or second(preset=preset, associations=table, seed=seed)  # type: ignore[call-arg]
        self._rounds, self._feature_sources = rounds, self._learner._feature_sources

    def fit(
        self,
        documents: Iterable[Document],
        *,
        dev: Iterable[Document] = (),
        progress: Progress = silent,
    ) -> Self:
        """Learn from the mention spans of documents. Only `dev`, which is scored, needs labels."""
        if self._teacher is None:
            raise UsageError("a saved UNSEL model keeps no teacher: fit a new UnselResolver")
        corpus = [document.without_labels() for document in parsed(documents)]
        teacher, dev = self._teacher, checked_dev(dev)
        score_dev(teacher, dev, progress, "teacher")
        history = []
        for number in range(1, self._rounds + 1):
            teacher = self._learner.fit(_label(corpus, teacher, progress), progress=progress)
            history += score_dev(teacher, dev, progress, f"round {number}")
        return self._record_fit(corpus, dev, history)

    def _remade(self, changes: dict[str, Any]) -> Self:
        # Fitting changes the learner, so two must not share one. A teacher stays as it is.
        learner = changes.get("learner", self.get_params(deep=False)["learner"])
        own = {"learner": learner._remade({})} if isinstance(learner, Resolver) else {}
        return super()._remade(changes | own)

    def _settings_used(self) -> Meta:
        if self._teacher is None:
            # All that a loaded model tells by itself.
            learned = self._learner._settings_used()
            return {name: learned[name] for name in ("preset", "seed") if name in learned}
        return super()._settings_used()

    @property
    def _type_names(self) -> tuple[str, ...]:
        return self._learner._type_names

    def _using(self, effort: str, features: Sequence[FeatureSource] = ()) -> Self:
        twin = super()._using(effort)
        twin._learner = self._learner._using(effort, features)
        twin._feature_sources = twin._learner._feature_sources
        return twin

    def __setstate__(self, in_use: dict[str, Any]) -> None:
        vars(self).update(in_use)
        vars(self._learner).update(_effort=self._effort, _feature_sources=self._feature_sources)

    def _resolve(self, batch: Batch, sources: Sequence[Source]) -> dict[int, InputError]:
        return self._learner._resolve(batch, sources)

    def _predict(self, document: Document) -> Prediction:
        return self._learner._predict(document)

    def _candidates(self, document: Document) -> CandidateLinks:
        return self._learner._candidates(document)

    def _explain(
        self, document: Document, antecedent: int, anaphor: int
    ) -> list[tuple[str, float]]:
        return self._learner._explain(document, antecedent, anaphor)

    def _to_state(self) -> State:
        return {"learner": self._learner._stored()}

    @classmethod
    def _from_state(cls, state: Section) -> Self:
        resolver = cls.__new__(cls)
        resolver._teacher, resolver._rounds = None, 1
        resolver._learner = restore_resolver(state.section("learner"))
        return resolver


def _label(corpus: Sequence[Document], teacher: Resolver, progress: Progress) -> list[Document]:
    labelled, links = [], 0
    for document in corpus:
        labels = teacher.predict(document).labels
        labelled.append(Prediction.from_labels(labels).apply_to(document))
        links += len(labels) - int(labels.max(initial=-1)) - 1
        progress("labelling", len(labelled), len(corpus))
    if not links:
        raise InputError("the teacher links no two mentions, so there is nothing to learn from")
    return labelled
