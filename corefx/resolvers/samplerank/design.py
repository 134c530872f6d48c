"""What a preset provides: a model's factors, their features, and how to train and to walk."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple, Self

import numpy as np

from corefx.base.archive import Section, State
from corefx.base.arrays import Floats, Ints
from corefx.base.progress import Progress
from corefx.engine import Decoded, Learning, Model, Problem, Search, decode
from corefx.features.attributes import Attributes


class Recipe(NamedTuple):
    """How to train with one update rule: each gives weights, and so scores, of its own scale."""

    learning: Learning
    training: Search
    decoding: Search


class Design(ABC):
    """The fitted features of a preset. They are learned first, and SampleRank weighs them."""

    model: ClassVar[Model]
    passes: ClassVar[int]
    recipes: ClassVar[Mapping[str, Recipe]]

    @classmethod
    @abstractmethod
    def fit(
        cls,
        corpus: Sequence[Attributes],
        gold: Sequence[Ints],
        rng: np.random.Generator,
        progress: Progress,
    ) -> tuple[Self, list[Problem]]:
        """The design, and each training document as it would look if it were unseen."""

    @abstractmethod
    def problem(self, mentions: Attributes, effort: str) -> Problem: ...

    def leanings(self, weights: Floats) -> list[Floats]:
        """Versions of the learned weights, of which the best on the training set is kept."""
        return [weights]

    def decode(self, problem: Problem, weights: Floats, search: Search, effort: str) -> Decoded:
        return decode(problem, self.model, weights, search)

    @abstractmethod
    def confidence(self, problem: Problem, decoded: Decoded) -> Floats:
        """The belief in each mention's link, or in its being new."""

    @abstractmethod
    def explain(
        self, mentions: Attributes, weights: Floats, first: int, second: int
    ) -> list[tuple[str, float]]: ...

    @abstractmethod
    def _to_state(self) -> State: ...

    @classmethod
    @abstractmethod
    def _from_state(cls, state: Section) -> Self: ...
