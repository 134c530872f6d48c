from typing import final

from corefx.base.arrays import Floats, Hashes, Ints, Longs

__pyx_capi__: dict[str, object]
WIDTH: int
MOST_INPUTS: int

def feature_keys(mentions: Longs, columns: Ints) -> Hashes: ...

@final
class Encoder:
    def __init__(
        self, keys: Hashes, columns: Ints, vectors: Ints, embeddings: Floats, mixer: Floats
    ) -> None: ...
    def read(self, mentions: Longs) -> tuple[Ints, Floats]: ...
