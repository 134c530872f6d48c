from typing import final

from corefx._core.engine.model.factors import DensePairSum
from corefx._core.engine.search.sampler import Walk

@final
class FlipWalk(Walk):
    def __init__(self, factor: DensePairSum, seed: int) -> None: ...
