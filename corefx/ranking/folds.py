"""Cross-fitting: a later learner must see predictions as they are on unseen documents."""

from collections.abc import Callable, Sequence
from typing import TypeVar

FOLDS = 3

_Fitted = TypeVar("_Fitted")


def assign_folds(names: Sequence[str]) -> list[int]:
    """The fold of each document. Those with one name, such as excerpts of a text, share a fold."""
    groups: dict[object, int] = {}
    return [
        groups.setdefault(name or number, len(groups)) % FOLDS for number, name in enumerate(names)
    ]


def cross_fit(
    fit: Callable[[Sequence[int]], _Fitted],
    names: Sequence[str],
    report: Callable[[int, int], None],
) -> tuple[_Fitted, list[_Fitted]]:
    """A model of all the named documents, and for each document one that has not seen it.

    `fit` takes document numbers. A lone text has to make do with the model of itself.
    """
    folds = assign_folds(names)
    held_out = [*range(max(folds) + 1), None] if max(folds) else [None]
    models: list[_Fitted] = []
    for fold in held_out:
        report(len(models), len(held_out))
        models.append(fit([number for number, own in enumerate(folds) if own != fold]))
    report(len(models), len(held_out))
    return models[-1], [models[fold] for fold in folds]
