"""What is to be clustered, which factors score it, and where their weights lie."""

from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import accumulate
from operator import add

import numpy as np
from numpy.typing import NDArray

from corefx._core.engine.model.factors import Factor
from corefx._core.engine.model.linear import (
    BestLinks,
    LearnedLinks,
    LearnedPairSum,
    LinearScores,
    greedy_labels,
    pack_rows,
)
from corefx._core.engine.model.pairs import FeatureRows, PairFeatures, PairGraph, StoredPairs
from corefx._core.engine.model.partition import ChangedPairs
from corefx._core.engine.model.presence import Presence
from corefx._core.engine.model.setwise import SIZE_WEIGHTS, STATISTICS, Aggregates, Sizes, Tally
from corefx._core.engine.search.affinity import graph_guide, link_margins, matrix_guide
from corefx._core.engine.search.guided import Guided
from corefx.base.arrays import Bytes, Floats, Ints, as_ints
from corefx.base.checks import check_amount, check_count, check_name
from corefx.base.errors import UsageError
from corefx.engine.search import BLIND_SHARE, Search, dwell

AGGREGATES = (*STATISTICS, "bias", "size")
MOST_COLUMN_VALUES = 32
MOST_BINS = 1000
MOST_WEIGHTS = 2**31 - 1


@dataclass(frozen=True)
class Problem:
    """Items to cluster. It is never changed, so threads and models can share it.

    `new_features` has a row for each item's starting an entity, indexed like the pair features.
    `columns` has a row for each item, of categorical values with 0 for unknown. The priors are
    added to the scores of links, or to those of the pair sum in a model without links.
    """

    graph: PairGraph
    features: PairFeatures = field(default_factory=PairFeatures)
    new_features: FeatureRows | None = None
    columns: Bytes | None = None
    pair_prior: Floats | None = None
    new_prior: Floats | None = None

    def __post_init__(self) -> None:
        features, n_items = self.features, self.n_items
        if type(features) is not PairFeatures and features.n_items != n_items:
            raise UsageError(f"the features are of {features.n_items} items, not {n_items}")
        if isinstance(features, StoredPairs) and features.rows.n_rows != self.graph.n_pairs:
            raise UsageError("the features were stored for another pair graph")
        if self.new_features is not None and self.new_features.n_rows != n_items:
            raise UsageError(f"new_features needs one row for each of the {n_items} items")
        if self.columns is not None and (self.columns.ndim != 2 or len(self.columns) != n_items):
            raise UsageError(f"columns needs one row for each of the {n_items} items")
        for prior, length in ((self.pair_prior, self.graph.n_pairs), (self.new_prior, n_items)):
            if prior is not None and (prior.shape != (length,) or not np.isfinite(prior).all()):
                raise UsageError("a prior needs one finite score for each pair, or for each item")

    @property
    def n_items(self) -> int:
        return self.graph.n_items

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
    `boolean_measures`, where they repeat "forall" and "exists". `column_values` is the highest
    value of each tallied column.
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
    column_values: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        check_count("n_features", self.n_features)
        check_count("n_measures", self.n_measures)
        check_amount("stray_penalty", self.stray_penalty)
        for name in self.aggregates:
            check_name("an aggregate", name, AGGREGATES)
        for count in self.bins:
            check_count("a number of bins", count, 1, MOST_BINS)
        for measure in self.boolean_measures:
            check_count("a boolean measure", measure, 0, self.n_measures - 1)
        for count in self.column_values:
            check_count("a column's highest value", count, 1, MOST_COLUMN_VALUES)
        check_count("the number of weights", self.n_weights, 1, MOST_WEIGHTS)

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

    @property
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
    def _highest_values(self) -> Bytes:
        return np.array(self.column_values, dtype=np.uint8)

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
        for features in (problem.features, problem.new_features):
            if is_read and features is not None and features.n_weights > self.n_features:
                raise UsageError(
                    f"the model has {self.n_features} features, not {features.n_weights}"
                )
        if self.has("aggregates") and problem.features.n_measures != self.n_measures:
            raise UsageError(
                f"the model has {self.n_measures} measures, not {problem.features.n_measures}"
            )
        columns = problem.columns
        if self.column_values and (
            columns is None
            or columns.shape[1] != len(self.column_values)
            or (columns > self._highest_values).any()
        ):
            raise UsageError(f"the model tallies columns with values up to {self.column_values}")

    @property
    def scores_pairs(self) -> bool:
        return self.pair_sum or self.best_link


class ModelLandscape:
    """A model with its weights on one problem, for one walk. If `live`, the weights may change."""

    def __init__(self, problem: Problem, model: Model, weights: Floats, *, live: bool = False):
        model.check(problem, weights)
        self.problem, self.model, self.weights, self.live = problem, model, weights, live
        self.n_items = problem.n_items
        self.changed = ChangedPairs(problem.graph)
        scored = problem if model.scores_pairs else Problem(problem.graph)
        # The first block is that of the links, or without them that of the pair sum.
        self.scores = LinearScores(scored, weights, 0, True)
        self._snapshot: tuple[Floats, Floats] | None = None
        self.links = self._best_links() if model.best_link else None

    def snapshot(self) -> tuple[Floats, Floats]:
        """The scores of all pairs and new entities. Only some walks need them all."""
        if self._snapshot is None:
            self._snapshot = self.scores.snapshot()
        return self._snapshot

    def _best_links(self) -> BestLinks:
        pairs, new = self.snapshot()
        if self.live:
            return LearnedLinks(self.changed, pairs, new, self.model.stray_penalty, self.scores)
        return BestLinks(self.changed, pairs, new, self.model.stray_penalty)

    def factor(self) -> Factor:
        problem, model, weights = self.problem, self.model, self.weights
        start = {name: block.start for name, block in model.blocks.items()}
        terms: list[Factor] = [] if self.links is None else [self.links]
        if model.pair_sum:
            scores = self.scores
            if model.best_link:
                scores = LinearScores(problem, weights, start["pair_sum"], False)
            terms.append(LearnedPairSum(scores, self.changed))
        if model.presence:
            terms.append(Presence(self.changed, problem.features, weights, start["presence"]))
        if model.has("aggregates"):
            choice = model.wanted_statistics, as_ints(model.bins)
            terms.append(
                Aggregates(self.changed, problem.features, weights, start["aggregates"], *choice)
            )
        if model.column_values and problem.columns is not None:
            values = as_ints(model.column_values)
            terms.append(Tally(problem.columns, values, weights, start["tally"]))
        bias, size = "bias" in model.aggregates, "size" in model.aggregates
        if bias or size:
            terms.append(Sizes(self.n_items, weights, start["sizes"], bias, size))
        return reduce(add, terms) if terms else Factor(self.n_items)

    def guided(self, search: Search) -> Guided:
        graph = self.problem.graph
        pairs, alone = self.snapshot()
        if self.links is not None:
            pairs, alone = link_margins(graph, pairs, alone)
        if graph.complete:
            guide = matrix_guide(graph.as_matrix(pairs), search.guide_scale, alone)
        else:
            guide = graph_guide(graph, graph.by_slot(pairs), search.guide_scale, alone)
        blind = BLIND_SHARE if graph.complete or search.exact else 0
        return Guided(guide, None if search.exact else self.links, blind, dwell(self.n_items))

    def greedy_labels(self) -> Ints:
        return greedy_labels(self.problem.graph, *self.snapshot())
