"""Comparisons between an earlier and a later mention, declared as data."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from corefx._core.features.comparisons import GAP_EDGES, Comparer
from corefx._core.text.categories import Form, Kind, Number, Part, Referent, Role
from corefx.base.arrays import Bytes, Ints, as_ints
from corefx.base.errors import UsageError
from corefx.features.attributes import Layout, Records, Shape, Slot, locate

MAX_COMPARISONS = 256


def _in_words(category: type[IntEnum]) -> dict[int, str]:
    return {
        int(member): member.name.lower().removesuffix("_kind").replace("_", " ")
        for member in category
    }


_CATEGORIES = {
    "form": _in_words(Form),
    "role": _in_words(Role),
    "number": _in_words(Number),
    "kind": _in_words(Kind),
    "referent": _in_words(Form) | _in_words(Referent),
    "part": _in_words(Part)
    | {Part.QUOTED + part: f"{words} (quoted)" for part, words in _in_words(Part).items()},
}


class Operator(NamedTuple):
    takes: Shape
    outcomes: tuple[str, ...]
    """What each code means."""


OPERATORS = {
    # Whether the two values are known and equal.
    "match": Operator("column", ("no", "yes")),
    "agreement": Operator("column", ("unknown", "differ", "agree")),
    # The later value minus the earlier.
    "gap": Operator(
        "column", ("negative", *(f"{edge}" if edge < 5 else f"{edge}+" for edge in GAP_EDGES))
    ),
    # Both values, which must be below 16.
    "cross": Operator("column", tuple(f"{a}, {b}" for a in range(16) for b in range(16))),
    "overlap": Operator(
        "bag", ("none", "some", "most", "first within second", "second within first", "equal")
    ),
    "similarity": Operator("vector", tuple(f"{tenths / 10}" for tenths in range(11))),
    "cosine": Operator(
        "dense", ("unknown", *(f"{tenths / 10}+" for tenths in range(-10, 10)), "same")
    ),
    # Where the later span lies against the earlier.
    "nesting": Operator(
        "column",
        ("apart", "adjacent", "one token apart", "crossing", "inside", "prefix", "suffix", "same"),
    ),
    # The steps through the parse from the earlier head to the later.
    "path": Operator(
        "column", ("far", *(f"up {up}, down {down}" for up in range(4) for down in range(4)))
    ),
}


@dataclass(frozen=True)
class Comparison:
    """An operator applied to an attribute of the earlier mention and one of the later.

    `second` defaults to `first`. "nesting" takes "start" and "end"; "path" takes "head".
    """

    name: str
    operator: str
    first: str
    second: str = ""

    def __post_init__(self) -> None:
        if self.operator not in OPERATORS:
            raise UsageError(
                f"unknown operator {self.operator!r}: choose from {', '.join(OPERATORS)}"
            )

    @property
    def outcomes(self) -> tuple[str, ...]:
        return OPERATORS[self.operator].outcomes

    def phrase(self, code: int) -> str:
        """An outcome in words."""
        if self.operator != "cross":
            return f"{self.name}: {self.outcomes[code]}"
        values = divmod(code, 16)
        if self.first in _CATEGORIES and not self.second:
            words = (_CATEGORIES[self.first].get(value, "other") for value in values)
            return f"{self.name}: {', '.join(words)}"
        return f"{self.name}: {'alike' if values[0] == values[1] else 'different'}"

    def _step(self, layout: Layout) -> tuple[str, int, Slot, Slot]:
        shape = OPERATORS[self.operator].takes
        try:
            left, right = (locate(layout, name or self.first, shape) for name in ("", self.second))
        except UsageError as error:
            raise UsageError(f"comparison {self.name!r}: {error}") from None
        return self.operator, len(self.outcomes), left, right


class Rule(NamedTuple):
    """Log-odds that are set and not learned, for the links with one outcome of a comparison."""

    comparison: Comparison
    outcome: str
    bonus: float

    @property
    def code(self) -> int:
        return self.comparison.outcomes.index(self.outcome)


def compile_comparisons(comparisons: Sequence[Comparison], layout: Layout) -> Comparer:
    if len(comparisons) > MAX_COMPARISONS:
        raise UsageError(f"there can be at most {MAX_COMPARISONS} comparisons")
    return Comparer([comparison._step(layout) for comparison in comparisons])


def compare(
    mentions: Records, comparisons: Sequence[Comparison], first: Ints, second: Ints
) -> Bytes:
    """The codes of pairs of mention indices: a row a comparison, a column a pair."""
    comparer = compile_comparisons(comparisons, mentions.layout)
    return comparer.run(mentions.rows, as_ints(first), as_ints(second)).T
