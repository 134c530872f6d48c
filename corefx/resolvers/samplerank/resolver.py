"""The public face of the partition-wise resolver."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Self, TypeVar

from corefx.base.archive import Section, State
from corefx.base.checks import check_count
from corefx.base.errors import UsageError
from corefx.base.progress import Progress, silent
from corefx.document.document import Document
from corefx.document.prediction import Prediction
from corefx.engine import ModelLandscape, ProposerChoice, Search, SignalChoice
from corefx.resolvers.base import Resolver
from corefx.resolvers.samplerank import training
from corefx.resolvers.samplerank.fitted import Fitted
from corefx.resolvers.samplerank.settings import Settings

if TYPE_CHECKING:
    from corefx.knowledge.table import Associations


class SampleRankResolver(Resolver):
    """A model of whole partitions, trained by SampleRank and decoded by Metropolis-Hastings.

    `preset` is "default" or "paper", and each option left at None keeps the preset's choice.
    A document's walk takes `steps` plus `steps_per_mention` for each mention. `associations` is
    the table, or its path, whose word knowledge is used in place of the shipped English one.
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
    ) -> None:
        settings = Settings.choose(preset, update, passes, seed).with_signal(signal)
        self._settings = settings.with_walk(proposer, steps, steps_per_mention)
        self._associations = associations
        self._fitted: Fitted | None = None

    def fit(
        self,
        documents: Iterable[Document],
        *,
        dev: Sequence[Document] = (),
        progress: Progress = silent,
    ) -> Self:
        corpus = self._describe(training.with_mentions(documents), progress)
        ground = training.lay_groundwork(corpus, self._settings, progress)
        self._fitted = training.learn(ground, self._settings, dev, progress)
        return self

    @staticmethod
    def fit_many(
        resolvers: Sequence[SampleRankResolver], documents: Iterable[Document], *, jobs: int = 1
    ) -> None:
        """Fit many resolvers on `jobs` threads, doing their common work once.

        Each ends up exactly as `fit` would leave it.
        """
        check_count("jobs", jobs, 1)
        kept = training.with_mentions(documents)

        def table(resolver: SampleRankResolver) -> object:
            return resolver._associations

        def base(resolver: SampleRankResolver) -> object:
            return table(resolver), resolver._settings.preset, resolver._settings.seed

        corpora = _once_each(resolvers, table, jobs, lambda r: r._describe(kept, silent))
        grounds = _once_each(
            resolvers,
            base,
            jobs,
            lambda r: training.lay_groundwork(corpora[table(r)], r._settings, silent),
        )
        fitted = _once_each(
            resolvers, id, jobs, lambda r: training.learn(grounds[base(r)], r._settings, (), silent)
        )
        for resolver in resolvers:
            resolver._fitted = fitted[id(resolver)]

    @property
    def _search(self) -> Search:
        return self._settings.decoding

    def _landscape(self, document: Document) -> ModelLandscape:
        """What `predict` walks over, for comparing samplers."""
        fitted = self._learned()
        problem = fitted.design.problem(fitted.describe(document.without_labels()), self._effort)
        return ModelLandscape(problem, fitted.design.model, fitted.weights)

    def _describe(self, documents: list[Document], progress: Progress) -> training.Corpus:
        from corefx.knowledge.table import as_table

        return training.describe_corpus(documents, as_table(self._associations).words, progress)

    def _learned(self) -> Fitted:
        if self._fitted is None:
            raise UsageError("this SampleRankResolver has not been fitted: call fit first")
        return self._fitted

    def _predict(self, document: Document) -> Prediction:
        return self._learned().predict(document, self._search, self._effort)

    def _explain(
        self, document: Document, antecedent: int, anaphor: int
    ) -> list[tuple[str, float]]:
        fitted = self._learned()
        return fitted.design.explain(fitted.describe(document), fitted.weights, antecedent, anaphor)

    def _to_state(self) -> State:
        return {"settings": self._settings._to_state(), **self._learned()._to_state()}

    @classmethod
    def _from_state(cls, state: Section) -> Self:
        resolver = cls()
        resolver._settings = Settings._from_state(state.section("settings"))
        resolver._fitted = Fitted._from_state(state, resolver._settings.design)
        return resolver


_Work = TypeVar("_Work")


def _once_each(
    resolvers: Sequence[SampleRankResolver],
    key: Callable[[SampleRankResolver], object],
    jobs: int,
    work: Callable[[SampleRankResolver], _Work],
) -> dict[object, _Work]:
    """The work of one resolver for each distinct key."""
    from corefx.base.parallel import map_in_order

    chosen = {key(resolver): resolver for resolver in resolvers}
    results = map_in_order(lambda _, resolver: work(resolver), None, chosen.values(), threads=jobs)
    return dict(zip(chosen, results, strict=True))
