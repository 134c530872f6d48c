from typing import final

import numpy as np
from numpy.typing import NDArray

from corefx._core.text.passage import Passage, WordLists
from corefx.base.arrays import Bytes, Ints

@final
class Splitter(Passage):
    def __init__(self, text: NDArray[np.uint32], lists: WordLists, span: Ints) -> None: ...
    def sentences(self, longest: int) -> tuple[Ints, Bytes]: ...
