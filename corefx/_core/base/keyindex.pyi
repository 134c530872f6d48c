from typing import final

from corefx.base.arrays import Hashes

@final
class KeyIndex:
    def __init__(self, keys: Hashes) -> None: ...
