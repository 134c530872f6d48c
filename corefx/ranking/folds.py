"""Cross-fitting: a later learner must see predictions as they are on unseen documents."""

from collections.abc import Callable, Sequence
from typing import TypeVar

FOLDS = 3

_Fitted = TypeVar("_Fitted")


def cross_fit(
    fit: Callable[[Sequence[int]], _Fitted], n_documents: int, report: Callable[[int, int], None]
) -> tuple[_Fitted, list[_Fitted]]:
    """A model of all the documents, and for each document one that has not seen it.

    `fit` takes document numbers. A lone document has to make do with the model of itself.
    """
    folds = min(FOLDS, n_documents) if n_documents > 1 else 0
    models = []
    for fold in range(folds + 1):
        report(fold, folds + 1)
        models.append(fit([n for n in range(n_documents) if fold == folds or n % folds != fold]))
    report(folds + 1, folds + 1)
    return models[-1], [models[n % folds if folds else 0] for n in range(n_documents)]
