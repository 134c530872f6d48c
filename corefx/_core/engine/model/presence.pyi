from typing import final

import numpy as np

from corefx._core.engine.model.factors import Factor
from corefx._core.engine.model.pairs import PairFeatures
from corefx._core.engine.model.partition import ChangedPairs
from corefx.base.arrays import Floats

CELL: np.dtype[np.void]

@final
class Presence(Factor):
    def __init__(
        self, changed: ChangedPairs, features: PairFeatures, weights: Floats, offset: int
    ) -> None: ...
