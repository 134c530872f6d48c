"""Inducing word knowledge: vectors, classes by k-means, pronoun affinities and semantics."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from corefx._core.mining.numbering import Numbering
from corefx.base.arrays import Floats, Hashes, Ints, Longs
from corefx.base.errors import CorefxWarning
from corefx.base.parallel import Start
from corefx.knowledge.keys import find_rows
from corefx.knowledge.words import CLASS_COUNTS, VECTOR_LENGTH, WordKnowledge
from corefx.mining.affinity import Choices, induce_traits
from corefx.mining.observations import Observations
from corefx.mining.semantics import induce_semantics
from corefx.mining.vectors import induce_vectors

MAX_WORDS = 40_000
MIN_FREQUENCY = 5
# More text than this would improve the common words little, at a cost in time and memory.
MAX_TOKENS = 50_000_000
PASSAGE_TOKENS = 4_000_000
MAX_K_MEANS_ITERATIONS = 15


class Stored(Protocol):
    def __call__(self, *fields: str) -> Iterator[list[Any]]:
        """Some fields of each batch's `Extract`."""


def induce_words(stored: Stored, start: Start) -> WordKnowledge:
    """What the first MAX_TOKENS of a corpus say about its commonest words."""
    seen, counts, n_batches = _count_words(stored)
    hashes, frequency = _commonest_words(seen, counts)
    if len(hashes) == 1:
        return WordKnowledge.empty()
    choices: list[Choices] = []

    def passages() -> Iterator[Ints]:
        waiting: list[Ints] = []
        for word_hashes, places, listed in islice(
            stored("word_hashes", "words", "choices"), n_batches
        ):
            tokens = find_rows(hashes, word_hashes)[places]
            trait, first, last, placement = listed
            choices.append(
                Choices(trait[:, :1].copy(), tokens[first], tokens[last], placement.copy())
            )
            if sum(map(len, waiting)) >= PASSAGE_TOKENS:
                yield np.concatenate(waiting)
                waiting = []
            waiting.append(tokens)
        yield np.concatenate(waiting)

    unobserved: set[int] = set()

    def observations() -> Iterator[Observations]:
        for number, (found,) in enumerate(islice(stored("observations"), n_batches)):
            if found is None:
                unobserved.add(number)
            else:
                yield found

    # Threads would add up in a different order each time, and the same text must give one table.
    with threadpool_limits(1), warnings.catch_warnings():
        # Equal vectors may leave some classes empty, which does no harm.
        warnings.simplefilter("ignore", ConvergenceWarning)
        vectors = induce_vectors(passages(), frequency, start)
        quantised = np.rint(vectors * VECTOR_LENGTH).astype(np.int8)
        semantics = start(partial(induce_semantics, observations, hashes, quantised))
        classes = _induce_classes(vectors)
        traits = induce_traits(choices, classes[:, -1])
        words = WordKnowledge(hashes, quantised, classes, traits, semantics())
    if unobserved:
        warnings.warn(
            f"{len(unobserved):,} batches were stored by corefx 0.1.0 and add nothing to the "
            "semantics of words: delete the work folder to have them parsed again",
            CorefxWarning,
            stacklevel=2,
        )
    return words


def _count_words(stored: Stored) -> tuple[Hashes, Longs, int]:
    """The words of the first batches, up to MAX_TOKENS, their counts, and how many batches."""
    numbering, n_tokens = Numbering(), 0
    distinct, numbers, counts = [], [], []
    for hashes, places in stored("word_hashes", "words"):
        found, new = numbering.add(hashes)
        distinct.append(hashes[new])
        numbers.append(found)
        counts.append(np.bincount(places))
        n_tokens += len(places)
        if n_tokens >= MAX_TOKENS:
            break
    totals = np.bincount(np.concatenate(numbers), np.concatenate(counts))
    return np.concatenate(distinct), totals.astype(np.int64), len(counts)


def _commonest_words(hashes: Hashes, frequency: Longs) -> tuple[Hashes, Longs]:
    """Their hashes, rising from the 0 that stands for all others, and their frequencies."""
    frequency = frequency + 2 * MAX_TOKENS * (hashes == 0)
    common = np.flatnonzero(frequency >= MIN_FREQUENCY)
    common = common[hashes[common].argsort()]
    kept = common[np.sort(np.argsort(-frequency[common], kind="stable")[: MAX_WORDS + 1])]
    return hashes[kept], frequency[kept]


def _induce_classes(vectors: Floats) -> NDArray[np.int16]:
    """Each word's class at every grain; row 0 keeps class 0."""
    classes = np.zeros((len(vectors), len(CLASS_COUNTS)), dtype=np.int16)
    for grain, count in enumerate(CLASS_COUNTS):
        classes[1:, grain] = 1 + _k_means(vectors[1:], count)
    return classes


def _k_means(vectors: Floats, count: int) -> Longs:
    if len(vectors) <= count:
        return np.arange(len(vectors))
    # Small classes settle soonest. The most iterations would lower their spread by under 2%.
    iterations = min(math.ceil(math.sqrt(len(vectors) / count)), MAX_K_MEANS_ITERATIONS)
    k_means = KMeans(count, init="random", n_init=1, max_iter=iterations, random_state=0)
    return np.asarray(k_means.fit_predict(vectors), dtype=np.int64)
