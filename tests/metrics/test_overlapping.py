import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from corefx import Document, InputError, score
from corefx.document.mentions import Mentions
from corefx.formats.scanned import merge_adjacent
from corefx.metrics.overlapping import overlaps

TOKEN_SETS = st.lists(
    st.frozensets(st.integers(0, 7), min_size=1), min_size=1, max_size=6, unique=True
)


def document_of(token_sets):
    pieces = [merge_adjacent([(n, n + 1) for n in sorted(tokens)]) for tokens in token_sets]
    mentions = Mentions.build(
        [spans[0][0] for spans in pieces],
        [spans[-1][1] for spans in pieces],
        head=list(map(max, token_sets)),
        parts={row: spans for row, spans in enumerate(pieces) if len(spans) > 1},
    )
    return Document.from_sentences([["a"] * 8]).replace(mentions=mentions)


def tokens_of(mentions):
    return [{n for span in mentions.pieces(m) for n in range(*span)} for m in range(len(mentions))]


@given(TOKEN_SETS, TOKEN_SETS)
def test_overlaps_are_those_of_the_sets_of_tokens(key, response):
    key, response = document_of(key), document_of(response)
    ours, theirs = tokens_of(key.mentions), tokens_of(response.mentions)
    found = overlaps(
        key.mentions, np.ones(len(ours), bool), response.mentions, np.ones(len(theirs), bool)
    )
    assert list(zip(*found, strict=True)) == [
        (row, column, len(one & other), max(one) in other)
        for row, one in enumerate(ours)
        for column, other in enumerate(theirs)
        if one & other
    ]
    shared = np.array([[len(one & other) for other in theirs] for one in ours])
    best = shared[linear_sum_assignment(shared, maximize=True)].sum()
    assert score(key, response, singletons="keep").mor.recall == best / sum(map(len, ours))


def nested(count, shift):
    depth = np.arange(count)
    head = np.full(count, count)
    mentions = Mentions.build(depth + shift, 2 * count + 1 - depth, entity=depth // 2, head=head)
    words = [["a"] * (2 * count + 1)]
    return Document.from_sentences(words, name="deep").replace(mentions=mentions)


def test_deep_nesting_is_scored_or_refused_at_once():
    assert score(nested(20_000, 0), nested(20_000, 0)).mor == (1, 1, 1)
    assert score(nested(300, 0), nested(300, 1), match="head").mentions == (1, 1, 1)
    with pytest.raises(InputError, match="'deep': 400,000,000 pairs of unequal mentions overlap"):
        score(nested(20_000, 0), nested(20_000, 1)).to_dict()
