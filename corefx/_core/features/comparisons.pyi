from typing import final

from corefx.base.arrays import Bytes, Ints
from corefx.features.attributes import Slot

OPERATORS: tuple[str, ...]
GAP_EDGES: tuple[int, ...]

@final
class Comparer:
    def __init__(self, comparisons: list[tuple[str, int, Slot, Slot]]) -> None: ...
    @property
    def count(self) -> int: ...
    @property
    def n_keys(self) -> int: ...
    def run(self, mentions: Bytes, first: Ints, second: Ints) -> Bytes: ...
