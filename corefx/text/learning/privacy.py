"""Keeping what only one document says out of a model.

A rare name, number or address identifies its document, whether it is stored in clear or as a hash
that anyone can compare with a guess.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from corefx.base.arrays import Bools, Ints, as_ints
from corefx.document.document import Document

MIN_DOCUMENTS = 2
_MIN_WORDS = 3
# A treebank that marks no documents is read as a single long one.
_MAX_DOCUMENT_LENGTH = 10_000
# Fewer documents than this would share too few tags and endings to learn from.
SMALL_CORPUS = 5
_UNIVERSAL_TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)

Values = NDArray[np.integer]


def number_documents(documents: Sequence[Document]) -> Ints:
    """The document of each token, when they are joined. A very long one counts as several."""
    pieces = [-(-len(document) // _MAX_DOCUMENT_LENGTH) for document in documents]
    firsts = np.cumsum([0, *pieces])
    return as_ints(
        np.concatenate(
            [
                first + np.arange(len(document)) * count // max(len(document), 1)
                for document, count, first in zip(documents, pieces, firsts, strict=False)
            ]
        )
    )


def count_distinct(values: Values, owners: Values, size: int) -> Ints:
    """For each value below `size`, the number of distinct owners that it occurs with."""
    pairs = np.unique(values.astype(np.int64) << 32 | owners)
    return as_ints(np.bincount(pairs >> 32, minlength=size))


def mask_rare_words(hashes: Values, document_of_token: Ints) -> None:
    """Give each word of a single document a hash that depends only on where it first stands."""
    distinct, first, word = np.unique(hashes, return_index=True, return_inverse=True)
    is_rare = count_distinct(word, document_of_token, len(distinct)) < MIN_DOCUMENTS
    masks = np.random.default_rng(0).integers(2**32, size=len(hashes))[first]
    hashes[:] = np.where(is_rare, masks, distinct)[word]


class Sharing:
    """Which things several documents of a corpus have in common."""

    def __init__(self, corpus: Document, document_of_token: Ints) -> None:
        self.document_of_token = document_of_token
        self._words = corpus.lexicon.hashes(folded=True).astype(np.uint32)[corpus.form]
        self._is_small = document_of_token.max(initial=0) + 1 < SMALL_CORPUS

    def is_shared(self, values: Values, tokens: Values | None = None) -> Bools:
        """Whether several documents have each value or, in a small corpus, several words do.

        There is a value for each of `tokens`, which by default are all.
        """
        rows = slice(None) if tokens is None else tokens
        distinct, number = np.unique(values, return_inverse=True)
        n_documents = count_distinct(number, self.document_of_token[rows], len(distinct))
        is_shared = n_documents >= MIN_DOCUMENTS
        if self._is_small:
            is_shared |= count_distinct(number, self._words[rows], len(distinct)) >= _MIN_WORDS
        return np.asarray(is_shared[number])


def without_rare_annotation(corpus: Document, sharing: Sharing) -> Document:
    """The corpus with a neutral value for each tag, feature and relation that is not shared."""
    lexicon = corpus.lexicon.copy()
    is_universal = np.isin(corpus.upos, [lexicon.find(tag) for tag in _UNIVERSAL_TAGS])
    upos = np.where(is_universal | sharing.is_shared(corpus.upos), corpus.upos, lexicon.add("X"))
    xpos = corpus.xpos * sharing.is_shared(corpus.xpos)
    deprel = np.where(sharing.is_shared(corpus.deprel), corpus.deprel, lexicon.add("dep"))
    bundles, bundle_of_token = np.unique(corpus.feats, return_inverse=True)
    features = [bundle.split("|") for bundle in corpus.strings(bundles)]
    shared = _shared_features(features, bundle_of_token, sharing)
    kept = lexicon.add_all("|".join(filter(shared.__contains__, each)) for each in features)
    return corpus.replace(
        lexicon=lexicon,
        upos=as_ints(upos),
        xpos=as_ints(xpos),
        feats=kept[bundle_of_token],
        deprel=as_ints(deprel),
    )


def _shared_features(
    bundles: list[list[str]], bundle_of_token: Values, sharing: Sharing
) -> set[str]:
    names, numbers = np.unique([name for each in bundles for name in each], return_inverse=True)
    sizes = as_ints([len(each) for each in bundles])
    counts = sizes[bundle_of_token]
    tokens = np.repeat(np.arange(len(counts)), counts)
    ends = sizes.cumsum()[bundle_of_token] - counts.cumsum()
    features = numbers[ends[tokens] + np.arange(len(tokens))]
    return set(names[np.unique(features[sharing.is_shared(features, tokens)])].tolist())
