from collections.abc import Iterable
from typing import final

from corefx._core.factors import Factor
from corefx._core.linear import BestLinks
from corefx._core.proposers import Proposer
from corefx._core.sampler import Walk
from corefx._core.signals import Signal
from corefx._core.sparse import Gradient
from corefx._core.updates import UpdateRule
from corefx.arrays import Floats, Ints

@final
class TrainingWalk(Walk):
    mistakes_only: bool
    cost_margin: float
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
