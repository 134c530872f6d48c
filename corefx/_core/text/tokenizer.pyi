from typing import final

from corefx._core.document.batch import Batch
from corefx._core.text.passage import Passage, TokenLists

def tokenize_batch(batch: Batch, lists: TokenLists, max_sentence: int) -> None: ...

@final
class Tokenizer(Passage): ...
