"""Resolvers as scikit-learn's tools use them."""

import pickle

import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.utils.validation import check_is_fitted

import corefx
from corefx import AssociationTable, SampleRankResolver, SucreResolver, UnselResolver, UsageError
from corefx.resolvers.registry import METHODS, resolver_class
from corefx.resolvers.samplerank import training
from tests.examples import EXAMPLES

EMPTY = AssociationTable.empty()
TINY = list(corefx.read(EXAMPLES / "tiny.conllu"))


def quick(**options):
    return SampleRankResolver(**{"associations": EMPTY, "ranker_passes": 5, **options})


@pytest.fixture
def stored(tmp_path):
    def bytes_of(resolver):
        resolver.save(tmp_path / "model")
        return (tmp_path / "model").read_bytes()

    return bytes_of


@pytest.mark.parametrize("method", METHODS)
def test_a_clone_or_a_pickle_from_before_fit_learns_the_same(method, stored):
    kind = resolver_class(method)
    options = {"seed": 3, "associations": EMPTY}
    options = {name: value for name, value in options.items() if name in kind._defaults()}
    original = kind(**options)
    twins = clone(original), pickle.loads(pickle.dumps(original))
    assert twins[0].get_params() == original.get_params() == kind._defaults() | options
    original.fit(TINY[:3], dev=TINY[3:])
    assert original.history_[-1] == original.score(TINY[3:])
    assert {stored(twin.fit(TINY[:3], dev=TINY[3:])) for twin in twins} == {stored(original)}
    assert pickle.loads(pickle.dumps(original)).history_ == original.history_


def test_score_is_the_scorers_conll_f1():
    resolver = corefx.HeadMatchResolver()
    answers = [resolver.predict(document).apply_to(document) for document in TINY]
    assert resolver.score(TINY) == corefx.score(TINY, answers).conll > 0


def test_the_quick_score_of_training_equals_the_scorers():
    key = [document.mentions.entity for document in TINY]
    for resolver in corefx.HeadMatchResolver(), corefx.SingletonResolver(), corefx.load().resolver:
        found = [resolver.predict(document).labels for document in TINY]
        assert training._pooled_conll(key, found) == pytest.approx(resolver.score(TINY))


def test_set_params_checks_its_arguments_and_forgets_the_fit(stored):
    resolver = quick().fit(TINY[:2])
    for wrong, message in ({"update": "sgd"}, "update must"), ({"colour": 1}, "no parameter"):
        with pytest.raises(UsageError, match=message):
            resolver.set_params(**wrong)
    check_is_fitted(resolver)
    assert resolver.set_params(seed=1) is resolver and "seed=1" in repr(resolver)
    with pytest.raises(NotFittedError):
        check_is_fitted(resolver)
    assert stored(resolver.fit(TINY[:2])) == stored(quick(seed=1).fit(TINY[:2]))


def test_a_nested_learner_has_parameters_and_is_never_shared():
    teacher, learner = quick().fit(TINY), SucreResolver(associations=EMPTY)
    first = UnselResolver(teacher=teacher, learner=learner)
    second = clone(first).set_params(learner__seed=4).fit(TINY)
    assert (first.get_params()["learner__seed"], second.get_params()["learner__seed"]) == (0, 4)
    assert second.get_params()["teacher"] is teacher and not learner.__sklearn_is_fitted__()


def test_a_loaded_resolver_has_its_parameters_and_says_which_it_lost(tmp_path):
    quick(update="mira", dropout=0.1).fit(TINY[:2]).save(tmp_path / "model")
    loaded = corefx.load(tmp_path / "model").resolver
    assert loaded.get_params().items() >= {"update": "mira", "dropout": 0.1}.items()
    with pytest.raises(UsageError, match="does not keep its associations"):
        clone(loaded)
    assert loaded.set_params(associations=EMPTY).fit(TINY[:2]).score(TINY) > 0


def test_changing_a_loaded_resolver_leaves_the_english_model_alone():
    corefx.load().resolver.set_params(seed=5)
    assert corefx.load().resolver.score(TINY) > 0.5


