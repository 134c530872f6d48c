"""Comparisons between an earlier and a later mention, declared as data."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from corefx._core import comparisons as kernels
from corefx.arrays import Bytes, Ints
from corefx.errors import UsageError
from corefx.features.attributes import Attributes


class Operator(NamedTuple):
    outcomes: tuple[str, ...]
    """What each code means."""
    bind: Callable[[Attributes, str, str], kernels.Comparator]


def _on_columns(kernel: Callable[..., kernels.Comparator]) -> Callable[..., kernels.Comparator]:
    return lambda mentions, first, second: kernel(mentions[first], mentions[second])


OPERATORS = {
    "match": Operator(("no", "yes"), _on_columns(kernels.Match)),
    "agreement": Operator(("unknown", "differ", "agree"), _on_columns(kernels.Agreement)),
    "gap": Operator(
        ("negative", *(f"{edge}" if edge < 5 else f"{edge}+" for edge in kernels.GAP_EDGES)),
        _on_columns(kernels.Gap),
    ),
    "cross": Operator(
        tuple(f"{first}, {second}" for first in range(16) for second in range(16)),
        _on_columns(kernels.Cross),
    ),
    "nesting": Operator(
        ("apart", "adjacent", "one token apart", "crossing", "inside", "prefix", "suffix", "same"),
        _on_columns(kernels.Nesting),
    ),
    "path": Operator(
        ("far", *(f"up {up}, down {down}" for up in range(4) for down in range(4))),
        lambda mentions, _first, _second: kernels.TreePath(
            mentions["head"], mentions["sentence"], mentions.tokens.document.parent
        ),
    ),
    "overlap": Operator(
        ("none", "some", "most", "first within second", "second within first", "equal"),
        lambda mentions, first, second: kernels.Overlap(mentions.bag(first), mentions.bag(second)),
    ),
    "similarity": Operator(
        tuple(f"{tenths / 10}" for tenths in range(11)),
        lambda mentions, first, second: kernels.Similarity(
            mentions.vectors[first], mentions.vectors[second]
        ),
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

    def bind(self, mentions: Attributes) -> kernels.Comparator:
        try:
            return OPERATORS[self.operator].bind(mentions, self.first, self.second or self.first)
        except KeyError as error:
            raise UsageError(f"comparison {self.name!r}: no such attribute: {error}") from None


def compare(
    mentions: Attributes, comparisons: Sequence[Comparison], first: Ints, second: Ints
) -> Bytes:
    """The codes of pairs of mention indices: a row a comparison, a column a pair."""
    return kernels.run_comparators([item.bind(mentions) for item in comparisons], first, second)
