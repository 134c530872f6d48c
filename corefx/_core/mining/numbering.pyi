from typing import final

import numpy as np
from numpy.typing import NDArray

from corefx.base.arrays import Hashes, Ints, Longs

def count_groups(numbers: Ints, group_sizes: Longs, n_numbers: int) -> NDArray[np.uint32]: ...

@final
class Numbering:
    def __len__(self) -> int: ...
    def add(self, keys: Hashes) -> tuple[Ints, Longs]: ...
    def find(self, keys: Hashes) -> Ints: ...
