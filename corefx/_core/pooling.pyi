from corefx._core.pairs import PairGraph
from corefx.arrays import Floats

def pool_links(graph: PairGraph, log_odds: Floats, least: float) -> Floats: ...
