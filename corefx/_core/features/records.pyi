import numpy as np
from numpy.typing import NDArray

from corefx.base.arrays import Bytes, Ints

RECORD: np.dtype[np.void]
FIELD: np.dtype[np.void]

def read_columns(rows: Bytes, fields: NDArray[np.void]) -> Ints: ...
def named_pairs(rows: Bytes, fields: NDArray[np.void]) -> Ints: ...
