from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

_Item = TypeVar("_Item")

def all_within(values: NDArray[np.int32], low: int, high: int) -> bool: ...
def renumber_small(labels: NDArray[np.int32]) -> NDArray[np.int32]: ...
def group(
    items: Iterable[_Item], labels: NDArray[np.int32], min_size: int
) -> list[list[_Item]]: ...
