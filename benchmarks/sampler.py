"""Single-flip steps on fixed pair scores against pure Python, plain C and graph-tool."""

import ctypes
import os
import random
import shlex
import subprocess
import tempfile
import warnings
from math import exp
from pathlib import Path

import numpy as np

from benchmarks.harness import race, record_rates
from benchmarks.planted import dense_scores, planted_labels
from corefx.clustering.landscape import score_landscape
from corefx.engine import Search, run, start_walk

STEPS = 500_000
TEMPERATURE = 0.5
# A row of the table costs Python far more than it does C, so it waits longer before filling one.
PYTHON_WAIT = 30
# Those of the kernels' release build.
C_FLAGS = ["-O3", "-fwrapv", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]


def engine_flips(landscape, temperature=TEMPERATURE):
    search = Search(proposer="single-flip", start="singletons", temperature=temperature)
    walk = start_walk(landscape, search, 0)
    run(walk, STEPS)
    return walk


def python_flips(rows):
    """The same walk on lists. It does not keep the best labels, which favours it a little."""
    n, draw, score, best = len(rows), random.Random(0).random, 0.0, 0.0
    clusters = [[item] for item in range(n)]
    home = list(clusters)
    for _ in range(STEPS):
        item = int(draw() * n)
        source, row = home[item], rows[item]
        alone = len(source) == 1
        target = clusters[int(draw() * (len(clusters) - alone))]
        if target is source:
            target = clusters[-1] if alone else []
        delta = 0.0
        for other in target:
            delta += row[other]
        for other in source:
            delta -= row[other]
        if delta >= 0 or draw() < exp(delta / TEMPERATURE):
            if alone:
                clusters.remove(source)
            elif not target:
                clusters.append(target)
            source.remove(item)
            target.append(item)
            home[item] = target
            score += delta
            if score > best:
                best = score
    return best


def python_tabled_flips(rows):
    """As `python_flips`, with the engine's table of pulls. The faster of the two counts."""
    n, draw, score, best = len(rows), random.Random(0).random, 0.0, 0.0
    # Each cluster is its members, its pull on every item or None, and the pulls until it gets one.
    clusters = [[[item], None, PYTHON_WAIT] for item in range(n)]
    home = list(clusters)

    def listed_pull(item, cluster):
        cluster[2] -= 1
        if not cluster[2]:
            cluster[1] = list(map(sum, zip(*map(rows.__getitem__, cluster[0]), strict=True)))
        return sum(map(rows[item].__getitem__, cluster[0]))

    for _ in range(STEPS):
        item = int(draw() * n)
        source = home[item]
        alone = len(source[0]) == 1
        target = clusters[int(draw() * (len(clusters) - alone))]
        if target is source:
            target = clusters[-1] if alone else [[], None, PYTHON_WAIT]
        gained, lost = target[1], source[1]
        delta = (gained[item] if gained else listed_pull(item, target)) - (
            lost[item] if lost else listed_pull(item, source)
        )
        if delta >= 0 or draw() < exp(delta / TEMPERATURE):
            if alone:
                clusters.remove(source)
            elif not target[0]:
                clusters.append(target)
            source[0].remove(item)
            target[0].append(item)
            source[1:] = target[1:] = None, PYTHON_WAIT
            home[item] = target
            score += delta
            if score > best:
                best = score
    return best


def compile_c_flips(folder):
    library, source = Path(folder, "single_flip.so"), Path(__file__).with_name("single_flip.c")
    compiler = shlex.split(os.environ.get("CC", "cc"))
    subprocess.run(
        [*compiler, *C_FLAGS, "-shared", "-fPIC", source, "-o", library, "-lm"], check=True
    )
    function = ctypes.CDLL(str(library)).single_flip
    function.restype = ctypes.c_double
    function.argtypes = [
        np.ctypeslib.ndpointer(np.float32, flags="C"),
        *(ctypes.c_int, ctypes.c_int64, ctypes.c_double, ctypes.c_uint64),
        np.ctypeslib.ndpointer(np.int32),
    ]
    return lambda scores: function(
        scores, len(scores), STEPS, TEMPERATURE, 0, np.empty(len(scores), np.int32)
    )


def against_loops():
    scores, _ = dense_scores(280)
    landscape, rows = score_landscape(scores), scores.tolist()
    with tempfile.TemporaryDirectory() as folder:
        c_flips = compile_c_flips(folder)
    if not np.isclose(c_flips(scores), engine_flips(landscape).best_score, rtol=1e-12):
        raise SystemExit("the C loop and the engine no longer take the same walk")
    rivals = {"corefx": lambda: engine_flips(landscape), "plain C": lambda: c_flips(scores)}
    rivals |= {"lists": lambda: python_flips(rows), "table": lambda: python_tabled_flips(rows)}
    seconds = race(rivals, rounds=20)
    seconds["pure Python"] = min(seconds["lists"], seconds["table"])
    for rival in ("pure Python", "plain C"):
        rates = STEPS / seconds["corefx"], STEPS / seconds[rival]
        record_rates("Single flips, 280 items", f"a {rival} loop", "steps", *rates)


def against_graph_tool(n_items=260, temperature=0.1):
    try:
        with warnings.catch_warnings(action="ignore"):  # about drawing, which is not needed
            import graph_tool.all as graph_tool
    except ImportError:
        print("graph-tool is not installed (conda-forge has it): skipped")
        return
    rng = np.random.default_rng(0)
    gold = planted_labels(n_items, 5, rng)
    edges = np.triu(rng.random((n_items, n_items)) < np.where(gold[:, None] == gold, 0.9, 0.01), 1)
    degrees = (edges + edges.T).sum(axis=1)
    # Its entropy is -2m times the modularity, which is a constant less this pair sum.
    scores = 2 * (edges + edges.T - np.outer(degrees, degrees) / degrees.sum())
    landscape = score_landscape(scores)
    graph = graph_tool.Graph(n_items, directed=False)
    graph.add_edge_list(np.argwhere(edges))
    graph_tool.seed_rng(1)

    def state_at(labels):
        return graph_tool.ModularityState(graph, b=graph.new_vertex_property("int32_t", labels))

    def peer_flips():
        state = state_at(np.arange(n_items))
        _, attempts, _ = state.mcmc_sweep(beta=1 / temperature, niter=STEPS // n_items)
        return state, attempts

    walk, (state, attempts) = engine_flips(landscape, temperature), peer_flips()
    ours = state_at(walk.labels())
    if not np.isclose(
        state_at(np.arange(n_items)).entropy() - ours.entropy(), walk.score, rtol=1e-4
    ):
        raise SystemExit("graph-tool's objective is not the pair sum that corefx was given")
    seconds = race({"corefx": lambda: engine_flips(landscape, temperature), "peer": peer_flips}, 10)
    rates = STEPS / seconds["corefx"], attempts / seconds["peer"]
    record_rates(f"Single moves, modularity of {n_items} nodes", "graph-tool", "steps", *rates)
    print(
        f"  final modularity: corefx {ours.modularity():.3f}, graph-tool {state.modularity():.3f}"
    )


if __name__ == "__main__":
    against_loops()
    against_graph_tool()
