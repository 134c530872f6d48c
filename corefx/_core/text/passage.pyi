from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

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

@disjoint_base
class Passage:
    def __init__(self, text: NDArray[np.uint32], lists: WordLists) -> None: ...
