"""The SampleRank resolver on GUM dev with given mentions and gold syntax.

python -m benchmarks.resolver [accuracy] [paper]
"""

import sys
from dataclasses import replace
from functools import cache

import numpy as np
from scipy import stats

import corefx
from benchmarks.harness import data_folder
from corefx import Document, Prediction, SampleRankResolver
from corefx._core.base.arena import Arena
from corefx.base.arrays import Floats, Ints
from corefx.engine import Model, PairGraph, Problem, decode
from corefx.engine.model import start_greedily

SEEDS = range(5)
# The greedy ranker's one setting: what is added to every link's log-odds.
BIASES = (-0.9, -0.6, -0.3, 0.0, 0.3, 0.6)
STEPS_PER_MENTION = 10


@cache
def gum(split: str) -> list[Document]:
    return list(corefx.read(data_folder() / "gum" / f"{split}.conllu.gz"))


def conll(partitions: list[Ints]) -> float:
    answers = map(Prediction.apply_to, map(Prediction.from_labels, partitions), gum("dev"))
    return 100 * corefx.score(gum("dev"), list(answers)).conll


def score(resolver: corefx.Resolver) -> float:
    return conll([resolver.predict(document).labels for document in gum("dev")])


def fitted(seeds: range, **settings: object) -> list[SampleRankResolver]:
    resolvers = [SampleRankResolver(seed=seed, **settings) for seed in seeds]
    SampleRankResolver.fit_many(resolvers, gum("train"), jobs=2)
    return resolvers


@cache
def defaults() -> list[SampleRankResolver]:
    return fitted(SEEDS)


def best_links(graph: PairGraph, log_odds: Floats) -> Ints:
    """Each mention takes its best link, with no regard to entities."""
    model = Model(n_features=1, best_link=True)
    weights = np.zeros(model.n_weights, dtype=np.float32)
    return start_greedily(Problem(graph, pair_prior=log_odds), model, weights).labels


def ranker_alone(problem: Problem, bias: float) -> Ints:
    return best_links(problem.graph, problem.features.scores + np.float32(bias))


def with_walk(resolver: SampleRankResolver, problem: Problem) -> Ints:
    search = replace(resolver._search, steps_per_item=STEPS_PER_MENTION)
    return decode(problem, resolver._settings.factors, resolver._fitted.weights, search).labels


def problems(resolver: SampleRankResolver) -> list[Problem]:
    model = resolver._fitted
    described = (model.describe(document.without_labels(), ()) for document in gum("dev"))
    return [model.problem(mentions, "high", Arena()) for mentions in described]


def paired(ours: list[float], theirs: list[float]) -> str:
    gains = np.subtract(ours, theirs)
    low, high = stats.t.interval(0.95, len(gains) - 1, gains.mean(), stats.sem(gains))
    return f"{gains.mean():+.2f} (95% interval over {len(gains)} seeds: {low:+.2f} to {high:+.2f})"


def accuracy() -> None:
    print(f"all singletons: {score(corefx.SingletonResolver()):.2f}")
    print(f"head match: {score(corefx.HeadMatchResolver()):.2f}")
    full = [score(resolver) for resolver in defaults()]
    print(f"default preset: {np.mean(full):.2f}; by seed {np.round(full, 2)}")
    posed = list(map(problems, defaults()))
    walked = [
        conll([with_walk(resolver, problem) for problem in each])
        for resolver, each in zip(defaults(), posed, strict=True)
    ]
    print(f"with a walk: {np.mean(walked):.2f}; the walk adds {paired(walked, full)}")
    by_bias = [
        [conll([ranker_alone(problem, bias) for problem in each]) for each in posed]
        for bias in BIASES
    ]
    tuned = max(by_bias, key=np.mean)
    print(f"greedy ranker, tuned on dev: {np.mean(tuned):.2f}; the gain is {paired(full, tuned)}")


def paper() -> None:
    print(
        f"paper preset, 3 seeds: {np.mean(list(map(score, fitted(SEEDS[:3], preset='paper')))):.2f}"
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (accuracy, paper)}
    for name in sys.argv[1:] or parts:
        parts[name]()
