"""The search for a problem's best partition under fixed weights: a start, then some steps."""

from typing import NamedTuple

from corefx.base.arrays import Floats, Ints
from corefx.engine.model import Model, ModelLandscape, Problem, start_greedily
from corefx.engine.search import Search, run, start_walk


class Decoded(NamedTuple):
    """The best partition found."""

    labels: Ints
    """Numbered in order of first appearance."""
    links: Ints
    """Each item's best earlier candidate in its cluster, or -1."""
    link_scores: Floats
    """Of that link, or 0."""
    steps: int
    changes: Floats | None = None
    """As in `Start`, if no step was taken."""


def decode(
    problem: Problem, model: Model, weights: Floats, search: Search, seed: int = 0
) -> Decoded:
    steps = search.budget(problem.n_items)
    if search.start == "greedy" and not steps:
        labels, links, link_scores, _, changes = start_greedily(problem, model, weights)
        return Decoded(labels, links, link_scores, 0, changes)
    landscape = ModelLandscape(problem, model, weights)
    walk = start_walk(landscape, search, seed)
    run(walk, steps)
    labels = walk.best_labels()
    return Decoded(labels, *landscape.scores.best_links(labels), walk.steps)
