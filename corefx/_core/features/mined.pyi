from typing import final

from corefx.knowledge.words import WordKnowledge

@final
class KnownWords:
    def __init__(self, words: WordKnowledge) -> None: ...

__pyx_capi__: dict[str, object]
