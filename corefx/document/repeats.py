"""Documents that repeat others. A model that is tested on a text it has seen looks too good."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from corefx.base.errors import CorefxWarning
from corefx.document.document import STRING_COLUMNS, Document

# Shorter sentences, such as "Thank you.", recur by chance.
_MIN_SENTENCE_LENGTH = 5
# How often a text this short is repeated is a fact about the language, and worth learning.
_MIN_DOCUMENT_LENGTH = 10


def digest(document: Document) -> bytes:
    """A hash of the tokens, their annotation and the mentions, but not of the name."""
    import hashlib

    hashes, mentions = document.lexicon.hashes(), document.mentions
    columns = [hashes[getattr(document, name)] for name in STRING_COLUMNS]
    columns += [document.sentence_starts, document.parent, document.flags]
    columns += [mentions.start, mentions.end, mentions.entity]
    types = np.array([*mentions.type_names, ""], dtype=object)[mentions.type].tolist()
    rest = ascii((len(document), types, sorted(mentions.parts.items())))
    return hashlib.sha256(b"".join(each.tobytes() for each in columns) + rest.encode()).digest()


def without_copies(documents: Iterable[Document], *, warn: bool = True) -> list[Document]:
    """The first of each set of documents that differ only in their names."""
    kept: dict[bytes | int, Document] = {}
    copies = []
    for number, document in enumerate(documents):
        key = digest(document) if len(document) >= _MIN_DOCUMENT_LENGTH else number
        if key in kept:
            copies.append(document.name)
        else:
            kept[key] = document
    if copies and warn:
        warnings.warn(
            f"{len(copies):,} of {len(copies) + len(kept):,} documents are exact copies of others, "
            f"and each is learned only once; the first is {copies[0]!r}",
            CorefxWarning,
            stacklevel=3,
        )
    return list(kept.values())


def named_by_text(documents: Sequence[Document]) -> list[Document]:
    """The documents, with one name for all the versions of a text.

    Versions have the same name already, or share sentences that hold most of the later one's words.
    """
    names = [each.name or f"#{number}" for number, each in enumerate(documents)]
    text_of_name: dict[str, str] = {}
    text_of_sentence: dict[bytes, str] = {}
    for name, document in zip(names, documents, strict=True):
        sentences = _long_sentences(document)
        shared: Counter[str] = Counter()
        for sentence in sentences.keys() & text_of_sentence.keys():
            shared[text_of_sentence[sentence]] += sentences[sentence]
        size, nearest = max(((size, text) for text, size in shared.items()), default=(0, name))
        is_version = size >= _MIN_DOCUMENT_LENGTH and 2 * size > sum(sentences.values())
        text = text_of_name.setdefault(name, nearest if is_version else name)
        for sentence in sentences:
            text_of_sentence.setdefault(sentence, text)
    return [
        each if each.name == text_of_name[name] else each.replace(name=text_of_name[name])
        for name, each in zip(names, documents, strict=True)
    ]


def repetition(documents: Sequence[Document]) -> int:
    """Under how many names the average sentence is, to the nearest whole number."""
    lengths: dict[bytes, int] = {}
    of_names: dict[int, set[bytes]] = {}
    for name, document in zip(number_texts(d.name for d in documents), documents, strict=True):
        sentences = _long_sentences(document)
        lengths |= sentences
        of_names.setdefault(name, set()).update(sentences)
    total = sum(lengths[sentence] for sentences in of_names.values() for sentence in sentences)
    return round(total / sum(lengths.values())) if lengths else 1


def number_texts(names: Iterable[str]) -> list[int]:
    """The text of each document, from 0. Those with one name, such as excerpts, are of one text."""
    texts: dict[str | int, int] = {}
    return [texts.setdefault(name or number, len(texts)) for number, name in enumerate(names)]


def assign_folds(names: Iterable[str], n_folds: int) -> list[int]:
    """The fold of each document. Those of one text share a fold."""
    return [text % n_folds for text in number_texts(names)]


def _long_sentences(document: Document) -> dict[bytes, int]:
    """The length of each, by a hash of its case-folded words."""
    import hashlib

    words = document.lexicon.hashes(folded=True)[document.form]
    edges = document.sentence_starts.tolist()
    return {
        hashlib.blake2b(words[start:end].tobytes(), digest_size=8).digest(): end - start
        for start, end in pairwise(edges)
        if end - start >= _MIN_SENTENCE_LENGTH
    }
