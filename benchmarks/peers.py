"""Runs corefx beside every peer and baseline, and rewrites the speed table in docs/benchmarks.md.

    python -m benchmarks.peers

It takes about a quarter of an hour, and needs two idle cores.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import TABLE_VARIABLE

PAGE = Path(__file__).parents[1] / "docs" / "benchmarks.md"
HEADER = "| Work | Against | corefx | The other | Ratio |\n| --- | --- | --- | --- | --- |\n"
BENCHMARKS = (
    "pipeline_speed",
    "pipeline_scaling cores length",
    "sweep_cores",
    "mining",
    "mining cores",
    "formats",
    "sampler",
    "learner",
    "clustering cplib graphs splink",
    "large_graph",
)


def measure() -> str:
    """The table's rows. Each benchmark has a process of its own, with one-thread libraries."""
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "rows")
        settings = {TABLE_VARIABLE: str(table), "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        for benchmark in BENCHMARKS:
            command = [sys.executable, "-m", *f"benchmarks.{benchmark}".split()]
            subprocess.run(command, check=True, env=os.environ | settings)
        return table.read_text("utf-8")


if __name__ == "__main__":
    rows = measure()
    old_table = re.compile(re.escape(HEADER) + r"(\|.*\n)*")
    PAGE.write_text(old_table.sub(lambda _: HEADER + rows, PAGE.read_text("utf-8")), "utf-8")
