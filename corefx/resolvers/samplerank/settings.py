"""All that defines a SampleRank resolver before it has seen any data."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from corefx._core.entities.table import EntityTable
from corefx._core.features.records import named_pairs, read_columns
from corefx.base.archive import State
from corefx.base.arrays import Floats, Ints
from corefx.base.errors import UsageError
from corefx.engine import Learning, Model, Problem, ProposerChoice, Search, SignalChoice
from corefx.entities.table import entity_table
from corefx.features.attributes import BUILT_IN, Records, column_fields, locate
from corefx.ranking.ranker import RankerOptions
from corefx.resolvers.samplerank.pairs import PairSource, ScoredPairs
from corefx.resolvers.samplerank.ranked import RankedLinks

# Far above real use; they keep a damaged model from walking for ever.
MAX_STEPS = 100_000_000
MAX_STEPS_PER_MENTION = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Pair scores, then factors and constraints, then a start and some steps of the walk."""

    preset: str
    source: type[PairSource]
    factors: Model
    tallies: tuple[str, ...] = ()
    """The attribute behind each of the factors' `column_values`."""
    one_value: tuple[str, ...] = ()
    """Attributes of which a cluster may hold only one known value."""
    shared_value: tuple[str, ...] = ()
    """Bags in which all of a cluster's mentions that have any value must have one in common."""
    cannot_link: tuple[str, ...] = ()
    """Attributes with the ordinal of a mention that must be in another cluster."""
    has_entity_table: bool = False
    decoding: Search

    training: Search
    learning: Learning
    passes: int
    patience: int | None = None
    """With this, the best pass on dev is kept, and so many that are no better end training."""
    ranker: RankerOptions = field(default_factory=RankerOptions)
    seed: int = 0
    mixture_costs: tuple[tuple[str, int, int, float], ...] = ()
    """Weights to start from: a tally, two of its values, and the cost of a cluster with both."""
    link_bonuses: tuple[float, ...] = (0,)
    """The one that scores best on the training set's held-out pairs is added to every link."""

    def __post_init__(self) -> None:
        for search in (self.training, self.decoding):
            if search.steps > MAX_STEPS or search.steps_per_item > MAX_STEPS_PER_MENTION:
                raise UsageError(
                    f"steps may be at most {MAX_STEPS:,}, and steps_per_mention at most "
                    f"{MAX_STEPS_PER_MENTION:,}"
                )
        if len(self._fields[0]) != 2 * len(self.factors.column_values):
            raise UsageError("each tally needs one attribute")

    @property
    def has_ranker(self) -> bool:
        return issubclass(self.source, RankedLinks)

    @property
    def further_pass(self) -> EntityTable | None:
        """What adds to the attributes of mentions."""
        return entity_table() if self.has_entity_table else None

    def problem(self, mentions: Records, pairs: ScoredPairs) -> Problem:
        tallied, exclusive, apart, together = self._fields
        return Problem(
            pairs.graph,
            pairs.features,
            columns=read_columns(mentions.rows, tallied).astype(np.uint8),
            pair_prior=pairs.log_odds,
            pools=pairs.log_odds is not None,
            one_value=read_columns(mentions.rows, exclusive) if self.one_value else None,
            cannot_link=named_pairs(mentions.rows, apart) if self.cannot_link else None,
            # A view would keep all the records in memory for as long as the problem.
            shared_value=tuple(mentions.bag(name).copy() for name in self.shared_value),
            must_link=named_pairs(mentions.rows, together) if self.has_entity_table else None,
        )

    def initial_weights(self) -> Floats:
        weights = np.zeros(self.factors.n_weights, dtype=np.float32)
        for name, lower, higher, cost in self.mixture_costs:
            weights[self.factors.tally_weight(self.tallies.index(name), lower, higher)] = -cost
        return weights

    def with_signal(self, signal: SignalChoice | None) -> Self:
        if signal is None:
            return self
        return replace(self, learning=replace(self.learning, signal=signal))

    def with_walk(
        self, proposer: ProposerChoice | None, steps: int | None, steps_per_mention: float | None
    ) -> Self:
        """The same proposer and budget serve in training and in decoding."""
        changes: dict[str, Any] = {} if proposer is None else {"proposer": proposer}
        if steps is not None or steps_per_mention is not None:
            changes.update(steps=steps or 0, steps_per_item=steps_per_mention or 0)
        return replace(
            self,
            training=replace(self.training, **changes),
            decoding=replace(self.decoding, **changes),
        )

    def to_state(self) -> State:
        if not isinstance(self.decoding.proposer, str):
            raise UsageError("a model with a proposer of your own cannot be stored")
        signal = self.learning.signal
        return {
            "preset": self.preset,
            "factors": {
                name: list(value) if isinstance(value, tuple) else value
                for name, value in asdict(self.factors).items()
            },
            "tallies": list(self.tallies),
            "one_value": list(self.one_value),
            "shared_value": list(self.shared_value),
            "cannot_link": list(self.cannot_link),
            "has_entity_table": self.has_entity_table,
            "decoding": asdict(self.decoding),
            "training": asdict(self.training),
            "update": self.learning.update,
            "signal": signal if isinstance(signal, str) else None,
            "passes": self.passes,
            "seed": self.seed,
        }

    @cached_property
    def _fields(self) -> list[Ints]:
        for name in self.shared_value:
            locate(BUILT_IN, name, "bag")
        columns = self.tallies, self.one_value, self.cannot_link, ("last_naming",)
        return [column_fields(BUILT_IN, names).view(np.int32) for names in columns]
