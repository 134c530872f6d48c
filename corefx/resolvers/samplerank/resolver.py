"""The public face of the partition-wise resolver."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from threading import Event
from typing import TYPE_CHECKING, Self, TypeVar

import numpy as np

from corefx._core.base.arena import Arena
from corefx._core.document.batch import Batch
from corefx.base.archive import Section, State
from corefx.base.checks import check_count
from corefx.base.errors import InputError, UsageError
from corefx.base.progress import Progress, silent
from corefx.document.batch import Source, store_prediction
from corefx.document.document import Document
from corefx.document.prediction import Prediction
from corefx.engine import ModelLandscape, ProposerChoice, Search, SignalChoice
from corefx.features.attributes import Attributes, describe_batch
from corefx.features.sources import FeatureSource, checked_sources, match_sources
from corefx.resolvers.base import Resolver, checked_dev, resolve_each
from corefx.resolvers.samplerank import presets, training
from corefx.resolvers.samplerank.fitted import Fitted

if TYPE_CHECKING:
    from corefx.knowledge.table import Associations


class SampleRankResolver(Resolver):
    """A model of whole partitions, trained by SampleRank, and decoded greedily or by a walk.

    `preset` is "default" or "paper", and each option left at None keeps the preset's choice.
    A document's walk takes `steps` plus `steps_per_mention` for each mention. `associations` is
    the table, or its path, whose word knowledge is used in place of the shipped English one.
    `features` are sources of further evidence for the ranker.
    """

    method = "samplerank"

    def __init__(
        self,
        *,
        preset: str = "default",
        proposer: ProposerChoice | None = None,
        update: str | None = None,
        signal: SignalChoice | None = None,
        steps: int | None = None,
        steps_per_mention: float | None = None,
        passes: int | None = None,
        seed: int = 0,
        associations: Associations = None,
        features: Iterable[FeatureSource] = (),
    ) -> None:
        settings = presets.choose(preset, update, passes, seed).with_signal(signal)
        self._settings = settings.with_walk(proposer, steps, steps_per_mention)
        self._associations = associations
        self._feature_sources = checked_sources(features)
        if self._feature_sources and preset == "paper":
            raise UsageError("feature sources feed the ranker, and the paper preset has none")
        self._fitted: Fitted | None = None

    def fit(
        self,
        documents: Iterable[Document],
        *,
        dev: Iterable[Document] = (),
        progress: Progress = silent,
    ) -> Self:
        kept, dev = training.with_mentions(documents), checked_dev(dev)
        held_out = training.cross_fit_networks(
            self._describe(kept, progress), self._settings, progress
        )
        self._fitted = training.learn(held_out, self._settings, dev, progress)
        return self

    @staticmethod
    def fit_many(
        resolvers: Iterable[SampleRankResolver], documents: Iterable[Document], *, jobs: int = 1
    ) -> None:
        """Fit many resolvers on `jobs` threads, doing their common work once.

        Each ends up exactly as `fit` would leave it.
        """
        check_count("jobs", jobs, 1)
        listed = list(resolvers) if isinstance(resolvers, Iterable) else []
        if not listed or not all(isinstance(each, SampleRankResolver) for each in listed):
            raise UsageError("fit_many takes a list of one or more SampleRankResolvers")
        kept = training.with_mentions(documents)

        def inputs(resolver: SampleRankResolver) -> object:
            sources = tuple(map(id, resolver._feature_sources))
            return resolver._associations, sources, resolver._settings.has_entity_table

        def networks(resolver: SampleRankResolver) -> object:
            return inputs(resolver), resolver._settings.preset, resolver._settings.seed

        corpora = _once_each(listed, inputs, jobs, lambda r, report: r._describe(kept, report))
        held_out = _once_each(
            listed,
            networks,
            jobs,
            lambda r, report: training.cross_fit_networks(corpora[inputs(r)], r._settings, report),
        )
        fitted = _once_each(
            listed,
            id,
            jobs,
            lambda r, report: training.learn(held_out[networks(r)], r._settings, (), report),
        )
        for resolver in listed:
            resolver._fitted = fitted[id(resolver)]

    @property
    def _search(self) -> Search:
        return self._settings.decoding

    @property
    def _type_names(self) -> tuple[str, ...]:
        types = self._learned().types
        return types.names if types else ()

    @property
    def _defers_quoted_pronouns(self) -> bool:
        return self._settings.has_entity_table

    def _landscape(self, document: Document) -> ModelLandscape:
        """What a walk would go over, for comparing samplers."""
        fitted = self._learned()
        mentions = fitted.describe(document.without_labels(), self._feature_sources)
        problem = fitted.problem(mentions, self._effort, Arena())
        return ModelLandscape(problem, self._settings.factors, fitted.weights)

    def _describe(self, documents: list[Document], progress: Progress) -> training.Corpus:
        from corefx.knowledge.table import as_table

        words = as_table(self._associations).words
        sources, further = self._feature_sources, self._settings.further_pass
        return training.describe_corpus(documents, words, sources, further, progress)

    def _learned(self) -> Fitted:
        if self._fitted is None:
            raise UsageError("this SampleRankResolver has not been fitted: call fit first")
        return self._fitted

    def _using(self, effort: str, features: Sequence[FeatureSource] = ()) -> Self:
        twin = super()._using(effort)
        twin._feature_sources = tuple(match_sources(self._learned().feature_widths, features))
        return twin

    def _resolve(self, batch: Batch, sources: Sequence[Source]) -> dict[int, InputError]:
        fitted = self._learned()
        if fitted.takes_batches(self._effort):
            store_prediction(batch, 0, fitted.predict_batch(batch, self._effort))
            return {}
        # Described in their batch, which knows where the user's entities are named.
        records = describe_batch(batch, fitted.words, self._settings.further_pass)
        rows = np.split(records.rows, batch.mention_starts()[1:-1])

        def predict(index: int, document: Document) -> Prediction:
            mentions = Attributes(rows[index], records.layout, document)
            fitted.add_evidence(mentions, self._feature_sources)
            return fitted.predict(mentions, self._effort, Arena())

        return resolve_each(batch, sources, predict)

    def _predict(self, document: Document) -> Prediction:
        fitted = self._learned()
        return fitted.predict(
            fitted.describe(document, self._feature_sources), self._effort, Arena()
        )

    def _explain(
        self, document: Document, antecedent: int, anaphor: int
    ) -> list[tuple[str, float]]:
        fitted = self._learned()
        mentions = fitted.describe(document, self._feature_sources)
        return fitted.pairs.explain(mentions, fitted.weights, antecedent, anaphor)

    def _to_state(self) -> State:
        return self._learned().to_state()

    @classmethod
    def _from_state(cls, state: Section) -> Self:
        resolver = cls()
        resolver._settings = presets.restore(state.section("settings"))
        resolver._fitted = Fitted.from_state(state, resolver._settings)
        return resolver


_Work = TypeVar("_Work")


def _once_each(
    resolvers: Sequence[SampleRankResolver],
    key: Callable[[SampleRankResolver], object],
    jobs: int,
    work: Callable[[SampleRankResolver, Progress], _Work],
) -> dict[object, _Work]:
    """The work of one resolver for each distinct key."""
    from corefx.base.parallel import map_in_order

    abandoned = Event()

    def give_up_if_abandoned(stage: str, done: int, total: int | None, note: str = "") -> None:
        if abandoned.is_set():
            raise KeyboardInterrupt

    chosen = {key(resolver): resolver for resolver in resolvers}
    results = map_in_order(
        lambda _, resolver: work(resolver, give_up_if_abandoned),
        None,
        chosen.values(),
        threads=jobs,
    )
    try:
        return dict(zip(chosen, results, strict=True))
    finally:
        # Only the main thread gets Ctrl-C, and the others must not work on after it.
        abandoned.set()
