from typing import final

import numpy as np
from numpy.typing import NDArray

from corefx._core.document.batch import Batch
from corefx.base.arrays import Ints

ATTRIBUTES: tuple[str, ...]

@final
class Lookup:
    def __new__(cls, keys: NDArray[np.uint32]) -> Lookup: ...

@final
class Tokens:
    def __new__(
        cls, batch: Batch, vocabulary: Lookup, facts: NDArray[np.uint32], for_detector: bool = False
    ) -> Tokens: ...
    @property
    def size(self) -> int: ...
    @property
    def atoms(self) -> NDArray[np.uint32]: ...
    @property
    def starts(self) -> Ints: ...
    @property
    def parent(self) -> Ints: ...
    @property
    def token(self) -> Ints: ...
    @property
    def document_starts(self) -> Ints: ...
    @property
    def suits_detector(self) -> bool: ...
    def read_syntax(self) -> None: ...
