from corefx._core.document.batch import Batch
from corefx._core.features.mined import KnownWords
from corefx._core.features.passes import Pass
from corefx._core.text.tokenfacts import WordLists
from corefx.base.arrays import Bytes

COUNT_EDGES: tuple[int, ...]

def describe_batch(
    batch: Batch, lists: WordLists, known: KnownWords | None, further: Pass | None
) -> Bytes: ...