def test_grid_search_and_cross_validation():
    by_hand = [quick().fit(TINY[3:]).score(TINY[:3]), quick().fit(TINY[:3]).score(TINY[3:])]
    assert cross_val_score(quick(), TINY, cv=2).tolist() == by_hand
    grid = {"learning_rate": [1e-9, 0.01]}
    search = GridSearchCV(quick(ranker_passes=40), grid, cv=2, error_score="raise").fit(TINY)
    assert search.best_params_ == {"learning_rate": 0.01} and search.score(TINY) > 0.6


@pytest.mark.parametrize("option", [{"ranker_passes": 6}, {"learning_rate": 0.01}, {"dropout": 0}])
def test_each_option_of_the_ranker_changes_it_and_needs_one(option):
    rankers = [quick(**each).fit(TINY[:2])._fitted.pairs.ranker for each in ({}, option)]
    assert rankers[0].outputs.tolist() != rankers[1].outputs.tolist()
    with pytest.raises(UsageError, match="paper preset has none"):
        SampleRankResolver(preset="paper", **option)
    for wrong in -1, 2000, "1":
        with pytest.raises(UsageError, match=next(iter(option))):
            SampleRankResolver(**dict.fromkeys(option, wrong))


def test_early_stopping_keeps_the_best_pass(monkeypatch):
    scores = iter([0.5, 0.7, 0.7, 0.6, 0.9])
    monkeypatch.setattr(training, "_dev_score", lambda *_: next(scores))
    stopped = quick(passes=9, early_stopping=True, patience=2).fit(TINY[:3], dev=TINY[3:])
    assert stopped.history_ == [0.5, 0.7, 0.7, 0.6] and stopped._meta()["dev"]["conll"] == 0.7
    weights = [quick(passes=n).fit(TINY[:3])._fitted.weights.tolist() for n in (2, 4)]
    assert stopped._fitted.weights.tolist() == weights[0] != weights[1]
    with pytest.raises(UsageError, match="needs a dev corpus"):
        quick(early_stopping=True).fit(TINY)
    with pytest.raises(UsageError, match="patience is for early stopping"):
        quick(patience=2)


OPTIONS = [{"seed": seed, "update": update} for update in ("cw", "mira") for seed in (0, 1)]


@pytest.mark.parametrize("jobs", [1, 3])
def test_fit_many_does_common_work_once(jobs, monkeypatch):
    calls, reports = [], []
    for name in "describe_corpus", "cross_fit_networks":
        stage = getattr(training, name)
        monkeypatch.setattr(training, name, lambda *a, f=stage: calls.append(f.__name__) or f(*a))
    resolvers = [quick(**each) for each in OPTIONS]
    SampleRankResolver.fit_many(
        resolvers, TINY[:3], dev=TINY[3:], jobs=jobs, progress=lambda *a: reports.append(a[:3])
    )
    assert calls == ["describe_corpus", "cross_fit_networks", "cross_fit_networks"]
    assert reports == [("fits", done, 4) for done in range(5)]
    assert all(each.history_[-1] == each.score(TINY[3:]) for each in resolvers)


def test_a_stored_model_is_fitted_anew_with_the_options_that_it_shows(stored, tmp_path):
    options = {"dropout": 0.6, "ranker_passes": 2, "early_stopping": True}
    original = SampleRankResolver(**options).fit(TINY, dev=TINY)
    wanted = stored(original)
    for twin in corefx.load(tmp_path / "model").resolver, pickle.loads(pickle.dumps(original)):
        with pytest.raises(UsageError, match="needs a dev corpus"):
            twin.fit(TINY)
        assert stored(twin.fit(TINY, dev=TINY)) == wanted
    with pytest.raises(UsageError, match="does not keep its associations"):
        pickle.loads(pickle.dumps(quick().fit(TINY))).fit(TINY)


@pytest.mark.parametrize(
    ("method", "name"),
    [
        ("samplerank", "steps_per_mention"),
        ("unsel", "teacher"),
        ("unsel", "learner"),
        ("ainf", "diagonal"),
        ("ainf", "same_head"),
        ("ainf", "filters"),
        ("sucre", "features"),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused_by_its_name(method, name):
    resolver = resolver_class(method)(preset="paper", associations=EMPTY)
    for value in "off", -2:
        with pytest.raises(UsageError, match=f"{name} must be"):
            resolver.set_params(**{name: value})
