import numpy as np
from numpy.typing import NDArray

from corefx._core.text.classifier import Linear
from corefx._core.text.words import Tokens
from corefx.base.arrays import Bytes, Ints

TAGGER_VIEW: tuple[str, str]
LABELLER_VIEW: tuple[str, str]

def tag(
    model: Linear,
    tokens: Tokens,
    sentences: Ints,
    upos_of_tag: NDArray[np.uint32],
    is_verb: Bytes,
    gold: Ints | None = None,
    allowed: Bytes | None = None,
    row_of_token: Ints | None = None,
) -> None: ...
def label(
    model: Linear, tokens: Tokens, sentences: Ints, obvious: Bytes, gold: Ints | None = None
) -> None: ...
