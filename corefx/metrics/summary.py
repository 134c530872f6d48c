"""What `corefx score` says, as plain data and as a table."""

from __future__ import annotations

from typing import Any

from corefx.base.escape import printable
from corefx.metrics.formulas import NUMBERS, TRIPLES, Metric
from corefx.metrics.scores import Scores

_LABELS = TRIPLES | NUMBERS
_IN_BREAKDOWNS: tuple[Metric, ...] = ("muc", "bcub", "ceafe", "conll")


def summarize(
    scores: Scores, by: list[str], with_intervals: bool, baseline: Scores | None
) -> dict[str, Any]:
    summary = scores.to_dict()
    for kind in by:
        groups = scores.by_genre() if kind == "genre" else scores.by_document()
        summary[f"by_{kind}"] = {name: group.to_dict() for name, group in groups.items()}
        for group in summary[f"by_{kind}"].values():
            del group["settings"]
    metrics = [metric for metric in _LABELS if metric in summary]
    if with_intervals:
        summary["intervals"] = {metric: scores.interval(metric) for metric in metrics}
    if baseline is not None:
        summary["against"] = {
            metric: scores.compare(baseline, metric)._asdict() for metric in metrics
        }
    return summary


def as_text(summary: dict[str, Any]) -> str:
    header = ["", "Precision", "Recall", "F1"] + ["95% interval"] * ("intervals" in summary)
    header += ["Gain", "95% interval", "p"] * ("against" in summary)
    tables = [[header, *(_row(summary, metric) for metric in _LABELS if metric in summary)]]
    for kind in ("genre", "document"):
        if groups := summary.get(f"by_{kind}"):
            tables.append([[kind.title(), *(_LABELS[metric] for metric in _IN_BREAKDOWNS)]])
            for name, group in groups.items():
                tables[-1].append([name, *(_cells(group[metric])[-1] for metric in _IN_BREAKDOWNS)])
    settings = dict(summary["settings"])
    title = f"corefx {settings.pop('version')}: "
    title += ", ".join(f"{name} {value}" for name, value in settings.items() if value)
    return printable("\n\n".join([title, *map(_aligned, tables)]))


def _row(summary: dict[str, Any], metric: Metric) -> list[str]:
    row = [_LABELS[metric], *_cells(summary[metric])]
    if "intervals" in summary:
        row.append(" to ".join(f"{100 * end:.2f}" for end in summary["intervals"][metric]))
    if "against" in summary:
        *points, p_value = summary["against"][metric].values()
        gain, low, high = (f"{100 * point:+.2f}" for point in points)
        row += [gain, f"{low} to {high}", f"{p_value:.4f}"]
    return row


def _cells(value: dict[str, float] | float) -> list[str]:
    if isinstance(value, dict):
        return [f"{100 * part:.2f}" for part in value.values()]
    return ["", "", f"{100 * value:.2f}"]


def _aligned(rows: list[list[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows
    )
