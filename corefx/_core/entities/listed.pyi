from enum import IntEnum
from typing import final

from corefx.base.arrays import Bytes

__pyx_capi__: dict[str, object]

class Sort(IntEnum):
    SOME_PERSON = 3
    SOME_THING = 4

@final
class Gazetteer:
    def __init__(self, names: list[list[str]], sorts: Bytes) -> None: ...

@final
class Matches: ...
