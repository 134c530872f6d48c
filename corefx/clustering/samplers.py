"""The Markov chains that `sample` and the lab run, and the one loop that draws from them."""

import math
import threading
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple, Protocol, TypeAlias, get_args

import numpy as np

from corefx._core.clustering.contraction import greedy_merges
from corefx._core.clustering.gibbs import Blocks, Gibbs
from corefx._core.clustering.sums import ClusterSums, allowed_labels
from corefx.base.arrays import Doubles, Ints, renumber
from corefx.clustering.instance import Instance
from corefx.clustering.landscape import ScoreLandscape
from corefx.clustering.solver import contraction_labels, table_cap
from corefx.engine.search import (
    OwnProposer,
    ProposerChoice,
    ProposerName,
    Search,
    cooling,
    start_walk,
    stream,
)

GibbsName: TypeAlias = Literal["tempering", "gibbs"]
SamplerOption: TypeAlias = GibbsName | ProposerName | OwnProposer
GIBBS_SAMPLERS: tuple[GibbsName, ...] = get_args(GibbsName)
# The hottest replica's temperature, as a share of the strongest attraction of an item.
HOTTEST = 0.25
# The ratio of neighbouring temperatures, unless that would take more than so many.
LADDER_RATIO = 2.0
MAX_REPLICAS = 12
MAX_TEMPERATURE = 1e4
# At the paper's rate of 1 the adaptive proposer grows so sure of itself that the chain sticks.
ADAPTATION_RATE = 0.03
# Longer intervals between samples are walked in pieces, to come up for Ctrl-C.
MAX_UNBROKEN_STEPS = 4096


class Sampler(Protocol):
    """What `Walk` and `Gibbs` have in common."""

    adapting: bool

    @property
    def steps(self) -> int: ...
    @property
    def best_score(self) -> float: ...
    def advance(self, steps: int, /) -> int: ...
    def record(self, labels: Ints, scores: Doubles, thin: int, /) -> int: ...
    def best_labels(self) -> Ints: ...
    def moves(self) -> dict[str, tuple[int, int]]: ...


class Spacing(NamedTuple):
    """Steps before the first sample, and between two."""

    burn_in: int
    thin: int

    @classmethod
    def usual(cls, proposer: ProposerChoice, n_items: int) -> "Spacing":
        """A Gibbs step weighs all of an item's options, so fewer are needed than of proposals."""
        if proposer in GIBBS_SAMPLERS:
            return cls(50 * n_items, n_items)
        return cls(200 * n_items, 10 * n_items)


def exact_search(search: Search) -> Search:
    """The settings with which a walk samples at its first temperature."""
    return replace(search, exact=True, final_temperature=None, adaptation_rate=ADAPTATION_RATE)


class Target:
    """The distribution of one problem's partitions, with what its chains share."""

    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.graph = instance.graph()
        self.attractions = self.graph.attractions()

    @cached_property
    def landscape(self) -> ScoreLandscape:
        return ScoreLandscape(self.instance)

    @cached_property
    def blocks(self) -> Blocks:
        return Blocks(self.graph, *greedy_merges(self.graph, True))

    def allowed(self, labels: Ints) -> Ints:
        """The labels, but for what the constraints or a lack of scored pairs keep apart."""
        labels = allowed_labels(self.graph, labels)
        return self.graph.pieces(labels, -math.inf) if self.instance.connected else labels

    def score(self, labels: Ints) -> float:
        return ClusterSums(self.graph, labels).score()

    def dispersed_start(self, chain: int, seed: int) -> Ints:
        """The greedy partition, all items alone, and for later chains a random one."""
        n_items = self.graph.n_items
        if chain == 0:
            return self.allowed(renumber(contraction_labels(self.graph)))
        if chain == 1:
            return np.arange(n_items, dtype=np.int32)
        rng = np.random.default_rng(seed)
        n_clusters = 2 + math.isqrt(n_items) if chain % 2 else 2
        return self.allowed(rng.integers(min(n_clusters, n_items), size=n_items, dtype=np.int32))

    def ladder(self, temperature: float) -> Doubles:
        """Geometric temperatures, up to one at which the strongest clusters come apart."""
        hottest = min(HOTTEST * self.attractions.max() / temperature, MAX_TEMPERATURE)
        n_steps = round(math.log(max(hottest, 1), LADDER_RATIO))
        n_steps = min(n_steps, MAX_REPLICAS - 1)
        return hottest ** (np.arange(n_steps + 1) / n_steps) if n_steps else np.ones(1)

    def start(self, proposer: ProposerChoice, search: Search, labels: Ints, seed: int) -> Sampler:
        """A chain at allowed `labels`, with the search's temperatures."""
        if proposer not in GIBBS_SAMPLERS:
            return start_walk(self.landscape, replace(search, proposer=proposer), seed, labels)
        tempers = proposer == "tempering"
        chain = Gibbs(
            self.graph,
            labels,
            self.ladder(search.temperature) if tempers else np.ones(1),
            self.blocks if tempers else None,
            self.instance.connected,
            table_cap(self.graph, self.attractions, search.temperature),
            stream(seed),
        )
        chain.temperature = search.temperature
        chain.cooling = cooling(search, self.graph.n_items)
        return chain


def walk_on(chain: Sampler, steps: int, stop: threading.Event) -> None:
    while steps > 0 and not stop.is_set():
        steps -= chain.advance(steps)


def burn_in(chain: Sampler, steps: int, stop: threading.Event) -> None:
    """Take the steps during which a proposer may adapt."""
    walk_on(chain, steps, stop)
    chain.adapting = False


def record(chain: Sampler, labels: Ints, scores: Doubles, thin: int, stop: threading.Event) -> None:
    """Fill each row of `labels`, and `scores`, with the state after `thin` more steps."""
    done = 0
    while done < len(scores) and not stop.is_set():
        if thin <= MAX_UNBROKEN_STEPS:
            done += chain.record(labels[done:], scores[done:], thin)
        else:
            walk_on(chain, thin, stop)
            done += chain.record(labels[done : done + 1], scores[done : done + 1], 0)
