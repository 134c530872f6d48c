import math
import os
import shutil
import subprocess
import sys
from collections import Counter
from importlib.machinery import EXTENSION_SUFFIXES
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

import corefx
from corefx import lab
from corefx.base.arrays import renumber
from corefx.plugins import Move, Proposer, Signal
from tests import examples

written = examples.load("plugins.py")
SCORES = np.array([[0, 1, -1, 0.5], [1, 0, 0.3, -0.5], [-1, 0.3, 0, 1], [0.5, -0.5, 1, 0]])
GOLD = np.arange(18) % 5
FEATURES = pdist(GOLD[:, None] + np.random.default_rng(0).normal(0, 0.15, (18, 1)))[:, None]
WITHOUT_RATIO = """
cdef class Bare(Proposer):
    cdef int propose(self, Partition partition, Rng* rng) except -1 nogil:
        with gil:
            return partition.stage([0], partition.label[1])
"""


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compiled")
    source = shutil.copy(examples.EXAMPLES / "compiled_plugins.pyx", folder)
    with Path(source).open("a") as stream:
        stream.write(WITHOUT_RATIO)
    settings = {"CFLAGS": "-O0 -g0", "PYTHONPATH": str(Path(corefx.__file__).parents[1])}
    command = [sys.executable, "-m", "Cython.Build.Cythonize", "-i", source]
    subprocess.run(command, cwd=folder, env=os.environ | settings, check=True)
    return examples.load(folder / f"compiled_plugins{EXTENSION_SUFFIXES[0]}")


def fitted(**options):
    model = corefx.SampleRankClustering(passes=1, steps_per_item=40, **options)
    return model.fit(FEATURES, GOLD)


def distance_from_exact(proposer):
    """The total variation between the samples and exp(score), over all 15 partitions."""
    states = {tuple(renumber(labels)) for labels in product(range(4), repeat=4)}
    weights = {s: math.exp(SCORES[np.equal.outer(s, s)].sum() / 2) for s in states}
    chain = corefx.sample(SCORES, 1250, proposer=proposer, thin=4)
    counts, total = Counter(map(tuple, chain.labels)), sum(weights.values())
    return sum(abs(counts[state] / 5000 - weights[state] / total) for state in states) / 2


class Constant(Proposer):
    def __init__(self, move, ratio=0.0):
        self.move, self.ratio = move, ratio

    def propose(self, state, rng):
        return self.move

    def log_ratio(self, state, move):
        return self.ratio


