"""The mentions of a key and a response that are scored, placed on one axis of tokens."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from corefx.base.arrays import Bools, Ints, Longs, as_ints
from corefx.document.document import EMPTY_NODE, ROOT, Document
from corefx.document.mentions import Mentions, Span
from corefx.formats.fitting import heads_of
from corefx.formats.scanned import merge_adjacent
from corefx.metrics.settings import Settings


@dataclass(frozen=True, eq=False)
class Side:
    """The scored mentions of one document, in its order."""

    mentions: Mentions
    """Their spans and heads on the axis, and their entities."""
    rows: Ints
    """The index of each among the document's own mentions."""
    identity: Longs
    """Equal for mentions that are the same without any looser matching."""
    is_zero: Bools
    repeated: list[int] = field(default_factory=list)
    """The document's mentions that were left out because another entity has their span."""


def sides_of(key: Document, response: Document, settings: Settings) -> tuple[Side, Side]:
    """The two documents must have as many words, but may differ in their empty nodes."""
    codes: dict[tuple[Span, ...], int] = {}
    documents = key, response
    if settings.match != "exact":
        documents = _with_borrowed_heads(key, response), _with_borrowed_heads(response, key)
        # The CorefUD scorer takes a mention's first word for its head where it is given none.
        if settings.preset != "corefud":
            for document in documents[: 2 if settings.match == "head" else 1]:
                _check_heads(document, settings)
    placed = [
        _placed(document, axis, settings)
        for document, axis in zip(documents, _axes(key, response), strict=True)
    ]
    identities = [_span_codes(mentions, codes) for mentions, _ in placed]
    if settings.match == "head":
        spans = np.unique(np.concatenate(identities))
        identities = [
            np.searchsorted(spans, identity) << 32 | mentions.head
            for identity, (mentions, _) in zip(identities, placed, strict=True)
        ]
    first, second = (
        _scored_side(*pair, identity, settings)
        for pair, identity in zip(placed, identities, strict=True)
    )
    return first, second


def _with_borrowed_heads(document: Document, other: Document) -> Document:
    """Mentions of bare words, as in CoNLL-2012, take their heads from the other file's parse."""
    own = document.mentions
    is_bare = not (document.deprel.any() or (own.head >= 0).any() or own.parts)
    words = as_ints(np.flatnonzero(other.flags & EMPTY_NODE == 0))
    if not (is_bare and other.deprel.any() and len(words) == len(document)):
        return document
    moved = replace(own, start=words[own.start], end=words[own.end - 1] + 1)
    heads = np.searchsorted(words, other.replace(mentions=moved).syntactic_heads())
    return document.replace(mentions=replace(own, head=as_ints(heads)))


def _check_heads(document: Document, settings: Settings) -> None:
    mentions = document.mentions
    is_headless = (mentions.head < 0) & (mentions.end - mentions.start > 1)
    if is_headless.any() and (document.parent == ROOT).all():
        raise document.error(
            f"{settings.match} matching needs heads, but the mentions declare none and neither "
            "file has a dependency parse: match exactly"
        )


def _axes(key: Document, response: Document) -> tuple[Ints | None, Ints | None]:
    """Each token's place among the tokens of both documents, or None if that is its index."""
    if not (key.flags & EMPTY_NODE).any() and not (response.flags & EMPTY_NODE).any():
        return None, None
    first, second = _token_codes(key), _token_codes(response)
    axis = np.union1d(first, second)
    return as_ints(np.searchsorted(axis, first)), as_ints(np.searchsorted(axis, second))


def _token_codes(document: Document) -> Longs:
    """Rising numbers that say what a CoNLL-U ID says: after which word, and which empty node."""
    index, is_word = np.arange(len(document)), document.flags & EMPTY_NODE == 0
    last_word = np.maximum.accumulate(np.where(is_word, index, -1))
    sentence_start = document.sentence_starts[document.sentence_of_tokens()]
    rank = np.where(last_word >= sentence_start, 0, 1 << 31) + index
    rank -= np.maximum(last_word, sentence_start)
    return np.asarray(np.cumsum(is_word) << 32 | rank, dtype=np.int64)


def _placed(document: Document, axis: Ints | None, settings: Settings) -> tuple[Mentions, Bools]:
    """The mentions on the axis, and which of them are zeros."""
    own = document.mentions
    if axis is None and settings.match == "exact":
        return own, np.zeros(len(own), dtype=bool)
    head = heads_of(document)
    is_zero = document.flags[head] & EMPTY_NODE > 0
    if axis is None:
        return Mentions(own.start, own.end, head, own.entity, own.type, (), own.parts), is_zero
    start, end, parts = axis[own.start], axis[own.end - 1] + 1, {}
    for row in {*np.flatnonzero(end - start != own.end - own.start).tolist(), *own.parts}:
        places = [place for piece in own.pieces(row) for place in axis[slice(*piece)].tolist()]
        parts[row] = merge_adjacent([(place, place + 1) for place in places])
    return Mentions(start, end, axis[head], own.entity, own.type, (), parts), is_zero


def _span_codes(mentions: Mentions, codes: dict[tuple[Span, ...], int]) -> Longs:
    identity = mentions.start.astype(np.int64) << 32 | mentions.end
    for row, pieces in mentions.parts.items():
        identity[row] = codes.setdefault(pieces, -1 - len(codes))
    return identity


def _scored_side(mentions: Mentions, is_zero: Bools, identity: Longs, settings: Settings) -> Side:
    keep, repeated = _scored_rows(identity, mentions.entity, settings, is_zero)
    rows = as_ints(keep.nonzero()[0])
    if len(rows) == len(keep):
        return Side(mentions, rows, identity, is_zero)
    return Side(mentions.select(keep), rows, identity[rows], is_zero[rows], repeated)


def _scored_rows(
    identity: Longs, entity: Ints, settings: Settings, is_zero: Bools
) -> tuple[Bools, list[int]]:
    """Which mentions count, and which were left out because an earlier entity has them too."""
    ordered, keep = np.sort(identity), np.ones(len(entity), dtype=bool)
    is_repeat = ordered[1:] == ordered[:-1]
    if has_repeats := np.count_nonzero(is_repeat):
        order = np.lexsort((entity, identity))
        keep[order[1:][is_repeat & (entity[order[1:]] == entity[order[:-1]])]] = False
    if settings.singletons == "drop":
        keep &= np.bincount(entity, keep)[entity] > 1
    if settings.zeros == "drop":
        keep &= ~is_zero
    if not has_repeats:
        return keep, []
    order = order[keep[order]]
    repeated = order[1:][identity[order[1:]] == identity[order[:-1]]]
    keep[repeated] = False
    return keep, sorted(repeated.tolist())
