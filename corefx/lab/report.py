"""The outcome of a comparison, as a table, plain data, CSV and plots."""

from __future__ import annotations

import csv
import io
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from corefx import __version__
from corefx.base.arrays import Doubles, Floats, Ints
from corefx.base.atomic import StrPath
from corefx.formats.tables import inert
from corefx.lab.results import MAX_R_HAT, Estimate, Run, estimate, median_r_hat
from corefx.lab.table import as_table

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """What `bench` returns. Print it for a table."""

    _settings: dict[str, Any]
    _runs: dict[str, list[Run]]
    _affinities: dict[str, dict[int, Floats]]
    _shown_gold: Ints | None

    def __str__(self) -> str:
        summaries = {name: self._summary(name) for name in self._runs}
        return as_table(self._settings, summaries, self._runs)

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON: each proposer's summary and trace, and both for each seed."""
        proposers = {
            name: {
                "summary": {key: each._asdict() for key, each in self._summary(name).items()},
                "trace": [
                    {"steps": steps, **{key: each._asdict() for key, each in point.items()}}
                    for steps, point in self._trace(name).items()
                ],
                "seeds": self._measures(name),
                "seed_traces": [
                    {"steps": run.steps, **self._traced(run), "sampled_scores": run.sampled}
                    for run in runs
                ],
            }
            for name, runs in self._runs.items()
        }
        settings = {**self._settings, "corefx": __version__}
        return {"version": FORMAT_VERSION, "settings": settings, "proposers": _plain(proposers)}

    def to_csv(self) -> str:
        """A row for each proposer and measure, and then for each measure along the traces."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["proposer", "measure", "steps", *Estimate._fields])
        for name in self._runs:
            label = inert(name)
            for steps, point in [(None, self._summary(name)), *self._trace(name).items()]:
                writer.writerows([label, key, steps, *_plain(each)] for key, each in point.items())
        return text.getvalue()

    def plot(self, folder: StrPath) -> list[Path]:
        """Write traces.png, and mixing.png and affinity.png if they apply. Needs Matplotlib."""
        from corefx.lab import plots

        figures = {"traces.png": plots.traces(self._settings, self._runs)}
        if sampled := {name: runs for name, runs in self._runs.items() if runs[0].sampled}:
            summaries = {name: self._summary(name) for name in sampled}
            figures["mixing.png"] = plots.mixing(sampled, summaries)
        if learned := {name: each for name, each in self._affinities.items() if each}:
            figures["affinity.png"] = plots.affinities(learned, self._shown_gold)
        Path(folder).mkdir(parents=True, exist_ok=True)
        return [plots.save(figure, Path(folder, name)) for name, figure in figures.items()]

    def _measures(self, name: str) -> list[dict[str, float]]:
        runs, settings = self._runs[name], self._settings
        mixed = not median_r_hat(runs) > MAX_R_HAT
        return [run.measures(settings["target"], settings["best"], mixed) for run in runs]

    def _summary(self, name: str) -> dict[str, Estimate]:
        rows, r_hat = self._measures(name), median_r_hat(self._runs[name])
        summary = {key: estimate([row[key] for row in rows], key) for key in rows[0]}
        return summary | {"r_hat": Estimate(r_hat, math.nan, math.nan, len(rows))}

    def _traced(self, run: Run) -> dict[str, Doubles]:
        gaps = run.gaps(self._settings["best"])
        return {"seconds": run.seconds, "score": run.scores, "gap": gaps, "f1": run.f1}

    def _trace(self, name: str) -> dict[int, dict[str, Estimate]]:
        by_seed = [self._traced(run) for run in self._runs[name]]
        return {
            steps: {key: estimate([each[key][at] for each in by_seed], key) for key in by_seed[0]}
            for at, steps in enumerate(self._runs[name][0].steps.tolist())
        }


def _plain(value: Any) -> Any:
    """The same data with None for NaN and infinity, which JSON lacks."""
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, np.ndarray):
        return _plain(value.tolist())
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return value if np.isfinite(value) else None
