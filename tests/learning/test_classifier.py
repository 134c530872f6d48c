import pickle
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.utils.estimator_checks import check_estimator

from corefx import ConfidenceWeightedClassifier, ModelError, UsageError

pytestmark = pytest.mark.kernel


def data(n_classes, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(60, 7)) * (rng.random((60, 7)) < 0.5)
    X[3] = 0
    return X, rng.integers(n_classes, size=60)


def twin(X, y, n_classes, intercept, confidence=0.9, variance=0.1, C=1.0):
    """Dredze, Crammer and Pereira's update, on the true class's features less its rival's."""
    phi, width = NormalDist().inv_cdf(confidence), 1 if n_classes == 2 else n_classes
    weights, variances = np.zeros((width, 8)), np.full((width, 8), variance)
    for row, truth in zip(np.column_stack([X, np.full(len(X), intercept)]), y, strict=True):
        gradient = np.zeros_like(weights)
        if width == 1:
            gradient[0] = row if truth else -row
        else:
            rival = np.where(np.arange(width) == truth, -np.inf, weights @ row).argmax()
            gradient[truth], gradient[rival] = row, -row
        margin, spread = (weights * gradient).sum(), (variances * gradient**2).sum()
        if spread and margin < phi * spread:
            b = 1 + 2 * phi * margin
            root = np.sqrt(b * b - 8 * phi * (margin - phi * spread))
            alpha = min((root - b) / (4 * phi * spread), C)
            weights += alpha * variances * gradient
            variances = 1 / (1 / variances + 2 * alpha * phi * gradient**2)
    return weights, variances


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_it_passes_scikit_learns_checks():
    check_estimator(ConfidenceWeightedClassifier())


@pytest.mark.parametrize(
    "form", [np.asarray, np.asfortranarray, sparse.csr_array, sparse.coo_matrix]
)
@pytest.mark.parametrize(("n_classes", "intercept"), [(2, True), (2, False), (4, True), (3, False)])
def test_batches_of_any_form_equal_the_twin(form, n_classes, intercept):
    X, y = data(n_classes)
    weights, variances = twin(X, y, n_classes, intercept)
    model = ConfidenceWeightedClassifier(fit_intercept=intercept)
    for part in slice(0, 1), slice(1, 25), slice(25, None):
        model = pickle.loads(pickle.dumps(model))
        model.partial_fit(form(X[part]), y[part], classes=range(n_classes))
    assert np.column_stack([model.coef_, model.intercept_]) == pytest.approx(weights, abs=1e-5)
    assert model.variances_ == pytest.approx(variances[:, :-1], abs=1e-6)
    scores = (X @ weights[:, :-1].T + weights[:, -1]).squeeze()
    assert model.decision_function(form(X)) == pytest.approx(scores, abs=1e-4)


def test_it_learns_digits():
    X, y = load_digits(return_X_y=True)
    model = ConfidenceWeightedClassifier().fit(X[:1200] / 16, y[:1200].astype(str))
    assert model.score(X[1200:] / 16, y[1200:].astype(str)) > 0.88


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("load", [load_breast_cancer, load_wine])
def test_features_of_very_different_sizes_are_all_learned(load, form):
    X, y = load(return_X_y=True)
    for seed, sign in (0, 1), (1, -1):
        model = ConfidenceWeightedClassifier(random_state=seed).fit(form(sign * X[::2]), y[::2])
        assert model.score(sign * X[1::2], y[1::2]) > 0.85
    with pytest.raises(UsageError, match="scale the features down"):
        model.fit(form(X * 1e30), y)


def test_repeated_entries_add_up_and_the_matrix_is_left_alone():
    X = sparse.csr_array(([1.0, 2.0, 1.0], [0, 0, 1], [0, 2, 3]), shape=(2, 2))
    found = ConfidenceWeightedClassifier().fit(X, [0, 1]).coef_
    assert X.nnz == 3
    assert found.tolist() == ConfidenceWeightedClassifier().fit(X.toarray(), [0, 1]).coef_.tolist()


def test_bad_input_is_refused():
    X, y = data(3)
    model = ConfidenceWeightedClassifier()
    with pytest.raises(UsageError, match="first call"):
        model.partial_fit(X, y)
    with pytest.raises(UsageError, match="label 2 is not among"):
        model.partial_fit(X, y, classes=[0, 1])
    with pytest.raises(UsageError, match="stay as in the first"):
        model.fit(X, y).partial_fit(X, y, classes=[0, 1, 2, 3])
    for name, value in ("confidence", 1), ("C", 0), ("variance", "x"), ("passes", 0):
        with pytest.raises(UsageError, match=name):
            ConfidenceWeightedClassifier(**{name: value}).fit(X, y)
    for name in "shuffle", "fit_intercept":
        with pytest.raises(UsageError, match=f"{name} must be True or False"):
            ConfidenceWeightedClassifier(**{name: "no"}).fit(X, y)
    broken = sparse.csr_array(X)
    broken.indices[0] = 10**6
    with pytest.raises(ValueError, match="ind"):
        model.predict(broken)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_stored_pickle_opens_and_a_later_one_is_refused(monkeypatch):
    stored = Path(__file__).with_name("classifier-v1.pickle").read_bytes()
    assert pickle.loads(stored).predict([[1, 0], [0, 1]]).tolist() == ["a", "b"]
    monkeypatch.setattr("corefx.learning.classifier.VERSION", 0)
    with pytest.raises(ModelError, match="later release"):
        pickle.loads(stored)
