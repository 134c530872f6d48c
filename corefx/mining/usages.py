"""The usages of words that get a row of semantics, and what inducing them has in common."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from corefx._core.knowledge.semantics import SemanticClass, Usage
from corefx._core.mining.numbering import Numbering
from corefx._core.mining.observations import Label
from corefx.base.arrays import Bools, Doubles, Hashes, Ints
from corefx.knowledge.keys import find_rows
from corefx.knowledge.semantics import CLASS_ROOM
from corefx.knowledge.words import VECTOR_LENGTH
from corefx.mining.observations import ARTICLES, KIND, LABEL, WORD, Observations, Words, joined

# What fewer articles say may be a detail of one person, and is never kept.
MIN_ARTICLES = 3
MIN_CONTEXT_ARTICLES = 8
MIN_NOUNS_WITH_ENDING = 20
PRONOUN_PRIOR = Usage.AS_SHAPE << 32
"""The key of shape 0, which no name has."""

HUMAN = SemanticClass.HUMAN
OTHER = SemanticClass.OTHER_CLASS
IS_CLASS = np.isin(np.arange(CLASS_ROOM), list(SemanticClass))
IS_THING = IS_CLASS & (np.arange(CLASS_ROOM) != HUMAN)


@dataclass(frozen=True)
class Usages:
    """A row for each usage that enough articles share. Row 0 stands for the others."""

    keys: Hashes
    articles: Doubles
    vectors: Doubles
    """Of each row's word; zeros if it has none."""

    @classmethod
    def shared(cls, observations: Observations, hashes: Hashes, vectors: NDArray[np.int8]) -> Self:
        kind, label = observations[:, KIND], observations[:, LABEL]
        least = np.where(kind > Usage.AS_LAST_WORD, MIN_CONTEXT_ARTICLES, MIN_ARTICLES)
        is_shared = (kind <= max(Usage)) & (observations[:, ARTICLES] >= least)
        seen = observations[is_shared & (label == Label.SEEN)]
        ending, n_nouns = np.unique(observations[kind == Usage.AS_ENDING, WORD], return_counts=True)
        endings = joined(Usage.AS_ENDING, ending[n_nouns >= MIN_NOUNS_WITH_ENDING])
        more = np.append(np.array([0, PRONOUN_PRIOR], dtype=np.uint64), endings)
        keys = np.concatenate([more, joined(seen[:, KIND], seen[:, WORD])])
        articles = np.concatenate([np.ones(len(more)), seen[:, ARTICLES]])
        order = np.argsort(keys)
        halves = joined(0, hashes.astype(np.uint32))
        by_half = np.argsort(halves, kind="stable")
        found = by_half[find_rows(halves[by_half], joined(0, keys[order].astype(np.uint32)))]
        return cls(keys[order], articles[order], vectors[found] / VECTOR_LENGTH)

    def __len__(self) -> int:
        return len(self.keys)

    def of(self, usage: Words | int, words: Words) -> Ints:
        return self._rows.find(joined(usage, words))

    @cached_property
    def _rows(self) -> Numbering:
        rows = Numbering()
        rows.add(self.keys)
        return rows

    def having(self, usage: Usage) -> Bools:
        return np.asarray(self.keys >> np.uint64(32) == usage)

    def total(self, rows: Ints, values: Doubles | Words) -> Doubles:
        """The sum of the values for each row."""
        return np.bincount(rows, values, len(self)).astype(np.float64)

    def tally(self, observations: Observations, kind: int, *labels: Label) -> Doubles:
        """For each noun, the articles with an observation of this kind and one of these labels."""
        found = observations[observations[:, KIND] == kind]
        found = found[np.isin(found[:, LABEL], labels)]
        return self.total(self.of(Usage.AS_NOUN, found[:, WORD]), found[:, ARTICLES])


def predict_classes(
    vectors: Doubles, beliefs: Doubles, is_taught: Bools, strength: float
) -> Doubles:
    """Class probabilities by logistic regression; the mean for a word without a vector."""
    has_vector = vectors.any(axis=1)
    taught = is_taught & has_vector
    result = np.tile(normalised(beliefs[is_taught].sum(axis=0) + IS_CLASS), (len(vectors), 1))
    targets = beliefs[taught].argmax(axis=1)
    if len(set(targets.tolist())) > 1:
        model = LogisticRegression(C=strength, solver="newton-cg", tol=1e-3)
        model.fit(vectors[taught], targets)
        result[has_vector] *= 0.01
        result[np.ix_(has_vector, model.classes_)] += 0.99 * model.predict_proba(
            vectors[has_vector]
        )
    return result


def normalised(weights: Doubles) -> Doubles:
    return np.asarray(weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1e-12))
