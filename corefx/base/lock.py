"""Keeping two runs out of one folder."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from corefx.base.errors import CorefxError


@contextmanager
def locked(lock: Path, guarded: Path, job: str) -> Iterator[None]:
    """Keep other runs away from `guarded`. The system frees the lock of a run that is killed."""
    from filelock import FileLock, Timeout

    try:
        held = FileLock(lock, timeout=0).acquire()
    except Timeout:
        raise CorefxError(f"{guarded} is in use by another {job}") from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):
                lock.unlink()
