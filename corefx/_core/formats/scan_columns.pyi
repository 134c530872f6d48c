from collections.abc import Sequence
from typing import final

from corefx._core.formats.scan import Scanner

@final
class ColumnScanner(Scanner):
    def __new__(cls, columns: Sequence[int]) -> ColumnScanner: ...
