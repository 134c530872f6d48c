"""What every benchmark needs: the corpora, and fair timing of rivals in one run."""

import ctypes
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

TABLE_VARIABLE = "COREFX_BENCHMARK_TABLE"


def data_folder() -> Path:
    folder = os.environ.get("COREFX_DATA")
    if not folder:
        raise SystemExit("set COREFX_DATA to the folder of corpora: see docs/benchmarks.md")
    return Path(folder)


def compile_c(name: str, *flags: str) -> ctypes.CDLL:
    """A baseline in C, from this folder."""
    with tempfile.TemporaryDirectory() as folder:
        library, source = Path(folder, "baseline.so"), Path(__file__).with_name(name)
        compiler = shlex.split(os.environ.get("CC", "cc"))
        command = [*compiler, *flags, "-shared", "-fPIC", source, "-o", library, "-lm"]
        subprocess.run(command, check=True)
        return ctypes.CDLL(str(library))


def race(
    rivals: dict[str, Callable[[], object]],
    rounds: int = 3,
    summary: Callable[[list[float]], float] = min,
) -> dict[str, float]:
    """Each rival's best wall time in seconds. They take turns, so a slow spell hits all alike.

    For scaling, the `summary` is the mean: on a shared host, only a short run on one core fits
    into a quiet moment, so best times would compare different machines.
    """
    taken: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(rounds):
        for name, run in rivals.items():
            began = time.perf_counter()
            run()
            taken[name].append(time.perf_counter() - began)
    return {name: summary(seconds) for name, seconds in taken.items()}


def cpu_timed(work: Callable[[], Any]) -> tuple[Any, float]:
    """The result, and the processor seconds that it took."""
    began = time.process_time()
    return work(), time.process_time() - began


def record(work: str, rival: str, figure: str, ours: str = "", theirs: str = "") -> None:
    """Print one speed figure and, under `benchmarks.peers`, add it to the table."""
    detail = f" ({ours} against {theirs})" if ours else ""
    print(f"{work}, against {rival}: {figure}{detail}", flush=True)
    if path := os.environ.get(TABLE_VARIABLE):
        with Path(path).open("a", encoding="utf-8") as table:
            table.write(f"| {work} | {rival} | {ours} | {theirs} | {figure} |\n")


def record_rates(work: str, rival: str, unit: str, ours: float, theirs: float) -> None:
    """Record two rates a second, and how many times as fast corefx is."""
    shown = (f"{rate / 1e6:.3g}M" if rate >= 1e6 else f"{rate:,.0f}" for rate in (ours, theirs))
    record(work, rival, times(ours / theirs), *(f"{rate} {unit}/s" for rate in shown))


def record_seconds(work: str, rival: str, ours: float, theirs: float) -> None:
    record(work, rival, times(theirs / ours), f"{ours:.3g} s", f"{theirs:.3g} s")


def times(ratio: float) -> str:
    return f"{ratio:.{0 if ratio >= 30 else 1 if ratio >= 3 else 2}f}×"
