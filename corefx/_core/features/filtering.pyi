from typing import final

from corefx._core.features.comparisons import Comparer
from corefx.base.arrays import Bools, Bytes, Hashes, Ints, Longs

MAX_FILTERS: int

@final
class Sieve:
    def __init__(
        self, mentions: Bytes, comparer: Comparer, rejects: Bytes, scopes: Hashes
    ) -> None: ...
    def passes(self, first: Ints, second: Ints) -> Bools: ...
    def window_passes(self, window: Ints, heads: Longs, is_exempt: Bytes) -> Bools: ...
