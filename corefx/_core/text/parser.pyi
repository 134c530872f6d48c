from typing import final

from corefx._core.text.classifier import Linear
from corefx._core.text.words import Tokens
from corefx.base.arrays import Ints

PARSER_VIEW: tuple[str, str]

@final
class Beam:
    def __new__(cls, model: Linear, tokens: Tokens, width: int, gap: float) -> Beam: ...
    @property
    def n_scored(self) -> int: ...
    def parse(self, sentences: Ints, gold: Ints | None = None, patience: int = 0) -> None: ...
