from typing import final

from corefx._core.engine.model.linear import BestLinks
from corefx._core.engine.search.proposers import Proposer
from corefx.base.arrays import Floats

@final
class AdaptiveLinks(Proposer):
    def __init__(self, links: BestLinks, scale: float, rate: float) -> None: ...
    def affinity(self) -> Floats: ...
