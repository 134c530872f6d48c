"""Running every proposer over a workload, once for each seed."""

import math
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import product
from numbers import Real

import numpy as np

from corefx.base.arrays import Ints
from corefx.base.checks import check_amount, check_count
from corefx.base.errors import CorefxWarning, UsageError
from corefx.base.progress import Progress, silent
from corefx.clustering.diagnostics import effective_sample_size
from corefx.engine import PROPOSERS, ProposerChoice, Search, run, start_walk
from corefx.engine.search import MOST_ADAPTIVE_ITEMS
from corefx.lab.report import Report
from corefx.lab.results import Run
from corefx.lab.walks import draw_samples, shown_items, snapshot_affinities, trace_search
from corefx.lab.workloads import Case, Workload
from corefx.plugins import Proposer

# The default target, as a share of the best proposer's mean final score.
TARGET_SHARE = 0.9


def bench(
    workload: Workload,
    proposers: Iterable[ProposerChoice] | Mapping[str, ProposerChoice] | None = None,
    *,
    seeds: int = 5,
    steps_per_item: float = 200,
    start: str = "singletons",
    temperature: float | None = None,
    target: float | None = None,
    progress: Progress = silent,
) -> Report:
    """Compare `proposers`, by default the built-in ones, with the same schedule and seeds.

    Each searches from `start` ("singletons", "greedy" or "random") for `steps_per_item`, and then
    samples for as long. `temperature` replaces the workload's, where cooling starts and samples are
    drawn. `target` is the score to time, by default 90% of the best one reached.
    """
    if not isinstance(workload, Workload):
        raise UsageError("bench takes a workload from corefx.lab.synthetic or corefx.lab.corpus")
    check_count("seeds", seeds, 1)
    check_amount("steps_per_item", steps_per_item, positive=True)
    if target is not None and not (isinstance(target, Real) and math.isfinite(target)):
        raise UsageError(f"target must be a finite score, not {target!r}")
    cases = workload._cases
    common = replace(workload._search, steps=0, steps_per_item=steps_per_item, start=start)
    if temperature is not None:
        common = _heated(common, temperature)
    named = _built_in(cases) if proposers is None else _named(proposers)
    searches = {name: replace(common, proposer=choice) for name, choice in named.items()}
    # This also warms each proposer up before it is timed.
    affinities = {name: snapshot_affinities(cases[0], each, 0) for name, each in searches.items()}
    starts = [_good_partition(case, common) for case in cases]
    runs: dict[str, list[Run]] = {name: [] for name in named}
    # Proposers take turns, so that a slow spell of the machine hits all alike.
    for done, (seed, name) in enumerate(product(range(seeds), named)):
        progress("Comparing proposers", done, seeds * len(named))
        runs[name].append(_measure(workload, searches[name], starts, seed))
    if target is None:
        best = max(np.mean([each.scores[-1] for each in group]) for group in runs.values())
        target = best - (1 - TARGET_SHARE) * abs(best)
    settings = {
        "workload": workload.description,
        "f1": workload._f1_name,
        "seeds": int(seeds),
        "steps_per_item": float(steps_per_item),
        "start": start,
        "temperature": common.temperature,
        "final_temperature": common.final_temperature or common.temperature,
        "target": float(target),
    }
    return Report(settings, runs, affinities, cases[0].gold[shown_items(cases[0].gold)])


def _heated(search: Search, temperature: float) -> Search:
    """The search from another temperature, cooling by the same factor."""
    check_amount("temperature", temperature, positive=True)
    fall = (search.final_temperature or search.temperature) / search.temperature
    return replace(search, temperature=float(temperature), final_temperature=fall * temperature)


def _built_in(cases: list[Case]) -> dict[str, ProposerChoice]:
    named: dict[str, ProposerChoice] = {name: name for name in PROPOSERS}
    if max(len(case.gold) for case in cases) > MOST_ADAPTIVE_ITEMS:
        del named["adaptive"]
        cause = f"its matrix takes at most {MOST_ADAPTIVE_ITEMS:,} items"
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
    return dict(pairs)


def _name_of(choice: ProposerChoice) -> str:
    return choice if isinstance(choice, str) else getattr(choice, "__name__", type(choice).__name__)


def _good_partition(case: Case, search: Search) -> Ints:
    """Where every proposer starts to sample, so that mixing is measured and not burn-in."""
    walk = start_walk(case.landscape(), replace(search, proposer="guided", start="greedy"), 0)
    run(walk, search.budget(len(case.gold)))
    return walk.best_labels()


def _can_sample(choice: ProposerChoice) -> bool:
    kind = choice if isinstance(choice, type) else type(choice)
    return not issubclass(kind, Proposer) or kind.log_ratio is not Proposer.log_ratio


def _measure(workload: Workload, search: Search, starts: list[Ints], seed: int) -> Run:
    cases = workload._cases
    streams = np.random.SeedSequence(seed).generate_state(len(cases)).tolist()
    traces = [
        trace_search(case, search, stream) for case, stream in zip(cases, streams, strict=True)
    ]
    samples = [
        draw_samples(case.landscape(), search, start, stream)
        for case, start, stream in zip(cases, starts, streams, strict=True)
        if _can_sample(search.proposer)
    ]
    # A chain that never moves has shown one state.
    effective = [np.fmax(effective_sample_size(each.scores), 1) for each in samples]
    seconds = sum(each.seconds for each in samples)
    answers = zip(*(trace.labels for trace in traces), strict=True)
    return Run(
        steps=np.sum([trace.steps for trace in traces], axis=0),
        seconds=np.sum([trace.seconds for trace in traces], axis=0),
        scores=np.sum([trace.scores for trace in traces], axis=0),
        f1=np.array([workload._f1(labels) for labels in answers]),
        moves=np.sum([trace.moves for trace in traces], axis=0),
        effective_rate=float(sum(effective) / seconds) if seconds else math.nan,
        sampled=[each.scores for each in samples],
    )
