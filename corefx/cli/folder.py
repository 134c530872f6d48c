"""The names of the files that `-o FOLDER/` writes, one for each input."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from corefx.base.atomic import check_output
from corefx.base.errors import UsageError
from corefx.formats.compression import COMPRESSORS
from corefx.formats.names import TEXT, format_of_name, suffix_of

_SUFFIXES = {TEXT: "txt", "conll2012": "conll"}


def is_folder(output: str) -> bool:
    return output.endswith(("/", os.sep)) or (output != "-" and Path(output).is_dir())


class Folder:
    """Each output has its input's path, from the folder that all the inputs lie under."""

    def __init__(
        self, path: str, inputs: Sequence[str], files: Sequence[str], others: Sequence[str | None]
    ) -> None:
        """`others` are files that are read, and get no output."""
        if "-" in files:
            raise UsageError(f"standard input has no name to take in {path}: name a file with -o")
        self._path = Path(path)
        if self._path.exists() and not self._path.is_dir():
            raise UsageError(f"{path} is a file, not a folder")
        absolute = {file: Path(os.path.abspath(file)) for file in files}  # noqa: PTH100
        if len(set(absolute.values())) < len(files):
            raise UsageError("an input is named twice, and would be written twice")
        folders = [os.path.abspath(each) for each in inputs if Path(each).is_dir()]  # noqa: PTH100
        root = os.path.commonpath([*folders, *(each.parent for each in absolute.values())])
        self._names = {file: each.relative_to(root) for file, each in absolute.items()}
        self._stems = Counter(str(_stem(name)).casefold() for name in self._names.values())
        self._inputs = {_identity(Path(file)) for file in (*files, *others) if file} - {None}
        self._written: set[Path] = set()

    def output_for(self, file: str, format: str) -> str:
        """Makes its folder. a.txt and a.md give a.txt.jsonl and a.md.jsonl."""
        name = self._names[file]
        if format != ("json" if suffix_of(name) == "json" else format_of_name(name)):
            stem = _stem(name) if self._stems[str(_stem(name)).casefold()] == 1 else name
            name = Path(f"{stem}.{_SUFFIXES.get(format, format)}")
        path = self._path / name
        if _identity(path) in self._inputs:
            raise UsageError(f"{path} is also an input: write the output somewhere else")
        if path in self._written:
            raise UsageError(f"{path} would be written for two inputs: rename {file}")
        self._written.add(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        check_output(path)
        return str(path)


def _stem(name: Path) -> Path:
    """Without a known suffix, and that of compression."""
    name = name.with_suffix("") if name.suffix.lower() in COMPRESSORS else name
    return name.with_suffix("") if format_of_name(name) else name


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
