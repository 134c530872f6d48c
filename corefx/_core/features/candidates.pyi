from typing import final

import numpy as np
from numpy.typing import NDArray

from corefx.base.arrays import Bytes, Ints, Longs

LOOKUP: np.dtype[np.void]

@final
class CandidateIndex:
    def __new__(
        cls, lookups: NDArray[np.void], noun_window: int, pronoun_window: int, horizon: int
    ) -> CandidateIndex: ...
    @property
    def max_candidates(self) -> int: ...
    def find_all(self, rows: Bytes) -> tuple[Longs, Ints]: ...
