from typing import final

from corefx._core.affinity import Guide
from corefx._core.linear import BestLinks
from corefx._core.proposers import Proposer
from corefx.arrays import Floats

@final
class Guided(Proposer):
    def __init__(
        self, guide: Guide, links: BestLinks | None = None, blind: float = 0, dwell: int = 1
    ) -> None: ...
    def affinity(self) -> Floats: ...
