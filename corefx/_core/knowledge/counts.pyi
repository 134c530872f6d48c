import numpy as np
from numpy.typing import NDArray

from corefx.base.arrays import Bytes, Doubles, Hashes, Ints, Longs

def fill_cells(
    cells: NDArray[np.uint32], row_sizes: Longs, keys: Hashes, counts: Longs
) -> None: ...
def raise_maxima(
    maxima: Doubles,
    diagonal: Doubles,
    totals: Longs,
    total: int,
    min_count: int,
    keys: Hashes,
    counts: Longs,
) -> None: ...
def merge_counts(
    left: Hashes, left_counts: Longs, right: Hashes, right_counts: Longs
) -> tuple[Hashes, Longs, int, int]: ...
def select_words(spelling: Bytes, rows: Longs) -> Bytes: ...
def find_counts(
    row_starts: Longs, cells: NDArray[np.uint32], first_cell: int, rows: Ints, columns: Ints
) -> Longs: ...
def signed_information(
    counts: Longs, row_totals: Longs, column_totals: Longs, total: int
) -> Doubles: ...
