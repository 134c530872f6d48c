from typing import final

from typing_extensions import disjoint_base

from corefx._core.engine.model.pairs import PairGraph
from corefx.base.arrays import Floats, Ints, Longs

@disjoint_base
class Factor:
    def __init__(self, n_items: int) -> None: ...
    @property
    def n_items(self) -> int: ...
    def __add__(self, other: Factor, /) -> Factor: ...
    def __radd__(self, other: Factor, /) -> Factor: ...

@final
class Sum(Factor):
    def __init__(self, left: Factor, right: Factor) -> None: ...

@final
class Priced(Factor):
    def __init__(self, count: Factor, price: float) -> None: ...

@final
class DensePairSum(Factor):
    def __init__(self, scores: Floats) -> None: ...
    @property
    def scores(self) -> memoryview: ...

@final
class SparsePairSum(Factor):
    def __init__(self, graph: PairGraph, scores: Floats) -> None: ...

@final
class AbsentPairs(Factor):
    def __init__(self, graph: PairGraph) -> None: ...

@final
class Mass(Factor):
    def __init__(self, masses: Longs, score: float, limit: int) -> None: ...

@final
class OnePerSource(Factor):
    def __init__(self, starts: Longs, sources: Ints, n_sources: int) -> None: ...

@final
class Scaled(Factor):
    def __init__(self, factor: Factor, scale: float) -> None: ...
