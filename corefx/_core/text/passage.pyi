from collections.abc import Sequence
from typing import Self, final

from typing_extensions import disjoint_base

@final
class TokenLists:
    def __new__(
        cls,
        *,
        titles: list[str],
        abbreviations: list[str],
        numbered: list[str],
        openers: list[str],
        prefixes: list[str],
        clitics: list[str],
        sayings: list[str],
        fused: Sequence[Sequence[str]],
        enclitics: Sequence[Sequence[str]],
        contractions: Sequence[Sequence[str]],
        joins_hyphens: bool,
        has_decimal_comma: bool,
    ) -> TokenLists: ...

@disjoint_base
class Passage:
    def __new__(cls, lists: TokenLists) -> Self: ...
