"""Coordinations that a corpus leaves unmarked.

GUM marks "Ann and Tom" only if something refers to the pair. A detector cannot know that, so it
would learn to skip the very phrases that "they" needs.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from corefx.document.document import Document
from corefx.document.mentions import Mentions, Span

_NOMINAL = ("NOUN", "PROPN", "PRON")
_MODIFIERS = ("compound", "amod", "flat")


def with_coordinations(documents: Sequence[Document]) -> list[Document]:
    """Parsed documents with every coordination marked, if the corpus marks mostly linked ones."""
    found = list(map(_find_coordinations, documents))
    sizes = []
    for document, spans in zip(documents, found, strict=True):
        entity = document.mentions.entity
        size_of = dict(zip(_spans(document.mentions), np.bincount(entity)[entity], strict=True))
        sizes += [size_of[span] for span in spans if span in size_of]
    if 2 * sum(size > 1 for size in sizes) <= len(sizes):
        return list(documents)
    return [
        document.replace(mentions=_with_singletons(document.mentions, spans))
        for document, spans in zip(documents, found, strict=True)
    ]


def _spans(mentions: Mentions) -> list[Span]:
    return list(zip(mentions.start.tolist(), mentions.end.tolist(), strict=True))


def _find_coordinations(document: Document) -> list[Span]:
    """The spans of conjoined nominal mentions, if they cross no mention."""
    mentions, heads = document.mentions, document.syntactic_heads().tolist()
    tags, labels = document.strings(document.upos), document.strings(document.deprel)
    headed: dict[int, list[Span]] = defaultdict(list)
    for head, span in zip(heads, _spans(mentions), strict=True):
        if tags[head] in _NOMINAL:
            headed[head].append(span)
    conjuncts: dict[int, list[int]] = defaultdict(list)
    for head in sorted(headed):
        if labels[head] == "conj":
            conjuncts[int(document.parent[head])].append(head)
    found = []
    for first, others in conjuncts.items():
        if first not in headed or first > others[0] or labels[first] in _MODIFIERS:
            continue
        start, own_end = headed[first][-1]
        end = headed[others[-1]][0][1]
        if (widest := headed[first][0])[1] >= end:
            found.append(widest)
        elif "cc" in labels[own_end:end] and not _crosses(start, end, mentions):
            found.append((start, end))
    return found


def _crosses(start: int, end: int, mentions: Mentions) -> bool:
    from_left = (mentions.start < start) & (start < mentions.end) & (mentions.end < end)
    from_right = (start < mentions.start) & (mentions.start < end) & (end < mentions.end)
    return bool((from_left | from_right).any())


def _with_singletons(mentions: Mentions, spans: Sequence[Span]) -> Mentions:
    """The mentions, and an entity of its own for each span that is not yet among them."""
    known = set(_spans(mentions))
    start, end = np.array([span for span in spans if span not in known], int).reshape(-1, 2).T
    unknown = np.full(len(start), -1)
    return Mentions.build(
        np.append(mentions.start, start),
        np.append(mentions.end, end),
        head=np.append(mentions.head, unknown),
        entity=np.append(mentions.entity, len(mentions) + np.arange(len(start))),
        type=np.append(mentions.type, unknown),
        type_names=mentions.type_names,
        parts=mentions.parts,
    )
