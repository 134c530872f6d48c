from numpy.typing import ArrayLike
from typing_extensions import disjoint_base

from corefx._core.learning.weights import Weights
from corefx.base.arrays import Doubles, Floats, Ints

@disjoint_base
class UpdateRule:
    def __init__(self, weights: Weights) -> None: ...
    @property
    def weights(self) -> Weights: ...
    def learn(self, indices: Ints, values: Doubles) -> bool: ...

@disjoint_base
class Perceptron(UpdateRule):
    def __init__(self, weights: Weights, rate: float = 1.0) -> None: ...

@disjoint_base
class Mira(UpdateRule):
    def __init__(
        self, weights: Weights, largest_step: float = 1.0, relaxation: float = 1.0
    ) -> None: ...

@disjoint_base
class ConfidenceWeighted(UpdateRule):
    def __init__(
        self,
        weights: Weights,
        confidence: float = 0.95,
        variance: ArrayLike = 0.1,
        largest_alpha: float = ...,
    ) -> None: ...
    def variances(self) -> Floats: ...
