"""How long jobs tell their caller where they are."""

from typing import Protocol


class Progress(Protocol):
    """Called with a stage's name, the units done and, if known, their total.

    A `note` is a line worth keeping, such as a score after a pass.
    """

    def __call__(self, stage: str, done: int, total: int | None, note: str = "") -> None: ...


def silent(stage: str, done: int, total: int | None, note: str = "") -> None:
    """The default: report nothing."""
