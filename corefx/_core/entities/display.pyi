from typing import Self, final

__pyx_capi__: dict[str, object]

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
    def __new__(
        cls, text: str, is_proper: bool, is_plural: bool, start: int, stop: int, mention: int
    ) -> Self: ...
    def resembles(self, other: Name) -> bool: ...
