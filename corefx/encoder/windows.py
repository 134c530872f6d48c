"""Cutting a document into overlapping windows of subwords."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from corefx.base.arrays import Ints, as_ints
from corefx.document.document import EMPTY_NODE, Document

MAX_SUBWORDS = 384
MAX_CONTEXT = 80
# At four bytes a character, the longest word still fits beside the context.
_MAX_CHARACTERS = 30
_MAX_RUN = 8

_STRAIGHT = str.maketrans("“”„‘’`", "\"\"\"'''")
_JOINS_LEFT = re.compile(r"[.,;:!?%)\]}”’»/-]|\.\.\.|n['’]t|['’](s|d|m|re|ve|ll)?", re.IGNORECASE)
_JOINS_RIGHT = frozenset("([{“‘«$£¿¡/-")

Tokenize: TypeAlias = Callable[[str], list[int]]
"""From a text to the ids of its subwords."""


class Window(NamedTuple):
    """Tokens `context` to `end` of a document. Those from `start` on are in no earlier window."""

    context: int
    start: int
    end: int
    ids: Ints
    first: Ints
    """The first subword of each token, as an index into `ids`."""
    last: Ints


def windows(document: Document, tokenize: Tokenize) -> Iterator[Window]:
    """Windows that end with a sentence, unless it is too long for one."""
    if not len(document):
        return
    ids, first, last = _subwords(document, tokenize)
    sentences = document.sentence_starts
    start = 0
    while start < len(document):
        context = int(np.searchsorted(first, first[start] - MAX_CONTEXT))
        opening = int(sentences[np.searchsorted(sentences, context)])
        if opening < start and first[start] - first[opening] >= MAX_CONTEXT // 2:
            context = opening
        end = max(int(np.searchsorted(last, first[context] + MAX_SUBWORDS)), start + 1)
        closing = int(sentences[np.searchsorted(sentences, end, side="right") - 1])
        if closing > start:
            end = closing
        offset = first[context]
        own = ids[offset : last[end - 1] + 1][:MAX_SUBWORDS]
        edges = (np.minimum(each[context:end] - offset, len(own) - 1) for each in (first, last))
        yield Window(context, start, end, own, *edges)
        start = end


def _subwords(document: Document, tokenize: Tokenize) -> tuple[Ints, Ints, Ints]:
    """All subwords, and each token's first and last. A token without any takes a neighbour's."""
    words = document.strings(document.form * (document.flags & EMPTY_NODE == 0))
    ids: list[int] = []
    ends: list[int] = []
    for start, end in pairwise(document.sentence_starts.tolist()):
        for run in _unspaced_runs(words[start:end]):
            # A tokenizer gives no offsets: a word ends where the run cut after it would.
            *prefixes, whole = (tokenize(" " + text) for text in accumulate(run))
            whole = whole or tokenize(" .")
            ends += (len(ids) + min(len(prefix), len(whole)) for prefix in prefixes)
            ids += whole
            ends.append(len(ids))
    last = np.maximum.accumulate(as_ints(ends)).clip(min=1) - 1
    return as_ints(ids), as_ints(np.minimum(np.append(0, last[:-1] + 1), last)), last


def _unspaced_runs(words: Sequence[str]) -> list[list[str]]:
    """A sentence's words, grouped as they would be printed between spaces.

    The spacing comes from the words alone, so a text and its tokens are encoded alike.
    """
    runs: list[list[str]] = []
    is_joined = is_quoted = False
    for index, word in enumerate(words):
        opens = word == '"' and not is_quoted and index < len(words) - 1
        closes = word == '"' and not opens
        is_quoted = opens or (is_quoted and not closes)
        is_joined = is_joined or closes or not word or bool(_JOINS_LEFT.fullmatch(word))
        if not (is_joined and runs and len(runs[-1]) < _MAX_RUN):
            runs.append([])
        # Lone surrogates become question marks.
        shown = word[:_MAX_CHARACTERS].translate(_STRAIGHT).encode(errors="replace").decode()
        runs[-1].append(shown)
        is_joined = opens or word in _JOINS_RIGHT
    return runs
