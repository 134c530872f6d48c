from typing import final

from corefx._core.text.tokenfacts import WordLists

@final
class Speeches:
    def __new__(cls, lists: WordLists, person_type: int) -> Speeches: ...
