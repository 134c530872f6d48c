"""The folder of finished batches that lets a mining run resume."""

from __future__ import annotations

import hashlib
import re
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import rmtree
from typing import Any

import numpy as np

from corefx.base.atomic import write_atomically
from corefx.base.errors import CorefxError, ModelError
from corefx.base.lock import locked
from corefx.mining.articles import Article
from corefx.mining.extraction import Extract, Recipe
from corefx.mining.fingerprint import fingerprint, first_fingerprint

# Raise it when the same recipe and text would give an extract that cannot be mixed with older ones.
# A later version must name its files HASH.vN.batch, by which this one knows to refuse them.
VERSION = 2
_LATER_BATCH_FILE = re.compile(r"[0-9a-f]{32}\.v(\d+)\.batch")
_BATCH_FILE = re.compile(r"[0-9a-f]{32}\.batch|\.[0-9a-f]{32}\.batch\.\w+\.part")
_SPILL_FOLDER = "corefx-spill-"
_FAULTS = OSError, EOFError, RuntimeError, TypeError, ValueError, zipfile.BadZipFile


def is_work(path: Path, folder: Path) -> bool:
    """Whether a file is one that a journal keeps in this folder."""
    if not path.resolve().is_relative_to(folder.resolve()):
        return False
    return bool(_BATCH_FILE.fullmatch(path.name)) or path.parent.name.startswith(_SPILL_FOLDER)


@contextmanager
def open_journal(folder: Path, recipe: Recipe) -> Iterator[Journal]:
    """The journal in a folder, for this run alone. A folder that is left empty is removed."""
    # The batches hold words of the text, which may be as private as the table.
    folder.mkdir(0o700, parents=True, exist_ok=True)
    try:
        with locked(folder / ".corefx.lock", folder, "mining run"):
            _refuse_later_version(folder)
            # A killed run may have left gigabytes here.
            for stale in folder.glob(f"{_SPILL_FOLDER}*"):
                rmtree(stale)
            yield Journal(folder, recipe)
    finally:
        with suppress(OSError):
            folder.rmdir()


def _refuse_later_version(folder: Path) -> None:
    for path in folder.iterdir():
        if later := _LATER_BATCH_FILE.fullmatch(path.name):
            raise ModelError._of_version(
                folder, "work folder", later[1], VERSION, "upgrade corefx, or delete the folder"
            )


class Journal:
    """Stores each batch's extract under a hash of its text and of the recipe.

    A changed input or setting thus changes the name, and stale work is never reused.
    """

    def __init__(self, folder: Path, recipe: Recipe) -> None:
        self._folder = folder
        self._keys = [hashlib.sha256(b"%d %b" % (VERSION, fingerprint(recipe)))]
        if any(folder.glob("*.batch")):
            self._keys.append(hashlib.sha256(b"1 %b" % first_fingerprint(recipe)))

    def name(self, articles: Sequence[Article]) -> str:
        """The name of a batch: the one that corefx 0.1.0 gave it, if it is stored under that."""
        digests = [key.copy() for key in self._keys]
        for article in articles:
            content = b"\0%d%b" % (article.is_wikitext, article.text.encode())
            content += "".join(f"\0:{name}" for name in article.namespaces).encode()
            for digest in digests:
                digest.update(content)
        names = [digest.hexdigest()[:32] for digest in digests]
        return names[-1] if self._path(names[-1]).exists() else names[0]

    def find(self, name: str) -> Extract | None:
        """A stored extract; None if there is none, or if it fails its checksums."""
        try:
            with self._path(name).open("rb") as stream, np.load(stream) as arrays:
                return Extract(**arrays)
        except _FAULTS:
            return None

    def read(self, name: str, fields: Sequence[str]) -> list[Any]:
        """Some fields of a stored extract; None for one that corefx 0.1.0 did not store."""
        try:
            with self._path(name).open("rb") as stream, np.load(stream) as arrays:
                return [arrays[field] if field in arrays.files else None for field in fields]
        except _FAULTS:
            raise CorefxError(f"{self._path(name)} was removed or damaged: run again") from None

    def add(self, name: str, extract: Extract) -> None:
        with write_atomically(self._path(name)) as stream:
            np.savez(stream, **vars(extract))

    @contextmanager
    def spill_folder(self) -> Iterator[Path]:
        """Room for spilled counts, on the journal's disk."""
        with tempfile.TemporaryDirectory(prefix=_SPILL_FOLDER, dir=self._folder) as folder:
            yield Path(folder)

    def clear(self) -> None:
        """Delete the batches, and nothing else in the folder."""
        for path in self._folder.iterdir():
            if _BATCH_FILE.fullmatch(path.name):
                path.unlink()

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.batch"
