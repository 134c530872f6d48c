from typing import final

import numpy as np

from corefx._core.text.tokenfacts import TokenFacts
from corefx.base.arrays import Ints, Longs
from corefx.knowledge.words import WordKnowledge

RECORD: np.dtype[np.void]
COUNT_EDGES: tuple[int, ...]

@final
class KnownWords:
    def __init__(self, words: WordKnowledge) -> None: ...

def describe_spans(
    facts: TokenFacts, start: Ints, end: Ints, head: Ints, known: KnownWords | None
) -> Longs: ...
