from typing import final

import numpy as np

from corefx._core.engine.model.pairs import PairFeatures
from corefx._core.engine.model.partition import ChangedPairs
from corefx._core.engine.model.setwise import ClusterFactor
from corefx.base.arrays import Bytes, Floats, Ints

STATISTICS: tuple[str, ...]
SUMMARY: np.dtype[np.void]

@final
class Aggregates(ClusterFactor):
    def __init__(
        self,
        changed: ChangedPairs,
        features: PairFeatures,
        weights: Floats,
        offset: int,
        wanted: Bytes,
        bins: Ints,
    ) -> None: ...
