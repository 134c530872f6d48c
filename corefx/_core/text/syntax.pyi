from typing import final

import numpy as np
from numpy.typing import NDArray

from corefx._core.text.classifier import Linear
from corefx._core.text.words import Tokens
from corefx.base.arrays import Bytes, Hashes, Ints

TAGGER_VIEW: tuple[str, str]
LABELLER_VIEW: tuple[str, str]

@final
class Tagger:
    def __init__(
        self, model: Linear, upos_of_tag: NDArray[np.uint32], is_verb: Bytes, hashes: Hashes
    ) -> None: ...
    def tag(self, tokens: Tokens, sentences: Ints, gold: Ints | None = None) -> None: ...

@final
class Labeller:
    def __init__(self, model: Linear, obvious: Bytes) -> None: ...
    def label(self, tokens: Tokens, sentences: Ints, gold: Ints | None = None) -> None: ...
