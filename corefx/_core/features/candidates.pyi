from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from corefx.base.arrays import Ints, Longs

LOOKUP: np.dtype[np.void]

@final
class Finder:
    def __new__(
        cls,
        mentions: Longs,
        lookups: NDArray[Any],
        noun_window: int,
        pronoun_window: int,
        horizon: int,
    ) -> Finder: ...
    @property
    def most(self) -> int: ...
    def find_all(self) -> tuple[Longs, Ints]: ...
