"""Training the mention detector."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from corefx._core.document.batch import Batch
from corefx._core.document.columns import find_heads
from corefx._core.document.lexicon import string_hash
from corefx._core.text.classifier import AdaGrad
from corefx._core.text.detector import SpanFinder
from corefx._core.text.span_views import EDGE_VIEW, HEAD_VIEW, assign_slots
from corefx._core.text.words import Tokens
from corefx.base.arrays import Ints, as_ints
from corefx.document.document import Document
from corefx.document.mentions import Mentions
from corefx.text.detector import N_SLOTS, Detector
from corefx.text.learning import templates
from corefx.text.learning.linear import Learner, shuffled
from corefx.text.learning.privacy import mask_rare_words, number_documents
from corefx.text.linear import all_sentences
from corefx.text.vocabulary import COLUMN, Vocabulary

_MAX_WEIGHTS = 1 << 18
_RULE = partial(AdaGrad, rate=0.22, inertia=0.5)
# A few documents must be able to overrule another corpus's idea of a mention.
_CONTINUING_RULE = partial(AdaGrad, rate=0.4, inertia=0.5)


def train_detector(
    examples: Sequence[Sequence[Document]],
    vocabulary: Vocabulary,
    n_passes: int,
    seed: int,
    start: Detector | None = None,
) -> Detector:
    """Learn the mentions of parsed documents. Zeros and discontinuous mentions are beyond it.

    An example holds the versions of one document. `start` is a detector to continue from.
    """
    tokens, slots = _gather(examples, vocabulary)
    size = min(tokens.size * 2, _MAX_WEIGHTS)
    if start:
        parts = (start.heads, HEAD_VIEW), (start.lefts, EDGE_VIEW), (start.rights, EDGE_VIEW)
        heads, lefts, rights = (
            Learner(old.templates, view, N_SLOTS, size, _CONTINUING_RULE, old)
            for old, view in parts
        )
    else:
        heads = Learner(templates.HEADS, HEAD_VIEW, N_SLOTS, 2 * size, _RULE)
        lefts = Learner(templates.LEFTS, EDGE_VIEW, N_SLOTS, size // 2, _RULE)
        rights = Learner(templates.RIGHTS, EDGE_VIEW, N_SLOTS, size, _RULE)
    finder = SpanFinder(heads.kernel, lefts.kernel, rights.kernel, tokens)
    for batch in shuffled(all_sentences(tokens), n_passes, seed):
        finder.learn(batch, slots)
    return Detector(heads.freeze(), lefts.freeze(), rights.freeze())


def _gather(examples: Sequence[Sequence[Document]], vocabulary: Vocabulary) -> tuple[Tokens, Ints]:
    """One table of all the documents' words, and the mentions in each word's slots."""
    batch, documents = Batch(), [document for versions in examples for document in versions]
    for document in documents:
        batch.add(document, wants_mentions=True)
    tokens = vocabulary.read(batch, for_detector=True)
    tokens.read_syntax()
    spans, sources, n_sources = [], [], 0
    stretches = pairwise(tokens.document_starts)
    for versions in examples:
        source = n_sources + number_documents(versions[:1])
        n_sources = source.max(initial=n_sources) + 1
        for document, (first, stop) in zip(versions, stretches, strict=False):
            spans.append(first + _word_spans(document.mentions, tokens.token[first:stop]))
            sources.append(source[tokens.token[first:stop]])
    mask_rare_words(tokens.atoms[:, COLUMN["word"]], np.concatenate(sources))
    is_minor = (tokens.atoms[:, COLUMN["upos"]] == string_hash("PUNCT") % 2**32).view(np.uint8)
    start, end = as_ints(np.concatenate(spans, axis=1))
    return tokens, assign_slots(tokens, find_heads(tokens.parent, is_minor, start, end), start, end)


def _word_spans(mentions: Mentions, token_of_word: Ints) -> Ints:
    """Rows of the start and of the end of the continuous mentions, counted in words."""
    edges = np.delete(np.stack([mentions.start, mentions.end]), list(mentions.parts), axis=1)
    edges = as_ints(np.searchsorted(token_of_word, edges))
    return as_ints(edges[:, edges[0] < edges[1]])
