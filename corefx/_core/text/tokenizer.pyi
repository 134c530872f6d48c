from typing import final

import numpy as np
from numpy.typing import NDArray

from corefx._core.document.lexicon import Lexicon
from corefx._core.text.passage import Passage, WordLists
from corefx.base.arrays import Ints

@final
class Scanner(Passage):
    def __init__(self, text: NDArray[np.uint32], lists: WordLists, lexicon: Lexicon) -> None: ...
    def scan(self, n_characters: int) -> bool: ...
    def tokens(self) -> tuple[Ints, Ints]: ...
