from typing import final

from corefx._core.engine.model.pairs import PairGraph
from corefx.base.arrays import Floats

@final
class Guide:
    @property
    def n_items(self) -> int: ...
    def log_odds(self) -> Floats: ...

def graph_guide(
    graph: PairGraph, scores: Floats, scale: float, alone: Floats | None = None
) -> Guide: ...
def matrix_guide(matrix: Floats, scale: float, alone: Floats | None = None) -> Guide: ...
def link_margins(
    graph: PairGraph, pair_scores: Floats, new_scores: Floats
) -> tuple[Floats, Floats]: ...
