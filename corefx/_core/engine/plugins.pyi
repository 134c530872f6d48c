from collections.abc import Collection
from typing import Any, NamedTuple, Self, final

import numpy as np

from corefx._core.engine.model.partition import Partition
from corefx._core.engine.search.proposers import Proposer
from corefx._core.engine.training.signals import Signal
from corefx.base.arrays import Ints

class Move(NamedTuple):
    items: Collection[int] | Ints
    target: int | None = None

@final
class State:
    def __new__(cls, partition: Partition, landscape: object = None) -> Self: ...
    @property
    def scores(self) -> Any: ...
    @property
    def n_items(self) -> int: ...
    @property
    def labels(self) -> Ints: ...
    @property
    def clusters(self) -> Ints: ...
    @property
    def sizes(self) -> Ints: ...
    def members(self, cluster: int | np.int32) -> Ints: ...
    def after(self, move: Move) -> Ints: ...

@final
class PythonProposer(Proposer):
    def __init__(self, plugin: object, landscape: object, adapts: bool) -> None: ...

@final
class PythonSignal(Signal):
    def __init__(self, plugin: object, n_items: int) -> None: ...
