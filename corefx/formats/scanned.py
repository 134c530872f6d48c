"""From the scanner's arrays to a document."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from corefx._core.document.lexicon import Lexicon
from corefx._core.formats.scan import Scanner
from corefx.base.arrays import Ints
from corefx.base.errors import InputError
from corefx.document.document import Document
from corefx.document.mentions import Mentions, Span
from corefx.document.speakers import speaker_key

TOKEN_ROWS = ("form", "lemma", "upos", "xpos", "feats", "deprel", "speaker", "parent")
START, END, ENTITY, TYPE, HEAD = range(5)
_PIECE = re.compile(r"(.+)\[(\d{1,4})/(\d{1,4})\]")


def scan(
    scanner: Scanner, data: bytes, line: int, name: str, meta: dict[str, Any]
) -> tuple[Document, Ints]:
    """The document that starts at `line`, and each token's line counted from that as 0."""
    tokens, flags, starts, spans = scanner.scan(data, line)
    *columns, lines = tokens
    names = scanner.entity_names.strings() if scanner.has_pieces else []
    spans, parts = _join_pieces(spans, names, lines)
    mentions = Mentions.build(
        spans[START],
        spans[END],
        head=_head_tokens(spans, parts, lines),
        entity=spans[ENTITY],
        type=spans[TYPE] - 1,
        type_names=scanner.type_names.strings()[1:],
        parts=parts,
    )
    given = dict(zip(TOKEN_ROWS, columns, strict=True))
    _merge_speakers(given["speaker"], scanner.lexicon)
    document = Document(
        name, scanner.lexicon, starts, **given, flags=flags, mentions=mentions, meta=meta
    )
    return document, lines - np.int32(line)


def _merge_speakers(speaker: Ints, lexicon: Lexicon) -> None:
    """Give each person the first of their spellings, in place."""
    if not speaker.any():
        return
    first = {"": 0}
    merged = np.zeros(len(lexicon), dtype=np.int32)
    for index in dict.fromkeys(speaker[np.flatnonzero(np.diff(speaker, prepend=0))].tolist()):
        merged[index] = first.setdefault(speaker_key(lexicon[index]), index)
    speaker[:] = merged[speaker]


@dataclass
class _Discontinuous:
    row: int
    total: int
    pieces: list[Span]


def _join_pieces(
    spans: Ints, names: list[str], lines: Ints
) -> tuple[Ints, dict[int, tuple[Span, ...]]]:
    """Make one mention of the brackets e7[1/2] and e7[2/2]."""
    labels = {index: match for index, name in enumerate(names) if (match := _PIECE.fullmatch(name))}
    if not labels:
        return spans, {}
    entity_of = {name: index for index, name in enumerate(names)}
    keep = np.ones(spans.shape[1], dtype=bool)
    waiting: dict[tuple[str, int, int], list[_Discontinuous]] = {}
    mentions = []
    for row in np.flatnonzero(np.isin(spans[ENTITY], list(labels))).tolist():
        start, end, label, _, head = spans[:, row].tolist()
        name, number, total = labels[label][1], int(labels[label][2]), int(labels[label][3])
        if number == 1:
            mention = _Discontinuous(row, total, [])
            mentions.append(mention)
            spans[ENTITY, row] = entity_of.setdefault(name, len(entity_of))
        else:
            earlier = waiting.get((name, number, total))
            if not earlier or earlier[-1].pieces[-1][1] > start:
                cause = f"the piece {names[label]!r:.60} does not follow an earlier piece"
                raise InputError(cause, line=int(lines[start]))
            mention, keep[row] = earlier.pop(), False
        mention.pieces.append((start, end))
        spans[END, mention.row] = end
        spans[HEAD, mention.row] = head or spans[HEAD, mention.row]
        waiting.setdefault((name, number + 1, total), []).append(mention)
    position, parts = np.cumsum(keep) - 1, {}
    for mention in mentions:
        if len(mention.pieces) != mention.total:
            cause = f"a mention in {mention.total} pieces has {len(mention.pieces)}"
            raise InputError(cause, line=int(lines[mention.pieces[0][0]]))
        if len(pieces := merge_adjacent(mention.pieces)) > 1:
            parts[int(position[mention.row])] = pieces
    return spans[:, keep], parts


def merge_adjacent(pieces: list[Span]) -> tuple[Span, ...]:
    """Ordered pieces, with those that touch made one."""
    merged = pieces[:1]
    for start, end in pieces[1:]:
        if start == merged[-1][1]:
            merged[-1] = merged[-1][0], end
        else:
            merged.append((start, end))
    return tuple(merged)


def _head_tokens(spans: Ints, parts: dict[int, tuple[Span, ...]], lines: Ints) -> Ints:
    """A file counts the head from 1 among the mention's own tokens."""
    if not spans[HEAD].any():
        return np.full(spans.shape[1], -1, dtype=np.int32)
    heads = np.where(spans[HEAD] > 0, spans[START] + spans[HEAD] - 1, -1).astype(np.int32)
    for row, pieces in parts.items():
        for (_, end), (start, _) in pairwise(pieces):
            if heads[row] >= end:
                heads[row] += start - end
    for row in np.flatnonzero(heads >= spans[END])[:1]:
        cause = f"a mention's head is word {spans[HEAD, row]}, but the mention is shorter"
        raise InputError(cause, line=int(lines[spans[START, row]]))
    return heads
