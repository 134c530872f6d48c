"""OntoGUM and LitBank, each with a default pipeline trained on its own training split.

python -m benchmarks.other_corpora [ontogum] [litbank] [folds]

LitBank has only ten development documents, so `folds` cross-validates over those and its 80 others.
"""

import sys
from collections import defaultdict
from itertools import product

import corefx
from benchmarks.end_to_end import print_row, score, with_baselines
from benchmarks.harness import data_folder

# The files' suffix, and the rows: where the mentions come from, and what becomes of singletons.
CORPORA = {
    "ontogum": ("conllu.gz", [("detect", "drop")]),
    "litbank": ("conll.gz", [("given", "keep"), ("detect", "keep"), ("detect", "drop")]),
}
N_FOLDS = 5


def measure(name: str) -> None:
    suffix, rows = CORPORA[name]
    systems = with_baselines(corefx.train(data_folder() / name / f"train.{suffix}"))
    key = list(corefx.read(data_folder() / name / f"dev.{suffix}"))
    syntax = "gold" if key[0].has_syntax else "predicted"
    print_row(f"{name} dev, CoNLL F1, {syntax} syntax", systems)
    for mentions, singletons in rows:
        scores = (
            score(each, key, key, mentions, singletons=singletons) for each in systems.values()
        )
        print_row(f"  --mentions {mentions} --singletons {singletons}", [s.conll for s in scores])


def cross_validate(name: str) -> None:
    suffix, rows = CORPORA[name]
    paths = (data_folder() / name / f"{split}.{suffix}" for split in ("train", "dev"))
    key = [document for path in paths for document in corefx.read(path)]
    found = defaultdict(list)
    for fold in range(N_FOLDS):
        others = [each for number, each in enumerate(key) if number % N_FOLDS != fold]
        systems = with_baselines(corefx.train(others))
        for system, mentions in product(systems, ("given", "detect")):
            results = systems[system].pipe(key[fold::N_FOLDS], mentions=mentions)
            found[system, mentions] += [result.document for result in results]
    key = [each for fold in range(N_FOLDS) for each in key[fold::N_FOLDS]]
    print_row(f"{name}, CoNLL F1 over {N_FOLDS} folds", systems)
    for mentions, singletons in rows:
        scores = (corefx.score(key, found[s, mentions], singletons=singletons) for s in systems)
        print_row(f"  --mentions {mentions} --singletons {singletons}", [s.conll for s in scores])


if __name__ == "__main__":
    for part in sys.argv[1:] or [*CORPORA, "folds"]:
        if part == "folds":
            cross_validate("litbank")
        else:
            measure(part)
