from typing import final

@final
class Name:
    text: str
    is_proper: bool
    is_plural: bool
    start: int
    stop: int
    mention: int
    has_owner: bool
    words: frozenset[str]
    def __init__(
        self, text: str, is_proper: bool, is_plural: bool, start: int, stop: int, mention: int
    ) -> None: ...
    def resembles(self, other: Name) -> bool: ...
