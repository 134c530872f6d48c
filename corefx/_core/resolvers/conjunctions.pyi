from collections.abc import Mapping
from typing import Any, final

from corefx._core.engine.model.pairs import PairFeatures, PairGraph
from corefx.base.arrays import Ints
from corefx.features.attributes import Attributes

TEMPLATES: tuple[str, ...]

@final
class ConjoinedFeatures(PairFeatures):
    def __init__(
        self,
        graph: PairGraph,
        paper: PairFeatures,
        mentions: Attributes,
        tokens: Mapping[str, Any],
        n_weights: int,
    ) -> None: ...
    def of_pair(self, first: int, second: int) -> tuple[Ints, Ints]: ...

MEASURES: tuple[str, ...]
