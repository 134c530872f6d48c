"""Cross-fitting: a later learner must see predictions as they are on unseen documents."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from corefx.document.repeats import assign_folds

FOLDS = 3

_Fitted = TypeVar("_Fitted")


def cross_fit(
    fit: Callable[[Sequence[int]], _Fitted],
    names: Sequence[str],
    report: Callable[[int, int], None],
) -> tuple[_Fitted, list[_Fitted]]:
    """A model of all the named documents, and for each document one that has not seen it.

    `fit` takes document numbers. A lone text has to make do with the model of itself.
    """
    folds = assign_folds(names, FOLDS)
    held_out = [*range(max(folds) + 1), None] if max(folds) else [None]
    models: list[_Fitted] = []
    for fold in held_out:
        report(len(models), len(held_out))
        models.append(fit([number for number, own in enumerate(folds) if own != fold]))
    report(len(models), len(held_out))
    return models[-1], [models[fold] for fold in folds]
