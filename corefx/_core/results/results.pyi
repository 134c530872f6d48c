from corefx._core.document.lexicon import Lexicon
from corefx.base.arrays import Bytes, Ints

def join_tokens(lexicon: Lexicon, form: Ints, flags: Bytes) -> tuple[str, Ints]: ...
