"""Inducing word knowledge: vectors by PPMI and a truncated SVD, then classes by k-means."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from corefx.base.arrays import Floats, Hashes, Ints, Longs
from corefx.base.errors import CorefxWarning
from corefx.knowledge.words import CLASS_COUNTS, DIMENSIONS, VECTOR_LENGTH, WordKnowledge
from corefx.mining.affinity import Choices, induce_traits
from corefx.mining.extraction import Extract
from corefx.mining.observations import Observations
from corefx.mining.semantics import induce_semantics

MAX_WORDS = 40_000
MIN_FREQUENCY = 5
# More text than this would improve the common words little, at a cost in time and memory.
MAX_TOKENS = 50_000_000
PASSAGE_TOKENS = 4_000_000
# A word's contexts are counted at about this many of its occurrences.
MAX_SAMPLES = 2000
CONTEXT_WORDS = 6000
# Words this frequent say much about a word beside them, and nothing about one further off.
FUNCTION_WORDS = 80
# The offsets that are counted together, and their weight. Neighbours tell a word's kind,
# the wider window its topic.
WINDOW = (-5, -4, -3, -2, 2, 3, 4, 5)
WEIGHTS = {(-2,): 0.8, (-1,): 1.0, (1,): 1.0, (2,): 0.8, WINDOW: 0.5}
CONTEXT_SMOOTHING = 0.75
OVERSAMPLING = 16
POWER_ITERATIONS = 4
K_MEANS_ITERATIONS = 15


def induce_words(extracts: Callable[[], Iterable[Extract]]) -> WordKnowledge:
    """What the first MAX_TOKENS of a corpus say about its commonest words. It is read 5 times."""
    hashes, frequency = _commonest_words(_opening(extracts()))
    if len(hashes) == 1:
        return WordKnowledge.empty()
    choices: list[Choices] = []
    n_unobserved = 0

    def passages() -> Iterator[Ints]:
        nonlocal n_unobserved
        waiting: list[Ints] = []
        for extract in _opening(extracts()):
            tokens, batch = extract.numbered(hashes)
            choices.append(batch)
            n_unobserved += extract.observations is None
            if sum(map(len, waiting)) >= PASSAGE_TOKENS:
                yield np.concatenate(waiting)
                waiting = []
            waiting.append(tokens)
        yield np.concatenate(waiting)

    vectors = _induce_vectors(passages(), frequency)
    classes = _induce_classes(vectors)
    quantised = np.rint(vectors * VECTOR_LENGTH).astype(np.int8)
    words = WordKnowledge(hashes, quantised, classes, induce_traits(choices, classes[:, -1]))
    if n_unobserved:
        warnings.warn(
            f"{n_unobserved:,} batches were stored by corefx 0.1.0 and add nothing to the "
            "semantics of words: delete the work folder to have them parsed again",
            CorefxWarning,
            stacklevel=2,
        )

    def observations() -> Iterator[Observations]:
        found = (extract.observations for extract in _opening(extracts()))
        return (each for each in found if each is not None)

    return replace(words, semantics=induce_semantics(observations, words))


def _opening(extracts: Iterable[Extract]) -> Iterator[Extract]:
    tokens = 0
    for extract in extracts:
        yield extract
        tokens += len(extract.words)
        if tokens >= MAX_TOKENS:
            return


def _commonest_words(extracts: Iterable[Extract]) -> tuple[Hashes, Longs]:
    """Their hashes, rising from the 0 that stands for all others, and their frequencies."""
    seen, counts = [np.zeros(1, dtype=np.uint64)], [np.array([2.0 * MAX_TOKENS])]
    for extract in extracts:
        seen.append(extract.word_hashes)
        counts.append(np.bincount(extract.words))
    hashes, places = np.unique(np.concatenate(seen), return_inverse=True)
    frequency = np.bincount(places, np.concatenate(counts)).astype(np.int64)
    kept = np.sort(np.argsort(-frequency, kind="stable")[: MAX_WORDS + 1])
    kept = kept[frequency[kept] >= MIN_FREQUENCY]
    return hashes[kept], frequency[kept]


def _induce_vectors(passages: Iterable[Ints], frequency: Longs) -> Floats:
    """A unit vector for each word, from passages of word numbers in which 0 is any other word."""
    contexts = _weighted_contexts(passages, frequency)
    vectors = np.zeros((len(frequency), DIMENSIONS), dtype=np.float32)
    principal = _principal_components(contexts)
    vectors[1:, : principal.shape[1]] = (principal - principal.mean(axis=0))[1:]
    return _unit_rows(vectors)


def _induce_classes(vectors: Floats) -> NDArray[np.int16]:
    """Each word's class at every grain; row 0 keeps class 0."""
    classes = np.zeros((len(vectors), len(CLASS_COUNTS)), dtype=np.int16)
    for grain, count in enumerate(CLASS_COUNTS):
        classes[1:, grain] = 1 + _k_means(vectors[1:], count)
    return classes


