from typing import final

import numpy as np
from numpy.typing import NDArray

from corefx._core.document.lexicon import Lexicon
from corefx._core.text.words import Tokens
from corefx.base.arrays import Ints

def ending_keys(tokens: Tokens) -> NDArray[np.uint32]: ...

@final
class Analyzer:
    def __init__(
        self,
        strings: Lexicon,
        analyses: Ints,
        rules: Ints,
        analysis_endings: tuple[NDArray[np.uint32], Ints],
        rule_endings: tuple[NDArray[np.uint32], Ints],
    ) -> None: ...
