"""How a walk is set up and run, whatever scores it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeAlias, get_args

import numpy as np

from corefx._core.engine.model.factors import Factor
from corefx._core.engine.model.linear import BestLinks
from corefx._core.engine.search.adaptive import AdaptiveLinks
from corefx._core.engine.search.guided import Guided
from corefx._core.engine.search.proposers import (
    AdaptiveSplitMerge,
    Proposer,
    SingleFlip,
    SplitMerge,
)
from corefx._core.engine.search.sampler import Walk
from corefx.base.arrays import Ints
from corefx.base.checks import MAX_STEPS, check_amount, check_count, check_name
from corefx.base.errors import UsageError

ProposerName: TypeAlias = Literal["guided", "adaptive", "split-merge", "single-flip"]
StartName: TypeAlias = Literal["greedy", "singletons", "random"]
PROPOSERS: tuple[ProposerName, ...] = get_args(ProposerName)
STARTS: tuple[StartName, ...] = get_args(StartName)
# The share of the guided proposer's steps that ignore its guide, where that may hide good moves.
BLIND_SHARE = 0.1
# From this many items on, a graph outgrows the cache, and each item gets several steps running.
LARGE = 10_000
DWELL = 5
# The adaptive proposer's matrix takes 1.6 GB at this size.
MAX_ADAPTIVE_ITEMS = 20_000


class Landscape(Protocol):
    """Something to walk over: a model on a problem, or plain pair scores."""

    @property
    def n_items(self) -> int: ...

    @property
    def links(self) -> BestLinks | None:
        """Its best-link factor, if it has one."""

    def factor(self) -> Factor:
        """The score, for a walk that starts with every item alone."""

    def guided(self, search: "Search") -> Guided:
        """The default proposer, started from the pair scores."""

    def pair_scores(self) -> Any:
        """A symmetric array or sparse matrix, for a user's proposer."""

    def greedy_labels(self) -> Ints: ...


# A proposer made for this one walk, a function that makes one, or the class of either.
OwnProposer: TypeAlias = Proposer | Callable[[Landscape], Proposer]
ProposerChoice: TypeAlias = str | OwnProposer


def check_proposer(choice: ProposerChoice, *other_names: str) -> None:
    if not isinstance(choice, Proposer) and not callable(choice):
        check_name("proposer", choice, (*other_names, *PROPOSERS))


@dataclass(frozen=True, kw_only=True)
class Search:
    """A walk's settings. Its budget is `steps` plus `steps_per_item` for each item.

    It cools geometrically from `temperature` to `final_temperature` (None: it does not cool).
    The guided proposer, and over best links the adaptive one, read pair scores over `guide_scale`
    as log-odds: a larger scale tries unlikelier moves. With `relative_guide`, the guided one first
    standardizes a model's pair scores, for models in which they are not log-odds of any scale.
    """

    proposer: ProposerChoice = "guided"
    start: str = "greedy"
    steps: int = 0
    steps_per_item: float = 0
    temperature: float = 0.1
    final_temperature: float | None = None
    exact: bool = False
    guide_scale: float = 1.0
    relative_guide: bool = False
    adaptation_rate: float = 1.0

    def __post_init__(self) -> None:
        check_proposer(self.proposer)
        check_name("start", self.start, STARTS)
        check_count("steps", self.steps)
        for name in ("steps_per_item", "adaptation_rate"):
            check_amount(name, getattr(self, name))
        for name in ("temperature", "guide_scale"):
            check_amount(name, getattr(self, name), positive=True)
        if self.final_temperature is not None:
            check_amount("final_temperature", self.final_temperature, positive=True)

    def budget(self, n_items: int) -> int:
        return math.ceil(min(self.steps + self.steps_per_item * n_items, MAX_STEPS))


def dwell(n_items: int) -> int:
    return DWELL if n_items >= LARGE else 1


def make_proposer(landscape: Landscape, search: Search) -> Proposer:
    choice, n_items = search.proposer, landscape.n_items
    if choice == "guided":
        return landscape.guided(search)
    if choice == "adaptive":
        if landscape.links is not None and not search.exact:
            return AdaptiveLinks(landscape.links, search.guide_scale, search.adaptation_rate)
        if n_items > MAX_ADAPTIVE_ITEMS:
            raise UsageError(
                f"the adaptive proposer keeps an n-by-n matrix, too large for {n_items:,} items: "
                "use the guided one"
            )
        return AdaptiveSplitMerge(n_items, search.adaptation_rate)
    if isinstance(choice, str):
        return SingleFlip() if choice == "single-flip" else SplitMerge(n_items)
    made = choice() if isinstance(choice, type) else choice
    proposer = made if isinstance(made, Proposer) or not callable(made) else made(landscape)
    if not isinstance(proposer, Proposer) or proposer.n_items not in (0, n_items):
        raise UsageError(f"{choice!r} does not give a proposer for {n_items} items")
    return proposer


def start_walk(landscape: Landscape, search: Search, seed: int, labels: Ints | None = None) -> Walk:
    """A walk at `labels`, or else at the search's start, with its schedule set."""
    walk = Walk(landscape.factor(), make_proposer(landscape, search), stream(seed))
    prepare(walk, landscape, search, seed, labels)
    return walk


def stream(seed: int) -> int:
    return int(seed) % 2**64


def cooling(search: Search, n_items: int) -> float:
    """What multiplies the temperature after each step."""
    fall = (search.final_temperature or search.temperature) / search.temperature
    return float(fall ** (1 / max(search.budget(n_items), 1)))


def start_labels(landscape: Landscape, search: Search, seed: int) -> Ints | None:
    """Where the search starts; None if all items are alone."""
    if search.start == "random":
        rng, n_items = np.random.default_rng(stream(seed)), landscape.n_items
        return rng.integers(max(n_items, 1), size=n_items, dtype=np.int32)
    return landscape.greedy_labels() if search.start == "greedy" else None


def prepare(
    walk: Walk, landscape: Landscape, search: Search, seed: int, labels: Ints | None = None
) -> None:
    walk.exact = search.exact
    walk.temperature = search.temperature
    walk.cooling = cooling(search, landscape.n_items)
    if labels is None:
        labels = start_labels(landscape, search, seed)
    if labels is not None:
        walk.place(labels)


def run(walk: Walk, steps: int) -> None:
    """Take `steps` more steps, coming up for Ctrl-C on the way."""
    while steps > 0:
        steps -= walk.advance(steps)
