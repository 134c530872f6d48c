"""Joining the word pieces of BERT-style JSON lines, which have a `subtoken_map`, into words."""

from __future__ import annotations

import re
from itertools import chain, groupby, pairwise
from typing import Any, NamedTuple

from corefx.base.errors import InputError

_SEGMENT_MARKS = ("[CLS]", "[SEP]")
# The marks of byte-level BPE and of SentencePiece, and those around an inserted speaker.
_OTHER_SCHEME = re.compile(r"[Ġ▁].*|</?s>|\[unused\d+\]|\[SPEAKER_\w+\]")


class Words(NamedTuple):
    sentences: list[list[str]]
    first: list[int]
    """The position of each word's first piece, counted through the segments."""
    last: list[int]


def join_pieces(fields: dict[str, Any], segments: list[list[str]]) -> Words:
    """Segments are not sentences: those come from `sentence_map`."""
    pieces = list(chain.from_iterable(segments))
    if other := next(filter(_OTHER_SCHEME.fullmatch, pieces), None):
        raise InputError(
            f"it has word pieces such as {other!r:.40}, and only BERT's plain ones can be joined:"
            " use the corpus as it was before it was cut into pieces"
        )
    word_of, sentence_of = (_map(fields, name, pieces) for name in ("subtoken_map", "sentence_map"))
    positions = (at for at, piece in enumerate(pieces) if piece not in _SEGMENT_MARKS)
    words = [list(run) for _, run in groupby(positions, word_of.__getitem__)]
    sentences = [
        [
            pieces[word[0]] + "".join(pieces[at].removeprefix("##") for at in word[1:])
            for word in run
        ]
        for _, run in groupby(words, lambda word: sentence_of[word[0]])
    ]
    return Words(sentences, [word[0] for word in words], [word[-1] for word in words])


def _map(fields: dict[str, Any], name: str, pieces: list[str]) -> list[int]:
    numbers = fields.get(name)
    if not (
        isinstance(numbers, list)
        and len(numbers) == len(pieces)
        and all(isinstance(number, int) for number in numbers)
        and all(a <= b for a, b in pairwise(numbers))
    ):
        raise InputError(
            f"`{name}` must have a rising number for each of {len(pieces)} word pieces"
        )
    return numbers
