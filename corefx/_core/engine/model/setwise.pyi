from typing import final

import numpy as np
from typing_extensions import disjoint_base

from corefx._core.engine.model.factors import Factor
from corefx._core.engine.model.pairs import PairFeatures
from corefx._core.engine.model.partition import ChangedPairs
from corefx.base.arrays import Bytes, Floats, Ints

STATISTICS: tuple[str, ...]
SIZE_WEIGHTS: int
SUMMARY: np.dtype[np.void]

@disjoint_base
class ClusterFactor(Factor):
    def __init__(self, n_items: int, weights: Floats, offset: int) -> None: ...

@final
class Aggregates(ClusterFactor):
    def __init__(
        self,
        changed: ChangedPairs,
        features: PairFeatures,
        weights: Floats,
        offset: int,
        wanted: Bytes,
        bins: Ints,
    ) -> None: ...

@final
class Tally(ClusterFactor):
    def __init__(self, columns: Bytes, n_values: Ints, weights: Floats, offset: int) -> None: ...

@final
class Sizes(ClusterFactor):
    def __init__(
        self, n_items: int, weights: Floats, offset: int, bias: bool, by_class: bool
    ) -> None: ...
