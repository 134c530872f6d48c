from enum import IntEnum
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from corefx.base.arrays import Hashes

ENTITY_WORD: np.dtype[np.void]

class NameWord(IntEnum):
    TITLE = 1
    MALE_TITLE = 2
    FEMALE_TITLE = 3
    MARRIED_TITLE = 4
    UNMARRIED_TITLE = 5
    SUFFIX = 6
    LEGAL_FORM = 7
    JOINER = 8
    ALIAS_CUE = 9
    QUALIFIER = 10
    LOOSE_CUE = 11

class Address(IntEnum):
    PLAIN = 0
    MISTER = 1
    MISSUS = 2
    MISS = 3
    HONORIFIC = 4
    FAMILIAR = 5
    RANK = 6

class Usage(IntEnum):
    WEATHER_VERB = 1
    WEATHER_OR_TIME = 2
    CLAUSE_VERB = 4
    INFINITIVE_VERB = 8
    OBJECT_VERB = 16
    CLAUSE_OPENER = 32
    INFINITIVE_MARK = 64
    FREE_PREPOSITION = 128
    SUBJECT_CONTROL = 256
    RELATIVE_PRONOUN = 512
    EQUATES = 1024
    MEASURE = 2048

@final
class EntityWords:
    def __init__(self, keys: Hashes, rows: NDArray[Any]) -> None: ...
