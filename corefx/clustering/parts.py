"""Independent parts of a problem, and the threads that work on them."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np

from corefx._core.engine.model.partition import components
from corefx.base.arrays import Bools, Ints, as_ints
from corefx.base.checks import check_count
from corefx.base.cores import usable_cores
from corefx.base.parallel import map_in_order
from corefx.clustering.inputs import later_items
from corefx.clustering.instance import Instance
from corefx.engine.search import ProposerChoice

Task = TypeVar("Task")
Result = TypeVar("Result")

# Small components share the set-up of one search, in batches of about this many items.
BATCH = 4000
# These stay within components, so that sharing does them no harm.
LOCAL_PROPOSERS = ("sweeps", "tempering", "gibbs", "guided")
# A problem is not worth copying if one component has more than this share of its items.
MAX_SPLIT_SHARE = 0.75


@dataclass(frozen=True)
class Part:
    items: Ints
    instance: Instance


def whole(instance: Instance) -> list[Part]:
    return [Part(np.arange(instance.n_items, dtype=np.int32), instance)]


def split(instance: Instance, joining: Bools, proposer: ProposerChoice) -> list[Part]:
    """The components of the `joining` edges, without lone items, batched if that is harmless."""
    if not isinstance(proposer, str):  # a user's proposer knows the items by their numbers
        return whole(instance)
    pairs = instance.scores
    ends = as_ints(pairs.indices[joining]), later_items(pairs)[joining]
    component = components(*ends, instance.n_items)
    sizes = np.bincount(component)
    sizes[sizes == 1] = 0
    if proposer in LOCAL_PROPOSERS and sizes.max(initial=0) > MAX_SPLIT_SHARE * instance.n_items:
        return whole(instance)
    batch_size = BATCH if proposer in LOCAL_PROPOSERS else 1
    before = np.cumsum(sizes) - sizes
    batch = np.where(sizes >= batch_size, instance.n_items + before, before // batch_size)
    linked = np.flatnonzero(sizes[component])
    order = as_ints(linked[np.argsort(batch[component[linked]], kind="stable")])
    bounds = np.flatnonzero(np.diff(batch[component[order]], prepend=-1, append=-1)).tolist()
    ordered = instance.select(order)
    return [Part(order[a:b], ordered.select(slice(a, b))) for a, b in pairwise(bounds)]


def seeds(seed: int, count: int) -> list[int]:
    """A random stream for each walk, so that results do not depend on the number of threads."""
    check_count("seed", seed, 0, 2**128)
    return [int(state) for state in np.random.SeedSequence(seed).generate_state(count, np.uint64)]


def count_threads(jobs: int | None, n_tasks: int) -> int:
    if jobs is not None:
        check_count("jobs", jobs, 1)
    return max(1, min(int(jobs or usable_cores()), n_tasks))


def run_tasks(
    work: Callable[[threading.Event, Task], Result], tasks: Iterable[Task], n_threads: int
) -> list[Result]:
    """Do the tasks. After Ctrl-C or an error the event is set, and `work` must return soon."""
    stop = threading.Event()
    try:
        return list(map_in_order(work, stop, tasks, threads=n_threads))
    finally:
        stop.set()
