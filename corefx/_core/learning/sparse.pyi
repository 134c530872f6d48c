from typing import final

from corefx.base.arrays import Doubles, Ints

@final
class Gradient:
    def __init__(self, size: int) -> None: ...
    def total(self, indices: Ints, values: Doubles) -> dict[int, float]: ...
