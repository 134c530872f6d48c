"""The search for a problem's best partition under fixed weights."""

import math
from dataclasses import dataclass

from corefx._core.engine.search.sampler import Walk
from corefx.base.arrays import Floats, Ints
from corefx.base.checks import MOST_STEPS
from corefx.engine.model import Model, ModelLandscape, Problem
from corefx.engine.search import Search, run, start_walk


@dataclass(frozen=True)
class Decoded:
    """The best partition found. Scores are measured from that of all items alone."""

    labels: Ints  # numbered in order of first appearance
    links: Ints  # each item's best earlier candidate in its cluster, or -1
    link_scores: Floats  # of that link, or of being new
    score: float
    start_score: float
    steps: int
    moves: dict[str, tuple[int, int]]  # proposed and accepted, by kind


def start_decoding(
    problem: Problem, model: Model, weights: Floats, search: Search, seed: int = 0
) -> Walk:
    """The walk that `decode` takes, before its first step, for callers that watch it."""
    return start_walk(ModelLandscape(problem, model, weights), search, seed)


def decode(
    problem: Problem, model: Model, weights: Floats, search: Search, seed: int = 0
) -> Decoded:
    landscape = ModelLandscape(problem, model, weights)
    walk = start_walk(landscape, search, seed)
    start_score = walk.score
    patience = math.ceil(min(search.patience * problem.n_items, MOST_STEPS))
    run(walk, search.budget(problem.n_items), patience)
    labels = walk.best_labels()
    links, link_scores = landscape.scores.best_links(labels)
    return Decoded(
        labels, links, link_scores, walk.best_score, start_score, walk.steps, walk.moves()
    )
