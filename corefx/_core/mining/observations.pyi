from enum import IntEnum
from typing import final

import numpy as np
from numpy.typing import NDArray

from corefx._core.document.batch import Batch
from corefx._core.text.tokenfacts import WordLists
from corefx.base.arrays import Bytes

class Relation(IntEnum):
    DESCRIBES_NAME = 32
    HYPERNYM = 33
    RESUMED = 34
    NICKNAME = 35
    SAME_SURNAME = 36
    TITLE = 37

class Label(IntEnum):
    SEEN = 0
    SAID_HE = 1
    SAID_SHE = 2
    SAID_WHO = 3
    SAID_IT = 4

@final
class Observer: ...

def observe(batch: Batch, lists: WordLists, records: Bytes) -> list[NDArray[np.uint32]]: ...
