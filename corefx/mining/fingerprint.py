"""What a journal's batches are keyed on, besides their text."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefx.features.filters import PAPER_FILTERS, Filter
from corefx.mining.extraction import Recipe

# The fields of a front end that corefx 0.1.0 hashed, in its order.
_LINEAR = dict.fromkeys(("templates", "weights", "scale"))
_ENDINGS = dict.fromkeys(("keys", "values"))
_FIRST_LAYOUT = {
    "syntax": dict.fromkeys(("upos", "fine", "labels", "obvious_labels", "gap"))
    | {
        "vocabulary": dict.fromkeys(("keys", "facts")),
        "morphology": dict.fromkeys(("strings", "analyses", "rules"))
        | dict.fromkeys(("analysis_by_ending", "rule_by_ending"), _ENDINGS),
    }
    | dict.fromkeys(("tagger", "parser", "labeller"), _LINEAR),
    "detector": dict.fromkeys(("heads", "lefts", "rights"), _LINEAR),
    "threshold": None,
}


def fingerprint(recipe: Recipe) -> bytes:
    """The front end's arrays and threshold, and the settings.

    It leaves out the package's version and the layout of a stored model, so that an upgrade
    strands no work.
    """
    arrays = sorted(map(_digest, _arrays(recipe.front_end._to_state())))
    filters = list(map(_describe, recipe.filters))
    return json.dumps([arrays, recipe.front_end.threshold, filters, recipe.match_pronouns]).encode()


def first_fingerprint(recipe: Recipe) -> bytes:
    """The fingerprint that corefx 0.1.0 gave this recipe, under which its journals are found."""
    front_end = {"version": 1, **_project(recipe.front_end._to_state(), _FIRST_LAYOUT)}
    filters = ", ".join(map(_describe, recipe.filters)) + "," * (len(recipe.filters) == 1)
    parts = ["0.1.0", front_end, f"({filters})", recipe.match_pronouns]
    return json.dumps(parts, default=_digest).encode()


def hash_of_filters(recipe: Recipe) -> str:
    """`Source.filters` for this recipe."""
    described = set(map(_describe, recipe.filters))
    if described == set(map(_describe, PAPER_FILTERS)):
        return ""
    return hashlib.sha256(json.dumps(sorted(described)).encode()).hexdigest()[:16]


def _describe(filter: Filter) -> str:
    comparison = filter.comparison
    return (
        f"Filter(comparison=Comparison(name={comparison.name!r}, operator={comparison.operator!r}, "
        f"first={comparison.first!r}, second={comparison.second!r}), allows={filter.allows!r}, "
        f"antecedent={filter.antecedent!r}, anaphor={filter.anaphor!r})"
    )


def _project(state: Any, layout: Any) -> Any:
    if layout is None or state is None:
        return state
    return {field: _project(state.get(field), inner) for field, inner in layout.items()}


def _arrays(state: object) -> Iterator[NDArray[Any]]:
    if isinstance(state, np.ndarray):
        yield state
    elif isinstance(state, Mapping):
        for value in state.values():
            yield from _arrays(value)


def _digest(array: NDArray[Any]) -> str:
    return hashlib.sha256(array.tobytes()).hexdigest()
