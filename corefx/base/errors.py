"""The exceptions that corefx raises for bad input, models and settings."""

import os


class CorefxError(Exception):
    """The base of every error that a user can cause, and so can fix."""


class InputError(CorefxError, ValueError):
    """Input that cannot be read. The message names the file and line where they are known."""

    def __init__(
        self, cause: str, path: str | os.PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause, path, line)
        self.cause = cause
        self.path = None if path is None else os.fspath(path)
        self.line = line

    def __str__(self) -> str:
        place = [self.path, None if self.line is None else f"line {self.line}"]
        where = ", ".join(part for part in place if part)
        return f"{where}: {self.cause}" if where else self.cause


class ModelError(CorefxError):
    """A model or association table that is missing, damaged, foreign or from a later release."""

    @classmethod
    def _of_version(
        cls, path: object, kind: str, found: object, readable: int, step: str = "upgrade corefx"
    ) -> "ModelError":
        cause = f"the {kind} has format version {found}, and this corefx reads up to {readable}"
        return cls(f"{path}: {cause}: {step}")


class UsageError(CorefxError, ValueError):
    """Arguments or settings that are out of range or contradict each other."""


class CorefxWarning(UserWarning):
    """Something was skipped or lost, and the work went on."""
