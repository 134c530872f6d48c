"""The SampleRank resolver on GUM dev with given mentions and gold syntax, and its training.

python -m benchmarks.resolver [accuracy] [knowledge] [paper] [training] [batch]
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from functools import cache
from statistics import fmean

import numpy as np
from scipy import stats

import corefx
from benchmarks.harness import data_folder, race, record_seconds
from corefx import Document, Prediction, SampleRankResolver
from corefx._core.engine.model.linear import greedy_labels
from corefx.base.arrays import Ints
from corefx.engine import Problem

SEEDS = range(5)
# The greedy ranker's one setting: what is added to every link's log-odds.
BIASES = (-0.9, -0.6, -0.3, 0.0, 0.3, 0.6)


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


def greedy(problem: Problem, bias: float) -> Ints:
    """Each mention takes the ranker's best link, with no regard to entities."""
    alone = np.zeros(problem.n_items, dtype=np.float32)
    return greedy_labels(problem.graph, problem.features.scores + np.float32(bias), alone)


def paired(ours: list[float], theirs: list[float]) -> str:
    gains = np.subtract(ours, theirs)
    low, high = stats.t.interval(0.95, len(gains) - 1, gains.mean(), stats.sem(gains))
    return f"{gains.mean():+.2f} (95% interval over {len(gains)} seeds: {low:+.2f} to {high:+.2f})"


def accuracy() -> None:
    print(f"all singletons: {score(corefx.SingletonResolver()):.2f}")
    print(f"head match: {score(corefx.HeadMatchResolver()):.2f}")
    full = [score(resolver) for resolver in defaults()]
    print(f"default preset: {np.mean(full):.2f}; by seed {np.round(full, 2)}")
    walks = [[resolver._landscape(document) for document in gum("dev")] for resolver in defaults()]
    starts = [conll([walk.greedy_labels() for walk in each]) for each in walks]
    print(f"its greedy start: {np.mean(starts):.2f}; the walk adds {paired(full, starts)}")
    by_bias = [
        [conll([greedy(walk.problem, bias) for walk in each]) for each in walks] for bias in BIASES
    ]
    tuned = max(by_bias, key=np.mean)
    print(f"greedy ranker, tuned on dev: {np.mean(tuned):.2f}; the gain is {paired(full, tuned)}")


def knowledge() -> None:
    without = list(map(score, fitted(SEEDS, associations=corefx.AssociationTable.empty())))
    gain = paired(list(map(score, defaults())), without)
    print(f"without mined knowledge: {np.mean(without):.2f}; it adds {gain}")


def paper() -> None:
    print(
        f"paper preset, 3 seeds: {np.mean(list(map(score, fitted(SEEDS[:3], preset='paper')))):.2f}"
    )


def training() -> None:
    import spacy

    def command(*arguments: object) -> str:
        line = [sys.executable, "-m", "corefx", *map(str, arguments)]
        return subprocess.run(line, check=True, capture_output=True, text=True).stdout

    train, dev = (data_folder() / "gum" / f"{split}.conllu.gz" for split in ("train", "dev"))
    with tempfile.TemporaryDirectory() as folder:
        model, output, began = f"{folder}/gum.model", f"{folder}/out.conllu", time.perf_counter()
        command("train", train, "-o", model)
        seconds = time.perf_counter() - began
        command("resolve", dev, "-m", model, "--mentions", "given", "-o", output)
        result = 100 * json.loads(command("score", dev, output, "--json"))["conll"]
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6
    print(f"corefx train, front end included: {seconds:.0f} s, {peak:.2f} GB; scores {result:.2f}")
    parser = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer", "attribute_ruler"])
    texts = [" ".join(document.strings(document.form)) for document in gum("train")]
    rivals = {
        "corefx": lambda: SampleRankResolver().fit(gum("train")),
        "spaCy": lambda: sum(map(len, parser.pipe(texts, batch_size=8))),
    }
    seconds = race(rivals, rounds=1).values()
    record_seconds("Training the resolver on GUM", "spaCy parsing that text", *seconds)


def batch() -> None:
    def fit(jobs: int) -> None:
        resolvers = [SampleRankResolver(seed=seed) for seed in range(2)]
        SampleRankResolver.fit_many(resolvers, gum("train"), jobs=jobs)

    one, two = race({"one": lambda: fit(1), "two": lambda: fit(2)}, 2, fmean).values()
    record_seconds("Batch training of 2 seeds on 2 cores", "1 core", two, one)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (accuracy, knowledge, paper, training, batch)}
    for name in sys.argv[1:] or parts:
        parts[name]()
