import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import sklearn
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score

from corefx import InputError, ModelError, SampleRankClustering, UsageError
from corefx.engine import AGGREGATES, PROPOSERS, SIGNALS, UPDATES
from corefx.plugins import Signal
from tests import examples


def blobs(seed, n_items=40):
    """Distances along four axes, the last of which is noise, and the true labels."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(n_items // 5, size=n_items)
    points = rng.normal(size=(n_items, 4))[labels] + rng.normal(0, [0.05] * 3 + [5], (n_items, 4))
    return np.column_stack([pdist(axis[:, None]) for axis in points.T]), labels


X, Y = blobs(0)
PAIRS = np.column_stack(np.triu_indices(len(Y), 1))


@pytest.fixture(scope="module")
def model():
    return SampleRankClustering().fit(X, Y)


@pytest.mark.parametrize(
    "options",
    [
        *({"proposer": name} for name in PROPOSERS),
        *({"update": name} for name in UPDATES),
        *({"signal": name} for name in SIGNALS),
        {"aggregates": AGGREGATES},
        {"aggregates": ["max"], "aggregated": [0, 2], "bins": [4]},
    ],
    ids=str,
)
def test_learns_to_cluster_unseen_items(options):
    assert SampleRankClustering(**options).fit(X, Y).score(*blobs(1)) > 0.7


def test_aggregates_learn_what_pairs_cannot():
    class Couples(Signal):
        def score(self, labels):
            return (np.bincount(labels) == 2).sum()

    alike, model = np.ones((66, 1)), SampleRankClustering(aggregates=["size"], signal=Couples())
    found = model.fit(alike, np.arange(12) // 2).predict(alike)
    assert np.bincount(found).tolist() == [2] * 6


def test_weights_are_in_the_features_own_units(model):
    stretched = SampleRankClustering().fit(X * [1024, 1, 1, 1], Y)
    assert stretched.coef_ * [1024, 1, 1, 1] == pytest.approx(model.coef_)
    assert (model.coef_[:3] < -3 * abs(model.coef_[3])).all()
    assert model.decision_function(X) == pytest.approx(X @ model.coef_ + model.intercept_)


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.coo_array, np.ndarray.tolist])
def test_the_form_of_the_features_does_not_matter(model, form):
    assert (SampleRankClustering().fit(form(X), Y).coef_ == model.coef_).all()


def with_outliers(features):
    features = features.copy()
    features[np.argmax(features, axis=0), range(features.shape[1])] = 1e4
    return features


@pytest.mark.parametrize(
    "distort",
    [
        lambda features: 2000 - features,
        with_outliers,
        np.square,
        lambda features: np.where(features < 0.3, features * 1e-7, features),
    ],
    ids=["offset", "outliers", "long tail", "true pairs all but equal"],
)
def test_features_need_no_scaling(distort):
    model, (unseen, labels) = SampleRankClustering().fit(distort(X), Y), blobs(1)
    assert model.score(distort(unseen), labels) > 0.9
    is_linked = model.decision_function(distort(unseen)) > 0
    assert (is_linked == (labels[PAIRS[:, 0]] == labels[PAIRS[:, 1]])).mean() > 0.95


def test_the_columns_of_a_frame_must_keep_their_order():
    class Frame:
        def __init__(self, columns):
            self.columns = columns

        def __array__(self, dtype=None, copy=None):
            return X[:, self.columns]

    model = SampleRankClustering().fit(Frame([0, 1]), Y)
    assert (model.predict(Frame([0, 1])) == model.predict(X[:, :2])).all()
    with pytest.raises(InputError, match=r"columns \[1, 0\], but needs \[0, 1\]"):
        model.predict(Frame([1, 0]))


def test_the_order_of_pairs_and_names_of_labels_do_not_matter(model):
    order = np.random.default_rng(0).permutation(len(X))
    names = [f"person {label}" for label in Y]
    other = SampleRankClustering().fit(X[order], names, pairs=PAIRS[order, ::-1])
    assert (other.coef_ == model.coef_).all()


def test_items_without_a_path_of_pairs_stay_apart():
    eager = SampleRankClustering(aggregates=["bias"], proposer="single-flip")
    eager.fit(np.ones((21, 1)), np.arange(7) // 6)
    labels = eager.predict(np.ones((2, 1)), pairs=[(0, 1), (3, 2)], n_items=6)
    assert labels.tolist() == [0, 0, 1, 1, 2, 3]


@pytest.mark.parametrize("n_items", [0, 1, 3])
def test_predicts_without_any_pair(model, n_items):
    assert model.predict(X[:0], pairs=[], n_items=n_items).tolist() == list(range(n_items))


def test_takes_a_list_of_problems():
    features, labels = zip(*(blobs(seed, 10 * seed) for seed in (2, 3, 4)), strict=True)
    model = SampleRankClustering().fit(features, labels)
    assert [len(found) for found in model.predict(features)] == [20, 30, 40]
    assert [len(scores) for scores in model.decision_function(features)] == [190, 435, 780]
    assert model.score(features, labels) > 0.9


@pytest.mark.parametrize("update", UPDATES)
def test_partial_fits_add_up_to_a_fit_even_across_a_pickle(update):
    whole = SampleRankClustering(update=update, passes=3).fit(X, Y)
    parts = clone(whole)
    for _ in range(3):
        parts = pickle.loads(pickle.dumps(parts.partial_fit(X, Y)))
    assert (parts.coef_ == whole.coef_).all()
    assert (parts.predict(X) == whole.predict(X)).all()
    assert (parts.fit(X, Y).coef_ == whole.coef_).all()


def test_clone_keeps_parameters_and_forgets_the_fit(model):
    follow = examples.load("plugins.py").Follow
    copy = clone(clone(model).set_params(aggregates=["size"], proposer=follow()))
    assert copy.get_params()["aggregates"] == ["size"] and isinstance(copy.proposer, follow)
    with pytest.raises(NotFittedError):
        copy.predict(X)
    assert (clone(model).set_params(random_state=1).fit(X, Y).coef_ != model.coef_).any()


def test_a_failed_fit_changes_nothing():
    model = SampleRankClustering().fit(X, Y)
    before = model.predict(X)
    with pytest.raises(InputError, match="X has 2 features, but the estimator was fitted with 4"):
        model.partial_fit(X[:, :2], Y)
    with pytest.raises(UsageError, match="aggregates have changed"):
        model.set_params(aggregates=["size"]).partial_fit(X, Y)
    assert (model.predict(X) == before).all()


@pytest.mark.parametrize(
    ("features", "labels", "pairs", "message"),
    [
        (X[:-1], Y, None, "779 rows, but 40 items make 780 pairs"),
        (X[:, 0], Y, None, "Expected 2D array"),
        (X.astype(str), Y, None, "strings"),
        (X.astype(complex), Y, None, "Complex data"),
        ([[1, 2], [3]], Y, None, "different lengths"),
        (np.ma.masked_less(X, 1), Y, None, "X has masked"),
        (X, np.ma.masked_less(Y, 1), None, "y has masked"),
        (X, Y[PAIRS[:, 0]] == Y[PAIRS[:, 1]], PAIRS, "a label for each pair"),
        ([[1.0], [np.nan], [1.0]], [0, 0, 1], None, "contains NaN"),
        (sparse.csr_array([[0, np.inf]]), [0, 0], None, "contains infinity"),
        (X, None, None, "one label for each item"),
        (X[:1], [0, np.nan], None, "NaN"),
        (X[:1], [0, None], None, "none missing"),
        (X[:3], ["a", np.nan, np.nan], None, "NaN for item 1"),
        (X, np.where(Y < 2, -1, Y), None, "y is -1 for item"),
        (X, np.zeros(40), None, "every pair lies within"),
        (X, np.arange(40), None, "every pair lies across"),
        (X[:0], [0], None, "no pairs to learn from"),
        (X[:1], Y, [(0, 40)], "pairs names item 40,"),
        (X[:1], Y, [(-1, 2)], "pairs names item -1,"),
        (X[:1], Y, [(3, 3)], "item 3 with itself"),
        (X[:1], Y, [(0.5, 1.0)], "not a whole number"),
        (X[:2], Y, [(0, 1)], "2 rows, but pairs has 1"),
        (X[:2], Y, [(0, 1), (2,)], "different lengths"),
        (X[:2], Y, [(0, 1), (1, 0)], r"\(0, 1\) more than once"),
        ([X, X], Y, None, "a list of 2 problems"),
        ([X, X[:, :2]], [Y, Y], None, "different numbers of features"),
    ],
)
def test_bad_data_gets_a_clear_error(features, labels, pairs, message):
    with pytest.raises(InputError, match=message):
        SampleRankClustering().fit(features, labels, pairs=pairs)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"proposer": "gibbs"}, "proposer must be one of"),
        ({"update": "sgd"}, "update must be one of"),
        ({"signal": "muc"}, "signal must be one of"),
        ({"aggregates": "max"}, "aggregates must be a list"),
        ({"aggregates": ["median"]}, "an aggregate must be one of"),
        ({"aggregates": ["max"], "aggregated": [4]}, "column must be at most 3"),
        ({"aggregates": ["max"], "aggregated": [0] * 65}, "at most 64 features"),
        ({"passes": 0}, "passes must be"),
        ({"steps_per_item": -1}, "steps_per_item must be"),
        ({"temperature": "hot"}, "temperature must be"),
        ({"random_state": -1}, "random_state must be"),
    ],
)
def test_bad_parameters_get_a_clear_error(options, message):
    with pytest.raises(UsageError, match=message):
        SampleRankClustering(**options).fit(X, Y)


def test_huge_features_are_refused_before_they_overflow(model):
    with pytest.raises(InputError, match="far beyond the range"):
        model.predict(X * 1e300)


def test_deduplication_beats_connected_components():
    *components, ours = examples.load("deduplicate.py").main().values()
    assert ours.f1 > max(each.f1 for each in components) + 0.02


@pytest.mark.parametrize("size", [1e4, 1e12, -1e12])
@pytest.mark.parametrize(
    "options", [{}, {"update": "perceptron"}, {"aggregates": ["max"]}], ids=str
)
def test_one_outlying_value_spoils_neither_training_nor_prediction(options, size):
    def spoiled(features, labels):
        features = features.copy()
        features[0, 0] = size
        return features, labels

    assert SampleRankClustering(**options).fit(*spoiled(X, Y)).score(*spoiled(*blobs(1))) > 0.8


@pytest.mark.parametrize("make", [np.random.RandomState, np.random.default_rng])
def test_a_random_state_may_be_a_generator(make):
    one, again, other = (SampleRankClustering(random_state=make(s)).fit(X, Y) for s in (1, 1, 2))
    assert (one.coef_ == again.coef_).all() and (one.coef_ != other.coef_).any()


def test_cross_validation_holds_out_whole_problems():
    features, labels = map(list, zip(*map(blobs, range(3)), strict=True))
    model = SampleRankClustering(passes=2)
    assert (
        GridSearchCV(model, {"update": ["mira", "cw"]}, cv=3).fit(features, labels).best_score_
        > 0.8
    )
    with sklearn.config_context(enable_metadata_routing=True):
        model.set_fit_request(pairs=True).set_score_request(pairs=True)
        backwards, routed = [rows[::-1] for rows in features], {"pairs": [PAIRS[::-1]] * 3}
        assert cross_val_score(model, backwards, labels, cv=3, params=routed).min() > 0.8


# The first is from 0.1.0, which stored no version number and fewer fields.
@pytest.mark.parametrize("name", ["estimator-v1.pickle", "estimator-v1-numbered.pickle"])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_stored_estimator_predicts_and_goes_on_learning(name):
    model = pickle.loads(Path(__file__).with_name(name).read_bytes())
    assert model.score(*blobs(1)) > 0.95
    assert model.partial_fit(X, Y).score(*blobs(1)) > 0.9
    with pytest.raises(ModelError, match="later release"):
        pickle.loads(pickle.dumps(replace(model._learned, version=2)))
