from typing import final

from numpy.typing import ArrayLike
from typing_extensions import disjoint_base

from corefx.base.arrays import Floats
from corefx.base.errors import UsageError

class NoRatioError(UsageError): ...

@disjoint_base
class Proposer:
    @property
    def n_items(self) -> int: ...
    @property
    def adapts(self) -> bool: ...
    def affinity(self) -> Floats | None: ...

class SingleFlip(Proposer): ...

@final
class SplitMerge(Proposer):
    def __init__(self, n_items: int) -> None: ...

@final
class AdaptiveSplitMerge(Proposer):
    def __init__(self, n_items: int, rate: float = 1.0, start: ArrayLike | None = None) -> None: ...
    def affinity(self) -> Floats: ...
