"""How soon the default proposer reaches what uniform split-merge reaches in 300 steps an item.

Both start from singletons and follow `corefx.cluster`'s schedule for that budget. Setting up the
walk and its proposer is timed; checking the scores, which is the same for both, is not.
"""

import math
from functools import partial
from statistics import median

from benchmarks.harness import race, record, times
from benchmarks.planted import dense_scores, sparse_edges
from corefx.clustering.landscape import ScoreLandscape, score_landscape
from corefx.clustering.optimize import COLD_START_TEMPERATURE, COOLED, GUIDE_SCALE, Budget
from corefx.engine import Search, run, start_walk

STEPS_PER_ITEM = 300


def walk_for(steps, instance, search, seed):
    walk = start_walk(ScoreLandscape(instance), search, seed)
    run(walk, steps)
    return walk


def steps_to_reach(score, instance, search, seed):
    walk, budget = walk_for(0, instance, search, seed), search.budget(instance.n_items)
    while walk.best_score < score:
        if walk.steps >= budget:
            raise SystemExit("the default proposer never reached split-merge's score")
        run(walk, instance.n_items // 10)
    return walk.steps


def speed_up(scores, seed):
    instance = score_landscape(scores, absent=-0.1).instance
    heat = Budget(STEPS_PER_ITEM * instance.n_items, math.inf).extra_heat(instance.n_items)
    hottest = COLD_START_TEMPERATURE * heat * instance.scale()
    schedule = partial(
        Search,
        start="singletons",
        steps_per_item=STEPS_PER_ITEM,
        temperature=hottest,
        final_temperature=hottest * COOLED,
        guide_scale=GUIDE_SCALE * instance.scale(),
    )
    uniform, guided = schedule(proposer="split-merge"), schedule(proposer="guided")
    slow = partial(walk_for, uniform.budget(instance.n_items), instance, uniform, seed)
    steps = steps_to_reach(slow().best_score, instance, guided, seed)
    seconds = race({"slow": slow, "fast": partial(walk_for, steps, instance, guided, seed)}, 5)
    return seconds["slow"] / seconds["fast"], steps / instance.n_items


if __name__ == "__main__":
    problems = {
        "280 items, dense": lambda seed: dense_scores(280, seed=seed),
        "1,000 items, dense": lambda seed: dense_scores(1000, seed=seed),
        "1,000 items, 10,000 edges": lambda seed: sparse_edges(1000, seed=seed),
    }
    for name, make in problems.items():
        ratios, steps = zip(*(speed_up(make(seed)[0], seed) for seed in range(5)), strict=True)
        figure = f"{times(median(ratios))} ({min(ratios):.0f} to {max(ratios):.0f} over 5 seeds)"
        budgets = (f"{count:.3g} steps an item" for count in (median(steps), STEPS_PER_ITEM))
        record(f"Time to a score, {name}", "uniform split-merge", figure, *budgets)
