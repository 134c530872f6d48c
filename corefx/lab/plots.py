"""A comparison's pictures. They are drawn without pyplot, so no window or global state is used."""

from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from corefx.base.arrays import Floats, Ints
from corefx.base.atomic import write_atomically
from corefx.base.errors import UsageError
from corefx.base.escape import printable
from corefx.lab.results import Run, estimate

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
_LONGEST_LABEL = 26


def traces(settings: dict[str, Any], runs: dict[str, list[Run]]) -> Figure:
    """The best score so far and its F1, against steps and against time."""
    figure = Figure(figsize=(10, 7), layout="constrained")
    grid = figure.subplots(2, 2, sharex="col", sharey="row")
    for column, (axis, label) in enumerate(_AXIS_LABELS.items()):
        for colour, group in zip(cycle(_COLOURS), runs.values()):
            # A logarithmic axis has no place for step 0.
            x = np.mean([getattr(run, axis)[1:] for run in group], axis=0)
            _draw_band(grid[0, column], x, [run.scores[1:] for run in group], colour)
            _draw_band(grid[1, column], x, [100 * run.f1[1:] for run in group], colour)
        grid[0, column].axhline(settings["target"], color="grey", linestyle=":")
        grid[1, column].set(xscale="log", xlabel=label)
    # With few seeds, an interval can reach far beyond what F1 can be.
    grid[1, 0].set_ylim(np.clip(grid[1, 0].get_ylim(), -2, 102))
    grid[0, 0].set_ylabel("best model score so far")
    grid[1, 0].set_ylabel(f"its {settings['f1']}, %")
    labels = [*map(_literal, runs), "target score"]
    figure.legend(grid[0, 0].lines, labels, loc="outside lower center", ncols=5, frameon=False)
    count = settings["seeds"]
    seeds = f"means and 95% intervals over {count} seeds" if count > 1 else "one seed"
    figure.suptitle(f"{settings['workload']}\n{seeds}", fontsize="medium")
    return figure


def _draw_band(axes: Axes, x: Any, by_seed: list[Any], colour: str) -> None:
    mean, low, high, _ = np.array([estimate(values) for values in np.transpose(by_seed)]).T
    axes.plot(x, mean, color=colour)
    axes.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0)
    axes.grid(True, alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)


def affinities(snapshots: dict[str, dict[int, Floats]], gold: Ints) -> Figure:
    """A row for each proposer: its affinities as the walk goes on, and then the truth."""
    n_columns = 1 + max(map(len, snapshots.values()))
    figure = Figure(figsize=(2.2 * n_columns + 1, 2.3 * len(snapshots) + 0.6), layout="constrained")
    grid = figure.subplots(len(snapshots), n_columns, squeeze=False)
    colours = colormaps["RdBu"].with_extremes(bad="#dddddd")
    truth = np.where(gold[:, None] == gold, _LOG_ODDS_SHOWN, 0)
    for row, (name, matrices) in zip(grid, snapshots.items(), strict=True):
        panels = {f"step {step:,}": matrix for step, matrix in matrices.items()}
        for axes, (title, matrix) in zip(
            row, (panels | {"true clusters": truth}).items(), strict=True
        ):
            image = axes.imshow(matrix, cmap=colours, vmin=-_LOG_ODDS_SHOWN, vmax=_LOG_ODDS_SHOWN)
            axes.set_title(title, fontsize="medium")
            axes.set(xticks=[], yticks=[])
        row[0].set_ylabel(_literal(name))
    figure.colorbar(image, ax=grid, label="log-odds (grey: not kept)", extend="both", shrink=0.9)
    title = f"Affinities among {len(gold)} items of the first problem, sorted by true cluster"
    figure.suptitle(title, fontsize="medium")
    return figure


def save(figure: Figure, path: Path) -> Path:
    with write_atomically(path) as stream:
        figure.savefig(stream, format="png", dpi=110)
    return path


def _literal(name: str) -> str:
    """A label that fits, and that Matplotlib will not take for a formula."""
    if len(name) > _LONGEST_LABEL:
        name = f"…{name[1 - _LONGEST_LABEL :]}"
    return printable(name).replace("$", r"\$")
