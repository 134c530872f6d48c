"""Training in bulk. Scores are CoNLL F1 on development sets, without singletons.

    python -m benchmarks.training sweep PATH [--every N]
    python -m benchmarks.training large [PATH]
    python -m benchmarks.training adapting
    python -m benchmarks.training options

PATH is another checkout, such as the last release, built in place. Each checkout works in a process
of its own, on one core, and time is the processor's.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import fmean

import corefx
from benchmarks.harness import data_folder, times
from corefx import SampleRankResolver

HERE = Path(__file__).parents[1]
WORKER = Path(__file__).with_name("training_worker.py")
N_DRAWS, N_DOCUMENTS = 5, 5
OPTIONS = {"ranker_passes": (3, 12), "learning_rate": (0.003, 0.015), "dropout": (0.1, 0.5)}


def work(checkout: Path, *job: object) -> dict[str, float]:
    settings = {"PYTHONPATH": str(checkout), "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, WORKER, data_folder() / "gum", *map(str, job)]
    found = json.loads(subprocess.check_output(command, env=os.environ | settings))
    if not Path(found.pop("package")).is_relative_to(checkout):
        raise SystemExit(f"{checkout} holds no built corefx")
    return found


def sweep(other: Path, every: int) -> None:
    ours, theirs = (work(checkout, "sweep", every) for checkout in (HERE, other))
    for name, found in ("this checkout", ours), ("the other", theirs):
        print(f"{name}: 96 fits on {found['documents']} documents in {found['seconds']:.0f} s")
    print(f"{times(ours['seconds'] / theirs['seconds'])} the time")


def large(other: Path | None) -> None:
    runs = [(HERE, 1, "exact"), (HERE, 10, "exact"), (HERE, 10, "edited")]
    for checkout, copies, kind in runs + [(other, 10, "exact")] * bool(other):
        found = work(checkout, "large", copies, kind)
        print(
            f"{'this checkout' if checkout == HERE else 'the other'}, GUM × {copies}, {kind}: "
            f"{found['gigabytes']:.2f} GB, F1 {100 * found['conll']:.1f}, {found['seconds']:.0f} s",
            flush=True,
        )


def adapting() -> None:
    """LitBank has no syntax. Each draw is of the next five training documents."""
    folder = data_folder() / "litbank"
    train, dev = (list(corefx.read(folder / f"{split}.conll.gz")) for split in ("train", "dev"))
    draws = [train[n * N_DOCUMENTS :][:N_DOCUMENTS] for n in range(N_DRAWS)]
    rivals = {
        "head match": [corefx.Pipeline(corefx.HeadMatchResolver())],
        "shipped": [corefx.load()],
        "five documents alone": [corefx.train(draw) for draw in draws],
        "init shipped": [corefx.train(draw, init="shipped") for draw in draws],
        f"all {len(train)} alone": [corefx.train(train)],
    }
    for name, models in rivals.items():
        for mentions in "given", "detect":
            answers = ([r.document for r in model.pipe(dev, mentions=mentions)] for model in models)
            scores = [100 * corefx.score(dev, each).conll for each in answers]
            spread = f"{min(scores):.1f} to {max(scores):.1f}"
            print(f"{name}, {mentions}: {fmean(scores):.1f} ({spread})")


def options() -> None:
    """On GUM, with given mentions and gold syntax; one seed."""
    train, dev = (corefx.read(data_folder() / f"gum/{n}.conllu.gz") for n in ("train", "dev"))
    changes = [{}, *({name: value} for name, values in OPTIONS.items() for value in values)]
    resolvers = [SampleRankResolver(**each) for each in changes]
    SampleRankResolver.fit_many(resolvers, train, dev=dev)
    for change, resolver in zip(changes, resolvers, strict=True):
        print(f"{change or 'the defaults'}: {100 * resolver.history_[-1]:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("job", choices=["sweep", "large", "adapting", "options"])
    parser.add_argument("path", nargs="?", type=lambda name: Path(name).resolve())
    parser.add_argument("--every", type=int, default=1, help="use every Nth training document")
    asked = parser.parse_args()
    if asked.job == "sweep":
        sweep(asked.path or parser.error("sweep needs a PATH"), asked.every)
    elif asked.job == "large":
        large(asked.path)
    else:
        {"adapting": adapting, "options": options}[asked.job]()
