"""Supervised clustering from the user's own pair features, as a scikit-learn estimator."""

from __future__ import annotations

from collections.abc import Sequence, Sized
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from corefx.base.arrays import Doubles, Floats, Ints, Longs
from corefx.base.checks import check_amount, check_count
from corefx.base.errors import InputError, ModelError, UsageError
from corefx.clustering.pair_table import PairTable, checked_features
from corefx.clustering.scaling import Scaling
from corefx.clustering.values import read_labels
from corefx.engine import (
    Learner,
    Learning,
    Model,
    Problem,
    Search,
    decode,
    run,
)
from corefx.engine.learning import OwnSignal, SignalName, UpdateName
from corefx.engine.model import AggregateName
from corefx.engine.search import OwnProposer, ProposerName
from corefx.metrics import score

# Aggregates keep a dense table with this many columns for every pair and every cluster.
MAX_AGGREGATED = 64
# These are of the cluster itself, and need no feature.
_OF_CLUSTERS = ("bias", "size")
_COOLING = 0.1  # over the whole of decoding
_GUIDE_SCALE = 0.2  # the share of a typical score that is worth one log-odds to the guided proposer
_LEGS = 20  # of each training walk
_SAMPLED_PAIRS = 500
_OUTLYING = 10  # times the median score
_GOLD_HINTS = 0.1
_STEP = 0.01
_VARIANCE = 0.03


class _NotFitted(NotFittedError, UsageError):  # type: ignore[misc]
    """Caught by those who expect scikit-learn's error, and by those who expect ours."""


