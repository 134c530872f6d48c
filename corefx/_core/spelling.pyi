from corefx._core.lexicon import Lexicon
from corefx.arrays import Longs

def spell(lexicon: Lexicon) -> Longs: ...
