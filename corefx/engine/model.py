"""What is to be clustered, which factors score it, and where their weights lie."""

from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import accumulate
from operator import add
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from corefx._core.base.labels import all_finite, all_within, columns_within
from corefx._core.engine.model.aggregates import STATISTICS, Aggregates
from corefx._core.engine.model.constraints import CannotLink, OneValue, SharedValue
from corefx._core.engine.model.factors import Factor, Scaled
from corefx._core.engine.model.linear import (
    BestLinks,
    LearnedLinks,
    LearnedPairSum,
    LinearScores,
    pack_rows,
)
from corefx._core.engine.model.pairs import PairFeatures, PairGraph, StoredPairs
from corefx._core.engine.model.partition import ChangedPairs
from corefx._core.engine.model.presence import Presence
from corefx._core.engine.model.setwise import SIZE_WEIGHTS, Sizes, Tally
from corefx._core.engine.search.affinity import graph_guide, link_margins, matrix_guide
from corefx._core.engine.search.greedy import greedy_start
from corefx._core.engine.search.guided import Guided
from corefx.base.arrays import Bytes, Floats, Ints, as_ints
from corefx.base.checks import check_amount, check_count, check_name
from corefx.base.errors import UsageError
from corefx.engine.search import BLIND_SHARE, Search, dwell

AggregateName: TypeAlias = Literal["exists", "forall", "average", "min", "max", "bias", "size"]
AGGREGATES: tuple[AggregateName, ...] = get_args(AggregateName)
MAX_COLUMN_VALUES = 32
MAX_BINS = 1000
MAX_WEIGHTS = 2**31 - 1


@dataclass(frozen=True)
class Problem:
    """Items to cluster. It is never changed, so threads and models can share it.

    `columns` has a row for each item, of categorical values with 0 for unknown. The prior is
    added to the scores of links, or to those of the pair sum in a model without links. With
    `pools` it is log-odds, which the greedy start adds up over an item's links into one cluster.
    No cluster may hold two known values of a column of `one_value`, or a row of `cannot_link`.
    Each table of `shared_value` has a set for each item: a cluster's must have a value in common.
    The greedy start first joins the rows of `must_link`.
    """

    graph: PairGraph
    features: PairFeatures = field(default_factory=PairFeatures)
    columns: Bytes | None = None
    pair_prior: Floats | None = None
    pools: bool = False
    one_value: Ints | None = None
    cannot_link: Ints | None = None
    shared_value: tuple[Ints, ...] = ()
    must_link: Ints | None = None

    def __post_init__(self) -> None:
        features, n_items, prior = self.features, self.n_items, self.pair_prior
        if type(features) is not PairFeatures and features.n_items != n_items:
            raise UsageError(f"the features are of {features.n_items} items, not {n_items}")
        if isinstance(features, StoredPairs) and features.rows.n_rows != self.graph.n_pairs:
            raise UsageError("the features were stored for another pair graph")
        for table in (self.columns, self.one_value, *self.shared_value):
            if table is not None and (table.ndim != 2 or len(table) != n_items):
                raise UsageError(f"columns need one row for each of the {n_items} items")
        if prior is not None and not (prior.shape == (self.graph.n_pairs,) and all_finite(prior)):
            raise UsageError("a prior needs one finite score for each pair")
        for name, rows in (("cannot_link", self.cannot_link), ("must_link", self.must_link)):
            if rows is not None and not (
                rows.shape[1:] == (2,) and all_within(rows.ravel(), 0, n_items)
            ):
                raise UsageError(f"{name} needs rows of two of the {n_items} items")

    @property
    def n_items(self) -> int:
        return self.graph.n_items

    def constraints(self) -> list[Factor]:
        """New factors that forbid what the problem does."""
        found: list[Factor] = [] if self.one_value is None else [OneValue(self.one_value)]
        if self.cannot_link is not None:
            found.append(CannotLink(self.n_items, self.cannot_link))
        return [*found, *map(SharedValue, self.shared_value)]

    @cached_property
    def packed_rows(self) -> NDArray[np.uint16] | None:
        """A compact copy of stored features, where they allow one: walks read it much faster."""
        return pack_rows(self.features.rows) if isinstance(self.features, StoredPairs) else None


