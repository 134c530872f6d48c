from typing import final

from corefx.base.arrays import Bytes, Ints, Longs

OPERATORS: tuple[str, ...]
GAP_EDGES: tuple[int, ...]

@final
class Comparer:
    def __init__(self, comparisons: list[tuple[str, int, int]]) -> None: ...
    @property
    def count(self) -> int: ...
    def run(self, mentions: Longs, parent: Ints, first: Ints, second: Ints) -> Bytes: ...
