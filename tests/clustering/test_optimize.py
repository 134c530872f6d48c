import signal
import threading

import numpy as np
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

import corefx
from benchmarks.planted import dense_scores, pairwise_f1, sparse_edges
from corefx._core.engine.search.proposers import SingleFlip
from corefx.clustering import solver
from corefx.engine import PROPOSERS
from tests.clustering.cases import constrained_score, many_components, sparse_case
from tests.reference.partitions import all_partitions, pair_sum

pytestmark = pytest.mark.kernel
pairs = st.lists(st.lists(st.integers(0, 5), min_size=2, max_size=2, unique=True), max_size=2)
constraints = st.fixed_dictionaries(
    {},
    optional={
        "must_link": pairs,
        "cannot_link": pairs,
        "max_size": st.integers(1, 4),
        "sources": st.lists(st.none() | st.integers(0, 4), min_size=6, max_size=6),
    },
)


@pytest.mark.parametrize("dense", [True, False])
@given(
    seed=st.integers(0, 999),
    absent=st.sampled_from([0, -0.25, 0.25, -1e20, -np.inf]),
    rules=constraints,
)
@example(seed=178, absent=0.25, rules={"max_size": 4})  # its barriers dwarf the median score
def test_finds_the_best_allowed_partition_or_says_there_is_none(dense, seed, absent, rules):
    edges, matrix = sparse_case(np.random.default_rng(seed), 6, absent)
    best = max(constrained_score(matrix, labels, **rules) for labels in all_partitions(6))
    assume(best == -np.inf or best > -1e6)
    scores, options = matrix if dense else edges, {"n_items": 6, "absent": absent, "steps": 20_000}
    if best == -np.inf:
        with pytest.raises(corefx.InputError, match="contradict"):
            corefx.cluster(scores, **options, **rules)
    else:
        labels = corefx.cluster(scores, **options, **rules)
        assert constrained_score(matrix, labels, **rules) == best


@pytest.mark.parametrize("proposer", ["sweeps", *PROPOSERS])
@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_recovers_a_planted_partition_at_any_scale(proposer, scale):
    scores, gold = dense_scores(30, noise=0.3)
    labels = corefx.cluster(scores * scale, proposer=proposer, steps=20_000, init="random")
    assert pairwise_f1(labels, gold) == 1


def test_takes_a_giant_component_apart():
    edges, gold = sparse_edges(2000)
    assert pairwise_f1(corefx.cluster(edges, absent=-0.1), gold) > 0.97


@pytest.mark.parametrize(
    ("proposer", "n_blocks"), [("sweeps", 1500), ("guided", 800), ("split-merge", 30)]
)
def test_components_give_the_same_labels_on_any_number_of_threads(proposer, n_blocks):
    scores, block = many_components(n_blocks)
    one, three = (corefx.cluster(scores, proposer=proposer, jobs=jobs) for jobs in (1, 3))
    assert one.tolist() == three.tolist()
    assert len(set(zip(one, block, strict=True))) == len(set(one)) < len(block) / 2


def test_attractive_absent_pairs_join_components():
    assert corefx.cluster([(0, 1, 1.0), (2, 3, 1.0)], absent=0.1).tolist() == [0] * 4


def test_a_users_proposer_sees_the_whole_problem():
    seen = []
    edges = [(0, 1, 1.0), (3, 4, 1.0)]
    labels = corefx.cluster(edges, proposer=lambda land: seen.append(land.n_items) or SingleFlip())
    assert (seen, labels.tolist()) == ([5], [0, 0, 1, 2, 2])


def test_a_warm_start_keeps_its_labels_as_records_arrive():
    edges = [(0, 1, 2.0), (2, 3, 2.0), (3, 4, 2.0), (2, 5, 1.0), (6, 7, 1.0), (1, 2, -1.0)]
    old = [70, 70, 10**12, 10**12, 70]
    assert corefx.cluster(edges, init=old).tolist() == [70] * 2 + [10**12] * 4 + [10**12 + 1] * 2
    assert corefx.cluster(edges, init=[5, 5, 3, 3, 3, -1], steps=0).tolist() == [
        5,
        5,
        3,
        3,
        3,
        6,
        7,
        8,
    ]


def test_a_warm_start_yields_to_constraints():
    labels = corefx.cluster(
        np.ones((4, 4)), init=[0] * 4, cannot_link=[(0, 1)], max_size=2, steps=0
    )
    assert labels.tolist() == [0, 1, 0, 2]


