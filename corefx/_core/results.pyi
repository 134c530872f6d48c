from collections.abc import Iterable
from typing import TypeVar

from corefx._core.lexicon import Lexicon
from corefx.arrays import Bytes, Ints

_Item = TypeVar("_Item")

def group(items: Iterable[_Item], labels: Ints, least: int) -> list[list[_Item]]: ...
def join_tokens(lexicon: Lexicon, form: Ints, flags: Bytes) -> tuple[str, Ints]: ...
