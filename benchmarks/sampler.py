"""`corefx.sample`: effective samples a second against plain C, and mixing on Splink's scores."""

import ctypes
import warnings
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

import corefx
from benchmarks.harness import compile_c, cpu_timed, data_folder, record, record_rates
from benchmarks.planted import dense_scores
from corefx.clustering.diagnostics import effective_sample_size

N_CHAINS = 4
BURN_IN = 50
SWEEPS = 5000
# Those of the kernels' release build.
C_FLAGS = ["-O3", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
UNLISTED = -0.5
MAX_DIFFERENCE = 0.3


def compile_gibbs():
    function = compile_c("gibbs.c", *C_FLAGS).gibbs
    floats, doubles = (np.ctypeslib.ndpointer(kind, flags="C") for kind in (np.float32, np.float64))
    function.argtypes = [floats, ctypes.c_int, ctypes.c_int, ctypes.c_uint64, doubles]

    def traces(scores, seed):
        found = np.empty((N_CHAINS, BURN_IN + SWEEPS))
        for chain, trace in enumerate(found):
            function(scores, len(scores), len(trace), N_CHAINS * seed + chain, trace)
        return found[:, BURN_IN:]

    return traces


def effective_samples():
    """Of the score. corefx's time is that of the whole call, which also keeps every partition."""

    def ours(scores, seed):
        return corefx.sample(scores, SWEEPS, jobs=1, seed=seed).traces["score"]

    rivals, totals = [ours, compile_gibbs()], np.zeros((2, 2))
    for seed in range(5):
        scores, means = 0.5 * dense_scores(200, size=10, noise=1, seed=seed)[0], []
        for total, rival in zip(totals, rivals, strict=True):
            traces, seconds = cpu_timed(partial(rival, scores, seed))
            total += effective_sample_size(traces), seconds
            means.append(traces.mean())
        if abs(means[0] - means[1]) > 0.3 * traces.std():
            raise SystemExit("the C loop and corefx do not sample one distribution")
    rates = totals[:, 0] / totals[:, 1]
    record_rates("Sampling 200 planted items", "a plain Gibbs sweep in C", "effective", *rates)


def splink_groups(sizes=range(13, 41), count=200):
    """Dense scores within the groups of records that Splink's matches connect."""
    people = np.load(data_folder() / "clustering/graph-people.npz")
    shape = (len(people["entity"]),) * 2
    upper = sparse.csr_array((people["score"] - UNLISTED, (people["i"], people["j"])), shape)
    raised = upper + upper.T
    _, group = connected_components(raised > -UNLISTED)
    for each in np.flatnonzero(np.isin(np.bincount(group), sizes))[:count]:
        yield raised[group == each][:, group == each].toarray() + UNLISTED


def mixing():
    """The pairs whose probability depends on the seed."""
    groups, found = list(splink_groups()), {}

    def disputed(**options):
        runs = (
            [corefx.sample(each, seed=seed, jobs=1, **options).coclustering() for seed in range(4)]
            for each in groups
        )
        return sum(np.triu(np.ptp(each, axis=0) > MAX_DIFFERENCE).sum() for each in runs)

    with warnings.catch_warnings(action="ignore", category=corefx.CorefxWarning):
        for proposer in ("tempering", "guided"):
            found[proposer] = cpu_timed(partial(disputed, proposer=proposer))
    shown = (f"{count} disputed pairs, {seconds:.1f} s" for count, seconds in found.values())
    ratio = found["tempering"][1] / found["guided"][1]
    record(
        "Sampling 200 groups of Splink's records",
        "the guided walk",
        f"{ratio:.2f}× the time",
        *shown,
    )


if __name__ == "__main__":
    effective_samples()
    mixing()
