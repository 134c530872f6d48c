from typing import Any, final

import numpy as np
from numpy.typing import DTypeLike, NDArray

from corefx.base.arrays import Bytes, Floats, Ints

COLUMN: np.dtype[np.void]
WIDTH: int
MAX_INPUTS: int

def aligned_zeros(*shape: int, dtype: DTypeLike = ...) -> NDArray[Any]: ...
def feature_keys(mentions: Bytes, columns: NDArray[np.void]) -> NDArray[np.uint32]: ...

@final
class Encoder:
    def __init__(
        self,
        keys: NDArray[np.uint32],
        columns: NDArray[np.void],
        vectors: Ints,
        embeddings: Floats,
        mixer: Floats,
    ) -> None: ...
    def read(self, mentions: Bytes) -> tuple[Ints, Floats]: ...
