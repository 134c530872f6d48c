from collections.abc import Sequence
from typing import final

from typing_extensions import disjoint_base

from corefx._core.lexicon import Lexicon
from corefx.arrays import Bytes, Ints

@disjoint_base
class Scanner:
    @property
    def lexicon(self) -> Lexicon: ...
    @property
    def entity_names(self) -> Lexicon: ...
    @property
    def type_names(self) -> Lexicon: ...
    @property
    def is_irregular(self) -> bool: ...
    @property
    def has_pieces(self) -> bool: ...
    def scan(self, data: bytes, first_line: int) -> tuple[Ints, Bytes, Ints, Ints]: ...

@final
class ColumnScanner(Scanner):
    def __new__(cls, columns: Sequence[int]) -> ColumnScanner: ...

@final
class ConlluScanner(Scanner):
    def __new__(cls, entity: int, type: int, head: int, is_declared: bool) -> ConlluScanner: ...
