from corefx._core.document.batch import Batch
from corefx._core.document.lexicon import Lexicon
from corefx._core.text.morphology import Analyzer
from corefx._core.text.syntax import Tagger
from corefx._core.text.words import Tokens
from corefx.base.arrays import Bytes, Ints

def pass_over_complete(batch: Batch, can_fill: Bytes) -> None: ...
def tag_batch(tagger: Tagger, tokens: Tokens) -> Ints: ...
def store_syntax(tokens: Tokens, analyzer: Analyzer, labels: Lexicon) -> None: ...
