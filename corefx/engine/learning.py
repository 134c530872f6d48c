"""SampleRank over one problem after another."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from corefx._core.engine.training.samplerank import GoldHints, TrainingWalk
from corefx._core.engine.training.signals import (
    Accuracy,
    BCubed,
    LinkSignal,
    MutualInformation,
    Signal,
)
from corefx._core.learning.sparse import Gradient
from corefx._core.learning.updates import ConfidenceWeighted, Mira, Perceptron, UpdateRule
from corefx._core.learning.weights import Weights
from corefx.base.arrays import Floats, Ints, renumber
from corefx.base.checks import check_amount, check_name
from corefx.base.errors import UsageError
from corefx.engine.model import Model, ModelLandscape, Problem
from corefx.engine.search import Search, make_proposer, prepare, run, stream

UpdateName: TypeAlias = Literal["cw", "mira", "perceptron"]
SignalName: TypeAlias = Literal["link", "accuracy", "bcub", "nmi"]
UPDATES: tuple[UpdateName, ...] = get_args(UpdateName)
OVERLAP_SIGNALS = {"accuracy": Accuracy, "bcub": BCubed, "nmi": MutualInformation}
SIGNALS: tuple[SignalName, ...] = get_args(SignalName)
# Each rule, with its default settings, gives weights of its own scale.
TEMPERATURES = {"cw": 0.03, "mira": 0.03, "perceptron": 1.0}

# A signal made for this one visit, a function that makes one from the gold labels, or the class
# of either.
OwnSignal: TypeAlias = Signal | Callable[[Ints], Signal]
SignalChoice: TypeAlias = str | OwnSignal


@dataclass(frozen=True, kw_only=True)
class Learning:
    """How SampleRank updates.

    It updates when the better state does not lead by `min_margin` or, under the link signal, by
    `cost_margin` times the cost that it saves. Other signals have scales of their own.
    A share `gold_hints` of proposals follow a gold link.
    """

    update: str = "cw"
    signal: SignalChoice = "link"
    min_margin: float = 0.0
    cost_margin: float = 0.0
    gold_hints: float = 0.0
    link_costs: tuple[float, float, float] = (1.0, 1.0, 1.0)  # false new, false link, wrong link
    confidence: float = 0.95  # CW's
    variance: float = 0.1  # CW's, at the start
    largest_alpha: float | None = None  # caps CW's steps, which can explode on noisy features
    step: float = 1.0  # the perceptron's rate, and MIRA's largest
    relaxation: float = 1.0  # the share of its step that MIRA takes

    def __post_init__(self) -> None:
        check_name("update", self.update, UPDATES)
        if not isinstance(self.signal, Signal) and not callable(self.signal):
            check_name("signal", self.signal, SIGNALS)
        for name in ("min_margin", "cost_margin", "gold_hints"):
            check_amount(name, getattr(self, name))
        for name in ("confidence", "variance", "step", "relaxation"):
            check_amount(name, getattr(self, name), positive=True)
        if self.largest_alpha is not None:
            check_amount("largest_alpha", self.largest_alpha, positive=True)
        for cost in self.link_costs:
            check_amount("a link cost", cost)
        if len(self.link_costs) != 3:
            raise UsageError("link_costs are three: of a false new, a false link and a wrong link")
        if self.gold_hints > 1:
            raise UsageError(f"gold_hints is a share of the steps, not {self.gold_hints}")
        if not 0.5 < self.confidence < 1:
            raise UsageError(f"confidence must lie between 0.5 and 1, not {self.confidence}")


class Learner:
    """Learns a model's weights. One thread uses it at a time.

    `initial` weights default to zeros.
    """

    def __init__(self, model: Model, learning: Learning, initial: ArrayLike | None = None) -> None:
        if initial is not None and (
            np.shape(initial) != (model.n_weights,) or not np.isfinite(initial).all()
        ):
            raise UsageError(f"initial must be {model.n_weights} finite numbers")
        self.model, self.learning = model, learning
        self.weights = Weights(np.zeros(model.n_weights) if initial is None else initial)
        self.rule = self._make_rule()
        self._gradient = Gradient(model.n_weights)

    def visit(self, problem: Problem, gold: ArrayLike, search: Search, seed: int) -> TrainingWalk:
        """Walk over one problem, learning; returns the finished walk, for its counts."""
        walk = self.start_visit(problem, gold, search, seed)
        run(walk, search.budget(problem.n_items))
        return walk

    def start_visit(
        self, problem: Problem, gold: ArrayLike, search: Search, seed: int
    ) -> TrainingWalk:
        """The walk that `visit` takes, before its first step."""
        if np.shape(gold) != (problem.n_items,):
            raise UsageError(f"there must be one gold label for each of {problem.n_items} items")
        labels, learning = renumber(gold), self.learning
        landscape = ModelLandscape(problem, self.model, self.weights.current(), live=True)
        proposer = make_proposer(landscape, search)
        if learning.gold_hints:
            antecedents, _ = landscape.scores.best_links(labels)
            proposer = GoldHints(proposer, antecedents, learning.gold_hints, landscape.links)
        signal = self._make_signal(landscape, labels)
        walk = TrainingWalk(
            landscape.factor(), proposer, stream(seed), signal, self.rule, self._gradient
        )
        if self.model.best_link:
            # A blind proposer mostly joins items that no link could. Decoding never weighs such a
            # move, and from them the factors over clusters would learn to refuse every merge.
            walk.along = landscape.changed
            # Over links, it would otherwise try each misranked move only once.
            walk.retries = search.proposer == "adaptive"
        walk.min_margin = learning.min_margin
        walk.cost_margin = learning.cost_margin if learning.signal == "link" else 0
        prepare(walk, landscape, search, seed)
        return walk

    def averaged(self) -> Floats:
        """The weights to decode with: their mean over all steps so far."""
        if not np.isfinite(self.weights.current()).all():
            raise UsageError("learning diverged: scale the features down, or try another update")
        return self.weights.averaged()

    def _make_rule(self) -> UpdateRule:
        if self.learning.update == "cw":
            cap = self.learning.largest_alpha or np.inf
            return ConfidenceWeighted(
                self.weights, self.learning.confidence, self.learning.variance, cap
            )
        if self.learning.update == "mira":
            return Mira(self.weights, self.learning.step, self.learning.relaxation)
        return Perceptron(self.weights, self.learning.step)

    def _make_signal(self, landscape: ModelLandscape, gold: Ints) -> Signal:
        choice = self.learning.signal
        if choice == "link":
            return LinkSignal(
                gold, landscape.changed, landscape.snapshot(), self.learning.link_costs
            )
        if isinstance(choice, str):
            return OVERLAP_SIGNALS[choice](gold)
        made = choice() if isinstance(choice, type) else choice
        signal = made if isinstance(made, Signal) or not callable(made) else made(gold)
        if not isinstance(signal, Signal) or signal.n_items not in (0, len(gold)):
            raise UsageError(f"{choice!r} does not give a signal for {len(gold)} items")
        return signal
