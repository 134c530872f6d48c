from corefx._core.pairs import PairGraph
from corefx.arrays import Bytes, Floats

def pool_links(
    graph: PairGraph, log_odds: Floats, genders: Bytes, least: float, mixing_cost: float
) -> Floats: ...
