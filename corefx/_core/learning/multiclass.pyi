from typing import final

from corefx._core.learning.updates import UpdateRule
from corefx.base.arrays import Doubles, Floats, Ints, Longs

@final
class Rows:
    def __init__(
        self, starts: Longs, indices: Ints, values: Doubles, is_dense: bool, n_features: int
    ) -> None: ...
    def scores(self, weights: Floats) -> Doubles: ...
    def learn(self, rule: UpdateRule, order: Longs, classes: Ints, has_intercept: bool) -> None: ...
