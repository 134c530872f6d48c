"""Maps over items: inline, in threads or processes, or on a cluster."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, Protocol, TypeVar

from corefx.base.errors import CorefxError

_Shared = TypeVar("_Shared")
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_TASKS_PER_WORKER = 3
# ProcessPoolExecutor refuses more: Windows waits for at most 64 handles at once.
_MAX_WINDOWS_PROCESSES = 61


class _Pool(Protocol):
    def size(self) -> int: ...

    def submit(self, item: object) -> Callable[[], Any]:
        """Start a task, and return the call that waits for its result."""

    def close(self) -> None: ...


class Start(Protocol):
    def __call__(self, task: Callable[[], _Result], /) -> Callable[[], _Result]:
        """Start a task, and return the call that waits for its result."""


@contextmanager
def side_tasks(threads: int) -> Iterator[Start]:
    """Runs tasks beside the caller's work; with one thread, at once. A task may start one more."""
    if threads == 1:
        yield run_now
        return
    with closing(_ThreadPool(threads, lambda _, task: task(), None)) as pool:
        yield pool.submit


def run_now(task: Callable[[], _Result]) -> Callable[[], _Result]:
    """The `Start` that uses no other thread."""
    result = task()
    return lambda: result


def map_in_order(
    function: Callable[[_Shared, _Item], _Result],
    shared: _Shared,
    items: Iterable[_Item],
    *,
    threads: int = 1,
    processes: int = 1,
    client: Any = None,
) -> Generator[_Result, None, None]:
    """`function(shared, item)` for each item, on a Dask client's cluster if one is given.

    It reads little ahead. If reading fails, the results of all earlier items come before the error.
    """
    if client is None and processes == threads == 1:
        yield from (function(shared, item) for item in items)
        return
    pool: _Pool
    if client is not None:
        from corefx.base.dask_pool import ClusterPool

        pool = ClusterPool(client, function, shared)
    elif processes > 1:
        pool = _ProcessPool(processes, function, shared)
    else:
        pool = _ThreadPool(threads, function, shared)
    with closing(pool):
        yield from _results_in_order(pool, items)


def map_as_completed(
    function: Callable[[_Shared, _Item], _Result],
    shared: _Shared,
    items: Sequence[_Item],
    *,
    threads: int = 1,
    client: Any = None,
) -> Generator[_Result, None, None]:
    """`function(shared, item)` for each item, as soon as it is ready.

    Each thread or Dask worker starts on its own stretch of the items, so neighbours share a cache.
    """
    if client is not None:
        from corefx.base.dask_pool import ClusterPool

        with closing(ClusterPool(client, function, shared)) as cluster:
            yield from cluster.as_completed(items)
    elif threads == 1:
        yield from (function(shared, item) for item in items)
    else:
        with closing(_ThreadPool(threads, function, shared)) as pool:
            yield from pool.as_completed(items)


def _results_in_order(pool: _Pool, items: Iterable[object]) -> Generator[Any, None, None]:
    running: deque[Callable[[], Any]] = deque()
    unread, failure = iter(items), None
    while True:
        try:
            item = next(unread)
        except StopIteration:
            break
        except Exception as error:
            failure = error
            break
        running.append(pool.submit(item))
        if len(running) >= _TASKS_PER_WORKER * pool.size():
            yield running.popleft()()
    while running:
        yield running.popleft()()
    if failure:
        raise failure


class _ThreadPool:
    def __init__(self, size: int, function: Callable[[Any, Any], Any], shared: object) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self._size, self._function, self._shared = size, function, shared
        self._executor = ThreadPoolExecutor(size)

    def size(self) -> int:
        return self._size

    def submit(self, item: object) -> Callable[[], Any]:
        return partial(_result, self._executor.submit(self._function, self._shared, item))

    def as_completed(self, items: Sequence[object]) -> Generator[Any, None, None]:
        from concurrent.futures import FIRST_COMPLETED, wait

        stretch = -(-len(items) // self._size)
        order = sorted(range(len(items)), key=lambda number: number % stretch)
        running = {self._executor.submit(self._function, self._shared, items[n]) for n in order}
        while running:
            done, running = wait(running, 0.1, FIRST_COMPLETED)
            # A failure comes last, so that no finished work is lost to it.
            yield from (each.result() for each in sorted(done, key=lambda f: bool(f.exception())))

    def close(self) -> None:
        # Ctrl-C must not wait for a long task.
        self._executor.shutdown(wait=False, cancel_futures=True)


class _ProcessPool:
    def __init__(self, size: int, function: Callable[[Any, Any], Any], shared: object) -> None:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        self._size = min(size, _MAX_WINDOWS_PROCESSES) if sys.platform == "win32" else size
        # Forking is unsafe once a thread, such as a progress bar's, is running.
        self._executor = ProcessPoolExecutor(
            self._size, get_context("spawn"), _start_worker, (function, shared)
        )

    def size(self) -> int:
        return self._size

    def submit(self, item: object) -> Callable[[], Any]:
        future = _unless_broken(self._executor.submit, _run_in_worker, item)
        return partial(_unless_broken, _result, future)

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)


def _result(future: Any) -> Any:
    from concurrent.futures import wait

    # On Windows, Ctrl-C cannot end a wait that has no time limit.
    while not future.done():
        wait([future], timeout=0.1)
    return future.result()


def _unless_broken(call: Callable[..., Any], *arguments: object) -> Any:
    from concurrent.futures import BrokenExecutor

    try:
        return call(*arguments)
    except BrokenExecutor:
        raise CorefxError(
            "a worker process died: for lack of memory, or because the script that started it "
            'lacks `if __name__ == "__main__":`'
        ) from None


_worker_job: dict[str, Any] = {}


def _start_worker(function: Callable[[Any, Any], Any], shared: object) -> None:
    _worker_job.update(function=function, shared=shared)
    # Ctrl-C reaches the whole process group, and the parent alone should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run_in_worker(item: object) -> Any:
    return _worker_job["function"](_worker_job["shared"], item)
