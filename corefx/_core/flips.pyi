from typing import final

from corefx._core.factors import DensePairSum
from corefx._core.sampler import Walk

@final
class FlipWalk(Walk):
    def __init__(self, factor: DensePairSum, seed: int) -> None: ...
