"""OntoGUM and LitBank, each with a default pipeline trained on its own training split.

python -m benchmarks.other_corpora [ontogum] [litbank]
"""

import sys

import corefx
from benchmarks.end_to_end import print_row, score, with_baselines
from benchmarks.harness import data_folder

# The files' suffix, and the rows: where the mentions come from, and what becomes of singletons.
CORPORA = {
    "ontogum": ("conllu.gz", [("detect", "drop")]),
    "litbank": ("conll.gz", [("given", "keep"), ("detect", "keep"), ("detect", "drop")]),
}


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


if __name__ == "__main__":
    for corpus in sys.argv[1:] or CORPORA:
        measure(corpus)
