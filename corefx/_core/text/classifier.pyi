from typing import final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from corefx._core.learning.updates import UpdateRule
from corefx._core.learning.weights import Weights
from corefx.base.arrays import Bytes

LIMITS: dict[str, int]

@disjoint_base
class AdaGrad(UpdateRule):
    def __init__(self, weights: Weights, rate: float, inertia: float) -> None: ...

@final
class Linear:
    def __new__(
        cls,
        reads: Bytes,
        templates: Bytes,
        n_classes: int,
        weights: NDArray[np.int8] | UpdateRule,
        scale: float = 1,
    ) -> Linear: ...
    @property
    def n_classes(self) -> int: ...
    @property
    def n_features(self) -> int: ...
