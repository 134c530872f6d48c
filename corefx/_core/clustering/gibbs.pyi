from typing import final

from corefx._core.clustering.graph import ScoreGraph
from corefx.base.arrays import Doubles, Ints, Longs

KINDS: tuple[str, ...]

@final
class Blocks:
    def __init__(self, graph: ScoreGraph, kept: Ints, gone: Ints) -> None: ...

@final
class Gibbs:
    temperature: float
    cooling: float
    adapting: bool
    def __init__(
        self,
        graph: ScoreGraph,
        labels: Ints,
        ladder: Doubles,
        blocks: Blocks | None,
        connected: bool,
        cap: float,
        seed: int,
    ) -> None: ...
    @property
    def steps(self) -> int: ...
    @property
    def best_score(self) -> float: ...
    def advance(self, steps: int) -> int: ...
    def record(self, labels: Ints, scores: Doubles, thin: int) -> int: ...
    def best_labels(self) -> Ints: ...
    def moves(self) -> dict[str, tuple[int, int]]: ...

def count_led_by(samples: Ints, leaders: Ints) -> Longs: ...
