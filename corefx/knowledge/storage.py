"""The table file: a header, the counts as raw cells, then a model archive with all the rest."""

from __future__ import annotations

import os
import shutil
import struct
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import BinaryIO

import numpy as np

from corefx.base.archive import Section, State, read_archive, write_archive
from corefx.base.atomic import StrPath, check_output, write_atomically
from corefx.base.errors import ModelError, UsageError
from corefx.knowledge.counting import Block
from corefx.knowledge.counts import Cells, Counts, paginate
from corefx.knowledge.margins import Margins
from corefx.knowledge.source import Source
from corefx.knowledge.words import WordKnowledge

MAGIC = b"corefx assoc"
# Version 2 added the semantics of words.
VERSION = 2
_HEADER = struct.Struct("<12sI")
_CELL_BYTES = 8


class _TableSection(Section):
    def damaged(self, cause: str) -> ModelError:
        return ModelError(f"{self._path}: the association table is damaged: {cause}")


class _CellFile:
    """Reads cells. A memory map would kill the process with SIGBUS if the file were shortened."""

    def __init__(self, path: StrPath) -> None:
        self._path = path
        self._file = Path(path).open("rb", buffering=0)  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def __call__(self, start: int, stop: int) -> Cells:
        offset, size = _HEADER.size + start * _CELL_BYTES, (stop - start) * _CELL_BYTES
        # Forked processes share a file's position, which pread does not use.
        if hasattr(os, "pread"):
            data = os.pread(self._file.fileno(), size, offset)
        else:
            with self._lock:
                self._file.seek(offset)
                data = self._file.read(size)
        if len(data) < size:
            raise ModelError(f"{self._path}: the table was overwritten while it was open")
        return np.frombuffer(data, dtype="<u4").reshape(-1, 2)


def write_table(
    path: StrPath,
    margins: Margins,
    run: Iterable[Block],
    words: WordKnowledge | Callable[[], WordKnowledge],
    source: Source,
) -> None:
    """Write a table file atomically. `margins` and `words` are taken after the run has ended."""
    with write_atomically(path) as stream:
        index = write_counts(stream, run, len(margins.vocabulary))
        known = words() if callable(words) else words
        write_state(stream, {**index, **state_of(margins, known, source)})


def state_of(margins: Margins, words: WordKnowledge, source: Source) -> State:
    """All of a table but its counts."""
    return {**margins.to_state(), **asdict(source), "words": dict(words._to_state())}


def write_counts(stream: BinaryIO, run: Iterable[Block], words: int) -> State:
    """Begin a table file. What this returns belongs in the state for `write_state`."""
    stream.write(_HEADER.pack(MAGIC, VERSION))
    return paginate(run, words, lambda cells: stream.write(cells.data))


def write_state(stream: BinaryIO, state: State) -> None:
    """End a table file."""
    with tempfile.TemporaryDirectory() as folder:
        write_archive(Path(folder, "state"), state, VERSION)
        with Path(folder, "state").open("rb") as archive:
            shutil.copyfileobj(archive, stream)


def read_table(path: StrPath) -> tuple[Section, Margins, Counts]:
    """A table file's state, its margins, and its counts, which a large table reads on demand."""
    _check_path(path)
    size = _check_header(path)
    try:
        state = _TableSection(read_archive(path)._state, os.fspath(path))
    except ModelError:
        raise ModelError(f"{path}: the association table is cut off or damaged") from None
    count = int(state.array("row_starts", np.int64, None).max(initial=0))
    if _HEADER.size + count * _CELL_BYTES > size:
        raise state.damaged(f"it declares {count:,} pairs in a file of {size:,} bytes")
    margins = Margins.from_state(state)
    return state, margins, Counts(state, len(margins.vocabulary), count, _CellFile(path))


def check_table_output(path: StrPath) -> None:
    """Refuse a place that cannot take a table, or that holds something else."""
    _check_path(path)
    check_output(path, kind=("an association table", MAGIC))


def _check_path(path: object) -> None:
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"expected the path of an association table, not {path!r:.60}")


def _check_header(path: StrPath) -> int:
    try:
        with Path(path).open("rb") as stream:
            header, size = stream.read(_HEADER.size), stream.seek(0, os.SEEK_END)
    except OSError as error:
        raise ModelError(f"{path}: cannot open the association table: {error.strerror}") from None
    if len(header) < _HEADER.size or not header.startswith(MAGIC):
        raise ModelError(f"{path}: not an association table; `corefx mine` makes one")
    _, version = _HEADER.unpack(header)
    if not 1 <= version <= VERSION:
        raise ModelError._of_version(path, "association table", version, VERSION)
    return size