def test_a_budget_in_seconds_ends_a_walk_that_has_steps_left():
    labels = corefx.cluster(dense_scores(50)[0], seconds=0.3, steps=10**17)
    assert len(set(labels)) < 25


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("proposer", ["sweeps", "single-flip"])
def test_ctrl_c_stops_every_thread(proposer, jobs):
    scores, _ = many_components(4)
    before = set(threading.enumerate())
    timer = threading.Timer(0.2, signal.pthread_kill, [threading.get_ident(), signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        corefx.cluster(scores, proposer=proposer, steps=10**17, jobs=jobs)
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()


def test_a_large_graph_keeps_its_constraints_and_start_when_its_items_are_reordered(monkeypatch):
    monkeypatch.setattr(solver, "MAX_HEAP_SLOTS", 1000)
    n_items = 12_000
    name = np.random.default_rng(0).permutation(n_items)
    groups = name.reshape(-1, 4)
    first, second = (groups[:, ends].ravel() for ends in np.triu_indices(4, 1))
    # Weak edges join the groups into one component.
    scores = np.concatenate([np.ones(len(first)), np.full(len(groups) - 1, 0.01)])
    edges = np.append(first, groups[:-1, 3]), np.append(second, groups[1:, 0]), scores
    gold = np.argsort(name) // 4
    assert corefx.cluster(edges, absent=-1, init=gold, steps=0).tolist() == gold.tolist()

    sources = np.arange(n_items)
    sources[groups[200:300, 0]] = groups[200:300, 1]
    must, cannot = groups[:100, :2], groups[100:200, :2]
    labels = corefx.cluster(edges, absent=-1, must_link=must, cannot_link=cannot, sources=sources)
    together = labels[groups[:, 0]] == labels[groups[:, 1]]
    assert together[:100].all()
    assert not together[100:300].any()
    assert together[300:].mean() > 0.99


@pytest.mark.parametrize("dense", [True, False])
@pytest.mark.parametrize("large", [35, 1000, 1e15, 1e30, -1e30])
def test_large_scores_leave_small_ones_their_say(dense, large):
    scores, gold = dense_scores(100, noise=0.3)
    strong = np.flatnonzero(gold < 12)
    block = np.ix_(strong, strong)
    if large > 0:
        scores[block] *= large / 4
    else:
        scores[block] = np.where(gold[strong][:, None] == gold[strong], scores[block], large)
    i, j = np.triu_indices(100, 1)
    for init in ("contraction", "singletons"):
        labels = corefx.cluster(scores if dense else (i, j, scores[i, j]), init=init)
        assert pairwise_f1(labels, gold) == 1


@pytest.mark.parametrize("dense", [True, False])
@pytest.mark.parametrize("proposer", ["sweeps", "single-flip"])
@given(seed=st.integers(0, 999), absent=st.sampled_from([0, -0.25, -np.inf]), rules=constraints)
def test_it_ends_above_its_start_where_no_item_gains(dense, proposer, seed, absent, rules):
    edges, matrix = sparse_case(np.random.default_rng(seed), 14, absent)
    rules = {name: rule for name, rule in rules.items() if name != "must_link"}
    if "sources" in rules:
        rules["sources"] = rules["sources"] + [None] * 8
    options = {"n_items": 14, "absent": absent, "proposer": proposer, **rules}
    start, labels = (
        corefx.cluster(matrix if dense else edges, steps=steps, temperature=99, **options)
        for steps in (0, 30)
    )
    score = constrained_score(matrix, labels, **rules)
    assert score >= constrained_score(matrix, start, **rules) > -np.inf
    for item in range(14):
        for target in {*labels, -1}:
            moved = np.where(np.arange(14) == item, target, labels)
            assert constrained_score(matrix, moved, **rules) <= score


def test_more_steps_find_more_on_rough_scores():
    upper = np.triu(np.random.default_rng(0).normal(size=(120, 120)), 1)
    scores = [pair_sum(upper, corefx.cluster(upper + upper.T, steps=n)) for n in (0, 500, 200_000)]
    assert scores[0] < scores[1] < scores[2]


def test_whole_clusters_move_where_no_single_item_gains():
    gold = np.arange(12) // 4
    scores = np.where(
        gold[:, None] == gold, 50.0, np.array([[0, 1, 2], [1, 0, -9], [2, -9, 0]])[gold][:, gold]
    )
    labels = corefx.cluster(scores, init=[0] * 8 + [1] * 4, steps=1)
    assert labels[0] == labels[8] != labels[4]


def test_zeros_join_nothing():
    scores = np.kron(np.eye(3), np.full((2, 2), 2.0)) - 2 * np.eye(6)
    assert corefx.cluster(scores).tolist() == [0, 0, 1, 1, 2, 2]
    scores[0, 5] = scores[5, 0] = -1
    for init in ([0] * 6, "random"):
        assert len(set(corefx.cluster(scores, init=init))) == 3


def test_a_list_of_matches_is_not_taken_for_its_components():
    cliques = [(i, j, 3.0) for i in range(12) for j in range(i) if i // 6 == j // 6]
    edges = [*cliques, (0, 6, 3.0)]
    assert corefx.cluster(edges).tolist() == [0] * 6 + [1] * 6
    assert corefx.explain_clusters(edges, [0] * 12).score == 31 * 3 - 35 * 0.25
    assert corefx.cluster([*edges, (1, 7, -1.0)]).tolist() == [0] * 12
