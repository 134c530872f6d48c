from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from corefx.base.arrays import Hashes

LISTED: np.dtype[np.void]

@final
class WordLists:
    def __init__(self, keys: Hashes, rows: NDArray[Any]) -> None: ...

@final
class TokenFacts:
    def __new__(cls, lists: WordLists) -> TokenFacts: ...
