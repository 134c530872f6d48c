from typing import final

from corefx._core.text.passage import Passage

@final
class Splitter(Passage): ...
