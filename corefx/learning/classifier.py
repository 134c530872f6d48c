"""Confidence-weighted learning as a scikit-learn classifier."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_is_fitted, validate_data

from corefx._core.learning.multiclass import Rows
from corefx._core.learning.updates import ConfidenceWeighted
from corefx._core.learning.weights import Weights
from corefx.base.arrays import Doubles, Floats, Longs, as_ints
from corefx.base.checks import check_amount, check_count, check_flag
from corefx.base.errors import ModelError, UsageError

VERSION = 1
"""Of its pickles, which name this module."""
MAX_WEIGHTS = 2**30
# Standardised features and small counts lie within this.
_MAX_UNSCALED = 4.0
_INPUT: dict[str, Any] = {"accept_sparse": "csr", "dtype": np.float64, "order": "C"}


class ConfidenceWeightedClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """An online linear classifier that moves the weights of rare features most.

    Each weight has a variance, which starts at `variance` and shrinks as its feature is seen. An
    update makes the true class beat its strongest rival with the probability `confidence`, but
    takes no step longer than `C`: a smaller one bears more wrong labels.
    """

    classes_: NDArray[Any]
    n_features_in_: int

    def __init__(
        self,
        *,
        confidence: float = 0.9,
        variance: float = 0.1,
        C: float = 1.0,
        passes: int = 5,
        fit_intercept: bool = True,
        shuffle: bool = True,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.confidence = confidence
        self.variance = variance
        self.C = C
        self.passes = passes
        self.fit_intercept = fit_intercept
        self.shuffle = shuffle
        self.random_state = random_state

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Learn from the start, in `passes` passes over the rows."""
        check_count("passes", self.passes, 1)
        check_flag("shuffle", self.shuffle)
        if self.__sklearn_is_fitted__():
            del self._weights
        X, labels = self._checked(X, y, None)
        rng, n_rows = check_random_state(self.random_state), len(labels)
        orders = (
            rng.permutation(n_rows) if self.shuffle else np.arange(n_rows)
            for _ in range(self.passes)
        )
        return self._learn(X, labels, orders)

    def partial_fit(self, X: Any, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Go on learning, in one pass in the rows' order. The first call needs all `classes`."""
        if classes is None and not self.__sklearn_is_fitted__():
            raise UsageError("classes must be passed on the first call to partial_fit")
        X, labels = self._checked(X, y, classes)
        return self._learn(X, labels, [np.arange(len(labels))])

    def decision_function(self, X: Any) -> Doubles:
        """Each row's score for each class or, with two classes, the second's lead."""
        check_is_fitted(self)
        scores = _as_rows(validate_data(self, X, reset=False, **_INPUT)).scores(self._weights)
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of each row."""
        scores = self.decision_function(X)
        return self.classes_.take(scores.argmax(axis=1) if scores.ndim == 2 else scores > 0)

    @property
    def coef_(self) -> Floats:
        """A row of weights for each class; with two classes, only one."""
        check_is_fitted(self)
        return self._weights[:-1].T

    @property
    def intercept_(self) -> Floats:
        check_is_fitted(self)
        return self._weights[-1, :]

    @property
    def variances_(self) -> Floats:
        """How unsure each entry of `coef_` still is."""
        check_is_fitted(self)
        return self._variances[:-1].T

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_weights")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_version": VERSION}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state.pop("_version") > VERSION:
            raise ModelError("this classifier was saved by a later release: upgrade corefx")
        super().__setstate__(state)

    def _checked(self, X: Any, y: ArrayLike, classes: ArrayLike | None) -> tuple[Any, Longs]:
        """The rows, and the place of each one's label in `classes_`, which the first call sets."""
        for name in ("confidence", "variance", "C"):
            check_amount(name, getattr(self, name), positive=True)
        check_flag("fit_intercept", self.fit_intercept)
        if not 0.5 < self.confidence < 1:
            raise UsageError(f"confidence must lie between 0.5 and 1, not {self.confidence}")
        is_first = not self.__sklearn_is_fitted__()
        X, labels = validate_data(self, X, y, reset=is_first, **_INPUT)
        check_classification_targets(labels)
        if is_first:
            self.classes_ = unique_labels(labels if classes is None else classes)
        elif classes is not None and not np.array_equal(unique_labels(classes), self.classes_):
            raise UsageError(f"classes must stay as in the first call: {self.classes_.tolist()}")
        if len(self.classes_) < 2:
            raise UsageError("there must be two classes or more, and there is only one class")
        if len(unknown := labels[~np.isin(labels, self.classes_)]):
            raise UsageError(f"the label {unknown.tolist()[0]!r} is not among the classes")
        return X, self.classes_.searchsorted(labels)

    def _learn(self, X: Any, labels: Longs, orders: Iterable[Longs]) -> Self:
        shape = X.shape[1] + 1, 1 if len(self.classes_) == 2 else len(self.classes_)
        check_count("the features times the classes", shape[0] * shape[1], 1, MAX_WEIGHTS)
        is_first, rows = not self.__sklearn_is_fitted__(), _as_rows(X)
        weights = Weights((np.zeros(shape, np.float32) if is_first else self._weights).ravel())
        variances = self.variance if is_first else self._variances.ravel()
        rule = ConfidenceWeighted(weights, self.confidence, variances, self.C)
        _cap_variances(rule.variances().reshape(shape), X, self.variance)
        for order in orders:
            rows.learn(rule, order.astype(np.int64), as_ints(labels), bool(self.fit_intercept))
        if not (np.isfinite(weights.current()).all() and np.isfinite(rule.variances()).all()):
            raise UsageError("learning diverged: scale the features down")
        self._weights: Floats = weights.current().reshape(shape)
        self._variances: Floats = rule.variances().reshape(shape)
        return self


def _cap_variances(variances: Floats, X: Any, initial: float) -> None:
    """In place, as if large features were scaled down: they would drown out all the others."""
    if sparse.issparse(X):
        largest, is_large = np.zeros(X.shape[1]), np.abs(X.data) > _MAX_UNSCALED
        np.maximum.at(largest, X.indices[is_large], np.abs(X.data[is_large]))
    else:
        largest = np.maximum(X.max(axis=0), -X.min(axis=0))
    large = np.flatnonzero(largest > _MAX_UNSCALED)
    caps = initial * (_MAX_UNSCALED / largest[large, None]) ** 2
    if (caps < np.finfo(np.float32).tiny).any():
        raise UsageError(f"a feature reaches {largest.max():.3g}: scale the features down")
    variances[large] = np.minimum(variances[large], caps)


def _as_rows(X: Any) -> Rows:
    n_rows, n_features = X.shape
    if not sparse.issparse(X):
        starts = np.arange(n_rows + 1, dtype=np.int64) * n_features
        return Rows(starts, np.arange(n_features, dtype=np.int32), X.ravel(), True, n_features)
    X = sparse.csr_array(X)
    X.check_format(full_check=True)
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    values = np.ascontiguousarray(X.data)
    return Rows(X.indptr.astype(np.int64), as_ints(X.indices), values, False, n_features)
