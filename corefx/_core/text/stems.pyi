from collections.abc import Iterable

from corefx._core.document.batch import Batch
from corefx._core.document.lexicon import Lexicon

def documents_without_lemmas(batch: Batch) -> list[int]: ...
def match_names(batch: Batch, documents: Iterable[int], endings: Lexicon) -> None: ...
