from typing import final

import numpy as np
from numpy.typing import NDArray

from corefx.base.arrays import Bytes, Floats, Ints

__pyx_capi__: dict[str, object]
WIDTH: int
MAX_INPUTS: int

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
