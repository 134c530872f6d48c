from typing import final

from corefx._core.text.classifier import Linear
from corefx._core.text.words import Tokens
from corefx.base.arrays import Ints

HEAD_VIEW: tuple[str, str]
EDGE_VIEW: tuple[str, str]

def assign_slots(tokens: Tokens, head: Ints, start: Ints, end: Ints) -> Ints: ...

@final
class SpanViewer:
    def __new__(cls, tokens: Tokens, heads: Linear) -> SpanViewer: ...
