"""The links that a response missed or got wrong, with their mention types and distances."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from corefx.base.arrays import Ints
from corefx.document.document import EMPTY_NODE, Document
from corefx.formats.fitting import heads_of
from corefx.metrics.comparison import Comparison
from corefx.metrics.sides import Side
from corefx.text.english.words import PERSONAL_PRONOUNS

KINDS = ("pronoun", "name", "noun", "zero", "other")
_KIND_OF_TAG = {"PRON": "pronoun", "DET": "pronoun", "PROPN": "name", "NOUN": "noun"}
_KIND_OF_TAG |= dict.fromkeys(("PRP", "PRP$", "DT", "WP", "WDT"), "pronoun")
_KIND_OF_TAG |= {"NNP": "name", "NNPS": "name", "NN": "noun", "NNS": "noun"}
_PRONOUNS = {word for words in PERSONAL_PRONOUNS.values() for word in words.split()}


@dataclass(frozen=True)
class Link:
    """A mention and the one before it in its entity, as rows of the document's mentions."""

    anaphor: int
    antecedent: int
    anaphor_kind: str
    antecedent_kind: str
    distance: int
    """In sentences."""
    is_shared: bool
    """Whether the other side, too, joins the anaphor to some earlier mention of this entity."""
    has_twin: bool
    """Whether the other side has the anaphor at all."""


def links(
    key: Document, response: Document, comparison: Comparison
) -> tuple[list[Link], list[Link]]:
    """The key's links and the response's. Those that are not shared are MUC's errors."""
    found = np.flatnonzero(comparison.twin >= 0)
    back = np.full(len(comparison.response.rows), -1, dtype=np.int32)
    back[comparison.twin[found]] = found
    return (
        list(
            _links(key, response, comparison.key, _entities(comparison.twin, comparison.response))
        ),
        list(_links(response, key, comparison.response, _entities(back, comparison.key))),
    )


def _entities(twin: Ints, other: Side) -> list[int]:
    """The entity of each mention's twin, or -1."""
    return list(np.append(other.mentions.entity, -1)[twin].tolist())


def _links(document: Document, other: Document, side: Side, theirs: list[int]) -> Iterator[Link]:
    kinds, rows = _kinds(document, other), side.rows.tolist()
    sentence = document.sentence_of_tokens()[document.mentions.start].tolist()
    for first, *later in side.mentions.clusters():
        previous, seen = rows[first], {theirs[first]}
        for index in later:
            row, has_twin = rows[index], theirs[index] >= 0
            distance = sentence[row] - sentence[previous]
            is_shared = has_twin and theirs[index] in seen
            yield Link(row, previous, kinds[row], kinds[previous], distance, is_shared, has_twin)
            previous = row
            seen.add(theirs[index])


def _kinds(document: Document, other: Document) -> list[str]:
    """By the head's tag in either file; without one, by its spelling, as if English."""
    if not document.has_syntax and other.has_syntax and len(other) == len(document):
        document = other.replace(mentions=document.mentions)
    mentions = document.mentions
    is_headed = (mentions.head >= 0) | document.has_syntax
    heads = np.where(is_headed, heads_of(document), mentions.end - 1)
    tags = document.strings(np.where(document.upos > 0, document.upos, document.xpos)[heads])
    is_zero = document.flags[heads] & EMPTY_NODE > 0
    return [
        "zero" if zero else _KIND_OF_TAG.get(tag, "other") if tag else _kind_of_word(word)
        for zero, tag, word in zip(
            is_zero, tags, document.strings(document.form[heads]), strict=True
        )
    ]


def _kind_of_word(word: str) -> str:
    return "pronoun" if word.lower() in _PRONOUNS else "name" if word[:1].isupper() else "noun"
