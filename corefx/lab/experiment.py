"""Running every proposer over a workload, once for each seed."""

import math
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from numbers import Real

import numpy as np

from corefx.base.checks import check_amount, check_count
from corefx.base.errors import CorefxWarning, UsageError
from corefx.base.progress import Progress, silent
from corefx.clustering.samplers import GIBBS_SAMPLERS, SamplerOption
from corefx.engine import PROPOSERS, ProposerChoice, Search
from corefx.engine.search import MAX_ADAPTIVE_ITEMS, StartName, check_proposer
from corefx.lab.report import Report
from corefx.lab.results import Run
from corefx.lab.walks import draw_samples, shown_items, snapshot_affinities, trace_search
from corefx.lab.workloads import Case, ScoreCase, Workload

# The default target, as a share of the best proposer's mean final score.
TARGET_SHARE = 0.9
# By default a chain has as many samples as that of `sample`, or fewer of a large problem.
MAX_SAMPLES = 250
MIN_SAMPLES = 20
SAMPLED_LABELS = 250_000


def bench(
    workload: Workload,
    proposers: Iterable[SamplerOption] | Mapping[str, SamplerOption] | None = None,
    *,
    seeds: int = 5,
    steps_per_item: float = 200,
    start: StartName = "singletons",
    temperature: float | None = None,
    target: float | None = None,
    samples: int | None = None,
    progress: Progress = silent,
) -> Report:
    """Compare `proposers`, by default the built-in ones, with the same schedule and seeds.

    Each searches from `start` ("singletons", "greedy" or "random") for `steps_per_item`, and then
    draws `samples` as `corefx.sample` does, each seed being a chain. `temperature` replaces the
    workload's, where cooling starts and samples are drawn. `target` is the score to time, by
    default 90% of the best one reached.
    """
    if not isinstance(workload, Workload):
        raise UsageError("bench takes a workload from lab.synthetic, lab.scores or lab.corpus")
    check_count("seeds", seeds, 1)
    check_amount("steps_per_item", steps_per_item, positive=True)
    if target is not None and not (isinstance(target, Real) and math.isfinite(target)):
        raise UsageError(f"target must be a finite score, not {target!r}")
    cases = workload._cases
    common = replace(workload._search, steps=0, steps_per_item=steps_per_item, start=start)
    if temperature is not None:
        common = _heated(common, temperature)
    if samples is None:
        fair = SAMPLED_LABELS // sum(case.n_items for case in cases)
        samples = min(max(fair, MIN_SAMPLES), MAX_SAMPLES)
    check_count("samples", samples, 0, 2**31 // max(case.n_items for case in cases))
    named = _built_in(cases) if proposers is None else _named(proposers)
    # This also warms each proposer up before it is timed.
    affinities = {name: snapshot_affinities(cases[0], each, common) for name, each in named.items()}
    runs: dict[str, list[Run]] = {name: [] for name in named}
    # Proposers take turns, so that a slow spell of the machine hits all alike.
    for done, (seed, name) in enumerate(product(range(seeds), named)):
        progress("Comparing proposers", done, seeds * len(named))
        runs[name].append(_measure(workload, named[name], common, int(samples), seed))
    finals = [[float(each.scores[-1]) for each in group] for group in runs.values()]
    if target is None:
        leading = np.mean(finals, axis=1).max()
        target = leading - (1 - TARGET_SHARE) * abs(leading)
    settings = {
        "workload": workload.description,
        "f1": workload._f1_name,
        "seeds": int(seeds),
        "steps_per_item": float(steps_per_item),
        "start": start,
        "temperature": common.temperature,
        "final_temperature": common.final_temperature or common.temperature,
        "target": float(target),
        "best": max(float(np.max(finals)), sum(case.best_known() for case in cases)),
        "samples": int(samples),
    }
    gold = None if cases[0].gold is None else cases[0].gold[shown_items(cases[0])]
    return Report(settings, runs, affinities, gold)


def _heated(search: Search, temperature: float) -> Search:
    """The search from another temperature, cooling by the same factor."""
    check_amount("temperature", temperature, positive=True)
    fall = (search.final_temperature or search.temperature) / search.temperature
    return replace(search, temperature=float(temperature), final_temperature=fall * temperature)


def _built_in(cases: Sequence[Case]) -> dict[str, ProposerChoice]:
    sweeps = ("gibbs", "tempering") if isinstance(cases[0], ScoreCase) else ()
    named: dict[str, ProposerChoice] = {name: name for name in (*sweeps, *PROPOSERS)}
    if max(case.n_items for case in cases) > MAX_ADAPTIVE_ITEMS:
        del named["adaptive"]
        cause = f"its matrix takes at most {MAX_ADAPTIVE_ITEMS:,} items"
        warnings.warn(f"the adaptive proposer is left out: {cause}", CorefxWarning, stacklevel=3)
    return named


def _named(
    proposers: Iterable[ProposerChoice] | Mapping[str, ProposerChoice],
) -> dict[str, ProposerChoice]:
    if isinstance(proposers, str) or not isinstance(proposers, Iterable):
        raise UsageError(f"proposers must be a list or a dict, not {proposers!r}")
    if isinstance(proposers, Mapping):
        pairs = [(str(name), choice) for name, choice in proposers.items()]
    else:
        pairs = [(_name_of(choice), choice) for choice in proposers]
    if not pairs:
        raise UsageError("there are no proposers to compare")
    for name, count in Counter(name for name, _ in pairs).items():
        if count > 1:
            raise UsageError(f"{count} of the proposers are called {name}")
    for _, choice in pairs:
        check_proposer(choice, *GIBBS_SAMPLERS)
    return dict(pairs)


def _name_of(choice: ProposerChoice) -> str:
    return choice if isinstance(choice, str) else getattr(choice, "__name__", type(choice).__name__)


def _measure(
    workload: Workload, proposer: ProposerChoice, search: Search, n_samples: int, seed: int
) -> Run:
    streams = np.random.SeedSequence(seed).generate_state(len(workload._cases)).tolist()
    cases = list(zip(workload._cases, streams, strict=True))
    traces = [trace_search(case, proposer, search, stream) for case, stream in cases]
    drawn = (
        draw_samples(case, proposer, search, n_samples, seed, stream)
        for case, stream in (cases if n_samples else ())
    )
    samples = [each for each in drawn if each is not None]
    answers = zip(*(trace.labels for trace in traces), strict=True)
    return Run(
        steps=np.sum([trace.steps for trace in traces], axis=0),
        seconds=np.sum([trace.seconds for trace in traces], axis=0),
        scores=np.sum([trace.scores for trace in traces], axis=0),
        f1=np.array([workload._f1(labels) for labels in answers]),
        moves=np.sum([trace.moves for trace in traces], axis=0),
        sampling_seconds=sum(each.seconds for each in samples),
        sampled=[each.scores for each in samples],
    )
