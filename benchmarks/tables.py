"""Reading a table, chunking and writing it, against `pipe` alone; and memory over many rows.

python -m benchmarks.tables [rate] [memory]

Rates are by processor time, the best of three turns. The command runs in this process, so that
neither side pays for starting Python or opening the model.
"""

import csv
import re
import subprocess
import sys
import warnings
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq

import corefx
from benchmarks.harness import cpu_timed
from benchmarks.texts import raw_texts
from corefx.cli.app import main

ROUNDS = 3
MANY_ROWS = 100_000, 1_000_000
_PEAK = """
import sys
from corefx.cli.app import main
try:
    main(sys.argv[1:])
finally:
    print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
"""


def write_table(path: Path, texts: list[str]) -> None:
    columns = {"id": range(len(texts)), "source": ["gum"] * len(texts), "text": texts}
    if path.suffix == ".parquet":
        pq.write_table(pa.table(columns), path)
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])


def arguments(path: Path) -> list[str]:
    return ["resolve", str(path), "--chunk-size", "1000", "-o", str(path.with_stem("chunks"))]


def run(path: Path) -> None:
    with suppress(SystemExit):
        main(arguments(path))
    path.with_stem("chunks").unlink()


def rate(folder: Path) -> None:
    pipeline = corefx.load()
    documents = raw_texts("gum/train.conllu.gz")
    paragraphs = [part for text in documents for part in text.split("\n\n")]
    # A few are in French, and would be refused.
    with warnings.catch_warnings(action="ignore"):
        paragraphs = [r.text for r in pipeline.pipe(paragraphs, on_error="skip") if not r.error]
    for name, texts in (("documents", documents), ("paragraphs", paragraphs)):
        paths = [folder / f"in.{suffix}" for suffix in ("csv", "parquet")]
        rivals = {"pipe": lambda texts=texts: sum(1 for _ in pipeline.pipe(texts))}
        for path in paths:
            write_table(path, texts)
            rivals[path.suffix] = lambda path=path: run(path)
        turns = [[cpu_timed(work)[1] for work in rivals.values()] for _ in range(ROUNDS)]
        pipe, *others = map(min, zip(*turns, strict=True))
        shares = (
            f"{p.suffix[1:]} {pipe / each:.2f}" for p, each in zip(paths, others, strict=True)
        )
        size = sum(map(len, texts)) / len(texts)
        print(f"{len(texts):,} {name} of {size:,.0f} characters, share of pipe's rate:", *shares)


def memory(folder: Path) -> None:
    """Rows of one short sentence, each with its own number."""
    sentences = re.findall(r"(?<=\. )[A-Z][^.\n]{10,40}\.", " ".join(raw_texts()))
    for suffix in ("csv", "parquet"):
        for count in MANY_ROWS:
            texts = [f"{n}: {each}" for n, each in enumerate(islice(cycle(sentences), count))]
            write_table(path := folder / f"in.{suffix}", texts)
            command = [sys.executable, "-c", _PEAK, *arguments(path)]
            peak = subprocess.run(command, check=True, capture_output=True).stdout
            print(f"{suffix}, {count:,} rows: {int(peak) / 1024:.0f} MB at the peak", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        for part in sys.argv[1:] or ("rate", "memory"):
            {"rate": rate, "memory": memory}[part](Path(temporary))
