"""Short passages cut from training documents.

People resolve chunks and snippets, where "she" may come before any name. Whole documents hardly
ever show that, so a resolver that knows only them leaves such pronouns without a name.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from corefx.arrays import as_ints
from corefx.document import ROOT, STRING_COLUMNS, Document
from corefx.mentions import Mentions

_SENTENCES = 3


def excerpts(document: Document) -> Iterator[Document]:
    """The passages of a parsed document in which someone has both a name and a "he" or "she"."""
    mentions, heads = document.mentions, document.syntactic_heads()
    tags, features = document.upos[heads], document.strings(document.feats[heads])
    is_name, is_pronoun = (tags == document.lexicon.find(tag) for tag in ("PROPN", "PRON"))
    is_pronoun &= np.array(
        ["Gender=Masc" in each or "Gender=Fem" in each for each in features], bool
    )
    is_whole = ~np.isin(np.arange(len(mentions)), list(mentions.parts))
    edges = document.sentence_starts.tolist()
    # The first passage opens as the document does, and would teach nothing new.
    for start, end in zip(edges[1:], edges[1 + _SENTENCES :], strict=False):
        inside = (mentions.start >= start) & (mentions.end <= end) & is_whole
        named, pronouns = (mentions.entity[inside & kind] for kind in (is_name, is_pronoun))
        if np.isin(pronouns, named).any():
            yield _cut(document, start, end, mentions.select(inside))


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
