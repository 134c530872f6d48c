from typing import final

from corefx._core.text.classifier import Linear
from corefx._core.text.words import Tokens
from corefx.base.arrays import Bools, Floats, Ints

HEAD_VIEW: tuple[str, str]
EDGE_VIEW: tuple[str, str]

def assign_slots(tokens: Tokens, head: Ints, start: Ints, end: Ints) -> Ints: ...
def drop_clashes(spans: Ints, order: Ints, n_tokens: int) -> Bools: ...

@final
class Finder:
    def __new__(cls, heads: Linear, lefts: Linear, rights: Linear, tokens: Tokens) -> Finder: ...
    def find(self, sentences: Ints, threshold: float) -> tuple[Ints, Floats]: ...
    def learn(self, sentences: Ints, slots: Ints) -> None: ...
