"""From `--set NAME=VALUE,...` to the settings of each fit."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from math import prod
from typing import Any

from corefx.base.errors import UsageError

MAX_FITS = 10_000
_WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None}
# The front end is trained on these, or they are no plain values.
_FIXED = ("associations", "init", "syntax", "thorough", "mentions", "method")


def parse_grid(assignments: Sequence[str]) -> dict[str, list[Any]]:
    """The distinct values of each setting, by its Python name."""
    grid: dict[str, list[Any]] = {}
    for assignment in assignments:
        name, _, listed = assignment.partition("=")
        name, words = name.strip().replace("-", "_"), [w.strip() for w in listed.split(",")]
        if not name or not all(words):
            raise UsageError(f"--set takes NAME=VALUE,VALUE,..., not {assignment!r}")
        if name in _FIXED:
            raise UsageError(f"{name} is the same for a whole sweep: give it as --{name}")
        grid[name] = list(dict.fromkeys([*grid.get(name, ()), *map(_value, words)]))
    if (count := prod(map(len, grid.values()))) > MAX_FITS:
        raise UsageError(f"a sweep may have {MAX_FITS:,} fits, and this one has {count:,}")
    return grid


def combinations(grid: dict[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def label(settings: dict[str, Any]) -> str:
    return " ".join(f"{name}={value}" for name, value in settings.items()) or "the defaults"


def _value(word: str) -> Any:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(word)
    return _WORDS.get(word.lower(), word)
