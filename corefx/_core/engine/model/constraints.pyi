from typing import final

from corefx._core.engine.model.factors import Factor
from corefx.base.arrays import Ints

@final
class OneValue(Factor):
    def __init__(self, values: Ints) -> None: ...

@final
class CannotLink(Factor):
    def __init__(self, n_items: int, pairs: Ints) -> None: ...

@final
class SharedValue(Factor):
    def __init__(self, sets: Ints) -> None: ...
