from typing import Any, final

from numpy.typing import NDArray

from corefx.base.arrays import Floats, Ints, Longs

@final
class SparseRows:
    def __init__(
        self, n_rows: int, rows: NDArray[Any], columns: NDArray[Any], values: NDArray[Any]
    ) -> None: ...
    @property
    def starts(self) -> Longs: ...
    @property
    def columns(self) -> Ints: ...
    @property
    def values(self) -> Floats: ...
    def dots(
        self, own: Ints, other: SparseRows, others: Ints, skipped: Ints | None = None
    ) -> Floats: ...
