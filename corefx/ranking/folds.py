"""Cross-fitting: a later learner must see predictions as they are on unseen documents."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

FOLDS = 3

_Fitted = TypeVar("_Fitted")


def number_texts(names: Iterable[str]) -> list[int]:
    """The text of each document, from 0. Those with one name, such as excerpts, are of one text."""
    texts: dict[str | int, int] = {}
    return [texts.setdefault(name or number, len(texts)) for number, name in enumerate(names)]


def assign_folds(names: Sequence[str]) -> list[int]:
    """The fold of each document. Those of one text share a fold."""
    return [text % FOLDS for text in number_texts(names)]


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
