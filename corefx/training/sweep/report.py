"""A sweep's tables and plot. Scores are CoNLL F1 on the dev corpus's given mentions, in percent."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from corefx.base.atomic import write_atomically
from corefx.training.sweep.grid import label
from corefx.training.sweep.journal import PLOT, RESULTS, SUMMARY, Journal, Result, key_of

_MAX_PLOTTED = 50


class Mean(NamedTuple):
    """The fits that differ only in their seeds."""

    settings: dict[str, Any]
    scores: list[float]

    @property
    def mean(self) -> float:
        return fmean(self.scores)

    @property
    def margin(self) -> float | None:
        """Half the width of the 95% interval of the mean, by Student's t; None for one seed."""
        from scipy.special import stdtrit

        count = len(self.scores)
        if count == 1:
            return None
        return float(stdtrit(count - 1, 0.975) * stdev(self.scores) / count**0.5)


def shown(journal: Journal, result: Result) -> dict[str, Any]:
    return {name: result.settings.get(name) for name in journal.swept}


def means(journal: Journal) -> list[Mean]:
    """The best first."""
    groups: dict[str, Mean] = {}
    for result in _ranked(journal):
        settings = {name: value for name, value in shown(journal, result).items() if name != "seed"}
        groups.setdefault(key_of(settings), Mean(settings, [])).scores.append(100 * result.conll)
    return sorted(groups.values(), key=lambda group: -group.mean)


def write_results(journal: Journal) -> None:
    rows = (
        [
            *shown(journal, result).values(),
            _rounded(100 * result.conll),
            " ".join(_rounded(100 * score) for score in result.history),
            _rounded(result.seconds),
        ]
        for result in _ranked(journal)
    )
    _write_csv(journal.folder / RESULTS, [*journal.swept, "conll", "history", "seconds"], rows)


def write_summary(journal: Journal) -> None:
    groups, rows = means(journal), []
    for group in groups:
        mean, margin = group.mean, group.margin
        interval = (
            ["", ""] if margin is None else [_rounded(mean - margin), _rounded(mean + margin)]
        )
        rows.append([*group.settings.values(), len(group.scores), _rounded(mean), *interval])
    header = [*groups[0].settings, "seeds", "conll", "low", "high"]
    _write_csv(journal.folder / SUMMARY, header, rows)


def summary_lines(journal: Journal) -> Iterator[str]:
    yield "CoNLL F1   95%  seeds  settings"
    for group in means(journal):
        margin = "" if group.margin is None else f"{group.margin:.2f}"
        yield f"{group.mean:8.2f} {margin:>5} {len(group.scores):6}  {label(group.settings)}"
    yield f"{100 * (journal.baseline or 0):8.2f} {'':12}  baseline: matching heads"


def write_plot(journal: Journal) -> None:
    """Each fit is a dot, and each mean a bar. It raises ImportError without Matplotlib."""
    from matplotlib.figure import Figure

    groups = means(journal)
    best = groups[:_MAX_PLOTTED]
    figure = Figure(figsize=(9, 1.4 + 0.28 * len(best)), layout="constrained")
    axes = figure.subplots()
    for row, group in enumerate(best):
        axes.errorbar(group.mean, row, xerr=group.margin, fmt="|", ms=12, color="#0072B2")
        axes.plot(group.scores, [row] * len(group.scores), ".", color="#D55E00")
    axes.set_yticks(range(len(best)), [label(group.settings) for group in best])
    axes.set_ylim(len(best) - 0.5, -0.5)
    axes.set_xlabel("dev CoNLL F1 on given mentions")
    axes.grid(axis="x", alpha=0.3)
    part = f"The best {len(best)} of {len(groups):,}. " if len(best) < len(groups) else ""
    baseline = f"Matching heads scores {100 * (journal.baseline or 0):.1f}."
    figure.suptitle(f"{part}Fits, and their means with 95% intervals. {baseline}", size="medium")
    with write_atomically(journal.folder / PLOT) as stream:
        figure.savefig(stream, format="png", dpi=120)


def _ranked(journal: Journal) -> list[Result]:
    """The first is the one in the model file."""
    return sorted((result for _, result in sorted(journal.results.items())), key=lambda r: -r.conll)


def _rounded(number: float) -> str:
    return f"{number:.2f}"


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    with write_atomically(path) as stream:
        stream.write(text.getvalue().encode())
