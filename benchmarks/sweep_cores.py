"""Sweeps on two cores against one, by mean wall time. It needs two idle cores.

python -m benchmarks.sweep_cores

One job is all of `corefx sweep`, from files to the best model: a front end and six resolvers, on
every third document of GUM. A smaller corpus gets more passes, which would flatter the ratio. The
other is `fit_many` of two seeds on the whole of GUM.
"""

import io
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from statistics import fmean

from threadpoolctl import threadpool_limits

import corefx
from benchmarks.harness import data_folder, race, record_seconds
from corefx.cli.app import main

EVERY = 3
GRID = ("update=cw,mira,perceptron", "seed=0,1")


def sweep(corpus: Path, jobs: int, grid: tuple[str, ...] = GRID) -> None:
    arguments = ["sweep", corpus / "train.conllu", "--dev", corpus / "dev.conllu", "--jobs", jobs]
    arguments += ["-o", tempfile.mkdtemp(dir=corpus), *(f"--set={values}" for values in grid)]
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as log:
        try:
            main(list(map(str, arguments)))
        except SystemExit as ending:
            if ending.code:
                raise SystemExit(log.getvalue()) from None


def two_seeds() -> None:
    documents = list(corefx.read(data_folder() / "gum/train.conllu.gz"))

    def fit(jobs: int) -> None:
        resolvers = [corefx.SampleRankResolver(seed=seed) for seed in range(2)]
        corefx.SampleRankResolver.fit_many(resolvers, documents, jobs=jobs)

    one, two = race({"one": partial(fit, 1), "two": partial(fit, 2)}, 3, fmean).values()
    record_seconds("A sweep of 2 seeds by `fit_many` on 2 cores", "1 core", two, one)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        for part in "train", "dev":
            documents = list(corefx.read(data_folder() / f"gum/{part}.conllu.gz"))[::EVERY]
            corefx.write(documents, Path(folder, f"{part}.conllu"))
        # Imports and loading would count against whichever rival came first.
        sweep(Path(folder), 2, ("seed=0,1",))
        rivals = {"one": partial(sweep, Path(folder), 1), "two": partial(sweep, Path(folder), 2)}
        one, two = race(rivals, 12, fmean).values()
    record_seconds("All of `corefx sweep`, 6 fits, on 2 cores", "1 core", two, one)
    two_seeds()
