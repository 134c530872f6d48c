"""Short passages cut from training documents.

People resolve chunks and snippets, where "she" may come before any name. Whole documents hardly
ever show that, so a resolver that knows only them leaves such pronouns without a name.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from corefx.arrays import Bools, as_ints
from corefx.document import ROOT, STRING_COLUMNS, Document
from corefx.mentions import Mentions

_SENTENCES = 3


def excerpts(document: Document) -> Iterator[Document]:
    """The passages of a parsed document in which someone has both a name and a "he" or "she",
    and a third of those in which something has both a noun and an "it" or "they"."""
    mentions, heads = document.mentions, document.syntactic_heads()
    tags, features = document.upos[heads], document.strings(document.feats[heads])
    is_name, is_noun, is_pronoun = (
        tags == document.lexicon.find(tag) for tag in ("PROPN", "NOUN", "PRON")
    )
    is_personal = is_pronoun & _has(features, "Gender=Masc", "Gender=Fem")
    is_impersonal = is_pronoun & _has(features, "Person=3") & ~is_personal
    is_whole = ~np.isin(np.arange(len(mentions)), list(mentions.parts))
    edges = document.sentence_starts.tolist()
    # The first passage opens as the document does, and would teach nothing new.
    for number, (start, end) in enumerate(zip(edges[1:], edges[1 + _SENTENCES :], strict=False)):
        inside = (mentions.start >= start) & (mentions.end <= end) & is_whole
        is_named, is_described = (
            np.isin(mentions.entity, mentions.entity[inside & kind])
            for kind in (is_name, is_name | is_noun)
        )
        has_thing = number % _SENTENCES == 0 and (inside & is_impersonal & is_described).any()
        if has_thing or (inside & is_personal & is_named).any():
            # An "it" cut off from its noun would teach that short texts leave pronouns alone.
            kept = inside & (is_described | ~is_impersonal)
            yield _cut(document, start, end, mentions.select(kept))


def _has(features: list[str], *wanted: str) -> Bools:
    return np.array([any(item in each for item in wanted) for each in features], dtype=bool)


def _cut(document: Document, start: int, end: int, kept: Mentions) -> Document:
    sentences, parent = document.sentence_starts, document.parent[start:end]
    return Document.build(
        document.name,
        document.lexicon,
        as_ints(sentences[(sentences >= start) & (sentences <= end)] - start),
        **{name: getattr(document, name)[start:end] for name in (*STRING_COLUMNS, "flags")},
        parent=as_ints(np.where((parent >= start) & (parent < end), parent - start, ROOT)),
        mentions=Mentions.build(
            kept.start - start,
            kept.end - start,
            entity=kept.entity,
            type=kept.type,
            type_names=kept.type_names,
        ),
    )
