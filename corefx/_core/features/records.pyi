import numpy as np

from corefx.base.arrays import Bytes, Ints

RECORD: np.dtype[np.void]
FIELD: np.dtype[np.void]

def read_columns(rows: Bytes, fields: Ints) -> Ints: ...
def named_pairs(rows: Bytes, fields: Ints) -> Ints: ...
