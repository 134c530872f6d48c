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

import numpy as np

from corefx.base.atomic import write_atomically
from corefx.base.errors import CorefxError
from corefx.mining.articles import Article
from corefx.mining.extraction import Extract

VERSION = 1
_BATCH_FILE = re.compile(r"[0-9a-f]{32}\.batch|\.[0-9a-f]{32}\.batch\.\w+\.part")
_SPILL_FOLDER = "corefx-spill-"


def is_work(path: Path, folder: Path) -> bool:
    """Whether a file is one that a journal keeps in this folder."""
    if not path.resolve().is_relative_to(folder.resolve()):
        return False
    return bool(_BATCH_FILE.fullmatch(path.name)) or path.parent.name.startswith(_SPILL_FOLDER)


class Journal:
    """Stores each batch's extract under a hash of its text and of the settings.

    A changed input or setting thus changes the name, and stale work is never reused.
    """

    def __init__(self, folder: Path, settings: bytes) -> None:
        self._folder = folder
        self._settings = hashlib.sha256(b"%d %b" % (VERSION, settings))
        folder.mkdir(parents=True, exist_ok=True)
        # A killed run may have left gigabytes here.
        for stale in folder.glob(f"{_SPILL_FOLDER}*"):
            rmtree(stale)

    def name(self, articles: Sequence[Article]) -> str:
        digest = self._settings.copy()
        for article in articles:
            digest.update(b"\0%d%b" % (article.is_wikitext, article.text.encode()))
        return digest.hexdigest()[:32]

    def find(self, name: str) -> Extract | None:
        """A stored extract; None if there is none, or if it fails its checksums."""
        try:
            with self._path(name).open("rb") as stream, np.load(stream) as arrays:
                return Extract(**arrays)
        except (OSError, EOFError, RuntimeError, TypeError, ValueError, zipfile.BadZipFile):
            return None

    def read(self, names: Sequence[str]) -> Iterator[Extract]:
        for name in names:
            if not (extract := self.find(name)):
                raise CorefxError(f"{self._path(name)} was removed or damaged: run again")
            yield extract

    def add(self, name: str, extract: Extract) -> None:
        with write_atomically(self._path(name)) as stream:
            np.savez(stream, **vars(extract))

    @contextmanager
    def spill_folder(self) -> Iterator[Path]:
        """Room for spilled counts, on the journal's disk."""
        with tempfile.TemporaryDirectory(prefix=_SPILL_FOLDER, dir=self._folder) as folder:
            yield Path(folder)

    def remove(self) -> None:
        """Delete the batches, and the folder unless something else is in it."""
        for path in self._folder.iterdir():
            if _BATCH_FILE.fullmatch(path.name):
                path.unlink()
        self.remove_if_empty()

    def remove_if_empty(self) -> None:
        with suppress(OSError):
            self._folder.rmdir()

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.batch"
