from typing import final

from corefx._core.clustering.graph import ScoreGraph
from corefx.base.arrays import Ints

@final
class Merges:
    def __init__(self, graph: ScoreGraph, average: bool) -> None: ...

@final
class EdgeContraction:
    def __init__(self, merges: Merges) -> None: ...

def greedy_merges(graph: ScoreGraph, average: bool = False) -> tuple[Ints, Ints]: ...
