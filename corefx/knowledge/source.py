"""What a table was mined from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from corefx.base.errors import UsageError


@dataclass(frozen=True)
class Source:
    """What a table was mined from, and how."""

    articles: int = 0
    damaged: int = 0
    """Articles that were reported and left out."""
    tokens: int = 0
    markables: int = 0
    match_pronouns: bool = True
    is_pruned: bool = False
    filters: str = ""
    """A hash of the filters, where they are not the paper's."""


def add_sources(sources: Sequence[Source]) -> Source:
    if any(source.is_pruned for source in sources):
        raise UsageError("a pruned table has lost counts, so it cannot be merged")
    for setting in "match_pronouns", "filters":
        if len({getattr(source, setting) for source in sources}) > 1:
            raise UsageError(f"the tables differ in {setting}, so their counts do not add up")
    sums: dict[str, Any] = {
        name: sum(getattr(source, name) for source in sources)
        for name in ("articles", "damaged", "tokens", "markables")
    }
    return replace(sources[0], **sums)
