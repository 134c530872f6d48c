from typing import final

from corefx._core.text.classifier import Linear
from corefx._core.text.words import Tokens
from corefx.base.arrays import Ints

HEAD_VIEW: tuple[str, str]
EDGE_VIEW: tuple[str, str]

def assign_slots(tokens: Tokens, head: Ints, start: Ints, end: Ints) -> Ints: ...

@final
class SpanFinder:
    def __new__(
        cls, heads: Linear, lefts: Linear, rights: Linear, tokens: Tokens
    ) -> SpanFinder: ...
    def find(self, threshold: float) -> None: ...
    def learn(self, sentences: Ints, slots: Ints) -> None: ...
