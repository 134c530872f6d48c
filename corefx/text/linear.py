"""A stage's linear model: its templates and its frozen, stored form."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from corefx._core.text.classifier import LIMITS, Linear
from corefx._core.text.words import ATTRIBUTES, Tokens
from corefx.base.archive import Section, State
from corefx.base.arrays import Bytes, Ints

View: TypeAlias = tuple[str, str]
"""The names of the places and of the measures that a kernel offers."""


def all_sentences(tokens: Tokens) -> Ints:
    return np.arange(len(tokens.starts) - 1, dtype=np.int32)


def compile_templates(templates: str, view: View) -> tuple[Bytes, Bytes]:
    """The (place, attribute) pairs to read, and four atom numbers for each template."""
    places, measures = (names.split() for names in view)
    number = {name: 1 + index for index, name in enumerate(measures)}
    reads: list[tuple[int, int]] = []
    rows = []
    for template in templates.split(","):
        names = template.split()
        for name in names:
            if name not in number:
                place, attribute = name.split(".")
                number[name] = 1 + LIMITS["measures"] + len(reads)
                reads.append((places.index(place), ATTRIBUTES.index(attribute)))
        rows.append([number[name] for name in names] + [0] * (4 - len(names)))
    fits = 0 < len(reads) < LIMITS["atoms"] - LIMITS["measures"] and len(rows) <= LIMITS["features"]
    if not fits or any(len(row) > 4 for row in rows):
        raise ValueError("too many templates or atoms")
    return np.array(reads, dtype=np.uint8), np.array(rows, dtype=np.uint8)


@dataclass(eq=False, repr=False)
class Frozen:
    """A trained model, with a byte for each weight."""

    templates: str
    weights: NDArray[np.int8]
    scale: float
    kernel: Linear

    def to_state(self) -> State:
        return {"templates": self.templates, "weights": self.weights, "scale": self.scale}

    @classmethod
    def from_state(cls, state: Section, view: View, n_classes: int) -> Frozen:
        templates, scale = state.value("templates", str), state.value("scale", float)
        weights = state.array("weights", np.int8, None)
        n_runs = len(weights) - LIMITS["classes"]
        if not 2 <= n_runs <= 1 << 30 or n_runs.bit_count() != 1 or not 0 < scale < 1e6:
            raise state.damaged("the number of weights or their scale is out of range")
        if not 0 < n_classes <= LIMITS["classes"]:
            raise state.damaged(f"there cannot be {n_classes} classes")
        try:
            compiled = compile_templates(templates, view)
        except ValueError:
            raise state.damaged("a feature template is malformed") from None
        return cls(templates, weights, scale, Linear(*compiled, n_classes, weights, scale))
