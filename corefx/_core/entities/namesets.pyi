from typing import final

from corefx._core.engine.model.factors import Factor
from corefx.base.arrays import Floats, Longs

FEATURES: tuple[str, ...]
__pyx_capi__: dict[str, object]

@final
class NameSets(Factor):
    @property
    def items_of_mentions(self) -> Longs: ...
    def pair_scores(self) -> Floats: ...
    def census(
        self,
    ) -> tuple[list[dict[str, int]], dict[tuple[int, int], dict[str, int]], bool]: ...
    def restart(self) -> None: ...
