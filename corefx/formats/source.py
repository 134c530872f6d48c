"""What a reader keeps beside a document, so that a writer can give back all that it read."""

from __future__ import annotations

import re
from copy import copy
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from corefx.base.errors import InputError
from corefx.document.document import STRING_COLUMNS, Document

_GENRE_IN_NAME = re.compile(r"(?:GUM|GENTLE)_([a-z]+)_|(bc|bn|mz|nw|pt|tc|wb)/")


@dataclass(frozen=True, eq=False)
class Source:
    """A document's bytes, and the document as it was read from them."""

    data: bytes
    original: Document

    def attached(self) -> Document:
        """The original with this source. Unlike `replace`, it does not check the columns again."""
        document = copy(self.original)
        object.__setattr__(document, "source", self)
        return document

    def is_untouched(self, document: Document) -> bool:
        columns = (*STRING_COLUMNS, "parent", "flags", "mentions")
        return document.name == self.original.name and all(
            getattr(document, column) is getattr(self.original, column) for column in columns
        )


SourceType = TypeVar("SourceType", bound=Source)


def source_of(document: Document, kind: type[SourceType]) -> SourceType | None:
    """The document's source, if it is of this kind and still has the same tokens."""
    source = document.source
    if not isinstance(source, kind):
        return None
    original = source.original
    if not np.array_equal(original.sentence_starts, document.sentence_starts):
        return None
    if original.lexicon is document.lexicon:
        return source if np.array_equal(original.form, document.form) else None
    is_same = original.lexicon.hashes()[original.form] == document.lexicon.hashes()[document.form]
    return source if is_same.all() else None


def place(name: str, path: str, line: int, genre: str | None = None) -> dict[str, Any]:
    """A document's `meta`. GUM and OntoNotes tell the genre in the name."""
    if not genre and (match := _GENRE_IN_NAME.match(name)):
        genre = match[1] or match[2]
    return {"path": path, "line": line} | ({"genre": genre} if genre else {})


def located(error: InputError, name: str, path: str, line: int) -> InputError:
    """The same fault, naming its file and document."""
    about = f"document {name!r}: " if name else ""
    return InputError(about + error.cause, path, error.line or line)
