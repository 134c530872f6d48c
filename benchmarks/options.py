"""What each single option does to the default preset: python -m benchmarks.options

CoNLL F1 on GUM dev with given mentions and gold syntax, as the mean of three seeds.
"""

import numpy as np

from benchmarks.resolver import gum, paired, score
from corefx import SampleRankResolver
from corefx.engine import PROPOSERS, SIGNALS, UPDATES

SEEDS = range(3)
# The first of each kind of name is the default's.
CHOICES = {
    "proposer": PROPOSERS[1:],
    "update": UPDATES[1:],
    "signal": SIGNALS[1:],
    "passes": (1, 10),
    "steps": (4000,),
    "steps_per_mention": (0, 50),
}


def scores(options, seed):
    resolvers = [SampleRankResolver(seed=seed, **each) for each in options]
    SampleRankResolver.fit_many(resolvers, gum("train"))
    return list(map(score, resolvers))


def main():
    options = [{name: value} for name, values in CHOICES.items() for value in values]
    default, *others = np.transpose([scores([{}, *options], seed) for seed in SEEDS])
    print(f"default: {default.mean():.2f}")
    for option, own in zip(options, others, strict=True):
        print(f"{option}: {own.mean():.2f}, {paired(own, default)}")
    print(f"the worst, against the default: {np.mean(others, axis=1).min() - default.mean():+.2f}")


if __name__ == "__main__":
    main()