@pytest.mark.kernel
class TestProposers:
    def test_sampling_is_exact_only_with_the_ratio(self):
        class Careless(written.Follow):
            def log_ratio(self, state, move):
                return 0

        assert distance_from_exact(written.Follow()) < 0.04 < distance_from_exact(Careless())

    def test_clusters_and_repeats_with_a_seed(self):
        assert corefx.cluster(SCORES, proposer=written.Follow(), steps=500).tolist() == [0, 0, 1, 1]
        one, again, other = (
            corefx.sample(SCORES, 20, proposer=written.Follow(), n_chains=2, seed=seed).labels
            for seed in (1, 1, 2)
        )
        assert (one == again).all() and (one != other).any()

    def test_sees_the_users_item_numbers_in_a_graph_of_many_components(self):
        seen = []

        class Reader(Proposer):
            def propose(self, state, rng):
                seen.append(state.scores[[9001, 0, 0], [9000, 5, 6]].tolist())

        edges = [(item, item + 1, item + 1.0) for item in range(0, 12_000, 2)]
        corefx.cluster(edges, proposer=Reader(), steps=1, cannot_link=[(0, 5)])
        assert seen == [[9001, -np.inf, 0]]

    def test_reads_dense_scores_and_those_of_a_model(self):
        seen = []

        class Reader(Proposer):
            def propose(self, state, rng):
                seen.append(state.scores)

        corefx.cluster(SCORES, proposer=Reader(), steps=1)
        assert seen[0] == pytest.approx(SCORES) and not seen[0].flags.writeable
        model = fitted()
        model.set_params(proposer=Reader()).predict(FEATURES)
        expected = model.decision_function(FEATURES)
        assert seen[-1][np.triu_indices(18, 1)] == pytest.approx(expected, abs=1e-4)

    def test_trains_the_estimator(self):
        assert fitted(proposer=written.Follow()).score(FEATURES, GOLD) > 0.8

    def test_observes_true_changes_until_sampling_begins(self):
        seen = []

        class Watcher(written.Follow):
            def observe(self, state, move, delta):
                before, after = (
                    SCORES[np.equal.outer(labels, labels)].sum() / 2
                    for labels in (state.labels, state.after(move))
                )
                assert delta == pytest.approx(after - before, abs=1e-6)
                assert sorted(state.clusters) == sorted(set(state.labels))
                assert state.sizes.tolist() == np.bincount(state.labels, minlength=4).tolist()
                seen.append(delta)

        corefx.sample(SCORES, 100, proposer=Watcher(), burn_in=50, thin=10, n_chains=1)
        assert 10 < len(seen) <= 50

    def test_each_walk_has_its_own_copy(self):
        class Counting(written.Follow):
            def start(self, n_items):
                assert not hasattr(self, "n_items")
                self.n_items = n_items

        plugin = Counting()
        corefx.sample(SCORES, 2, proposer=plugin, n_chains=3)
        assert not hasattr(plugin, "n_items")

    @pytest.mark.parametrize(
        ("move", "message"),
        [
            (([0], 1), "must return a Move or None"),
            (Move([4], 1), "between 0 and 3"),
            (Move([-1], 1), "between 0 and 3"),
            (Move([0, 1], 2), "from one cluster"),
            (Move([0], 2**70), "cluster in use"),
            (Move([0.5], 1), "integer"),
            (Move([0], "1"), "integer"),
            (Move(0, 1), "not iterable"),
        ],
    )
    def test_a_bad_move_is_a_clear_error(self, move, message):
        with pytest.raises(corefx.UsageError, match=f"Constant.propose .* bad move.*{message}"):
            corefx.cluster(SCORES, proposer=Constant(move), steps=5, init="singletons")

    @given(
        st.lists(
            st.tuples(st.lists(st.integers(-1, 4), max_size=3), st.none() | st.integers(-1, 4))
        )
    )
    def test_any_moves_keep_the_score_true_or_are_refused(self, moves):
        script = iter(moves)

        class Scripted(Constant):
            def propose(self, state, rng):
                return Move(*next(script, ([], None)))

        try:
            chain = corefx.sample(SCORES, 10, proposer=Scripted(None), burn_in=0, thin=1)
        except corefx.UsageError as error:
            assert "bad move" in str(error)
        else:
            true = [SCORES[np.equal.outer(row, row)].sum() / 2 for row in chain.labels]
            assert chain.scores == pytest.approx(true, abs=1e-6)

    @pytest.mark.parametrize("ratio", [math.nan, math.inf, None, "0"])
    def test_a_bad_ratio_is_a_clear_error(self, ratio):
        with pytest.raises(corefx.UsageError, match="log_ratio must return"):
            corefx.sample(SCORES, 5, proposer=Constant(Move([0], 1), ratio), init=[])

    def test_sampling_needs_a_ratio(self):
        class Bare(Proposer):
            def propose(self, state, rng):
                return Move([0], 1)

        with pytest.raises(corefx.UsageError, match="Bare cannot sample exactly"):
            corefx.sample(SCORES, 5, proposer=Bare(), init=[])

    @pytest.mark.parametrize("method", ["start", "propose", "log_ratio", "observe"])
    def test_exceptions_propagate(self, method):
        def fail(*_):
            raise KeyError(method)

        with pytest.raises(KeyError, match=method):
            corefx.sample(SCORES, 5, proposer=type("Failing", (written.Follow,), {method: fail})())

    def test_the_state_is_read_only_and_outlives_the_walk(self):
        states = []

        class Keeper(Proposer):
            def propose(self, state, rng):
                states.append(state)

        corefx.cluster(SCORES, proposer=Keeper(), steps=1, init="singletons")
        state = states[0]
        for array in (state.labels, state.sizes, state.clusters):
            with pytest.raises(ValueError, match="WRITEABLE"):
                array.setflags(write=True)
        assert state.members(2).tolist() == [2]
        with pytest.raises(corefx.UsageError, match="a number below 4"):
            state.members(4)


