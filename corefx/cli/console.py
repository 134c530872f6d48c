"""What commands show on standard error: messages and progress."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from corefx.base.escape import printable
from corefx.base.progress import Progress

if TYPE_CHECKING:
    import rich.progress

# A job that ends sooner shows no bar, and does not wait for Rich to be imported.
_SECONDS_BEFORE_BAR = 0.3
_SECONDS_BETWEEN_LINES = 10.0


def say(message: str) -> None:
    """Write a line to standard error, above the progress bar if there is one."""
    print(printable(message), file=sys.stderr, flush=True)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for the current stage on a terminal; in a log, a line every few seconds.

    Notes are always printed, and stay.
    """
    if not sys.stderr.isatty():
        yield _Log()
        return
    bar = _Bar()
    try:
        yield bar
    finally:
        bar.close()


def _count(done: int, total: int | None) -> str:
    return f"{done:,}" if total is None else f"{done:,}/{total:,}"


class _Log:
    def __init__(self) -> None:
        self._last_line = time.monotonic()

    def __call__(self, stage: str, done: int, total: int | None, note: str = "") -> None:
        if note or time.monotonic() - self._last_line >= _SECONDS_BETWEEN_LINES:
            say(note or f"{stage}: {_count(done, total)}")
            self._last_line = time.monotonic()


class _Bar:
    def __init__(self) -> None:
        self._began = time.monotonic()
        self._display: rich.progress.Progress | None = None
        self._stage: str | None = None

    def __call__(self, stage: str, done: int, total: int | None, note: str = "") -> None:
        if note:
            say(note)
        if time.monotonic() - self._began < _SECONDS_BEFORE_BAR:
            return
        display = self._display = self._display or _start_display()
        if stage != self._stage:
            for task in display.task_ids:
                display.remove_task(task)
            display.add_task(printable(stage), total=total, count="")
            self._stage = stage
        display.update(display.task_ids[0], completed=done, total=total, count=_count(done, total))

    def close(self) -> None:
        if self._display is not None:
            self._display.stop()


def _start_display() -> rich.progress.Progress:
    from rich import console, progress

    display = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[count]}", markup=False),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
        # Lines for the same terminal go above the bar; output to a pipe is left alone.
        redirect_stdout=sys.stdout.isatty(),
    )
    display.start()
    return display
