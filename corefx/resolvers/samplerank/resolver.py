"""The public face of the partition-wise resolver."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

import numpy as np

from corefx._core.base.arena import Arena
from corefx._core.document.batch import Batch
from corefx.base.archive import Section, State
from corefx.base.checks import check_amount, check_count, check_flag
from corefx.base.errors import InputError, ModelError, UsageError
from corefx.base.memo import Memo
from corefx.base.progress import Progress, silent
from corefx.document.batch import Source, store_prediction
from corefx.document.document import Document
from corefx.document.prediction import CandidateLinks, Prediction
from corefx.engine import ModelLandscape, Search
from corefx.engine.learning import OwnSignal, SignalName, UpdateName
from corefx.engine.model import start_greedily
from corefx.engine.search import OwnProposer, ProposerName
from corefx.features.attributes import Attributes, describe_batch
from corefx.features.sources import FeatureSource, checked_sources, match_sources
from corefx.ranking.ranker import RankerOptions
from corefx.resolvers import provenance
from corefx.resolvers.base import Resolver, checked_dev, dev_note, parsed, resolve_each
from corefx.resolvers.params import CUSTOM, is_custom, plain
from corefx.resolvers.provenance import Meta
from corefx.resolvers.samplerank import presets
from corefx.resolvers.samplerank.fitted import Fitted
from corefx.resolvers.samplerank.ranked import RankedLinks
from corefx.resolvers.samplerank.settings import Settings

if TYPE_CHECKING:
    from corefx.knowledge.table import Associations

PresetName: TypeAlias = Literal["default", "linear", "paper"]
PATIENCE = 3


class SampleRankResolver(Resolver):
    """A model of whole partitions, trained by SampleRank, and decoded greedily or by a walk.

    Each option left at None keeps the preset's choice. A document's walk takes `steps` plus
    `steps_per_mention` for each mention. `early_stopping` keeps the pass that is best on `dev`,
    and stops after `patience` (3) that are no better. `ranker_passes`, `learning_rate` and
    `dropout` are the ranker's, and `features` are sources of further evidence for it.
    `associations` is the table, or its path, whose word knowledge replaces the shipped one's.
    `init` is a fitted resolver to continue from; its choices then take the preset's place.
    """

    method = "samplerank"

    def __init__(
        self,
        *,
        preset: PresetName = "default",
        proposer: ProposerName | OwnProposer | None = None,
        update: UpdateName | None = None,
        signal: SignalName | OwnSignal | None = None,
        steps: int | None = None,
        steps_per_mention: float | None = None,
        passes: int | None = None,
        early_stopping: bool = False,
        patience: int | None = None,
        ranker_passes: int | None = None,
        learning_rate: float | None = None,
        dropout: float | None = None,
        seed: int = 0,
        associations: Associations = None,
        features: Iterable[FeatureSource] = (),
        init: Resolver | None = None,
    ) -> None:
        check_flag("early_stopping", early_stopping)
        if steps_per_mention is not None:
            check_amount("steps_per_mention", steps_per_mention)
        if patience is not None:
            check_count("patience", patience, 1)
            if not early_stopping:
                raise UsageError("patience is for early stopping: ask for that too")
        self._is_restored = False
        self._associations = associations
        self._feature_sources = checked_sources(features)
        self._start: Fitted | None = None
        self._start_meta: Meta | None = None
        if init is None:
            settings = presets.choose(preset, update, passes, seed)
        else:
            settings = self._continue_from(init, preset, update, passes, seed)
        self._settings: Settings = replace(
            settings.with_signal(signal).with_walk(proposer, steps, steps_per_mention),
            patience=int(patience or PATIENCE) if early_stopping else None,
            ranker=RankerOptions(ranker_passes, learning_rate, dropout),
        )
        if not settings.has_ranker and (
            self._feature_sources or self._settings.ranker != RankerOptions()
        ):
            raise UsageError(
                "features, ranker_passes, learning_rate and dropout are for the ranker, and the "
                f"{settings.preset} preset has none"
            )
        self._fitted: Fitted | None = None

    def _continue_from(
        self, init: Resolver, preset: str, update: str | None, passes: int | None, seed: int
    ) -> Settings:
        """Take over a model, and return its settings with those changes that it can bear."""
        learner = getattr(init, "_learner", init)
        if not isinstance(learner, SampleRankResolver) or learner._fitted is None:
            raise UsageError(
                "init must be a fitted SampleRank resolver, such as corefx.load().resolver, "
                f"not {init!r:.60}"
            )
        self._start, self._start_meta = learner._fitted, init._meta()
        old = self._start.settings
        if preset not in ("default", old.preset):
            raise UsageError(f"init has the {old.preset} preset, which cannot become {preset!r}")
        if self._associations is not None:
            raise UsageError("init has its own word knowledge: leave out associations")
        # Its inputs keep their places, before any new ones.
        offered = (*learner._feature_sources, *self._feature_sources)
        try:
            known = match_sources(self._start.feature_widths, offered)
        except ModelError:
            widths = self._start.feature_widths.items()
            needed = " and ".join(f"{name!r} of width {width}" for name, width in widths)
            raise ModelError(f"init needs the feature source {needed} among `features`") from None
        added = (each for each in self._feature_sources if each not in known)
        self._feature_sources = checked_sources((*known, *added))
        new = presets.choose(old.preset, update or old.learning.update, passes, seed)
        if new.learning.update != old.learning.update:
            if not old.has_ranker:
                raise UsageError(f"init's weights have the scale of update={old.learning.update!r}")
            old = replace(old, learning=new.learning).with_signal(old.learning.signal)
        return replace(old, passes=new.passes, seed=new.seed)

    def fit(
        self,
        documents: Iterable[Document],
        *,
        dev: Iterable[Document] = (),
        progress: Progress = silent,
    ) -> Self:
        return self._fit_sharing(parsed(documents), checked_dev(dev), Memo(), progress)

    @staticmethod
    def fit_many(
        resolvers: Iterable[SampleRankResolver],
        documents: Iterable[Document],
        *,
        dev: Iterable[Document] = (),
        progress: Progress = silent,
        jobs: int = 1,
        client: Any = None,
    ) -> None:
        """Fit many resolvers on `jobs` threads or a Dask `client`, doing their common work once.

        Each ends up exactly as `fit` would leave it. `progress` counts the finished ones.
        """
        from corefx.resolvers.sharing import fit_each

        listed = list(resolvers) if isinstance(resolvers, Iterable) else []
        if not listed or not all(isinstance(each, SampleRankResolver) for each in listed):
            raise UsageError("fit_many takes a list of one or more SampleRankResolvers")
        corpus, dev = parsed(documents), checked_dev(dev)
        for resolver in listed:
            resolver._check_dev(dev)
        progress("fits", 0, len(listed))
        with closing(fit_each(listed, corpus, dev, jobs=jobs, client=client)) as fits:
            for done, (number, fitted, _) in enumerate(fits, 1):
                for name in ("_fitted", "_provenance", "history_"):
                    setattr(listed[number], name, getattr(fitted, name))
                note = (
                    f"fit {number + 1}: {dev_note(fitted._meta()['dev']['conll'])}" if dev else ""
                )
                progress("fits", done, len(listed), note)

    def _check_dev(self, dev: Sequence[Document]) -> None:
        if self._settings.patience and not dev:
            raise UsageError("early stopping needs a dev corpus to score")

    def _inputs(self) -> tuple[Any, ...]:
        """What the attributes of mentions depend on."""
        sources = tuple(map(id, self._feature_sources))
        return self._associations, sources, self._start, self._settings.has_entity_table

    def _shared_work(self) -> Hashable:
        settings = self._settings
        return self._inputs(), settings.preset, settings.ranker, settings.seed

    def _fit_sharing(
        self, documents: list[Document], dev: list[Document], memo: Memo, progress: Progress
    ) -> Self:
        from corefx.knowledge.table import as_table
        from corefx.resolvers.samplerank import training

        if self._is_restored:
            # Its state lacks the options that only training reads.
            vars(self).update(vars(self._remade({})._fit_sharing(documents, dev, memo, progress)))
            return self
        settings, start = self._settings, self._start
        self._check_dev(dev)
        kept = memo.get("documents", None, lambda: training.with_mentions(documents))

        def describe() -> training.Corpus:
            words = start.words if start else as_table(self._associations).words
            sources, further = self._feature_sources, settings.further_pass
            return training.describe_corpus(kept, dev, words, sources, further, progress)

        def cross_fit() -> training.HeldOut:
            corpus = memo.get("attributes", self._inputs(), describe)
            return training.cross_fit_networks(corpus, settings, start, progress)

        held_out = memo.get("networks", self._shared_work(), cross_fit)
        self._fitted, self.history_, conll = training.learn(held_out, settings, progress)
        sizes = memo.get(
            "sizes", None, lambda: (provenance.summarize(kept), provenance.summarize(dev))
        )
        self._provenance = provenance.of_fit(self._settings_used(), *sizes, conll)
        self._provenance["init"] = self._start_meta
        return self

    def _remade(self, changes: dict[str, Any]) -> Self:
        # A pickled or loaded model has its sources, though its record of them reads "custom".
        has_sources = self._feature_sources and is_custom(self.get_params()["features"])
        own = {"features": self._feature_sources} if has_sources else {}
        return super()._remade(own | changes)

    def _settings_used(self) -> Meta:
        settings, walks = self._settings, (self._settings.training, self._settings.decoding)
        chosen: Meta = {
            "preset": settings.preset,
            "update": settings.learning.update,
            "signal": settings.learning.signal,
            "passes": settings.passes,
            "seed": settings.seed,
        }
        if self._feature_sources:
            chosen["features"] = CUSTOM
        # An option sets both walks, so it stands only for what they have in common.
        if walks[0].proposer == walks[1].proposer:
            chosen["proposer"] = walks[0].proposer
        if len({(walk.steps, walk.steps_per_item) for walk in walks}) == 1:
            chosen |= {"steps": walks[0].steps, "steps_per_mention": walks[0].steps_per_item}
        return self._plain_params() | plain(chosen)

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

    def _candidates(self, document: Document) -> CandidateLinks:
        fitted = self._learned()
        if not isinstance(fitted.pairs, RankedLinks):
            return super()._candidates(document)
        problem = fitted.problem(
            fitted.describe(document, self._feature_sources), self._effort, Arena()
        )
        changes = start_greedily(problem, fitted.settings.factors, fitted.weights).changes
        return fitted.pairs.candidates(problem.features, changes)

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
        resolver._is_restored = True
        resolver._settings = presets.restore(state.section("settings"))
        resolver._fitted = Fitted.from_state(state, resolver._settings)
        return resolver
