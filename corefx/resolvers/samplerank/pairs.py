"""The first step of the resolver: a source of pair scores."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple, Self

import numpy as np

from corefx._core.base.arena import Arena
from corefx.base.archive import Section, State
from corefx.base.arrays import Floats, Ints
from corefx.base.progress import Progress
from corefx.engine import Decoded, PairFeatures, PairGraph
from corefx.features.attributes import Attributes, Layout, Records


class ScoredPairs(NamedTuple):
    """The pairs that are worth a look, and what SampleRank weighs of them."""

    graph: PairGraph
    features: PairFeatures
    log_odds: Floats | None = None
    """Of each pair's being a link, if the source has a model of its own."""


class Trial(NamedTuple):
    """A held-out document, what was made of it, and its true entities."""

    mentions: Records
    features: PairFeatures
    decoded: Decoded
    gold: Ints


class PairSource(ABC):
    """It is fitted first, and SampleRank then weighs its features."""

    takes_batches: ClassVar[bool] = False
    """Whether `score` takes the records of many documents at once, or needs one's `Attributes`."""

    @classmethod
    @abstractmethod
    def fit(
        cls,
        corpus: Sequence[Attributes],
        gold: Sequence[Ints],
        rng: np.random.Generator,
        progress: Progress,
    ) -> tuple[Self, list[ScoredPairs]]:
        """The source, and each training document's pairs as they would be if it were unseen."""

    @abstractmethod
    def score(self, mentions: Records, effort: str, scratch: Arena) -> ScoredPairs: ...

    @abstractmethod
    def confidence(self, features: PairFeatures, decoded: Decoded) -> Floats:
        """The belief in each mention's link, or in its being new."""

    def calibrated(self, trials: Iterable[Trial]) -> Self:
        """The source with a confidence that says how often it was right in these."""
        return self

    @abstractmethod
    def explain(
        self, mentions: Attributes, weights: Floats, first: int, second: int
    ) -> list[tuple[str, float]]: ...

    @abstractmethod
    def to_state(self) -> State: ...

    @classmethod
    @abstractmethod
    def from_state(cls, state: Section, layout: Layout) -> Self: ...
