from typing import final

from corefx.knowledge.words import WordKnowledge

@final
class KnownWords:
    def __init__(self, words: WordKnowledge) -> None: ...
