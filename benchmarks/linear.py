"""The linear preset on GUM dev with given mentions and gold syntax, and its proposers.

python -m benchmarks.linear [accuracy] [proposers]
"""

import sys
from dataclasses import replace
from functools import cache

import numpy as np

import corefx
from benchmarks.harness import cpu_timed
from benchmarks.posed import decode_dev, pose, settings_of, train
from benchmarks.resolver import conll, gum, paired, score
from corefx.engine import PROPOSERS

SEEDS = range(3)
CALIBRATIONS = 2


@cache
def posed(seed):
    return pose("linear", gum("train"), gum("dev"), seed)


def summary(scores):
    return f"{np.mean(scores):.2f}; by seed {np.round(scores, 2)}"


def accuracy():
    print(f"head match: {score(corefx.HeadMatchResolver()):.2f}")
    full, seconds, greedy, links = [], [], [], []
    for seed in SEEDS:
        resolver = corefx.SampleRankResolver(preset="linear", seed=seed)
        seconds.append(cpu_timed(lambda resolver=resolver: resolver.fit(gum("train")))[1])
        full.append(score(resolver))
        greedy.append(score(resolver._using("medium")))
        settings = resolver._settings
        alone = replace(settings, factors=replace(settings.factors, aggregates=()))
        links.append(conll(decode_dev(posed(seed), alone, train(posed(seed), alone).averaged())))
    print(f"linear preset, trained in {np.mean(seconds):.0f} CPU seconds: {summary(full)}")
    print(f"without the walk: {summary(greedy)}; it adds {paired(full, greedy)}")
    print(f"trained without aggregates: {summary(links)}; they add {paired(full, links)}")


def with_steps(settings, training, decoding):
    return replace(
        settings,
        training=replace(settings.training, steps_per_item=training),
        decoding=replace(settings.decoding, steps_per_item=decoding),
    )


def timed_fit(settings):
    """Dev F1, and the CPU seconds of SampleRank and of decoding."""
    held_out = posed(settings.seed)
    learner, training = cpu_timed(lambda: train(held_out, settings))
    weights = learner.averaged()
    labels, decoding = cpu_timed(lambda: decode_dev(held_out, settings, weights))
    return conll(labels), training, decoding


def steps_for(seconds, settings, steps, fixed):
    """The steps a mention with which training and decoding take about these times.

    A walk's time is `fixed`, plus a cost for each step, which is measured on the first seed.
    """
    for _ in range(CALIBRATIONS):
        _, *taken = timed_fit(with_steps(settings, *steps))
        steps = steps * ((seconds - fixed) / np.maximum(taken - fixed, 1e-3)).clip(0.05, 20)
    return steps


def proposers():
    """The adaptive one takes the preset's steps, and the others as many as fit in its time."""
    preset = settings_of(preset="linear")
    fixed = np.array(timed_fit(with_steps(preset, 0, 1e-9))[1:])
    own = np.array([preset.training.steps_per_item, preset.decoding.steps_per_item])
    scores, allowed = {}, None
    for name in sorted(PROPOSERS, key="adaptive".__ne__):
        settings, steps = settings_of(preset="linear", proposer=name), own
        if allowed is not None:
            steps = steps_for(allowed, settings, own / 4, fixed)
        runs = np.array([timed_fit(replace(with_steps(settings, *steps), seed=n)) for n in SEEDS])
        scores[name], seconds = runs[:, 0], runs[:, 1:].mean(axis=0)
        allowed = seconds if allowed is None else allowed
        print(
            f"{name}, {steps[0]:.1f} and {steps[1]:.1f} steps a mention, {seconds[0]:.1f} s to "
            f"train and {seconds[1]:.2f} s to decode: {summary(scores[name])}",
            flush=True,
        )
    adaptive = scores.pop("adaptive")
    best = max(scores, key=lambda name: scores[name].mean())
    print(f"adaptive against {best}: {paired(adaptive, scores[best])}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (accuracy, proposers)}
    for name in sys.argv[1:] or parts:
        parts[name]()
