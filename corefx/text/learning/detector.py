"""Training the mention detector."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from corefx._core.document.columns import find_heads
from corefx._core.text.classifier import AdaGrad
from corefx._core.text.detector import EDGE_VIEW, HEAD_VIEW, Finder, assign_slots
from corefx._core.text.words import Tokens
from corefx.base.arrays import Ints, as_ints
from corefx.document.document import ROOT, Document
from corefx.document.mentions import Mentions
from corefx.text.detector import N_SLOTS, Detector, read_parsed
from corefx.text.hiding import plain_words
from corefx.text.learning import templates
from corefx.text.learning.linear import Learner, shuffled
from corefx.text.learning.privacy import mask_rare_words, number_documents
from corefx.text.linear import all_sentences
from corefx.text.vocabulary import COLUMN, Vocabulary

_MAX_WEIGHTS = 1 << 17
_RULE = partial(AdaGrad, rate=0.22, inertia=0.5)


def train_detector(
    examples: Sequence[Sequence[Document]], vocabulary: Vocabulary, n_passes: int, seed: int
) -> Detector:
    """Learn the mentions of parsed documents. Zeros and discontinuous mentions are beyond it.

    An example holds the versions of one document.
    """
    tokens, slots = _gather(examples, vocabulary)
    size = min(tokens.size * 2, _MAX_WEIGHTS)
    heads = Learner(templates.HEADS, HEAD_VIEW, N_SLOTS, 2 * size, _RULE)
    lefts = Learner(templates.LEFTS, EDGE_VIEW, N_SLOTS, size // 2, _RULE)
    rights = Learner(templates.RIGHTS, EDGE_VIEW, N_SLOTS, size, _RULE)
    finder = Finder(heads.kernel, lefts.kernel, rights.kernel, tokens)
    for batch in shuffled(all_sentences(tokens), n_passes, seed):
        finder.learn(batch, slots)
    return Detector(heads.freeze(), lefts.freeze(), rights.freeze())


def _gather(examples: Sequence[Sequence[Document]], vocabulary: Vocabulary) -> tuple[Tokens, Ints]:
    """One table of all the documents' words, and the mentions in each word's slots."""
    tables, starts, spans, size = [], [np.zeros(1, dtype=np.int32)], [], 0
    sources, n_sources = [], 0
    for document, is_new in ((each, not n) for some in examples for n, each in enumerate(some)):
        words, kept = plain_words(document)
        if is_new:
            first_source = n_sources
        sources.append(first_source + number_documents([words]))
        n_sources = max(n_sources, sources[-1].max(initial=0) + 1)
        table = read_parsed(words, vocabulary)
        table.parent[table.parent != ROOT] += size
        tables.append(table)
        starts.append(words.sentence_starts[1:] + size)
        spans.append(_word_spans(document.mentions, words, kept) + size)
        size += len(words)
    tokens = Tokens(np.concatenate(starts))
    np.concatenate([table.atoms for table in tables], out=tokens.atoms)
    np.concatenate([table.parent for table in tables], out=tokens.parent)
    mask_rare_words(tokens.atoms[:, COLUMN["word"]], np.concatenate(sources))
    return tokens, assign_slots(tokens, *np.concatenate(spans, axis=1))


def _word_spans(mentions: Mentions, words: Document, kept: Ints | None) -> Ints:
    """Rows of the head, start and end of the continuous mentions, counted in words."""
    edges = np.delete(np.stack([mentions.start, mentions.end]), list(mentions.parts), axis=1)
    if kept is not None:
        edges = as_ints(np.searchsorted(kept, edges))
    start, end = as_ints(edges[:, edges[0] < edges[1]])
    is_minor = (words.upos == words.lexicon.find("PUNCT")).view(np.uint8)
    return np.stack([find_heads(words.parent, is_minor, start, end), start, end])