@dataclass(frozen=True, kw_only=True)
class Model:
    """A model's factors, and so the layout of its weights.

    `pair_sum`, `best_link` and `presence` (whether any pair of a cluster has a feature) each have
    their own `n_features` weights. `aggregates` are taken of each of the `n_measures` measures,
    but "bias" and "size" are of the cluster itself; "min" and "max" are left out for
    `boolean_measures`, where they repeat "forall" and "exists". The aggregates of measures are
    multiplied by `aggregate_scale`. `column_values` is the highest value of each tallied column.
    """

    n_features: int = 0
    pair_sum: bool = False
    best_link: bool = False
    presence: bool = False
    stray_penalty: float = 1.0
    n_measures: int = 0
    aggregates: tuple[str, ...] = ()
    bins: tuple[int, ...] = ()
    boolean_measures: tuple[int, ...] = ()
    aggregate_scale: float = 1.0
    column_values: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        check_count("n_features", self.n_features)
        check_count("n_measures", self.n_measures)
        check_amount("stray_penalty", self.stray_penalty)
        check_amount("aggregate_scale", self.aggregate_scale, positive=True)
        for name in self.aggregates:
            check_name("an aggregate", name, AGGREGATES)
        for count in self.bins:
            check_count("a number of bins", count, 1, MAX_BINS)
        for measure in self.boolean_measures:
            check_count("a boolean measure", measure, 0, self.n_measures - 1)
        for count in self.column_values:
            check_count("a column's highest value", count, 1, MAX_COLUMN_VALUES)
        check_count("the number of weights", self.n_weights, 1, MAX_WEIGHTS)

    @cached_property
    def blocks(self) -> dict[str, slice]:
        """Where each factor's weights lie; empty for a factor that the model lacks."""
        aggregated = any(name in STATISTICS for name in self.aggregates)
        sizes = {
            "best_link": self.n_features * self.best_link,
            "pair_sum": self.n_features * self.pair_sum,
            "presence": self.n_features * self.presence,
            "aggregates": self.n_measures * (len(STATISTICS) + 3 * sum(self.bins)) * aggregated,
            "tally": sum(count * count + 1 for count in self.column_values),
            "sizes": SIZE_WEIGHTS,
        }
        ends = accumulate(sizes.values())
        return {name: slice(end - sizes[name], end) for name, end in zip(sizes, ends, strict=True)}

    @cached_property
    def n_weights(self) -> int:
        return int(self.blocks["sizes"].stop)

    @cached_property
    def wanted_statistics(self) -> Bytes:
        row = [name in self.aggregates for name in STATISTICS]
        wanted = np.tile(np.array(row, dtype=np.uint8), (self.n_measures, 1))
        for extreme, quantifier in (("min", "forall"), ("max", "exists")):
            if quantifier in self.aggregates:
                wanted[list(self.boolean_measures), STATISTICS.index(extreme)] = False
        return wanted

    @cached_property
    def highest_values(self) -> Ints:
        return as_ints(self.column_values)

    def tally_weight(self, column: int, lower: int, higher: int) -> int:
        """Where the weight lies of a cluster's holding both these values, from 1, of a column."""
        before = sum(count * count + 1 for count in self.column_values[:column])
        within = (lower - 1) * self.column_values[column] + higher - 1
        return int(self.blocks["tally"].start) + before + within

    def has(self, block: str) -> bool:
        return bool(self.blocks[block].stop > self.blocks[block].start)

    def check(self, problem: Problem, weights: Floats) -> None:
        """Raise unless every index that the problem can give lies within the weights."""
        if weights.shape != (self.n_weights,):
            raise UsageError(f"the model has {self.n_weights} weights, not {weights.shape}")
        is_read = self.scores_pairs or self.presence
        if is_read and problem.features.n_weights > self.n_features:
            raise UsageError(
                f"the model has {self.n_features} features, not {problem.features.n_weights}"
            )
        if self.has("aggregates") and problem.features.n_measures != self.n_measures:
            raise UsageError(
                f"the model has {self.n_measures} measures, not {problem.features.n_measures}"
            )
        columns = problem.columns
        if self.column_values and (
            columns is None or not columns_within(columns, self.highest_values)
        ):
            raise UsageError(f"the model tallies columns with values up to {self.column_values}")

    @property
    def scores_pairs(self) -> bool:
        return self.pair_sum or self.best_link


class Start(NamedTuple):
    """The greedy partition."""

    labels: Ints
    links: Ints
    """Each item's best earlier candidate in its cluster, or -1."""
    link_scores: Floats
    pooled_prior: Floats | None
    changes: Floats
    """For each pair, what the tallies and constraints added to joining by it."""


