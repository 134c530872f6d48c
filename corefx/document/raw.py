"""A text that is not yet tokenised, and the limits on a document's size."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from corefx.document.mentions import Span

MAX_CHARACTERS = 20_000_000
MAX_TOKENS = 4_000_000


@dataclass(frozen=True)
class RawText:
    """A text read from a file. It is tokenised later, by whichever worker resolves it."""

    text: str
    name: str = ""
    meta: Mapping[str, Any] = field(default_factory=dict)
    """Its `path` and `line`, for messages."""
    clusters: Sequence[Sequence[Span]] | None = None
    """The half-open character spans of each entity, if the text came with any."""
