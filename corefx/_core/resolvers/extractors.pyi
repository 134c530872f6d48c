from collections.abc import Mapping
from typing import Any, final

from corefx._core.engine.model.pairs import PairFeatures
from corefx.base.arrays import Floats, Ints, Longs
from corefx.features.attributes import Attributes

MEASURES: tuple[str, ...]

@final
class PaperFeatures(PairFeatures):
    def __init__(
        self,
        mentions: Attributes,
        closest_overlap: Longs,
        tokens: Mapping[str, Any],
        tfidf: tuple[Longs, Longs, Floats],
        n_weights: int,
    ) -> None: ...
    def of_pair(self, first: int, second: int) -> tuple[Ints, Floats, Floats]: ...
