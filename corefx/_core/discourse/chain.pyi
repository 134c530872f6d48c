from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

N_SLOTS: int
STEP: np.dtype[Any]
Move: type[IntEnum]

def infer(steps: NDArray[Any]) -> float: ...

__pyx_capi__: dict[str, object]
