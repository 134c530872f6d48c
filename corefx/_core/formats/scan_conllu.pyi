from typing import final

from corefx._core.formats.scan import Scanner

@final
class ConlluScanner(Scanner):
    def __new__(cls, entity: int, type: int, head: int, is_declared: bool) -> ConlluScanner: ...
