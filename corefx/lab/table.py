"""A comparison as plain text, with a column for each proposer."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from corefx._core.engine.search.sampler import KINDS
from corefx.base.arrays import Doubles
from corefx.base.escape import printable
from corefx.lab.results import MAX_R_HAT, Estimate, Run, estimate

_SHARES = (0.01, 0.1, 1.0)
_PREFIXES = ((1e9, "G"), (1e6, "M"), (1e4, "k"))

# A label, a value for each proposer, and what to multiply it by.
_Row = tuple[str, list[Estimate], float]


def as_table(
    settings: dict[str, Any], summaries: dict[str, dict[str, Estimate]], runs: dict[str, list[Run]]
) -> str:
    lines = [["", *map(printable, summaries)]]
    for section in _sections(settings, list(summaries.values()), list(runs.values())):
        lines += [
            [label, *(_cell(value, unit, settings["seeds"]) for value in values)]
            for label, values, unit in section
        ]
        lines.append([""] * len(lines[0]))
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    body = [
        "   ".join([label.ljust(first), *map(str.rjust, cells, widths)]).rstrip()
        for label, *cells in lines
    ]
    title = (
        f"{settings['workload']}\n{settings['steps_per_item']:g} steps an item; start: "
        f"{settings['start']}; temperature {settings['temperature']:g} to "
        f"{settings['final_temperature']:g}\n"
    )
    legend = (
        f"Means ± 95% intervals over {settings['seeds']} seeds; (n) if only n gave a value; "
        "- if none did; [low, high] at a bound."
    )
    footer = (
        f"{legend if settings['seeds'] > 1 else 'One seed, so no intervals.'}\n"
        "Times are processor time, with set-up. "
        f"Gaps are to the best score found, {_number(settings['best'])}.\n"
        f"Effective samples are left out where R-hat is above {MAX_R_HAT}: try more --samples."
    )
    return "\n".join([title, *body, footer])


def _sections(
    settings: dict[str, Any], summaries: list[dict[str, Estimate]], runs: list[list[Run]]
) -> Iterator[list[_Row]]:
    def row(label: str, measure: str, unit: float = 1) -> _Row:
        return label, [summary[measure] for summary in summaries], unit

    yield [
        row("steps a second", "steps_per_second"),
        row("set-up, ms", "setup_seconds", 1000),
        row("whole search, ms", "seconds", 1000),
    ]
    yield [
        row(f"{kind}: % {label}", f"{kind}_{measure}", 100)
        for kind in KINDS
        for label, measure in (("of steps", "share"), ("accepted", "acceptance"))
    ]
    quickest = min(summary["seconds"].mean for summary in summaries)
    yield list(_progress("score", lambda run: run.scores, 1, runs, quickest))
    yield list(_progress("gap, %,", lambda run: run.gaps(settings["best"]), 100, runs, quickest))
    if settings["f1"]:
        yield list(_progress(settings["f1"], lambda run: run.f1, 100, runs, quickest))
    target = f"to score {_number(settings['target'])}"
    yield [
        row(f"steps {target}", "steps_to_target"),
        row(f"ms {target}", "seconds_to_target", 1000),
    ]
    yield [row("effective samples a second", "effective_samples_per_second"), row("R-hat", "r_hat")]


def _progress(
    name: str, trace: Callable[[Run], Doubles], unit: float, runs: list[list[Run]], seconds: float
) -> Iterator[_Row]:
    """A trace at equal steps, and at the time when the quickest proposer has finished."""
    measure = "f1" if name.endswith("F1") else name

    def at(point: float, axis: str) -> list[Estimate]:
        return [
            estimate([np.interp(point, getattr(run, axis), trace(run)) for run in each], measure)
            for each in runs
        ]

    for share in _SHARES:
        yield f"{name} at {share:.0%} of steps", at(share * runs[0][0].steps[-1], "steps"), unit
    yield f"{name} at {_number(1000 * seconds)} ms", at(seconds, "seconds"), unit


def _cell(value: Estimate, unit: float, seeds: int) -> str:
    if math.isnan(value.mean):
        return "-"
    text = _number(unit * value.mean)
    above, below = value.high - value.mean, value.mean - value.low
    if math.isclose(above, below, abs_tol=1e-9 * abs(value.mean)):
        text += f" ± {_number(unit * above, unit * value.mean)}"
    elif not math.isnan(above):
        text += f" [{_number(unit * value.low)}, {_number(unit * value.high)}]"
    return text if value.seeds == seeds else f"{text} ({value.seeds})"


def _number(value: float, like: float | None = None) -> str:
    """About three digits, or the same prefix and decimals as `like` would get."""
    size = abs(value if like is None else like)
    prefix = next((prefix for least, prefix in _PREFIXES if least <= size < math.inf), "")
    divisor = 1000 ** (" kMG".index(prefix or " "))
    decimals = 2 if size < 10 * divisor else 1 if size < 100 * divisor else 0
    return f"{value / divisor:.{decimals}f}{prefix}"
