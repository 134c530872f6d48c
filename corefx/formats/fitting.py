"""Bending mentions to what a format can express, and counting each change."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from corefx.base.arrays import Ints, as_ints
from corefx.document.document import EMPTY_NODE, Document
from corefx.document.mentions import Span
from corefx.formats.losses import Loss, Losses


@dataclass(frozen=True)
class Entry:
    """A mention on its way into a file."""

    pieces: tuple[Span, ...]
    entity: int
    head: int
    type: str

    @property
    def start(self) -> int:
        return self.pieces[0][0]

    @property
    def end(self) -> int:
        return self.pieces[-1][1]


def heads_of(document: Document) -> Ints:
    """The declared heads; where there is none, the parse's, or without a parse the first word."""
    declared = document.mentions.head
    if (declared >= 0).all():
        return declared
    return as_ints(np.where(declared >= 0, declared, document.syntactic_heads()))


def entries_of(document: Document) -> list[Entry]:
    mentions = document.mentions
    names = [*mentions.type_names, ""]
    columns = mentions.entity.tolist(), heads_of(document).tolist(), mentions.type.tolist()
    return [
        Entry(mentions.pieces(row), entity, head, names[kind])
        for row, (entity, head, kind) in enumerate(zip(*columns, strict=True))
    ]


def on_words(document: Document, losses: Losses) -> list[Entry]:
    """Continuous mentions that count only words, for formats without empty nodes or pieces."""
    before = [0, *np.cumsum(document.flags & EMPTY_NODE == 0).tolist()]
    entries = []
    for entry in entries_of(document):
        head = before[entry.head]
        pieces = [(before[a], before[b]) for a, b in entry.pieces if before[a] < before[b]]
        if not pieces:
            losses[Loss.ZERO] += 1
            continue
        span = pieces[0][0], pieces[-1][1]
        if sum(end - start for start, end in pieces) < span[1] - span[0]:
            losses[Loss.DISCONTINUOUS] += 1
            span = next((piece for piece in pieces if head < piece[1]), pieces[0])
        entries.append(Entry((span,), entry.entity, head, entry.type))
    return _ordered(entries)


def within_sentences(document: Document, losses: Losses) -> list[Entry]:
    """CorefUD's tools refuse a mention that runs over the end of a sentence."""
    sentence, starts = document.sentence_of_tokens().tolist(), document.sentence_starts.tolist()
    entries = []
    for entry in entries_of(document):
        if not any(start <= entry.head < end for start, end in entry.pieces):
            entry = replace(entry, head=entry.start)
        if sentence[entry.start] != sentence[entry.end - 1]:
            losses[Loss.ACROSS_SENTENCES] += 1
            first, last = starts[sentence[entry.head] : sentence[entry.head] + 2]
            pieces = ((max(start, first), min(end, last)) for start, end in entry.pieces)
            entry = replace(entry, pieces=tuple((a, b) for a, b in pieces if a < b))
        entries.append(entry)
    return _ordered(entries)


def _ordered(entries: Iterable[Entry]) -> list[Entry]:
    """In document order. An entity that has a span twice says nothing more than once."""
    unique = {(entry.pieces, entry.entity): entry for entry in entries}
    return sorted(unique.values(), key=lambda entry: (entry.start, -entry.end))


def uncrossed(entries: list[Entry], losses: Losses) -> list[Entry]:
    """Brackets pair up by entity, so two of its mentions may nest but not cross."""
    active: dict[int, list[Entry]] = {}
    spare = max((entry.entity for entry in entries), default=0)
    fitted = []
    for entry in entries:
        others = [other for other in active.get(entry.entity, ()) if other.end > entry.start]
        if any(_cross(other, entry) for other in others):
            losses[Loss.CROSSING] += 1
            spare += 1
            entry = replace(entry, entity=spare)
        else:
            active[entry.entity] = [*others, entry]
        fitted.append(entry)
    return fitted


def _cross(first: Entry, second: Entry) -> bool:
    """Whether brackets would be ambiguous, for mentions whose outer spans overlap."""
    if len(first.pieces) > 1 and len(second.pieces) > 1:
        return True
    return any(a < c < b < d or c < a < d < b for a, b in first.pieces for c, d in second.pieces)


def bracket_cells(brackets: Iterable[tuple[Span, str, str]], joint: str) -> dict[int, str]:
    """Each token's brackets, from spans with the text that opens and that closes them."""
    opening: dict[int, list[str]] = {}
    closing: dict[int, list[str]] = {}
    for (start, end), opener, closer in sorted(
        brackets, key=lambda each: (each[0][0], -each[0][1])
    ):
        opening.setdefault(start, []).append(f"({opener})" if end - start == 1 else f"({opener}")
        if end - start > 1:
            closing.setdefault(end - 1, []).insert(0, f"{closer})")
    cells = {token: joint.join(openers) for token, openers in opening.items()}
    for token, closers in closing.items():
        openers = opening.get(token, [])
        # Read after an open bracket, "7)" would join its text: so only whole mentions go first.
        is_whole = all(opener.endswith(")") for opener in openers)
        cells[token] = joint.join(openers + closers if is_whole else closers + openers)
    return cells
