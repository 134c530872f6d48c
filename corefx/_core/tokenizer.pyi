from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

from corefx._core.lexicon import Lexicon
from corefx.arrays import Bytes, Ints

@final
class WordLists:
    def __new__(
        cls,
        *,
        titles: list[str],
        abbreviations: list[str],
        numbered: list[str],
        openers: list[str],
        prefixes: list[str],
        clitics: list[str],
        sayings: list[str],
        fused: Sequence[Sequence[str]],
    ) -> WordLists: ...

@final
class Scanner:
    def __new__(cls, text: NDArray[np.uint32], lists: WordLists, lexicon: Lexicon) -> Scanner: ...
    def scan(self, n_characters: int) -> bool: ...
    def tokens(self) -> tuple[Ints, Ints]: ...
    def sentences(
        self, longest: int, no_space_after: int, starts_paragraph: int
    ) -> tuple[Ints, Bytes]: ...
