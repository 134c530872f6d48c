from typing import final

import numpy as np
from numpy.typing import NDArray

from corefx.base.arrays import Hashes, Ints, Longs

def add_row_sizes(sizes: Longs, words: Ints, window: Ints, passes: Hashes) -> None: ...
def fill_rows(
    anaphors: NDArray[np.uint32], free: Longs, words: Ints, window: Ints, passes: Hashes
) -> None: ...
def add_anaphors(totals: Longs, anaphors: NDArray[np.uint32]) -> None: ...

@final
class Accumulator:
    def __new__(cls, n_words: int) -> Accumulator: ...
    def count(
        self, anaphors: NDArray[np.uint32], starts: Longs, first: int, stop: int
    ) -> tuple[Hashes, Longs]: ...
