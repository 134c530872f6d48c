"""The quotations of a resolved document, with their speakers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from corefx._core.discourse.attribution import Attribution, Weights
from corefx.discourse.weights import shipped_weights
from corefx.document.batch import borrowed_batch, store_prediction
from corefx.document.document import Document
from corefx.document.prediction import Prediction
from corefx.text.token_facts import word_lists


class Quotation(NamedTuple):
    start: int
    """Its tokens, half-open and with its marks."""
    end: int
    speaker: int
    """A mention, or -1."""
    confidence: float


def new_attribution(
    type_names: Sequence[str], weights: Weights | None = None, trace: list[Any] | None = None
) -> Attribution:
    """A finder of speakers for one thread, for a model with these entity types.

    Training passes its own `weights`, and a `trace` that receives the features.
    """
    people = (number for number, name in enumerate(type_names) if name.lower() in ("person", "per"))
    return Attribution(word_lists(), next(people, -1), weights or shipped_weights(), trace)


def find_quotations(document: Document, prediction: Prediction) -> list[Quotation]:
    """The outermost quotations that are speech, in order. Titles and scare quotes are left out."""
    with borrowed_batch() as batch:
        batch.add(document)
        batch.find_heads()
        store_prediction(batch, 0, prediction)
        return [
            Quotation(*row) for row in new_attribution(prediction.type_names).quotations(batch, 0)
        ]
