"""What every benchmark needs: the corpora, and fair timing of rivals in one run."""

import os
import time
from collections.abc import Callable
from pathlib import Path


def data_folder() -> Path:
    folder = os.environ.get("COREFX_DATA")
    if not folder:
        raise SystemExit("set COREFX_DATA to the folder of corpora: see docs/benchmarks.md")
    return Path(folder)


def race(rivals: dict[str, Callable[[], object]], rounds: int = 3) -> dict[str, float]:
    """Each rival's best wall time in seconds. They take turns, so a slow spell hits all alike."""
    best = dict.fromkeys(rivals, float("inf"))
    for _ in range(rounds):
        for name, run in rivals.items():
            began = time.perf_counter()
            run()
            best[name] = min(best[name], time.perf_counter() - began)
    return best
