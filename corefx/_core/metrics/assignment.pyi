from typing import overload

from corefx.base.arrays import Doubles, Ints

@overload
def heaviest_matching(rows: Ints, columns: Ints, weights: Doubles) -> Ints: ...
@overload
def heaviest_matching(
    rows: Ints, columns: Ints, weights: Doubles, max_work: float
) -> Ints | None: ...
