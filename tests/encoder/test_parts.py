"""The graph, the windows, the evidence and the gradients, each against a plain twin."""

import re
from functools import partial
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import erf, log_softmax, logsumexp

from corefx import Document
from corefx.base.arrays import as_ints
from corefx.encoder import fitting
from corefx.encoder.backprop import gradients, new_network
from corefx.encoder.links import Pairs
from corefx.encoder.network import Inputs, Network, Sizes
from corefx.encoder.passages import STEPS_PER_NAT, read_passage, token_vectors
from corefx.encoder.spans import _cut_arcs, _cut_child, choose_spans
from corefx.encoder.windows import MAX_CONTEXT, MAX_SUBWORDS, _unspaced_runs, windows
from tests.encoder.tiny import HEADS, WIDTH, random_weights


def roberta(ids, n_layers=3):
    """Each layer's states, and all heads' attention weights."""
    weights = {name: array.astype(float) for name, array in random_weights().items()}

    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    ids = [0, *ids, 2]
    rows = {"word": ids, "position": 2 + np.arange(len(ids)), "token_type": 0}
    x = sum(weights[f"embeddings.{kind}_embeddings.weight"][row] for kind, row in rows.items())
    x, states, attention = norm(x, "embeddings"), [], []
    for layer in (f"encoder.layer.{number}" for number in range(n_layers)):
        q, k, v = (
            np.hsplit(dense(x, f"{layer}.attention.self.{part}"), HEADS)
            for part in ("query", "key", "value")
        )
        scores = [a @ b.T / np.sqrt(WIDTH / HEADS) for a, b in zip(q, k, strict=True)]
        attention += list(shares := np.exp(log_softmax(scores, axis=2)))
        mixed = dense(np.hstack(shares @ v), f"{layer}.attention.output.dense")
        x = norm(x + mixed, f"{layer}.attention.output")
        inner = dense(x, f"{layer}.intermediate.dense")
        inner *= (1 + erf(inner / np.sqrt(2))) / 2
        states.append(x := norm(x + dense(inner, f"{layer}.output.dense"), f"{layer}.output"))
    return np.array(states), np.array(attention)


def test_a_passage_has_the_vectors_and_the_attention_of_a_plain_transformer(transformer):
    document = Document.from_sentences([["Ada", "Li", "said", "that", "she", "won", "."]])
    (window,) = windows(document, transformer.tokenize)
    states = transformer.run(window.ids)
    is_head, ends = np.array([1, 0, 0, 0, 1, 0, 0], dtype=bool), as_ints([1, 1, 2, 3, 4, 5, 6])
    passage = read_passage(window, states, token_vectors(window, states), is_head, ends)
    layers, attention = roberta(window.ids)
    means = np.hstack([layers[0], layers[1:].mean(axis=0)])
    wanted = (means[window.first + 1] + means[window.last + 1]) / 2
    assert passage.vectors == pytest.approx(wanted, abs=0.01)
    name, she = slice(1, window.last[1] + 2), window.first[4] + 1
    found = -(passage.attention / STEPS_PER_NAT)
    assert found[1, 0] == pytest.approx(np.log(attention[:, she, name].sum(axis=1)), abs=0.05)
    assert found[0, 1] == pytest.approx(np.log(attention[:, name, she].mean(axis=1)), abs=0.05)


def test_words_are_spaced_as_in_print():
    words = re.findall(
        r"\S+", '" I do n’t know , " Ada ( 36 ) said of Tom \'s well - known “ plan ” .'
    )
    printed = " ".join(map("".join, _unspaced_runs(words)))
    assert printed == '"I don\'t know," Ada (36) said of Tom\'s well-known "plan".'


WORDS = st.sampled_from(
    ["the", "she", ".", '"', "-", "", " ", "<s>", "\0", "😀" * 99, "harbour" * 4]
)


@given(st.lists(st.lists(WORDS, min_size=1, max_size=60), max_size=8))
def test_windows_own_each_token_once_within_their_limits(transformer, sentences):
    document = Document.from_sentences(sentences)
    found = list(windows(document, transformer.tokenize))
    edges = [0, *(window.end for window in found)]
    assert [window[1:3] for window in found] == list(pairwise(edges)) and edges[-1] == len(document)
    for context, start, end, ids, first, last in found:
        assert 0 <= context <= start < end and len(first) == end - context
        assert len(ids) <= MAX_SUBWORDS and first[start - context] <= MAX_CONTEXT
        assert ((first >= 0) & (first <= last) & (last < len(ids))).all()


