from collections.abc import Iterable
from typing import final

from corefx._core.engine.model.factors import Factor
from corefx._core.engine.model.linear import BestLinks
from corefx._core.engine.model.partition import ChangedPairs
from corefx._core.engine.search.proposers import Proposer
from corefx._core.engine.search.sampler import Walk
from corefx._core.engine.training.signals import Signal
from corefx._core.learning.sparse import Gradient
from corefx._core.learning.updates import UpdateRule
from corefx.base.arrays import Floats, Ints

@final
class TrainingWalk(Walk):
    min_margin: float
    cost_margin: float
    retries: bool
    along: ChangedPairs | None
    def __init__(
        self,
        factor: Factor,
        proposer: Proposer,
        seed: int,
        signal: Signal,
        rule: UpdateRule,
        gradient: Gradient,
    ) -> None: ...
    @property
    def updates(self) -> int: ...
    def examine(
        self, items: Iterable[int], target: int | None = None
    ) -> tuple[float, float, dict[int, float]]: ...

@final
class GoldHints(Proposer):
    def __init__(
        self, proposer: Proposer, antecedents: Ints, share: float, links: BestLinks | None = None
    ) -> None: ...
    def affinity(self) -> Floats | None: ...
