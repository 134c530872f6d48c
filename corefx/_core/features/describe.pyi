from typing import final

from corefx._core.document.batch import Batch
from corefx._core.text.tokenfacts import WordLists
from corefx.base.arrays import Bytes
from corefx.knowledge.words import WordKnowledge

COUNT_EDGES: tuple[int, ...]

@final
class KnownWords:
    def __init__(self, words: WordKnowledge) -> None: ...

def describe_batch(batch: Batch, lists: WordLists, known: KnownWords | None) -> Bytes: ...
