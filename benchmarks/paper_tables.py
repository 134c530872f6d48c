"""Tables 1 to 3 of Wick & McCallum 2009 on GUM and LitBank, and the proposers at equal time.

    python -m benchmarks.paper_tables

Each fit's results go to the cache file, so that it can be stopped and resumed; delete the file
after changing the code. All fits on a corpus share its attributes, entity types and problems.
"""

import argparse
import json
import sys
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from time import process_time

import numpy as np

import corefx
from benchmarks import paper_report
from benchmarks.harness import data_folder
from benchmarks.posed import decode_dev, pose, settings_of, train
from corefx.base.atomic import write_atomically
from corefx.engine import ModelLandscape, run, start_walk

CORPORA = {"GUM": "gum/{}.conllu.gz", "LitBank": "litbank/{}.conll.gz"}
BUDGETS = {
    "paper": {"steps": 4000, "passes": 10},
    "scaled": {"steps_per_mention": 100, "passes": 1},
}
# The paper changes one thing at a time in its best system.
VARIANTS = {
    "best": {},
    **{name: {"proposer": name} for name in ("split-merge", "single-flip", "guided")},
    **{name: {"update": name} for name in ("mira", "perceptron")},
    **{name: {"signal": name} for name in ("bcub", "nmi")},
    "random start": {},
}
DECODERS = {
    "adaptive": {},
    "adaptive, rate 0": {"adaptation_rate": 0},
    **{name: {"proposer": name} for name in ("split-merge", "single-flip", "guided")},
}
STEPS_BETWEEN_CLOCKS = 64


@cache
def load(corpus, split, limit=None):
    """Up to `limit` documents, evenly spaced, parsed by the shipped front end if they need it."""
    documents = list(corefx.read(data_folder() / CORPORA[corpus].format(split)))
    count = min(limit or len(documents), len(documents))
    chosen = [documents[index * len(documents) // count] for index in range(count)]
    if all(document.has_syntax for document in chosen):
        return chosen
    from corefx.pipeline.pipeline import english_front_end

    return list(map(english_front_end().annotate, chosen))


@cache
def posed(corpus, n_train, n_dev):
    return pose("paper", load(corpus, "train", n_train), load(corpus, "dev", n_dev))


def metrics(documents, answers):
    """The paper's five, in percent. Like the paper, they count singletons."""
    key = {str(number): document.mentions.entity for number, document in enumerate(documents)}
    scores = corefx.score(key, dict(zip(key, answers, strict=True)), singletons="keep")
    values = {"nmi": scores.nmi, "accuracy": scores.accuracy}
    for metric in ("bcub", "pairwise", "muc"):
        values |= zip((f"{metric} P", f"{metric} R", metric), getattr(scores, metric), strict=True)
    return {name: 100 * value for name, value in values.items()}


def baselines(documents):
    resolvers = {"singletons": corefx.SingletonResolver(), "head match": corefx.HeadMatchResolver()}
    return {
        name: metrics(documents, [resolver.predict(document).labels for document in documents])
        for name, resolver in resolvers.items()
    }


def decode_for(seconds, landscape, search, seed):
    """The walk after this much processor time, set-up included."""
    began = process_time()
    walk = start_walk(landscape, search, seed)
    while process_time() - began < seconds:
        run(walk, STEPS_BETWEEN_CLOCKS)
    return walk


def time_budget(landscape, search, seed):
    began = process_time()
    run(start_walk(landscape, search, seed), search.budget(landscape.n_items))
    return process_time() - began


def compare_decoders(held_out, settings, weights, seed):
    """One model, decoded by each proposer in the time that its own search takes, and in more."""

    def landscapes():
        return (ModelLandscape(each, settings.factors, weights) for each in held_out.dev_problems)

    brief = [time_budget(landscape, settings.decoding, seed) for landscape in landscapes()]
    results = {}
    for (condition, times), name in product((("equal time", 1), ("5 times as long", 5)), DECODERS):
        search = replace(settings.decoding, **DECODERS[name])
        labels, steps = [], []
        for seconds, landscape in zip(brief, landscapes(), strict=True):
            walk = decode_for(times * seconds, landscape, search, seed)
            labels.append(walk.best_labels())
            steps.append(walk.steps)
        found = metrics(held_out.corpus.dev, labels)
        results[f"{condition}/{name}"] = found | {"steps": float(np.mean(steps))}
    return results


def run_fit(held_out, budget, seed, variant):
    """The variant's results, and those that need no training of their own."""
    settings = settings_of(preset="paper", seed=seed, **BUDGETS[budget], **VARIANTS[variant])
    if variant == "random start":
        search = replace(settings.training, start="random")
        settings = replace(settings, training=search, decoding=search)
    learner = train(held_out, settings)
    weights = {variant: learner.averaged()}
    if variant == "best":
        weights["last weights"] = learner.weights.current()
    results = {
        name: metrics(held_out.corpus.dev, decode_dev(held_out, settings, each))
        for name, each in weights.items()
    }
    if variant == "best":
        results |= baselines(held_out.corpus.dev)
    if (variant, budget) == ("best", "paper"):
        results |= compare_decoders(held_out, settings, weights[variant], seed)
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--corpus", action="append", choices=CORPORA, help="default: both")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--documents", type=int, default=12, help="to train on; 0 for all")
    parser.add_argument("--dev", type=int, default=15, help="documents to score; 0 for all")
    parser.add_argument("--cache", type=Path, default=Path("build/paper_tables.json"))
    options = parser.parse_args()
    cached = json.loads(options.cache.read_text()) if options.cache.exists() else {}
    options.cache.parent.mkdir(parents=True, exist_ok=True)
    cells, sizes = {}, (options.documents, options.dev)
    for seed, corpus, budget in product(range(options.seeds), options.corpus or CORPORA, BUDGETS):
        results = {}
        for variant in VARIANTS:
            key = f"{corpus}, {sizes} documents, {budget}, seed {seed}, {variant}"
            if key not in cached:
                began = process_time()
                cached[key] = run_fit(posed(corpus, *sizes), budget, seed, variant)
                with write_atomically(options.cache) as stream:
                    stream.write(json.dumps(cached, indent=1).encode())
                print(f"{key}: {process_time() - began:.0f} s", file=sys.stderr, flush=True)
            results |= cached[key]
        cells.setdefault((corpus, budget), []).append(results)
    print(paper_report.as_markdown(cells))


if __name__ == "__main__":
    main()
