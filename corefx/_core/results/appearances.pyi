from corefx._core.entities.parsed import ParsedText
from corefx._core.results.chains import Chains

def find_breaks(parsed: ParsedText) -> tuple[list[int], list[int], list[int]]: ...
def scan(
    chains: Chains, start: int, end: int, threshold: float, given: dict[int, str]
) -> tuple[dict[int, int], list[int]]: ...
