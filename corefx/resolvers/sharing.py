"""Fitting many resolvers to one corpus, on threads or a cluster, with common work done once."""

from __future__ import annotations

import os
import time
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import cache
from threading import Event
from typing import Any, NamedTuple

from corefx.base.checks import check_count
from corefx.base.errors import UsageError
from corefx.base.memo import Memo
from corefx.base.parallel import map_as_completed
from corefx.document.document import Document
from corefx.resolvers.base import Resolver, checked_dev, parsed


class Fit(NamedTuple):
    number: int
    resolver: Resolver
    """The one that was given or, from a cluster, a fitted copy."""
    seconds: float
    """Of the processor, with any shared work that this fit was the first to need."""


class _Job:
    """What all the fits share. Each Dask worker gets a copy with an empty memo."""

    def __init__(
        self, resolvers: list[Resolver], documents: list[Document], dev: list[Document], lanes: int
    ) -> None:
        self.resolvers, self.documents, self.dev, self.lanes = resolvers, documents, dev, lanes
        self.memo, self.abandoned = Memo(lanes + 1), Event()
        self.is_copy = False

    def __reduce__(self) -> tuple[Any, ...]:
        return _Job, (self.resolvers, self.documents, self.dev, self.lanes), {"is_copy": True}

    def stop_if_abandoned(self, stage: str, done: int, total: int | None, note: str = "") -> None:
        if self.abandoned.is_set():
            raise KeyboardInterrupt


def fit_each(
    resolvers: Sequence[Resolver],
    documents: Sequence[Document],
    dev: Sequence[Document],
    *,
    jobs: int = 1,
    client: Any = None,
) -> Generator[Fit, None, None]:
    """The fits in the order in which they finish."""
    check_workers(jobs, client)
    corpus, held_out = parsed(documents), checked_dev(dev)
    # Those that share work stand together, so that one thread or worker gets them.
    groups: dict[object, list[int]] = {}
    for number, resolver in enumerate(resolvers):
        groups.setdefault(resolver._shared_work(), []).append(number)
    order = [number for group in groups.values() for number in group]
    if client is None:
        job = _Job(list(resolvers), corpus, held_out, jobs)
    else:
        job = _Job(_portable(resolvers), corpus, held_out, max(client.nthreads().values() or [1]))
    try:
        with closing(map_as_completed(_fit, job, order, threads=jobs, client=client)) as fits:
            yield from fits
    finally:
        # Only the main thread gets Ctrl-C, and the others must not work on after it.
        job.abandoned.set()


def check_workers(jobs: int, client: Any) -> None:
    check_count("jobs", jobs, 1)
    if not (client is None or hasattr(client, "submit")):
        raise UsageError(f"client must be a Dask Client, not a {type(client).__name__}")


def _fit(job: _Job, number: int) -> Fit:
    began, resolver = time.thread_time(), job.resolvers[number]
    if job.is_copy:
        # The job may yet be sent on to another worker, and must arrive there unfitted.
        resolver = resolver._remade({})
    resolver._fit_sharing(job.documents, job.dev, job.memo, job.stop_if_abandoned)
    return Fit(number, resolver, time.thread_time() - began)


def _portable(resolvers: Sequence[Resolver]) -> list[Resolver]:
    """Unfitted copies that need no file of this machine."""
    from corefx.knowledge.table import as_table

    opened, copies = cache(as_table), []
    for resolver in resolvers:
        params = resolver.get_params(deep=False)
        if not isinstance(params.get("proposer"), str | None):
            raise UsageError("a model with a proposer of your own cannot be sent from a cluster")
        table = params.get("associations")
        is_file = isinstance(table, str | os.PathLike)
        copies.append(resolver._remade({"associations": opened(table)} if is_file else {}))
    return copies
