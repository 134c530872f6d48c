"""A decision tree over comparison codes: grown by scikit-learn, stored and run as arrays."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from corefx._core.resolvers.linking import find_leaves
from corefx.base.archive import Section, State
from corefx.base.arrays import Bools, Bytes, Doubles, Ints, as_ints
from corefx.features.templates import Comparison

_CODES = np.arange(256)
_ORDERED_OPERATORS = ("gap", "similarity", "overlap")


class _Question(NamedTuple):
    feature: int
    yes: Bools
    """The answer for each code."""


@dataclass(frozen=True, eq=False)
class Tree:
    """One row a node. The root is first, and children follow their parent."""

    feature: Ints
    """The comparison that a node asks about; -1 in a leaf."""
    goes_right: Bytes
    """Shape (nodes, 256): the way to go for each code."""
    children: Ints
    probability: Doubles
    """The smoothed share of coreferent pairs among those that reached the node in training."""

    @classmethod
    def grow(
        cls, features: Sequence[Comparison], codes: Bytes, truth: Bools, leaf: int, seed: int
    ) -> Self:
        """CART with Quinlan's entropy criterion, and at least `leaf` pairs in each leaf."""
        from sklearn.tree import DecisionTreeClassifier

        questions = [
            _Question(index, yes)
            for index, comparison in enumerate(features)
            for yes in _questions(comparison, np.bincount(codes[index], minlength=256), leaf)
        ] or [_Question(0, _CODES < 0)]
        answers = np.empty((len(truth), len(questions)), dtype=np.float32, order="F")
        for column, (feature, yes) in enumerate(questions):
            answers[:, column] = yes.take(codes[feature])
        learner = DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=leaf, random_state=seed % 2**32
        )
        grown = learner.fit(answers, truth).tree_
        asked = [questions[max(column, 0)] for column in grown.feature]
        coreferent = grown.value[:, 0, learner.classes_].sum(axis=1) * grown.n_node_samples
        return cls(
            as_ints(np.where(grown.feature < 0, -1, [question.feature for question in asked])),
            np.array([question.yes for question in asked], dtype=np.uint8),
            as_ints(np.stack([grown.children_left, grown.children_right], axis=1)),
            (coreferent + 1) / (grown.n_node_samples + 2),
        )

    def with_odds(self, factor: float) -> Self:
        """The same tree, with the odds of coreference multiplied."""
        weighted = factor * self.probability
        return replace(self, probability=weighted / (weighted + 1 - self.probability))

    def estimate(self, codes: Bytes) -> Doubles:
        """The probability for each column of codes."""
        return self.probability[find_leaves(self.feature, self.goes_right, self.children, codes)]

    def path(self, codes: Bytes) -> Iterator[tuple[int, float]]:
        """Each feature asked about one pair, and how far its answer moved the probability."""
        node = 0
        while (feature := int(self.feature[node])) >= 0:
            child = self.children[node, int(self.goes_right[node, codes[feature]] != 0)]
            yield feature, float(self.probability[child] - self.probability[node])
            node = child

    def to_state(self) -> State:
        return dict(vars(self))

    @classmethod
    def from_state(cls, state: Section, features: int) -> Self:
        feature = state.array("feature", np.int32, None)
        size = len(feature)
        children = state.array("children", np.int32, size, 2)
        probability = state.array("probability", np.float64, size)
        inner = np.flatnonzero(feature >= 0)
        leads_down = (children[inner] > inner[:, None]) & (children[inner] < size)
        if not (size and feature.max() < features and leads_down.all()):
            raise state.damaged("a node names a feature or a child that cannot be")
        if probability.min() < 0 or probability.max() > 1:
            raise state.damaged("a probability is out of range")
        return cls(feature, state.array("goes_right", np.uint8, size, 256), children, probability)


def _questions(comparison: Comparison, frequency: np.typing.ArrayLike, leaf: int) -> list[Bools]:
    """The yes-or-no questions about a comparison that could split the training pairs."""
    counts = np.asarray(frequency)
    seen = np.flatnonzero(counts)
    if comparison.operator == "cross":
        sides = (_CODES >> 4, _CODES & 15)
        questions = [side == value for side in sides for value in np.unique(side[seen])]
    elif comparison.operator in _ORDERED_OPERATORS or len(seen) == 2:
        questions = [code <= _CODES for code in seen[1:]]
    else:
        questions = [code == _CODES for code in seen]
    return [yes for yes in questions if leaf <= counts[yes].sum() <= counts.sum() - leaf]
