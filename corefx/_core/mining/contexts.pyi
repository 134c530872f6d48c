import numpy as np
from numpy.typing import NDArray

from corefx.base.arrays import Floats, Ints, Longs

BASIS_WIDTH: int

def context_cells(
    words: Ints, sampled: Longs, column_of: NDArray[np.uint32], offsets: Longs, n_columns: int
) -> NDArray[np.uint32]: ...
def add_gram_product(
    out: Floats, basis: Floats, starts: Longs, rows: Ints, values: Floats
) -> None: ...
