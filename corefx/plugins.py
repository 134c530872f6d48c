"""Base classes for proposers, training signals and feature sources written in Python.

Pass an instance wherever one is taken. Every walk works on its own shallow copy of a proposer or a
signal, so keep what changes during a walk in attributes that `start` creates.
"""

from abc import ABC, abstractmethod
from copy import copy

import numpy as np
from numpy.typing import ArrayLike

from corefx._core.engine.plugins import Move, PythonProposer, PythonSignal, State
from corefx._core.engine.search.proposers import NoRatioError
from corefx.base.arrays import Ints
from corefx.base.errors import UsageError
from corefx.engine.search import Landscape
from corefx.features.sources import FeatureSource

__all__ = ["FeatureSource", "Move", "Proposer", "Signal", "State"]

# Smaller differences between two scores, relative to their size, are rounding errors.
_TIE = 1e-12


class Proposer(ABC):
    """Suggests the moves of a walk. Every method sees the state before the move."""

    def start(self, n_items: int) -> None:  # noqa: B027
        """Prepare for a walk over `n_items` items."""

    @abstractmethod
    def propose(self, state: State, rng: np.random.Generator) -> Move | None:
        """The next move to consider. None, or a move that changes nothing, lets the step pass."""

    def log_ratio(self, state: State, move: Move) -> float:
        """log q(back) - log q(forth) for the move just proposed. Only sampling needs it."""
        raise NoRatioError(type(self).__name__)

    def observe(self, state: State, move: Move, delta: float) -> None:  # noqa: B027
        """Learn from the move's change of score. It is not called once sampling has begun."""

    def affinity(self) -> ArrayLike | None:
        """An n-by-n matrix of log-odds that two items belong together, for `bench` to plot."""
        return None

    def __call__(self, landscape: Landscape) -> PythonProposer:
        """How the engine gets the proposer for one walk."""
        if not hasattr(landscape, "n_items"):
            raise UsageError(f"{type(self).__name__} is a proposer, not a signal")
        plugin = copy(self)
        plugin.start(landscape.n_items)
        adapts = type(self).observe is not Proposer.observe
        return PythonProposer(plugin, landscape, adapts)


class Signal:
    """Tells SampleRank which of two partitions is better. Define `score` or, for speed, `gain`."""

    gold: Ints
    """Each item's true cluster, numbered from 0. It is set before `start`."""

    def start(self) -> None:
        """Prepare for a walk, which begins with every item alone."""

    def score(self, labels: Ints) -> float:
        """How well `labels` agree with `self.gold`: higher is better."""
        raise UsageError(f"{type(self).__name__} must define score or gain")

    def gain(self, state: State, move: Move) -> float:
        """By how much the move would raise the agreement: exactly 0 for a tie."""
        before, after = self.score(state.labels), self.score(state.after(move))
        try:
            tied = abs(after - before) < _TIE * abs(before)
        except TypeError:
            name = type(self).__name__
            raise UsageError(f"{name}.score must return a number, not {after!r:.200}") from None
        return 0.0 if tied else after - before

    def accept(self, state: State, move: Move) -> None:
        """The move that `gain` last saw is about to be made: update any running counts."""

    def __call__(self, gold: Ints) -> PythonSignal:
        """How the engine gets the signal for one walk."""
        if hasattr(gold, "n_items"):
            raise UsageError(f"{type(self).__name__} is a signal, not a proposer")
        plugin = copy(self)
        plugin.gold = np.array(gold)
        plugin.start()
        return PythonSignal(plugin, len(gold))
