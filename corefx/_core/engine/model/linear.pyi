from typing import final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from corefx._core.engine.model.factors import Factor
from corefx._core.engine.model.pairs import FeatureRows, PairGraph
from corefx._core.engine.model.partition import ChangedPairs
from corefx.base.arrays import Floats, Ints
from corefx.engine.model import Problem

@final
class LinearScores:
    def __init__(
        self, problem: Problem, weights: Floats, offset: int, with_priors: bool
    ) -> None: ...
    @property
    def graph(self) -> PairGraph: ...
    def snapshot(self) -> Floats: ...
    def best_links(self, labels: Ints) -> tuple[Ints, Floats]: ...

@final
class LearnedPairSum(Factor):
    def __init__(self, scores: LinearScores, changed: ChangedPairs) -> None: ...

@disjoint_base
class BestLinks(Factor):
    def __init__(
        self, changed: ChangedPairs, pair_scores: Floats, stray_penalty: float
    ) -> None: ...

@final
class LearnedLinks(BestLinks):
    def __init__(
        self,
        changed: ChangedPairs,
        pair_scores: Floats,
        stray_penalty: float,
        scores: LinearScores,
    ) -> None: ...

def pack_rows(rows: FeatureRows) -> NDArray[np.uint16] | None: ...
def greedy_labels(graph: PairGraph, pair_scores: Floats, new_scores: Floats) -> Ints: ...
