from typing import final

import numpy as np
from numpy.typing import NDArray

from corefx._core.base.arena import Arena
from corefx._core.engine.model.pairs import PairFeatures
from corefx._core.features.candidates import CandidateIndex
from corefx._core.features.comparisons import Comparer
from corefx._core.ranking.layers import Encoder
from corefx.base.arrays import Bytes, Floats, Ints, Longs

LINK_WEIGHTS: int
BONUS_SCALE: int
N_CALIBRATIONS: int
MAX_LOG_ODDS: int

@final
class LinkScorer:
    def __init__(
        self,
        encoder: Encoder,
        comparer: Comparer,
        outcomes: NDArray[np.int16],
        bonuses: Ints,
        projections: Floats,
        outputs: Floats,
    ) -> None: ...
    def rank(
        self, rows: Bytes, index: CandidateIndex, min_probability: float, scratch: Arena
    ) -> Links: ...

@final
class Links(PairFeatures):
    def __init__(self, rows: Bytes, max_candidates: int) -> None: ...
    @staticmethod
    def scored(
        rows: Bytes, starts: Longs, first: Ints, scores: Floats, probabilities: Floats
    ) -> Links: ...
    @property
    def starts(self) -> Longs: ...
    @property
    def first(self) -> Ints: ...
    @property
    def scores(self) -> Floats: ...
    def confidence(
        self, labels: Ints, bias: float, changes: Floats | None, calibration: Floats
    ) -> Floats: ...
