"""Independent parts of a problem, and the threads that work on them."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np

from corefx._core.engine.model.partition import components, neighbourhoods
from corefx.base.arrays import Bools, Ints, as_ints
from corefx.base.checks import check_count
from corefx.base.cores import usable_cores
from corefx.clustering.inputs import Csr, later_items
from corefx.clustering.instance import Instance
from corefx.engine.search import ProposerChoice

Task = TypeVar("Task")

# The guided proposer stays within components, so small ones can share a walk and its set-up.
GUIDED_BATCH = 2000
# Items are put side by side in groups of up to this many, along so many of the best edges an item.
NEIGHBOURHOOD, BEST_EDGES = 48, 3


@dataclass(frozen=True)
class Part:
    items: Ints
    instance: Instance


def whole(instance: Instance) -> list[Part]:
    return [Part(np.arange(instance.n_items, dtype=np.int32), instance)]


def components_of(pairs: Csr, joining: Bools) -> Ints:
    return components(as_ints(pairs.indices[joining]), later_items(pairs)[joining], pairs.shape[0])


def split(instance: Instance, joining: Bools, proposer: ProposerChoice) -> list[Part]:
    """The components of the `joining` edges, without lone items, batched if that is harmless."""
    if not isinstance(proposer, str):  # a user's proposer knows the items by their numbers
        return whole(instance)
    component = components_of(instance.scores, joining)
    sizes = np.bincount(component)
    sizes[sizes == 1] = 0
    if sizes.max(initial=0) > 0.99 * instance.n_items:  # not worth a copy
        return whole(instance)
    batch_size = GUIDED_BATCH if proposer == "guided" else 1
    before = np.cumsum(sizes) - sizes
    batch = np.where(sizes >= batch_size, instance.n_items + before, before // batch_size)
    linked = np.flatnonzero(sizes[component])
    order = as_ints(linked[np.argsort(batch[component[linked]], kind="stable")])
    bounds = np.flatnonzero(np.diff(batch[component[order]], prepend=-1, append=-1)).tolist()
    ordered = instance.select(order)
    return [Part(order[a:b], ordered.select(slice(a, b))) for a, b in pairwise(bounds)]


def localized(part: Part) -> Part:
    """A sparse part with likely mates side by side, so that a walk finds them in the cache."""
    pairs, n_items = part.instance.scores, len(part.items)
    weakest = max(pairs.nnz - BEST_EDGES * n_items, 0)
    best = np.flatnonzero(
        (pairs.data >= np.partition(pairs.data, weakest)[weakest]) & (pairs.data > 0)
    )
    # A positive float's top 16 bits order it well enough, and NumPy sorts those in linear time.
    strength = (pairs.data[best].view(np.int32) >> 16).astype(np.int16)
    best = best[np.argsort(-strength, kind="stable")]
    ends = as_ints(pairs.indices[best]), later_items(pairs)[best]
    order = as_ints(np.argsort(neighbourhoods(*ends, n_items, NEIGHBOURHOOD), kind="stable"))
    return Part(part.items[order], part.instance.reordered(order))


def seeds(seed: int, count: int) -> list[int]:
    """A random stream for each walk, so that results do not depend on the number of threads."""
    check_count("seed", seed, 0, 2**128)
    return [int(state) for state in np.random.SeedSequence(seed).generate_state(count, np.uint64)]


def count_threads(jobs: int | None, n_tasks: int) -> int:
    if jobs is not None:
        check_count("jobs", jobs, 1)
    return max(1, min(int(jobs or usable_cores()), n_tasks))


def run_tasks(
    work: Callable[[Task, threading.Event], None], tasks: Sequence[Task], n_threads: int
) -> None:
    """Do the tasks. After Ctrl-C or an error the event is set, and `work` must return soon."""
    stop = threading.Event()
    if n_threads == 1:
        for task in tasks:
            work(task, stop)
        return
    pool = ThreadPoolExecutor(n_threads)
    try:
        for future in [pool.submit(work, task, stop) for task in tasks]:
            # On some systems Ctrl-C cannot end a wait that has no time limit.
            while not wait([future], timeout=0.1).done:
                pass
            future.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
