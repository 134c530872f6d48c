from corefx._core.engine.model.pairs import PairGraph
from corefx.base.arrays import Bytes, Floats

def pool_links(
    graph: PairGraph, log_odds: Floats, genders: Bytes, least: float, mixing_cost: float
) -> Floats: ...