@pytest.mark.kernel
class TestSignals:
    def test_score_and_gain_teach_what_the_built_in_signal_does(self):
        class Rand(Signal):
            def score(self, labels):
                return np.mean(
                    np.equal.outer(labels, labels) == np.equal.outer(self.gold, self.gold)
                )

        expected = fitted(signal="accuracy").coef_
        assert fitted(signal=Rand()).coef_ == expected
        assert fitted(signal=written.Cautious(cost=1)).coef_ == expected
        assert fitted(signal=written.Cautious(cost=9)).coef_ != expected

    def test_accept_sees_every_move_that_is_made(self):
        accepted = []

        class Mirror(written.Cautious):
            def start(self):
                self.labels = np.arange(len(self.gold))

            def accept(self, state, move):
                assert (self.labels == state.labels).all()
                self.labels = state.after(move)
                accepted.append(move)

        fitted(signal=Mirror())
        assert accepted

    @pytest.mark.parametrize(
        ("methods", "message"),
        [
            ({}, "must define score or gain"),
            ({"gain": lambda *_: math.nan}, "gain must return a finite number"),
            ({"gain": lambda *_: None}, "gain must return a finite number"),
            ({"score": lambda *_: None}, "score must return a number"),
        ],
    )
    def test_a_bad_answer_is_a_clear_error(self, methods, message):
        with pytest.raises(corefx.UsageError, match=message):
            fitted(signal=type("Bad", (Signal,), methods)())

    @pytest.mark.parametrize("method", ["start", "gain", "accept"])
    def test_exceptions_propagate(self, method):
        with pytest.raises(ZeroDivisionError):
            fitted(signal=type("Failing", (written.Cautious,), {method: lambda *_: 1 / 0})())


def test_one_kind_of_plug_in_is_not_taken_for_the_other():
    plugins = examples.load("plugins.py")
    with pytest.raises(corefx.UsageError, match="Cautious is a signal, not a proposer"):
        corefx.cluster(SCORES, proposer=plugins.Cautious)
    with pytest.raises(corefx.UsageError, match="Follow is a proposer, not a signal"):
        corefx.SampleRankClustering(signal=plugins.Follow()).fit(FEATURES, GOLD)


def test_a_resolver_trains_and_predicts_with_both():
    documents = list(corefx.read(examples.EXAMPLES / "tiny.conllu"))
    resolver = corefx.SampleRankResolver(
        preset="paper", proposer=written.Follow(), signal=written.Cautious(1), steps=600, passes=3
    ).fit(documents)
    answers = [resolver.predict(document).apply_to(document) for document in documents]
    assert corefx.score(documents, answers).conll > 0.4


class TestCompiled:
    def test_the_proposer_samples_exactly(self, compiled):
        assert distance_from_exact(compiled.Follow) < 0.04

    def test_sampling_needs_a_ratio(self, compiled):
        with pytest.raises(corefx.UsageError, match="Bare cannot sample exactly"):
            corefx.sample(SCORES, proposer=compiled.Bare)

    def test_the_signal_teaches_what_its_python_twin_does(self, compiled):
        model = fitted(signal=lambda gold: compiled.Cautious(gold))
        assert model.coef_ == fitted(signal=written.Cautious()).coef_

    def test_the_proposer_can_be_benched(self, compiled):
        report = lab.bench(lab.synthetic(20, noise=0), [compiled.Follow], seeds=1).to_dict()
        assert report["proposers"]["Follow"]["summary"]["f1"]["mean"] == 1
