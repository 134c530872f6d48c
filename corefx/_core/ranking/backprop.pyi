from collections.abc import Sequence
from typing import final

from corefx.base.arrays import Bytes, Floats, Ints, Longs

@final
class Table:
    def __init__(self, arrays: Floats, decay: float) -> None: ...

@final
class EncoderLearner:
    def __init__(
        self,
        embeddings: Table,
        mixer: Table,
        dropouts: tuple[float, float],
        max_rows: tuple[int, int],
        seed: int,
    ) -> None: ...

@final
class TypeLearner:
    def __init__(self, encoder: EncoderLearner, output: Table, n_types: int) -> None: ...
    def slopes(self, rows: Ints, dense: Floats, targets: Ints) -> float: ...
    def step(self, rate: float) -> None: ...

@final
class RankLearner:
    def __init__(
        self,
        encoder: EncoderLearner,
        tables: Sequence[Table],
        bases: Ints,
        costs: tuple[float, float],
        drawn_share: float,
    ) -> None: ...
    def slopes(
        self, rows: Ints, dense: Floats, starts: Longs, first: Ints, codes: Bytes, is_right: Bytes
    ) -> float: ...
    def step(self, rate: float) -> None: ...
