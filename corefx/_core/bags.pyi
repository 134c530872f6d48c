from typing import final

import numpy as np
from numpy.typing import NDArray

from corefx.arrays import Ints, Longs

@final
class Bags:
    def __init__(self, values: Longs, start: Longs, end: Longs) -> None: ...
    @property
    def count(self) -> int: ...

def mean_directions(
    vectors: NDArray[np.int8], rows: Ints, start: Longs, end: Longs
) -> NDArray[np.int8]: ...
def find_repeats(values: Longs) -> Longs: ...
