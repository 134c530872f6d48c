from typing import final

import numpy as np
from numpy.typing import ArrayLike
from typing_extensions import disjoint_base

from corefx._core.engine.model.linear import BestLinks
from corefx._core.engine.model.partition import ChangedPairs
from corefx.base.arrays import Floats

SHARE: np.dtype[np.void]

@disjoint_base
class Signal:
    def __init__(self, n_items: int) -> None: ...
    @property
    def n_items(self) -> int: ...

@final
class Overlaps:
    def __init__(self, n_items: int, n_entities: int) -> None: ...

@disjoint_base
class OverlapSignal(Signal):
    def __init__(self, gold: ArrayLike) -> None: ...

@final
class Accuracy(OverlapSignal): ...

@final
class BCubed(OverlapSignal):
    def __init__(self, gold: ArrayLike) -> None: ...

@final
class MutualInformation(OverlapSignal):
    def __init__(self, gold: ArrayLike) -> None: ...

@final
class LinkCosts(BestLinks): ...

@final
class LinkSignal(Signal):
    def __init__(
        self,
        gold: ArrayLike,
        changed: ChangedPairs,
        pair_scores: Floats,
        costs: tuple[float, float, float],
    ) -> None: ...
