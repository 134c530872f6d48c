"""Short passages cut from training documents.

People resolve chunks and snippets, where "she" may come before any name. Whole documents hardly
ever show that, so a resolver that knows only them leaves such pronouns without a name.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from corefx.base.arrays import Bools, as_ints
from corefx.document.document import ROOT, STRING_COLUMNS, Document
from corefx.document.mentions import Mentions

_SENTENCES = 3
_RENAMED_SHARE = 0.5
_GENDERS = ("Gender=Masc", "Gender=Fem")


def excerpts(document: Document) -> Iterator[Document]:
    """The passages of a parsed document in which someone has both a name and a "he" or "she",
    and a third of those in which something has both a noun and an "it" or "they"."""
    mentions, heads = document.mentions, document.syntactic_heads()
    tags, features = document.upos[heads], document.strings(document.feats[heads])
    is_name, is_noun, is_pronoun = (
        tags == document.lexicon.find(tag) for tag in ("PROPN", "NOUN", "PRON")
    )
    is_personal = is_pronoun & _has(features, *_GENDERS)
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


def renamed(passages: Sequence[Document], rng: np.random.Generator) -> Iterator[Document]:
    """The passages, with half of the people called by surnames drawn from all of them.

    A snippet often gives only a surname, which tells no gender and may look like a place.
    """
    surnames = sorted(
        {word for each in passages for word in each.strings(each.form[_is_later_name(each)])}
    )
    for passage in passages:
        lexicon, form, lemma = passage.lexicon.copy(), passage.form.copy(), passage.lemma.copy()
        for word in _names_of_some_people(passage, rng) if surnames else ():
            is_word = passage.form == word
            form[is_word] = lemma[is_word] = lexicon.add_all(
                [surnames[rng.integers(len(surnames))]]
            )
        yield passage.replace(lexicon=lexicon, form=form, lemma=lemma)


def _is_later_name(document: Document) -> Bools:
    find = document.lexicon.find
    return np.asarray((document.upos == find("PROPN")) & (document.deprel == find("flat")))


def _names_of_some_people(passage: Document, rng: np.random.Generator) -> list[int]:
    mentions, heads = passage.mentions, passage.syntactic_heads()
    is_pronoun = passage.upos[heads] == passage.lexicon.find("PRON")
    is_personal = is_pronoun & _has(passage.strings(passage.feats[heads]), *_GENDERS)
    is_person = np.isin(mentions.entity, mentions.entity[is_personal])
    if "person" in mentions.type_names:
        is_person |= mentions.type == mentions.type_names.index("person")
    is_drawn = (rng.random(len(mentions)) < _RENAMED_SHARE)[mentions.entity]
    named = heads[is_person & is_drawn & (passage.upos[heads] == passage.lexicon.find("PROPN"))]
    is_rest = _is_later_name(passage) & np.isin(passage.parent, named)
    return sorted({*passage.form[named].tolist(), *passage.form[is_rest].tolist()})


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
