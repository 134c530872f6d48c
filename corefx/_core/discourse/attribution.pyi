from typing import final

from corefx._core.document.batch import Batch
from corefx._core.text.tokenfacts import WordLists

@final
class Attribution:
    def __new__(cls, lists: WordLists, person_type: int) -> Attribution: ...
    def quotations(self, batch: Batch, index: int) -> list[tuple[int, int, int, float]]: ...
