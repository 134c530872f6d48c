"""`corefx.cluster` on public problems, beside Leiden and GAEC+KL. Needs igraph and bioimage-cpp.

python -m benchmarks.clustering [cplib] [graphs] [splink] [seconds] [budget] [plot]
"""

import csv
import random
import sys
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform
from scipy.special import expit

import corefx
from benchmarks.harness import cpu_timed, data_folder, record
from benchmarks.planted import pairwise_f1
from corefx.clustering.optimize import MIN_STEPS
from corefx.clustering.solver import default_steps

GRAPHS = ("bitcoin", "wikielections", "image", "people")
PICTURE = Path(__file__).parents[1] / "docs/images/clustering.png"


@dataclass(frozen=True, eq=False)
class Problem:
    edges: tuple
    n_items: int
    best: float
    matrix: np.ndarray | None = None

    def excess(self, labels):
        """In percent: the gap to the best score if dense, and else the excess of disagreements."""
        first, second, scores = self.edges
        whole = scores[scores > 0].sum() - self.best if self.matrix is None else self.best
        return 100 * (self.best - scores[labels[first] == labels[second]].sum()) / whole


@cache
def problems(name):
    folder = data_folder() / "clustering"
    if name in GRAPHS:
        data = np.load(folder / f"graph-{name}.npz")
        edges = data["i"], data["j"], data["score"].astype(float)
        return [Problem(edges, int(np.max(edges[:2])) + 1, float(data["best"]))]
    found, triangles = [], np.load(folder / "cplib.npz")
    for row in csv.DictReader((folder / "cplib.csv").read_text().splitlines()):
        matrix = squareform(triangles[row["name"]]).astype(float)
        ends = np.triu(matrix).nonzero()
        found.append(Problem((*ends, matrix[ends]), len(matrix), float(row["best"]), matrix))
    return found


def ours(problem, effort=None, **options):
    """`effort` multiplies the default steps."""
    dense = problem.matrix is not None
    if effort is not None:
        options["steps"] = int(effort * max(default_steps(problem.n_items, dense), MIN_STEPS))
    return corefx.cluster(problem.matrix if dense else problem.edges, jobs=1, **options)


def leiden(problem):
    import igraph

    random.seed(0)
    graph = igraph.Graph(problem.n_items, np.column_stack(problem.edges[:2]))
    found = graph.community_leiden("CPM", weights=problem.edges[2].tolist(), resolution=0)
    return np.array(found.membership)


def gaec_kl(problem):
    from bioimage_cpp.graph import UndirectedGraph, multicut

    ends = np.column_stack(problem.edges[:2]).astype(np.uint64)
    objective = multicut.MulticutObjective(
        UndirectedGraph.from_edges(problem.n_items, ends), problem.edges[2]
    )
    chain = [multicut.GreedyAdditiveMulticut(), multicut.KernighanLinMulticut()]
    return multicut.ChainedMulticutSolvers(chain).optimize(objective)


PEERS = {"Leiden": leiden, "GAEC+KL": gaec_kl}


@cache
def outcome(name, solve):
    """The mean excess, and the processor seconds for all."""
    solve(problems("bitcoin")[0])  # imports
    runs = [cpu_timed(partial(solve, problem)) for problem in problems(name)]
    excesses = [each.excess(labels) for each, (labels, _) in zip(problems(name), runs, strict=True)]
    return np.mean(excesses), sum(seconds for _, seconds in runs)


def against_peers(name, work):
    for peer, solve in PEERS.items():
        both = outcome(name, ours), outcome(name, solve)
        shown = (f"{excess:+.2f}%, {seconds:.3g} s" for excess, seconds in both)
        record(work, peer, f"{both[0][1] / both[1][1]:.2f}× the time", *shown)


def cplib():
    against_peers("cplib", f"Clustering {len(problems('cplib'))} CP-Lib problems: mean gap")


def graphs():
    for name in GRAPHS:
        against_peers(name, f"Clustering the {name} graph: excess disagreements")


def splink():
    entity = np.load(data_folder() / "clustering/graph-people.npz")["entity"]
    first, second, scores = problems("people")[0].edges
    first, second, chances = first[scores > 0], second[scores > 0], expit(scores[scores > 0])
    found = corefx.cluster_pairs(first, second, probability=chances, ids=range(len(entity)))

    def components(threshold):
        ends = first[chances > threshold], second[chances > threshold]
        graph = coo_array((np.ones(len(ends[0])), ends), shape=(len(entity),) * 2)
        return 100 * pairwise_f1(connected_components(graph)[1], entity)

    f1 = 100 * pairwise_f1(np.array(list(found.values())), entity)
    theirs = max(map(components, (0.5, 0.9, 0.95, 0.99, 0.999)))
    rival = f"components at their best threshold (at 0.5: {components(0.5):.1f})"
    work = "Splink's pairs over 0.5 to clusters: pair F1"
    record(work, rival, f"{f1 - theirs:+.1f}", f"{f1:.1f}", f"{theirs:.1f}")


def seconds():
    gaps = [each.excess(ours(each, seconds=1)) for each in problems("cplib")]
    print(f"CP-Lib with seconds=1: mean gap {np.mean(gaps):.3f}%")


def budget():
    for name in GRAPHS:
        (each,) = problems(name)
        usual, tenfold = (
            np.mean([each.excess(ours(each, effort, seed=seed)) for seed in range(5)])
            for effort in (None, 10)
        )
        print(
            f"{name}, mean of five seeds: {usual:+.3f}%; with ten times the steps {tenfold:+.3f}%"
        )


def plot():
    from matplotlib.figure import Figure
    from matplotlib.ticker import NullFormatter

    figure = Figure(figsize=(13, 3.4), layout="constrained")
    for axes, name in zip(figure.subplots(1, 5), ("cplib", *GRAPHS), strict=True):
        curve = [outcome(name, partial(ours, effort=effort)) for effort in (0, 0.1, 1, 4)]
        axes.plot(*np.transpose(curve)[::-1], ".-", color="#0072B2", label="corefx, by steps")
        axes.plot(*outcome(name, ours)[::-1], "o", color="#0072B2", label="corefx, default")
        for (peer, solve), style in zip(PEERS.items(), ("sC1", "^C2"), strict=True):
            axes.plot(*outcome(name, solve)[::-1], style, label=peer)
        label = "mean gap, %" if name == "cplib" else "excess disagreements, %"
        axes.set(title=name, xscale="log", xlabel="processor seconds", ylabel=label)
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.grid(alpha=0.25)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    figure.savefig(PICTURE, dpi=90)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (cplib, graphs, splink, seconds, budget, plot)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
