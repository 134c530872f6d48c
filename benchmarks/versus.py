"""This checkout's speed against another's, such as the last release, built in place at PATH.

    python -m benchmarks.versus PATH [--rounds N] [--articles N] [--only-start-up]

Each checkout runs its own shipped model in a process of its own. They take turns at every job, and
a figure is the median of its rounds' wall times. Every result is consumed with `get_clusters`.
Start-up is a fresh process with its bytecode cached, and has three times the rounds. Training is
`SampleRankResolver().fit` on GUM's training split, which has been read already.
The share of time that holds the GIL needs py-spy. Two threads need two idle cores.
"""

import argparse
import json
import lzma
import os
import re
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks.harness import data_folder, race, times

HERE = Path(__file__).parents[1]
WORKER = Path(__file__).with_name("versus_worker.py")
JOBS = ("articles", "sentences", "one resolve", "two threads")
SHORT_TEXT = "Ada lost her keys. She found them later."
SHORT_CALLS = 2000
SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.!?])\s+(?=[A-Z])|\n+")
SAMPLES_A_SECOND = 200
START_UPS = {
    "Start-up to the first result": [
        "-c",
        "import corefx; corefx.load().resolve('Ada lost her keys.').clusters",
    ],
    "The same, by `corefx resolve`": ["-m", "corefx", "resolve", HERE / "examples/story.txt"],
}


def workload(n_articles: int) -> dict[str, list[str]]:
    """The sentences are the articles' own, so the two rates are of the same text."""
    with lzma.open(
        data_folder() / "wikipedia/articles-00.jsonl.xz", "rt", encoding="utf-8"
    ) as file:
        articles = [json.loads(line)["text"] for line in islice(file, n_articles)]
    sentences = [part for text in articles for part in SENTENCE_END.split(text) if part]
    return {"articles": articles, "sentences": sentences, "short": [SHORT_TEXT] * SHORT_CALLS}


def environment(checkout: Path) -> dict[str, str]:
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return os.environ | one_thread | {"PYTHONPATH": str(checkout)}


def report_start_up(checkouts: dict[str, Path], rounds: int) -> None:
    with tempfile.TemporaryDirectory() as bytecode:
        caching = {"PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}

        def run(checkout: Path, arguments: list[str]) -> None:
            command, settings = [sys.executable, *arguments], environment(checkout) | caching
            subprocess.run(command, cwd=checkout, env=settings, check=True, capture_output=True)

        for title, arguments in START_UPS.items():
            rivals = {side: partial(run, at, arguments) for side, at in checkouts.items()}
            race(rivals, 1)
            this, other = race(rivals, rounds, median).values()
            print(f"| {title} | {this:.3f} s | {other:.3f} s | {times(other / this)} |", flush=True)


def start(checkout: Path, texts: Path) -> subprocess.Popen[str]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    worker = subprocess.Popen([sys.executable, WORKER, texts], env=environment(checkout), **pipes)
    if not Path(worker.stdout.readline().strip()).is_relative_to(checkout):
        raise SystemExit(f"{checkout} holds no built corefx")
    return worker


def ask(worker: subprocess.Popen[str], job: str) -> None:
    print(job, file=worker.stdin, flush=True)
    if not worker.stdout.readline():
        raise SystemExit(f"the job {job!r} failed")


def count_samples(worker: subprocess.Popen[str], seconds: int, *options: str) -> int:
    """What py-spy collects while the worker resolves articles."""
    with tempfile.TemporaryDirectory() as folder:
        stacks = Path(folder, "stacks")
        command = ["py-spy", "record", "--pid", worker.pid, "--duration", seconds, "--format"]
        command += ["raw", "--rate", SAMPLES_A_SECOND, "--output", stacks, *options]
        print("articles until told", file=worker.stdin, flush=True)
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
        ask(worker, "stop")
        return sum(int(line.split()[-1]) for line in stacks.read_text().splitlines())


def gil_shares(workers: dict[str, subprocess.Popen[str]], rounds: int) -> dict[str, float]:
    shares = {name: [] for name in workers}
    for _ in range(rounds):
        for name, worker in workers.items():
            shares[name].append(count_samples(worker, 3, "--gil") / count_samples(worker, 3))
    return {name: median(values) for name, values in shares.items()}


def report(seconds: dict[tuple[str, str], float], texts: dict[str, list[str]]) -> None:
    size = {name: sum(map(len, each)) for name, each in texts.items()}

    def rate(side: str, job: str) -> float:
        return size[job] / seconds[side, job]

    rows = {
        "Articles": lambda side: f"{rate(side, 'articles'):,.0f} characters/s",
        "Sentences, as a share of that rate": lambda side: (
            f"{rate(side, 'sentences') / rate(side, 'articles'):.2f}"
        ),
        "One resolve of ten tokens": lambda side: (
            f"{1e6 * seconds[side, 'one resolve'] / SHORT_CALLS:.0f} µs"
        ),
        "Two threads against one": lambda side: times(
            seconds[side, "articles"] / seconds[side, "two threads"]
        ),
    }
    for (title, cell), job in zip(rows.items(), JOBS, strict=True):
        ratio = times(seconds["other", job] / seconds["this", job])
        print(f"| {title} | {cell('this')} | {cell('other')} | {ratio} |", flush=True)


def report_training(workers: dict[str, subprocess.Popen[str]], rounds: int) -> None:
    for worker in workers.values():
        ask(worker, "read corpus")
    rivals = {side: partial(ask, worker, "train") for side, worker in workers.items()}
    this, other = race(rivals, rounds, median).values()
    print(f"| Training the resolver | {this:.1f} s | {other:.1f} s | {times(other / this)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("path", type=Path)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--articles", type=int, default=600)
    parser.add_argument("--only-start-up", action="store_true")
    options = parser.parse_args()
    checkouts = {"this": HERE.resolve(), "other": options.path.resolve()}
    print("| Work | This checkout | The other | Times as fast |\n| --- | --- | --- | --- |")
    report_start_up(checkouts, 3 * options.rounds)
    if options.only_start_up:
        return
    texts = workload(options.articles)
    with ExitStack() as stack:
        file = Path(stack.enter_context(tempfile.TemporaryDirectory()), "texts.json")
        file.write_text(json.dumps(texts))
        workers = {side: stack.enter_context(start(at, file)) for side, at in checkouts.items()}
        rivals = {(s, job): partial(ask, workers[s], job) for job in JOBS for s in workers}
        report(race(rivals, options.rounds, median), texts)
        report_training(workers, options.rounds)
        this, other = gil_shares(workers, min(options.rounds, 3)).values()
        print(f"| Share of the articles' time that holds the GIL | {this:.1%} | {other:.1%} | |")


if __name__ == "__main__":
    main()
