"""Learning the endings that names take, from their lemmas."""

from __future__ import annotations

from collections import defaultdict
from os.path import commonprefix

import numpy as np

from corefx.document.document import Document
from corefx.text.learning.privacy import MIN_DOCUMENTS, Sharing

# In Russian about half of the names differ from their lemmas; in English and Spanish few do.
_MIN_INFLECTED_SHARE = 0.2
_MIN_NAMES = 3
_MAX_ENDING = 3


def learn_name_endings(corpus: Document, sharing: Sharing) -> tuple[str, ...]:
    """What sets names apart from their lemmas, on either side. None if few names inflect."""
    names = np.flatnonzero((corpus.upos == corpus.lexicon.find("PROPN")) & (corpus.lemma > 0))
    folded = corpus.lexicon.hashes(folded=True)
    inflected = names[folded[corpus.form[names]] != folded[corpus.lemma[names]]]
    if len(inflected) <= _MIN_INFLECTED_SHARE * len(names):
        return ()
    stems: dict[str, set[str]] = defaultdict(set)
    documents: dict[str, set[int]] = defaultdict(set)
    for token in inflected.tolist():
        pair = [corpus.lexicon[column[token]].lower() for column in (corpus.form, corpus.lemma)]
        stem = commonprefix(pair)  # noqa: RUF071
        for ending in (word[len(stem) :] for word in pair):
            if ending.isalpha() and len(ending) <= _MAX_ENDING:
                stems[ending].add(stem)
                documents[ending].add(int(sharing.document_of_token[token]))
    return tuple(
        ending
        for ending in sorted(stems)
        if len(stems[ending]) >= _MIN_NAMES and len(documents[ending]) >= MIN_DOCUMENTS
    )
