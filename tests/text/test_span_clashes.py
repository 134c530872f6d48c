"""The detector's choice among spans that cross, against a twin."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from corefx import Document
from corefx._core.document.batch import Batch
from corefx._core.text import detector
from corefx._core.text.classifier import LIMITS, Linear
from corefx._core.text.span_views import EDGE_VIEW, HEAD_VIEW
from corefx.base.arrays import as_ints
from corefx.document.batch import document_at
from corefx.text.linear import compile_templates
from corefx.text.vocabulary import COLUMN, Vocabulary
from tests.reference.frontend import Model

pytestmark = pytest.mark.kernel
N_WEIGHTS = 4096 + LIMITS["classes"]
HEADS = compile_templates("w.word", HEAD_VIEW)
EDGES = compile_templates("edge.word w.word", EDGE_VIEW)


def without_clashes(likeliest_first):
    """The twin."""
    kept = set()
    for start, end in likeliest_first:
        if not any(start < a < end < b or a < start < b < end for a, b in kept):
            kept.add((start, end))
    return sorted(kept, key=lambda span: (span[0], -span[1]))


@given(st.integers(0, 999), st.integers(4, 14))
def test_of_spans_that_cross_the_likelier_is_kept(seed, size):
    random, batch = np.random.default_rng(seed), Batch()
    document = Document.from_sentences([["word"] * size])
    document = document.replace(parent=as_ints(random.integers(-1, size, size)))
    batch.add(document, wants_mentions=True)
    tokens = Vocabulary().read(batch, for_detector=True)
    tokens.read_syntax()
    tokens.atoms[:, COLUMN["word"]] = random.integers(2**32, size=size)
    # With these weights, a word's scores are the places of its weights.
    locator = Model(HEADS, np.arange(N_WEIGHTS), 2)
    places = np.array([locator.score(tokens.atoms, [word]) for word in range(size)])
    assume(len(np.unique(places)) == places.size)
    edges = Linear(*EDGES, 2, random.integers(-127, 128, N_WEIGHTS, dtype=np.int8), 0.05)
    strengths = random.integers(-10, 20, size)

    def spans(heads, threshold):
        weights = np.full(N_WEIGHTS, -127, dtype=np.int8)
        weights[places[heads, 0]] = strengths[heads]
        detector.SpanFinder(Linear(*HEADS, 2, weights, 0.2), edges, edges, tokens).find(threshold)
        batch.find_heads()
        found = document_at(batch, 0, document).mentions
        return list(zip(found.start.tolist(), found.end.tolist(), strict=True))

    def probability(head):
        """The highest threshold at which its span is found."""
        low, high = 0, 1
        for _ in range(16):
            middle = (low + high) / 2
            low, high = (middle, high) if spans([head], middle) else (low, middle)
        return low

    chances = list(map(probability, range(size)))
    assume(len(set(chances)) == size)
    ranked = [spans([head], 1e-6)[0] for head in np.argsort(chances)[::-1]]
    assert spans(list(range(size)), 1e-6) == without_clashes(ranked)
