"""A comparison's pictures. They are drawn without pyplot, so no window or global state is used."""

from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from corefx.base.arrays import Doubles, Floats, Ints
from corefx.base.atomic import write_atomically
from corefx.base.errors import UsageError
from corefx.base.escape import printable
from corefx.lab.results import Estimate, Run

try:
    from matplotlib import colormaps
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
except ImportError:
    raise UsageError("plots need Matplotlib: pip install 'corefx[plot]'") from None

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_AXIS_LABELS = {"steps": "steps", "seconds": "processor seconds, with set-up"}
_LOG_ODDS_SHOWN = 4
_MAX_LABEL_LENGTH = 26
_SMALLEST_GAP = 0.1  # in percent; the axis is linear below it


def traces(settings: dict[str, Any], runs: dict[str, list[Run]]) -> Figure:
    """The gap of the best score so far, and its F1, against steps and against time."""
    rows: dict[str, Callable[[Run], Doubles]] = {
        "gap to the best score, %": lambda run: 100 * run.gaps(settings["best"])
    }
    if settings["f1"]:
        rows[f"{settings['f1']}, %"] = lambda run: 100 * run.f1
    figure = Figure(figsize=(10, 1 + 3 * len(rows)), layout="constrained")
    grid = figure.subplots(len(rows), 2, sharex="col", sharey="row", squeeze=False)
    for panels, (label, measure) in zip(grid, rows.items(), strict=True):
        panels[0].set_ylabel(label)
        for axes, axis in zip(panels, _AXIS_LABELS, strict=True):
            means = [
                _draw_seeds(axes, [(getattr(run, axis), measure(run)) for run in group], colour)
                for colour, group in zip(cycle(_COLOURS), runs.values())
            ]
    for axes, label in zip(grid[-1], _AXIS_LABELS.values(), strict=True):
        axes.set(xscale="log", xlabel=label)
    grid[0, 0].set_yscale("symlog", linthresh=_SMALLEST_GAP)
    grid[0, 0].set_ylim(bottom=0)
    figure.legend(means, map(_literal, runs), loc="outside lower center", ncols=6, frameon=False)
    seeds = f"means over {settings['seeds']} seeds, and each seed faintly"
    figure.suptitle(f"{settings['workload']}\n{seeds}", fontsize="medium")
    return figure


def _draw_seeds(axes: Axes, by_seed: list[tuple[Any, Doubles]], colour: str) -> Any:
    curves = np.array(by_seed)[:, :, 1:]  # a logarithmic axis has no place for step 0
    axes.plot(curves[:, 0].T, curves[:, 1].T, color=colour, alpha=0.25, linewidth=0.7)
    axes.grid(True, alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    return axes.plot(*curves.mean(axis=0), color=colour, linewidth=2)[0]


def mixing(runs: dict[str, list[Run]], summaries: dict[str, dict[str, Estimate]]) -> Figure:
    """A row for each proposer: each seed's sampled scores, and its effective samples a second."""
    figure = Figure(figsize=(10, 1 + 1.3 * len(runs)), layout="constrained")
    grid = figure.subplots(len(runs), 2, sharex="col", squeeze=False, width_ratios=[3, 1])
    for (scores, bar), (name, group) in zip(grid, runs.items(), strict=True):
        for colour, run in zip(cycle(_COLOURS), group):
            scores.plot(run.sampled[0], color=colour, linewidth=0.6)
        scores.set_ylabel(_literal(name))
        rate, r_hat = (
            summaries[name][key].mean for key in ("effective_samples_per_second", "r_hat")
        )
        bar.barh(0, np.nan_to_num(rate), color="grey")
        shown = "not mixed" if np.isnan(rate) else f"{rate:,.0f}"
        bar.set_title(f"{shown}; R-hat {r_hat:.2f}", fontsize="medium", loc="left")
        bar.set_yticks([])
    grid[-1, 0].set_xlabel("sample")
    grid[-1, 1].set_xlabel("effective samples a second")
    figure.suptitle(
        "The first problem's sampled scores, with a line for each seed", fontsize="medium"
    )
    return figure


def affinities(snapshots: dict[str, dict[int, Floats]], gold: Ints | None) -> Figure:
    """A row for each proposer: its affinities as the walk goes on, and then any truth."""
    truth = {} if gold is None else {"true clusters": _LOG_ODDS_SHOWN * (gold[:, None] == gold)}
    n_columns = len(truth) + max(map(len, snapshots.values()))
    figure = Figure(figsize=(2.2 * n_columns + 1, 2.3 * len(snapshots) + 0.6), layout="constrained")
    grid = figure.subplots(len(snapshots), n_columns, squeeze=False)
    colours = colormaps["RdBu"].with_extremes(bad="#dddddd")
    for row, (name, matrices) in zip(grid, snapshots.items(), strict=True):
        panels = {f"step {step:,}": matrix for step, matrix in matrices.items()}
        for axes, (title, matrix) in zip(row, (panels | truth).items(), strict=True):
            image = axes.imshow(matrix, cmap=colours, vmin=-_LOG_ODDS_SHOWN, vmax=_LOG_ODDS_SHOWN)
            axes.set_title(title, fontsize="medium")
            axes.set(xticks=[], yticks=[])
        row[0].set_ylabel(_literal(name))
    figure.colorbar(image, ax=grid, label="log-odds (grey: not kept)", extend="both", shrink=0.9)
    title = f"Affinities among {len(matrix)} items of the first problem"
    title += ", sorted by true cluster" if truth else ""
    figure.suptitle(title, fontsize="medium")
    return figure


def save(figure: Figure, path: Path) -> Path:
    with write_atomically(path) as stream:
        figure.savefig(stream, format="png", dpi=110)
    return path


def _literal(name: str) -> str:
    """A label that fits, and that Matplotlib will not take for a formula."""
    if len(name) > _MAX_LABEL_LENGTH:
        name = f"…{name[1 - _MAX_LABEL_LENGTH :]}"
    return printable(name).replace("$", r"\$")
