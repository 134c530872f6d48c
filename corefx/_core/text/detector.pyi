from typing import final

from corefx._core.text.classifier import Linear
from corefx._core.text.words import Tokens
from corefx.base.arrays import Ints

@final
class SpanFinder:
    def __new__(
        cls, heads: Linear, lefts: Linear, rights: Linear, tokens: Tokens
    ) -> SpanFinder: ...
    def find(self, threshold: float) -> None: ...
    def learn(self, sentences: Ints, slots: Ints) -> None: ...
