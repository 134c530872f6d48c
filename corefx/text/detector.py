"""The mention detector, and its training."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from corefx._core.document.columns import find_heads
from corefx._core.text.classifier import AdaGrad
from corefx._core.text.detector import EDGE_VIEW, HEAD_VIEW, Finder, assign_slots, drop_clashes
from corefx._core.text.words import Tokens
from corefx.base.archive import Section, State
from corefx.base.arrays import Ints, as_ints
from corefx.document.document import ROOT, Document
from corefx.document.mentions import Mentions
from corefx.text import templates
from corefx.text.hiding import plain_words
from corefx.text.linear import Frozen, Learner, all_sentences, batches, shuffled
from corefx.text.vocabulary import Vocabulary

_N_SLOTS = 2
_MOST_WEIGHTS = 1 << 17
_RULE = partial(AdaGrad, rate=0.22, inertia=0.5)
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
        tokens = _read(words, vocabulary)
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
        return cls(*(Frozen.from_state(state.section(n), v, _N_SLOTS) for n, v in _VIEWS.items()))


def train_detector(
    documents: Sequence[Document], vocabulary: Vocabulary, n_passes: int, seed: int
) -> Detector:
    """Learn the mentions of parsed documents. Zeros and discontinuous mentions are beyond it."""
    tokens, slots = _gather(documents, vocabulary)
    size = min(tokens.size * 2, _MOST_WEIGHTS)
    heads = Learner(templates.HEADS, HEAD_VIEW, _N_SLOTS, 2 * size, _RULE)
    lefts = Learner(templates.LEFTS, EDGE_VIEW, _N_SLOTS, size // 2, _RULE)
    rights = Learner(templates.RIGHTS, EDGE_VIEW, _N_SLOTS, size, _RULE)
    finder = Finder(heads.kernel, lefts.kernel, rights.kernel, tokens)
    for batch in shuffled(all_sentences(tokens), n_passes, seed):
        finder.learn(batch, slots)
    return Detector(heads.freeze(), lefts.freeze(), rights.freeze())


def _read(words: Document, vocabulary: Vocabulary) -> Tokens:
    tokens = vocabulary.read(words)
    lemma = np.where(words.lemma, words.lemma, words.form)
    tokens.read_syntax(words.lexicon, words.xpos, words.upos, words.deprel, lemma)
    tokens.parent[:] = words.parent
    return tokens


def _gather(documents: Sequence[Document], vocabulary: Vocabulary) -> tuple[Tokens, Ints]:
    """One table of all the documents' words, and the mentions in each word's slots."""
    tables, starts, spans, size = [], [np.zeros(1, dtype=np.int32)], [], 0
    for document in documents:
        words, kept = plain_words(document)
        table = _read(words, vocabulary)
        table.parent[table.parent != ROOT] += size
        tables.append(table)
        starts.append(words.sentence_starts[1:] + size)
        spans.append(_word_spans(document.mentions, words, kept) + size)
        size += len(words)
    tokens = Tokens(np.concatenate(starts))
    np.concatenate([table.atoms for table in tables], out=tokens.atoms)
    np.concatenate([table.parent for table in tables], out=tokens.parent)
    return tokens, assign_slots(tokens, *np.concatenate(spans, axis=1))


def _word_spans(mentions: Mentions, words: Document, kept: Ints | None) -> Ints:
    """Rows of the head, start and end of the continuous mentions, counted in words."""
    edges = np.delete(np.stack([mentions.start, mentions.end]), list(mentions.parts), axis=1)
    if kept is not None:
        edges = as_ints(np.searchsorted(kept, edges))
    start, end = as_ints(edges[:, edges[0] < edges[1]])
    is_minor = (words.upos == words.lexicon.find("PUNCT")).view(np.uint8)
    return np.stack([find_heads(words.parent, is_minor, start, end), start, end])
