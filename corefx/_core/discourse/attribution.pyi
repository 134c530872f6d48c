from typing import Any, final

from corefx._core.document.batch import Batch
from corefx._core.text.tokenfacts import WordLists
from corefx.base.arrays import Floats

@final
class Weights:
    def __new__(
        cls, speaker: Floats, listener: Floats, move: Floats, calibration: Floats, referent: Floats
    ) -> Weights: ...

@final
class Attribution:
    def __new__(
        cls, lists: WordLists, person_type: int, weights: Weights, trace: list[Any] | None = None
    ) -> Attribution: ...
    def quotations(self, batch: Batch, index: int) -> list[tuple[int, int, int, float]]: ...
