from collections.abc import Callable
from typing import final

from corefx._core.entities.namesets import NameSets
from corefx.base.arrays import Floats, Ints

FEATURES: tuple[str, ...]
__pyx_capi__: dict[str, object]

@final
class NameClusterer:
    def __init__(
        self, weights: Floats, search: Callable[[NameSets, Ints], Ints] | None, min_mentions: int
    ) -> None: ...
