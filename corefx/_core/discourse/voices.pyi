from typing import final

from corefx._core.text.tokenfacts import TokenFacts

@final
class Voices:
    def __new__(cls, facts: TokenFacts) -> Voices: ...

__pyx_capi__: dict[str, object]
