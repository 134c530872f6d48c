"""Connecting to a Dask scheduler."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from corefx.base.errors import CorefxError, UsageError

CONNECT_SECONDS = 10


@contextmanager
def connect(address: str | None) -> Iterator[Any]:
    """A client of the scheduler at an address, or None without an address."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise UsageError("a scheduler needs Dask: pip install 'corefx[dask]'") from None
    try:
        client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise CorefxError(f"cannot reach a Dask scheduler at {address!r}: {error}") from None
    with client:
        yield client
