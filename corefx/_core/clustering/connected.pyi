from typing import final

from corefx._core.clustering.graph import ScoreGraph
from corefx._core.engine.model.factors import Factor

@final
class Connected(Factor):
    def __init__(self, graph: ScoreGraph) -> None: ...
