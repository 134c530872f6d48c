"""A sweep's folder: the record of its finished fits, and its best model."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from corefx.base.atomic import StrPath, write_atomically
from corefx.base.errors import InputError, ModelError, UsageError
from corefx.base.lock import locked
from corefx.pipeline.pipeline import Pipeline

FORMAT, VERSION = "corefx sweep", 1
JOURNAL, BEST_MODEL = "sweep.json", "best.model"
RESULTS, SUMMARY, PLOT = "results.csv", "summary.csv", "results.png"
FILES = (JOURNAL, BEST_MODEL, RESULTS, SUMMARY, PLOT)


@dataclass(frozen=True)
class Result:
    settings: dict[str, Any]
    """All of the resolver's, so that two ways of asking for one fit are known to be the same."""
    conll: float
    history: list[float]
    seconds: float


def key_of(settings: dict[str, Any]) -> str:
    return json.dumps(settings, sort_keys=True)


@dataclass
class Journal:
    folder: Path
    inputs: dict[str, Any]
    """Whatever all the fits have in common. Scores with other inputs could not be compared."""
    swept: list[str] = field(default_factory=list)
    """The names of the settings that any run has listed."""
    results: dict[str, Result] = field(default_factory=dict)
    baseline: float | None = None
    """The score of matching heads."""
    model_hash: str | None = None

    @property
    def best(self) -> Result:
        """Of equals, the same one in whichever order they finished."""
        return self.results[max(sorted(self.results), key=lambda key: self.results[key].conll)]

    @property
    def lacks_model(self) -> bool:
        path = self.folder / BEST_MODEL
        return bool(self.results) and (not path.exists() or hash_file(path) != self.model_hash)

    def add(self, result: Result, model: Pipeline) -> None:
        # These are written last, and after a kill they would tell of other fits than the rest.
        for name in (SUMMARY, PLOT):
            (self.folder / name).unlink(missing_ok=True)
        self.results[key_of(result.settings)] = result
        if self.best is result:
            model.save(self.folder / BEST_MODEL)
            self.model_hash = hash_file(self.folder / BEST_MODEL)
        self.write()

    def write(self) -> None:
        stored = {"format": FORMAT, "version": VERSION, **asdict(self)}
        stored["results"] = list(stored["results"].values())
        del stored["folder"]
        with write_atomically(self.folder / JOURNAL) as stream:
            stream.write(json.dumps(stored, indent=1).encode())


def hash_file(path: StrPath) -> str:
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def is_own_file(folder: Path, path: Path) -> bool:
    """Whether a sweep into `folder` writes `path`, which a corpus's folder may then hold."""
    return path.name in FILES and path.parent.resolve() == folder.resolve()


def check_folder(folder: Path) -> None:
    """Refuse, before any work, a folder in which a sweep would replace files of another's."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder}: expected a folder, not a file")
    for name in () if (folder / JOURNAL).exists() else FILES:
        if (folder / name).exists():
            raise UsageError(f"{folder / name} is not from a sweep, so it will not be replaced")


@contextmanager
def open_journal(folder: Path, inputs: dict[str, Any]) -> Iterator[Journal]:
    """The folder's journal, or a new one, for this process alone."""
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / ".lock", folder, "sweep"):
        for name in FILES:
            # The drafts of a run that was killed as it wrote.
            for draft in folder.glob(f".{name}.*.part"):
                draft.unlink()
        journal = _read(folder) if (folder / JOURNAL).exists() else Journal(folder, inputs)
        changed = [name for name in inputs if journal.inputs.get(name) != inputs[name]]
        if changed and journal.results:
            raise UsageError(
                f"{folder} holds a sweep with another {' and '.join(changed)}: use a new folder"
            )
        yield Journal(folder, inputs) if changed else journal


def _read(folder: Path) -> Journal:
    path = folder / JOURNAL
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            raise ValueError("wrong format name")
        if stored["version"] > VERSION:
            raise ModelError._of_version(path, "sweep", stored["version"], VERSION)
        results = [
            Result(
                dict(r["settings"]),
                float(r["conll"]),
                [*map(float, r["history"])],
                float(r["seconds"]),
            )
            for r in stored["results"]
        ]
        return Journal(
            folder,
            dict(stored["inputs"]),
            list(map(str, stored["swept"])),
            {key_of(result.settings): result for result in results},
            stored["baseline"] and float(stored["baseline"]),
            stored["model_hash"],
        )
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"not the record of a sweep, or a damaged one ({error})", path) from None