def test_windows_end_with_sentences_and_start_with_context(transformer):
    document = Document.from_sentences([["she", "the", "he"] * 10] * 30)
    found = [window[:3] for window in windows(document, transformer.tokenize)]
    assert found == [(0, 0, 360), (300, 360, 660), (600, 660, 900)]


@given(st.data())
def test_cut_arcs_are_counted_as_by_a_loop(data):
    size = data.draw(st.integers(1, 8))
    rows = st.lists(
        st.tuples(st.integers(-1, size - 1), st.booleans()), min_size=size, max_size=size
    )
    parent, is_minor = map(np.array, zip(*data.draw(rows), strict=True))
    first, last = np.triu_indices(size)
    counts = np.transpose(_cut_arcs(parent, is_minor, first, last)).tolist()
    labels = 1 + np.arange(size)
    left, right = (
        _cut_child(parent, is_minor, labels, first, edge, step)
        for edge, step in ((first, -1), (last, 1))
    )
    words = np.flatnonzero(~is_minor)
    for index, (a, b) in enumerate(zip(first, last, strict=True)):
        children = [word for word in words if a <= parent[word] <= b]
        roots = sum(a <= word <= b and word not in children for word in words)
        assert counts[index] == [roots, sum(c < a for c in children), sum(c > b for c in children)]
        own = [word + 1 for word in words if parent[word] == a]
        assert left[index] == max((each for each in own if each <= a), default=0)
        assert right[index] == min((each for each in own if each > b + 1), default=0)


def test_a_head_with_doubtful_edges_keeps_one_span_and_none_cross():
    rows = [(0, 1, 1, 0.3), (0, 3, 1, 0.35), (3, 4, 4, 0.34), (4, 4, 4, 0.2), (6, 6, 6, 0.4)]
    *members, probabilities = zip(*rows, strict=True)
    chosen = choose_spans(as_ints(members), np.array(probabilities), 0.5)
    assert chosen.T.tolist() == [[0, 3, 1], [4, 4, 4]]


@pytest.mark.parametrize("task", ["spans", "links"])
def test_gradients_agree_with_finite_differences(task):
    rng = np.random.default_rng(0)
    members = as_ints([[0, 0, 1, 0, 2], [1, 2, 2, 3, 3], [1, 0, 2, 3, 2]][: 2 + (task == "spans")])
    sizes = Sizes(len(members), 3, 4, 2, 5, 2 * (task == "links"))
    shapes = new_network(sizes, 6, 5, rng).weights.items()
    network = Network({name: rng.normal(0, 0.5, each.shape) for name, each in shapes})
    items = Inputs(rng.normal(size=(4, 3)), rng.integers(4, size=(4, 2), dtype=np.uint16))
    tuples = Inputs(rng.normal(size=(5, 2)), rng.integers(5, size=(5, 3), dtype=np.uint16))
    is_right, offsets = np.array([0, 1, 1, 0, 1], dtype=bool), rng.normal(size=5)
    types = as_ints([0, -1, 1, 1])

    def loss():
        parts, outputs = network.embed(network.units(items))
        scores = network.scores(network.hidden(parts, members, tuples), outputs, members) + offsets
        if task == "spans":
            return 2 * np.logaddexp(0, np.where(is_right, -scores, scores)).sum()
        total = -0.3 * log_softmax(outputs[:, 1:], axis=1)[[0, 2, 3], [0, 1, 1]].sum()
        for own in (members[1] == later for later in (1, 2, 3)):
            right = scores[own & is_right]
            total += logsumexp([0, *scores[own]]) - logsumexp(right if len(right) else [0])
        return total

    example = fitting.LinkExample(
        *[None] * 3, types, Pairs(members, *[None] * 3, offsets, 0), is_right
    )
    slopes = {
        "spans": partial(fitting.span_loss, is_right, offsets, 2),
        "links": partial(fitting.link_loss, example),
    }
    found = gradients(network, items, members, tuples, slopes[task], np.ones_like)
    for name, weights in network.weights.items():
        direction, before = 1e-4 * rng.normal(size=weights.shape), weights.copy()
        weights += direction
        above = loss()
        weights -= 2 * direction
        change = (above - loss()) / 2
        weights[:] = before
        assert (found[name] * direction).sum() == pytest.approx(change, rel=0.02, abs=2e-6), name
