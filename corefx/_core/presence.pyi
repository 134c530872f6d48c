from typing import final

import numpy as np

from corefx._core.factors import Factor
from corefx._core.pairs import PairFeatures
from corefx._core.partition import ChangedPairs
from corefx.arrays import Floats

CELL: np.dtype[np.void]

@final
class Presence(Factor):
    def __init__(
        self, changed: ChangedPairs, features: PairFeatures, weights: Floats, offset: int
    ) -> None: ...