def start_greedily(problem: Problem, model: Model, weights: Floats) -> Start:
    """Join items by their links and the tallies, within the constraints. It builds no walk."""
    model.check(problem, weights)
    terms = [*problem.constraints(), *_tallies(problem, model, weights)]
    clusters = reduce(add, terms) if terms else Factor(problem.n_items)
    scores = _first_scores(problem, model, weights)
    return Start(*greedy_start(scores, clusters, problem.pools, problem.must_link))


def _first_scores(problem: Problem, model: Model, weights: Floats) -> LinearScores:
    """By the first block of weights: that of the links, or without them that of the pair sum."""
    return LinearScores(problem if model.scores_pairs else Problem(problem.graph), weights, 0, True)


def _tallies(problem: Problem, model: Model, weights: Floats) -> list[Factor]:
    if not model.column_values or problem.columns is None:
        return []
    return [Tally(problem.columns, model.highest_values, weights, model.blocks["tally"].start)]


class ModelLandscape:
    """A model with its weights on one problem, for one walk. If `live`, the weights may change."""

    def __init__(self, problem: Problem, model: Model, weights: Floats, *, live: bool = False):
        model.check(problem, weights)
        self._start = start_greedily(problem, model, weights) if problem.pools else None
        if self._start:
            problem = replace(problem, pair_prior=self._start.pooled_prior, pools=False)
        self.problem, self.model, self.weights, self.live = problem, model, weights, live
        self.n_items = problem.n_items
        self.changed = ChangedPairs(problem.graph)
        self.scores = _first_scores(problem, model, weights)
        self._snapshot: Floats | None = None
        self.links = self._best_links() if model.best_link else None

    def snapshot(self) -> Floats:
        """The scores of all pairs. Only some walks need them all."""
        if self._snapshot is None:
            self._snapshot = self.scores.snapshot()
        return self._snapshot

    def _best_links(self) -> BestLinks:
        pairs = self.snapshot()
        if self.live:
            return LearnedLinks(self.changed, pairs, self.model.stray_penalty, self.scores)
        return BestLinks(self.changed, pairs, self.model.stray_penalty)

    def factor(self) -> Factor:
        problem, model, weights = self.problem, self.model, self.weights
        start = {name: block.start for name, block in model.blocks.items()}
        terms = problem.constraints() + ([] if self.links is None else [self.links])
        if model.pair_sum:
            scores = self.scores
            if model.best_link:
                scores = LinearScores(problem, weights, start["pair_sum"], False)
            terms.append(LearnedPairSum(scores, self.changed))
        if model.presence:
            terms.append(Presence(self.changed, problem.features, weights, start["presence"]))
        if model.has("aggregates"):
            choice = model.wanted_statistics, as_ints(model.bins)
            term = Aggregates(self.changed, problem.features, weights, start["aggregates"], *choice)
            scale = model.aggregate_scale
            terms.append(term if scale == 1 else Scaled(term, scale))
        terms += _tallies(problem, model, weights)
        bias, size = "bias" in model.aggregates, "size" in model.aggregates
        if bias or size:
            terms.append(Sizes(self.n_items, weights, start["sizes"], bias, size))
        return reduce(add, terms) if terms else Factor(self.n_items)

    def guided(self, search: Search) -> Guided:
        graph = self.problem.graph
        pairs, alone = self.snapshot(), np.zeros(self.n_items, dtype=np.float32)
        if search.relative_guide and len(pairs):
            pairs = self._standardized(pairs)
        if self.links is not None:
            pairs, alone = link_margins(graph, pairs, alone)
        if graph.complete:
            guide = matrix_guide(graph.as_matrix(pairs), search.guide_scale, alone)
        else:
            guide = graph_guide(graph, graph.by_slot(pairs), search.guide_scale, alone)
        blind = BLIND_SHARE if graph.complete or search.exact else 0
        return Guided(guide, None if search.exact else self.links, blind, dwell(self.n_items))

    def _standardized(self, pairs: Floats) -> Floats:
        """In standard deviations from a typical item's best score.

        If all scores sank, their own values would give no move, and so no update to raise them.
        """
        links, best = self.scores.best_links(np.zeros(self.n_items, dtype=np.int32))
        centred = pairs - np.median(best[links >= 0])
        return (centred / (pairs.std(dtype=np.float64) or 1)).astype(np.float32)

    def pair_scores(self) -> Floats:
        """As a symmetric matrix, with -inf where the model scores no pair."""
        return self.problem.graph.as_matrix(self.snapshot())

    def greedy_labels(self) -> Ints:
        return (self._start or start_greedily(self.problem, self.model, self.weights)).labels
