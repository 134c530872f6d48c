from typing import final

from typing_extensions import disjoint_base

from corefx._core.engine.model.factors import Factor
from corefx.base.arrays import Bytes, Floats, Ints

SIZE_WEIGHTS: int

@disjoint_base
class ClusterFactor(Factor):
    def __init__(self, n_items: int, weights: Floats, offset: int) -> None: ...

@final
class Tally(ClusterFactor):
    def __init__(self, columns: Bytes, n_values: Ints, weights: Floats, offset: int) -> None: ...

@final
class Sizes(ClusterFactor):
    def __init__(
        self, n_items: int, weights: Floats, offset: int, bias: bool, by_class: bool
    ) -> None: ...
