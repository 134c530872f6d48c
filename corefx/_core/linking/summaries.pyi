from collections.abc import Iterable
from enum import IntEnum
from typing import final

import numpy as np

from corefx._core.document.lexicon import Lexicon
from corefx._core.entities.parsed import ParsedText
from corefx.base.arrays import Hashes, Ints

WORD_BITS: int
MAX_WORDS: int
MAX_ROLES: int
KIND_MASK: int
RECORD: np.dtype[np.void]
USE: np.dtype[np.void]
WORD_COUNT: np.dtype[np.void]

class Kind(IntEnum):
    PERSON = 0
    PLACE = 1
    ORGANIZATION = 2
    NUMERIC = 3
    OTHER = 4
    UNTYPED = 7

@final
class Summaries:
    def __init__(self, keys: Hashes, classes: Ints) -> None: ...
    @property
    def names(self) -> Lexicon: ...
    @property
    def records(self) -> bytearray: ...
    @property
    def uses(self) -> bytearray: ...
    @property
    def spans(self) -> bytearray: ...
    @property
    def words(self) -> bytearray: ...
    @property
    def n_records(self) -> int: ...
    def add(
        self,
        document: int,
        parsed: ParsedText,
        types: Ints,
        is_english: bool,
        entities: Iterable[tuple[int, int]],
    ) -> None: ...
