"""A pool of Dask workers. They need corefx, and no shared disk."""

from __future__ import annotations

import pickle
import warnings
from collections.abc import Callable, Generator, Sequence
from typing import Any

import corefx
from corefx.base.errors import CorefxError


class ClusterPool:
    """Runs `function(shared, item)` on a cluster, to which `shared` is sent once."""

    def __init__(self, client: Any, function: Callable[[Any, Any], Any], shared: object) -> None:
        self._client, self._function = client, function
        # Scattered data dies with the worker that holds it; a task's result is made again.
        self._shared = self._submit(_load, corefx.__version__, _dumps(shared))

    def size(self) -> int:
        """The number of tasks that can run now: workers may come and go."""
        return max(1, sum(self._client.nthreads().values()))

    def submit(self, item: object) -> Callable[[], Any]:
        # Dask would search a plain argument for keys and tasks of its own.
        future = self._submit(_run, self._function, self._shared, pickle.dumps(item))
        return lambda: _result(future)

    def as_completed(self, items: Sequence[object]) -> Generator[Any, None, None]:
        """Each worker is given a stretch of the items. Dask moves them if it lags or is lost."""
        from distributed import as_completed

        threads = [worker for worker, n in self._client.nthreads().items() for _ in range(n)]
        running = {
            self._submit(
                _run,
                self._function,
                self._shared,
                pickle.dumps(item),
                workers=[threads[number * len(threads) // len(items)]] if threads else None,
                allow_other_workers=bool(threads),
            )
            for number, item in enumerate(items)
        }
        try:
            for future in as_completed(running, loop=self._client.loop):  # type: ignore[no-untyped-call]
                running.remove(future)
                yield _result(future)
        finally:
            self._client.cancel(list(running))

    def close(self) -> None:
        self._shared.cancel()

    def _submit(self, function: Callable[..., Any], *arguments: object, **options: Any) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(function, *arguments, pure=False, **options)


def _dumps(shared: object) -> bytes:
    # Unlike pickle, it can send a plug-in whose class was defined in a notebook.
    from distributed.protocol.pickle import dumps

    return bytes(dumps(shared))  # type: ignore[no-untyped-call]


def _load(version: str, shared: bytes) -> Any:
    if version != corefx.__version__:
        raise CorefxError(
            f"a Dask worker has corefx {corefx.__version__}, and this is {version}: "
            "install the same version on all"
        )
    return pickle.loads(shared)


def _run(function: Callable[[Any, Any], Any], shared: object, item: bytes) -> Any:
    return function(shared, pickle.loads(item))


def _result(future: Any) -> Any:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    try:
        return future.result()
    except KilledWorker:
        raise CorefxError("one task killed several Dask workers: give them more memory") from None
    except CancelledError:
        raise CorefxError("the Dask scheduler cancelled the job, or was lost") from None
