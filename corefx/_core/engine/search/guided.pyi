from typing import final

from corefx._core.engine.model.linear import BestLinks
from corefx._core.engine.search.affinity import Guide
from corefx._core.engine.search.proposers import Proposer
from corefx.base.arrays import Floats

@final
class Guided(Proposer):
    def __init__(
        self, guide: Guide, links: BestLinks | None = None, blind: float = 0, dwell: int = 1
    ) -> None: ...
    def affinity(self) -> Floats: ...
