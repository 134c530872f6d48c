"""The mention detector."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from corefx._core.text.detector import EDGE_VIEW, HEAD_VIEW, Finder, drop_clashes
from corefx._core.text.words import Tokens
from corefx.base.archive import Section, State
from corefx.base.arrays import as_ints
from corefx.document.document import Document
from corefx.document.mentions import Mentions
from corefx.text.hiding import plain_words
from corefx.text.linear import Frozen, all_sentences, batches
from corefx.text.vocabulary import Vocabulary

N_SLOTS = 2
_VIEWS = {"heads": HEAD_VIEW, "lefts": EDGE_VIEW, "rights": EDGE_VIEW}


@dataclass(frozen=True, eq=False)
class Detector:
    heads: Frozen
    lefts: Frozen
    rights: Frozen

    def detect(self, document: Document, vocabulary: Vocabulary, threshold: float) -> Mentions:
        """The spans that are at least so likely, except those that cross a likelier one."""
        words, kept = plain_words(document)
        if not len(words):
            return Mentions.build()
        tokens = read_parsed(words, vocabulary)
        finder = Finder(self.heads.kernel, self.lefts.kernel, self.rights.kernel, tokens)
        found = [finder.find(batch, threshold) for batch in batches(all_sentences(tokens))]
        spans, chances = (np.concatenate(column) for column in zip(*found, strict=True))
        spans = spans[drop_clashes(spans, as_ints(np.argsort(-chances, kind="stable")), len(words))]
        first, last, head = (spans if kept is None else kept[spans]).T
        return Mentions.build(first, last + 1, head=head)

    def to_state(self) -> State:
        return {name: getattr(self, name).to_state() for name in _VIEWS}

    @classmethod
    def from_state(cls, state: Section) -> Detector:
        return cls(*(Frozen.from_state(state.section(n), v, N_SLOTS) for n, v in _VIEWS.items()))


def read_parsed(words: Document, vocabulary: Vocabulary) -> Tokens:
    tokens = vocabulary.read(words)
    lemma = np.where(words.lemma, words.lemma, words.form)
    tokens.read_syntax(words.lexicon, words.xpos, words.upos, words.deprel, lemma)
    tokens.parent[:] = words.parent
    return tokens