def _weighted_contexts(passages: Iterable[Ints], frequency: Longs) -> Any:
    """A sparse matrix of words by contexts, holding positive pointwise mutual information."""
    by_frequency = 1 + np.argsort(-frequency[1:], kind="stable")[: CONTEXT_WORDS - 1]
    rank = np.zeros(len(frequency), dtype=np.uint32)
    rank[by_frequency] = np.arange(1, len(by_frequency) + 1)
    content_rank = np.where(rank > FUNCTION_WORDS, rank, 0)
    shape = len(frequency), CONTEXT_WORDS
    counts = {offsets: sparse.csr_array(shape, dtype=np.float32) for offsets in WEIGHTS}
    random, share = np.random.default_rng(0), MAX_SAMPLES / frequency
    for words in passages:
        sampled = np.flatnonzero(random.random(len(words)) < share.take(words))
        for offsets in WEIGHTS:
            context = (content_rank if offsets == WINDOW else rank).take(words)
            around = np.stack([context.take(sampled + step, mode="clip") for step in offsets])
            counts[offsets] += _count_contexts(words[sampled], around, shape)
    blocks = [weight * _positive_pmi(counts.pop(offsets)) for offsets, weight in WEIGHTS.items()]
    # SciPy 1.11 stacks arrays into a matrix, whose sums would have two axes.
    matrix = sparse.csr_array(sparse.hstack(blocks, format="csr"))
    # Without this, the components would describe the frequent words alone.
    length = np.sqrt(matrix.power(2).sum(axis=1))
    matrix.data /= np.repeat(np.maximum(length, 1e-9) ** 0.75, np.diff(matrix.indptr))
    return matrix


def _count_contexts(words: Ints, around: NDArray[np.uint32], shape: tuple[int, int]) -> Any:
    cells = words.astype(np.uint32) * np.uint32(shape[1]) + around
    cell, count = np.unique(cells[around > 0], return_counts=True)
    row, column = np.divmod(cell.astype(np.int32), shape[1])
    return sparse.csr_array((count.astype(np.float32), (row, column)), shape=shape)


def _positive_pmi(counts: Any) -> Any:
    context = counts.sum(axis=0) ** CONTEXT_SMOOTHING
    expected = np.repeat(counts.sum(axis=1), np.diff(counts.indptr)) * context[counts.indices]
    pmi = np.log(counts.data * context.sum() / expected)
    # One chance meeting is weak evidence, however surprising.
    counts.data = np.maximum(pmi, 0) * counts.data / (counts.data + 1)
    counts.eliminate_zeros()
    return counts


def _principal_components(matrix: Any) -> Floats:
    """The leading left singular vectors, times the roots of their values."""
    left, values, _ = randomized_svd(
        matrix,
        DIMENSIONS,
        n_oversamples=OVERSAMPLING,
        n_iter=POWER_ITERATIONS,
        random_state=0,
    )
    return np.asarray(left * np.sqrt(values), dtype=np.float32)


def _k_means(vectors: Floats, count: int) -> Longs:
    if len(vectors) <= count:
        return np.arange(len(vectors))
    k_means = KMeans(count, init="random", n_init=1, max_iter=K_MEANS_ITERATIONS, random_state=0)
    # Threads would add up in a different order each time, and the same text must give one table.
    with threadpool_limits(1, "openmp"), warnings.catch_warnings():
        # Equal vectors may leave some classes empty, which does no harm.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return np.asarray(k_means.fit_predict(vectors), dtype=np.int64)


def _unit_rows(vectors: Floats) -> Floats:
    length = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(length, 1e-9), dtype=np.float32)
