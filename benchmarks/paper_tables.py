"""Tables 1 to 3 of Wick & McCallum 2009 on GUM and LitBank, and the proposers at equal time.

    python -m benchmarks.paper_tables

It takes about 75 minutes of one core. Finished cells are kept in the cache file, so that it can be
stopped and resumed; delete the file after changing the code.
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
from corefx.base.atomic import write_atomically
from corefx.engine import run, start_walk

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
}
DECODERS = {
    "adaptive": {},
    "adaptive, rate 0": {"adaptation_rate": 0},
    **{name: {"proposer": name} for name in ("split-merge", "single-flip", "guided")},
}
SHORT_DOCUMENT = 50  # mentions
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


def metrics(documents, answers):
    """The paper's five, in percent. Like the paper, they count singletons."""
    key = {str(number): document.mentions.entity for number, document in enumerate(documents)}
    scores = corefx.score(key, dict(zip(key, answers, strict=True)), singletons="keep")
    values = {"nmi": scores.nmi, "accuracy": scores.accuracy}
    for metric in ("bcub", "pairwise", "muc"):
        values |= zip((f"{metric} P", f"{metric} R", metric), getattr(scores, metric), strict=True)
    return {name: 100 * value for name, value in values.items()}


def evaluate(resolver, documents):
    return metrics(documents, [resolver.predict(document).labels for document in documents])


def decode_for(seconds, landscape, search, seed):
    """The walk after this much processor time, set-up included."""
    began = process_time()
    walk = start_walk(landscape, search, seed)
    while process_time() - began < seconds:
        run(walk, STEPS_BETWEEN_CLOCKS)
    return walk


def decode_steps(steps, landscape, search, seed):
    walk = start_walk(landscape, search, seed)
    run(walk, steps)
    return walk


def time_adaptive(resolver, document, steps, seed):
    landscape, began = resolver._landscape(document), process_time()
    decode_steps(steps, landscape, resolver._search, seed)
    return process_time() - began


def compare_decoders(resolver, documents, seed):
    """One model, decoded by each proposer: at equal time, and on documents cut short."""
    short = [
        each.replace(mentions=each.mentions.select(np.arange(len(each.mentions)) < SHORT_DOCUMENT))
        for each in documents
    ]
    steps = BUDGETS["paper"]["steps"]
    brief = [time_adaptive(resolver, document, steps, seed) for document in documents]
    conditions = {
        "equal time": (documents, decode_for, brief),
        "5 times as long": (documents, decode_for, [5 * seconds for seconds in brief]),
        "short": (short, decode_steps, [steps] * len(short)),
    }
    results = {}
    for (condition, (chosen, decode, allowances)), name in product(conditions.items(), DECODERS):
        search = replace(resolver._search, **DECODERS[name])
        walks = [
            decode(allowance, resolver._landscape(document), search, seed)
            for allowance, document in zip(allowances, chosen, strict=True)
        ]
        results[f"{condition}/{name}"] = metrics(chosen, [walk.best_labels() for walk in walks]) | {
            "steps": float(np.mean([walk.steps for walk in walks])),
            "score": float(np.mean([walk.best_score for walk in walks])),
        }
    return results


def run_cell(corpus, budget, seed, n_documents):
    train, dev = load(corpus, "train", n_documents), load(corpus, "dev")
    resolvers = {
        name: corefx.SampleRankResolver(preset="paper", seed=seed, **BUDGETS[budget], **change)
        for name, change in VARIANTS.items()
    }
    corefx.SampleRankResolver.fit_many(list(resolvers.values()), train)
    results = {name: evaluate(resolver, dev) for name, resolver in resolvers.items()}
    results["singletons"] = evaluate(corefx.SingletonResolver(), dev)
    results["head match"] = evaluate(corefx.HeadMatchResolver(), dev)
    if budget == "paper":
        results |= compare_decoders(resolvers["best"], dev, seed)
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--corpus", action="append", choices=CORPORA, help="default: both")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--documents", type=int, default=50, help="to train on; 0 for all")
    parser.add_argument("--cache", type=Path, default=Path("build/paper_tables.json"))
    options = parser.parse_args()
    cached = json.loads(options.cache.read_text()) if options.cache.exists() else {}
    options.cache.parent.mkdir(parents=True, exist_ok=True)
    cells = {}
    for seed, corpus, budget in product(range(options.seeds), options.corpus or CORPORA, BUDGETS):
        key, began = f"{corpus}, {options.documents} documents, {budget}, {seed}", process_time()
        if key not in cached:
            cached[key] = run_cell(corpus, budget, seed, options.documents)
            with write_atomically(options.cache) as stream:
                stream.write(json.dumps(cached, indent=1).encode())
            print(f"{key}: {process_time() - began:.0f} s", file=sys.stderr, flush=True)
        cells.setdefault((corpus, budget), []).append(cached[key])
    print(paper_report.as_markdown(cells))


if __name__ == "__main__":
    main()
