from corefx._core.engine.model.factors import Factor
from corefx._core.engine.model.linear import LinearScores
from corefx.base.arrays import Floats, Ints

def greedy_start(
    scores: LinearScores, clusters: Factor, pools: bool, must_link: Ints | None = None
) -> tuple[Ints, Ints, Floats, Floats | None, Floats]: ...