@dataclass(frozen=True, eq=False)
class _Learned:
    """All that training carries from pass to pass, as plain arrays, so that it can be pickled."""

    scaling: Scaling
    names: list[Any] | None  # of the columns, if they came in a data frame
    model: Model
    measured: list[int]
    averaged: Doubles
    current: Floats
    passes: int = 0
    steps: int = 0
    version: int = 1
    """Of this class and those that it holds, whose modules a pickle names: they cannot move."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state.get("version", 1) > _Learned.version:
            raise ModelError("this estimator was saved by a later release: upgrade corefx")
        vars(self).update(state)


@dataclass(frozen=True, eq=False)
class _Task:
    """A problem, and a sample of its pairs' scaled features."""

    problem: Problem
    sample: sparse.csr_array

    @classmethod
    def build(cls, table: PairTable, learned: _Learned) -> _Task:
        _check_width(table.features, learned)
        rows = learned.scaling.scaled(table)
        problem = table.problem(rows, learned.scaling.measures(table, learned.measured))
        return cls(problem, rows[:: 1 + rows.shape[0] // _SAMPLED_PAIRS])

    def typical_score(self, weights: Floats) -> float:
        """The mean size of a pair's score, without the excess of outliers; 1 if all are 0."""
        sizes = np.abs(self.sample @ weights[: self.sample.shape[1]])
        if not sizes.any():
            return 1.0
        return float(sizes.clip(max=_OUTLYING * np.median(sizes[sizes > 0])).mean(dtype=np.float64))


class SampleRankClustering(BaseEstimator):  # type: ignore[misc]
    """Learns to cluster items from features of their pairs and examples of true clusters.

    `X` has a row for each pair, dense or sparse. `pairs` gives each row's two items; without it the
    rows are all pairs, in the order of `scipy.spatial.distance.pdist`. `y` has a label for each
    item. For several separate problems, pass a list of each.

    A partition scores the weighted features of the pairs within its clusters, plus the weighted
    `aggregates` of each cluster, which are taken over the columns `aggregated` (None: all) and
    also cut into each number of `bins`. `temperature` is relative to the typical pair score.
    """

    def __init__(
        self,
        *,
        proposer: ProposerName | OwnProposer = "guided",
        update: UpdateName = "mira",
        signal: SignalName | OwnSignal = "accuracy",
        aggregates: Sequence[AggregateName] = (),
        aggregated: Sequence[int] | None = None,
        bins: Sequence[int] = (),
        passes: int = 5,
        steps_per_item: float = 100,
        temperature: float = 0.1,
        random_state: int | np.random.RandomState | np.random.Generator | None = 0,
    ) -> None:
        self.proposer = proposer
        self.update = update
        self.signal = signal
        self.aggregates = aggregates
        self.aggregated = aggregated
        self.bins = bins
        self.passes = passes
        self.steps_per_item = steps_per_item
        self.temperature = temperature
        self.random_state = random_state

    def fit(self, X: Any, y: Any, *, pairs: Any = None) -> Self:
        """Learn from the start, in `passes` passes over the problems."""
        check_count("passes", self.passes, 1)
        tables, golds = _labelled_tables(X, y, pairs)
        return self._train(self._untrained(X, tables, golds), tables, golds, self.passes)

    def partial_fit(self, X: Any, y: Any, *, pairs: Any = None) -> Self:
        """Go on learning, in one pass. The first call fixes how features are scaled."""
        tables, golds = _labelled_tables(X, y, pairs)
        if not self.__sklearn_is_fitted__():
            return self._train(self._untrained(X, tables, golds), tables, golds, 1)
        if self._layout(self.n_features_in_) != (self._learned.model, self._learned.measured):
            raise UsageError("the aggregates have changed since training began: call fit")
        return self._train(self._fitted_for(X), tables, golds, 1)

    def predict(self, X: Any, *, pairs: Any = None, n_items: Any = None) -> Longs | list[Longs]:
        """Each item's cluster, numbered from 0; for a list of problems, a list of those.

        Give `n_items` with `pairs` if the last items may be in no pair.
        """
        learned = self._fitted_for(X)
        found = [self._decode(learned, PairTable.build(*each)) for each in _each(X, pairs, n_items)]
        return found if _is_batch(X) else found[0]

    def decision_function(self, X: Any) -> Doubles | list[Doubles]:
        """The score of each row's pair sharing a cluster, without the aggregates."""
        learned = self._fitted_for(X)
        found = [self._pair_scores(learned, checked_features(rows)) for (rows,) in _each(X)]
        return found if _is_batch(X) else found[0]

    def score(self, X: Any, y: Any, *, pairs: Any = None) -> float:
        """The pairwise F1 of the predicted clusters."""
        tables, golds = _labelled_tables(X, y, pairs)
        learned = self._fitted_for(X)
        key = {str(number): gold for number, gold in enumerate(golds)}
        response = {str(number): self._decode(learned, each) for number, each in enumerate(tables)}
        return score(key, response, singletons="keep").pairwise.f1

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_learned")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        return tags

    def _fitted_for(self, X: Any) -> _Learned:
        if not self.__sklearn_is_fitted__():
            raise _NotFitted("this SampleRankClustering is not fitted yet: call fit first")
        _column_names(X, self._learned.names)
        return self._learned

    def _untrained(self, X: Any, tables: list[PairTable], golds: list[Ints]) -> _Learned:
        widths = {table.features.shape[1] for table in tables}
        if len(widths) > 1:
            raise InputError(f"the problems have different numbers of features: {sorted(widths)}")
        model, measured = self._layout(*widths)
        zeros = np.zeros(model.n_weights)
        scaling, names = Scaling.fit(tables, golds), _column_names(X)
        return _Learned(scaling, names, model, measured, zeros, zeros.astype(np.float32))

    def _layout(self, n_features: int) -> tuple[Model, list[int]]:
        """The model that the parameters ask for, and the columns that its aggregates read."""
        aggregates = _as_tuple("aggregates", self.aggregates)
        measured: list[int] = []
        if any(name not in _OF_CLUSTERS for name in aggregates):
            chosen = range(n_features) if self.aggregated is None else self.aggregated
            measured = list(_as_tuple("aggregated", chosen))
        if len(measured) > MAX_AGGREGATED:
            raise UsageError(
                f"aggregates take at most {MAX_AGGREGATED} features, not {len(measured)}: "
                "choose their columns with aggregated="
            )
        for column in measured:
            check_count("an aggregated column", column, 0, n_features - 1)
        model = Model(
            n_features=n_features + 1,
            pair_sum=True,
            n_measures=len(measured),
            aggregates=aggregates,
            bins=_as_tuple("bins", self.bins),
        )
        return model, measured

    def _learning(self, scale: float) -> Learning:
        """One pass's updates. CW's variances start afresh: on dense features they soon vanish."""
        return Learning(
            update=self.update,
            signal=self.signal,
            gold_hints=_GOLD_HINTS,
            step=_STEP,
            variance=_VARIANCE * scale,
        )

    def _search(self, scale: float) -> Search:
        """The walk for weights whose typical pair score is `scale`."""
        check_amount("temperature", self.temperature, positive=True)
        return Search(
            proposer=self.proposer,
            start="singletons",
            steps_per_item=self.steps_per_item,
            temperature=self.temperature * scale,
            guide_scale=_GUIDE_SCALE * scale,
        )

    def _generator(self, stream: int) -> np.random.Generator:
        if self.random_state is None:
            return np.random.default_rng()
        if isinstance(self.random_state, np.random.RandomState | np.random.Generator):
            return np.random.default_rng(list(self.random_state.bytes(16)))
        check_count("random_state", self.random_state)
        return np.random.default_rng([self.random_state, stream])

    def _train(
        self, learned: _Learned, tables: list[PairTable], golds: list[Ints], passes: int
    ) -> Self:
        tasks = [_Task.build(table, learned) for table in tables]
        for _ in range(passes):
            learned = self._after_pass(learned, tasks, golds)
        # Only now, so that a failure or Ctrl-C leaves the estimator as it was.
        self._learned = learned
        weights = learned.averaged[learned.model.blocks["pair_sum"]]
        self.coef_, self.intercept_ = learned.scaling.unscaled(weights)
        self.n_features_in_ = len(self.coef_)
        return self

    def _after_pass(self, before: _Learned, tasks: list[_Task], golds: list[Ints]) -> _Learned:
        scale = max(task.typical_score(before.current) for task in tasks)
        learner = Learner(before.model, self._learning(scale), before.current)
        rng = self._generator(before.passes + 1)
        steps = sum(
            self._visit(learner, tasks[index], golds[index], int(rng.integers(2**63)))
            for index in rng.permutation(len(tasks))
        )
        share = steps / max(before.steps + steps, 1)
        return replace(
            before,
            averaged=(1 - share) * before.averaged + share * learner.averaged(),
            current=learner.weights.current().copy(),
            passes=before.passes + 1,
            steps=before.steps + steps,
        )

    def _visit(self, learner: Learner, task: _Task, gold: Ints, seed: int) -> int:
        """Learn from one walk, and return its length."""
        weights = learner.weights.current()
        search = self._search(task.typical_score(weights))
        walk = learner.start_visit(task.problem, gold, search, seed)
        budget = search.budget(len(gold))
        for leg in range(_LEGS):
            # The weights grow or shrink by orders of magnitude, and the temperature must follow.
            walk.temperature = self.temperature * task.typical_score(weights)
            run(walk, budget * (leg + 1) // _LEGS - walk.steps)
        return budget

    def _pair_scores(self, learned: _Learned, rows: sparse.csr_array) -> Doubles:
        _check_width(rows, learned)
        return np.asarray(rows @ self.coef_ + self.intercept_)

    def _decode(self, learned: _Learned, table: PairTable) -> Longs:
        task, weights = _Task.build(table, learned), learned.averaged.astype(np.float32)
        search = self._search(task.typical_score(weights))
        search = replace(search, final_temperature=_COOLING * search.temperature)
        seed = int(self._generator(0).integers(2**63))
        labels = decode(task.problem, learned.model, weights, search, seed).labels
        return table.connected(labels).astype(np.int64)


def _check_width(rows: sparse.csr_array, learned: _Learned) -> None:
    width, fitted = rows.shape[1], len(learned.scaling.low)
    if width != fitted:
        raise InputError(f"X has {width} features, but the estimator was fitted with {fitted}")


def _column_names(X: Any, names: list[Any] | None = None) -> list[Any] | None:
    """The columns of the data frames in `X`, which must agree with each other and with `names`."""
    for (rows,) in _each(X):
        if hasattr(rows, "columns"):
            if names not in (None, list(rows.columns)):
                raise InputError(f"X has the columns {list(rows.columns)}, but needs {names}")
            names = list(rows.columns)
    return names


def _as_tuple(setting: str, values: Any) -> tuple[Any, ...]:
    if isinstance(values, str) or not np.iterable(values):
        raise UsageError(f"{setting} must be a list, not {values!r}")
    return tuple(values)


def _is_batch(X: Any) -> bool:
    return isinstance(X, list | tuple) and len(X) > 0 and getattr(X[0], "ndim", 1) == 2


def _each(X: Any, *companions: Any) -> list[tuple[Any, ...]]:
    """The arguments of each problem, whether one was given or a list of them."""
    if not _is_batch(X):
        return [(X, *companions)]
    lists = [[None] * len(X) if given is None else given for given in companions]
    if any(not isinstance(given, Sized) or len(given) != len(X) for given in lists):
        raise InputError(f"X is a list of {len(X)} problems, so each other argument must be too")
    return list(zip(X, *lists, strict=True))


def _labelled_tables(X: Any, y: Any, pairs: Any) -> tuple[list[PairTable], list[Ints]]:
    tables, golds = [], []
    for features, labels, listed in _each(X, y, pairs):
        gold = read_labels(labels, "y")
        table = PairTable.build(features, listed, len(gold))
        # Match flags, as a classifier takes them, would pass for two huge clusters.
        if (
            len(table.second) == len(gold) > 0
            and gold.max() < 2
            and table.second[-1] < len(gold) - 1
        ):
            raise InputError("y has a label for each pair, but must give each item's true cluster")
        tables.append(table)
        golds.append(gold)
    return tables, golds
