"""Finding an encoder's published files, in a folder or on the Hugging Face hub."""

from __future__ import annotations

import hashlib
import os
import sys
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from corefx.base.archive import Section, State
from corefx.base.atomic import StrPath
from corefx.base.errors import ModelError, UsageError

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = "model.safetensors"
_FILES = (CONFIG, TOKENIZER, WEIGHTS)
_LIBRARIES = ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers")
_OR_FOLDER = f"give encoder= (--encoder) a folder with its {CONFIG}, {TOKENIZER} and {WEIGHTS}"


@dataclass(frozen=True)
class Checkpoint:
    """Which encoder some heads were trained on."""

    name: str
    """On the hub, or the absolute path of a folder, which a model file leaves empty."""
    revision: str
    """The hub's commit, or empty."""
    hashes: tuple[str, ...]
    """The SHA-256 of each file."""

    @classmethod
    def find(cls, source: StrPath) -> tuple[Self, Path]:
        """A folder, or the newest version of a model on the hub, and where its files are."""
        folder = _locate(source)
        hashes = tuple(_hash(folder / file) for file in _FILES)
        if Path(source).is_dir():
            return cls(str(folder), "", hashes), folder
        return cls(os.fspath(source), folder.name, hashes), folder

    def checked_folder(self, source: StrPath | None = None) -> Path:
        """Where exactly these files are. `source` is looked at in place of the stored name."""
        if source is None and not self.name:
            raise ModelError(f"the model was trained with an encoder from a folder: {_OR_FOLDER}")
        is_on_hub = bool(self.revision) and (
            source is None or (source == self.name and not Path(self.name).is_dir())
        )
        if is_on_hub:
            _check_libraries()
            folder = _download(self.name, self.revision)
        else:
            folder = _locate(self.name if source is None else source)
        for file, wanted in zip(_FILES, self.hashes, strict=True):
            if _hash(folder / file) == wanted:
                continue
            if is_on_hub:
                raise ModelError(
                    f"{folder / file} is damaged or half written: delete "
                    f"{folder.parents[1]}, and it will be downloaded again"
                )
            raise ModelError(
                f"{folder / file} is damaged, or is not of the encoder that the model was trained "
                f"with{self.name and ', '}{self.name}: its SHA-256 should be {wanted}"
            )
        return folder

    def to_state(self) -> State:
        return {**asdict(self), "hashes": list(self.hashes)}

    @classmethod
    def from_state(cls, state: Section) -> Self:
        hashes = tuple(state.strings("hashes"))
        if len(hashes) != len(_FILES):
            raise state.damaged(f"there must be {len(_FILES)} hashes")
        return cls(state.value("name", str), state.value("revision", str), hashes)


def _check_libraries() -> None:
    if missing := [name for name in _LIBRARIES if not find_spec(name)]:
        raise UsageError(f"the effort max needs {missing[0]}: pip install 'corefx[encoder]'")


def _locate(source: StrPath) -> Path:
    _check_libraries()
    if not isinstance(source, str | os.PathLike) or not os.fspath(source):
        raise UsageError(f"encoder takes a folder or a name on the hub, not {source!r:.60}")
    if Path(source).is_dir():
        return Path(source).resolve()
    if not isinstance(source, str) or Path(source).is_absolute() or Path(source).exists():
        raise ModelError(f"{source}: there is no such folder for the encoder: {_OR_FOLDER}")
    return _download(source, None)


def _download(name: str, revision: str | None) -> Path:
    """The folder in the hub's cache. A known revision that is already there needs no network."""
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    try:
        folder = Path(hf_hub_download(name, CONFIG, revision=revision)).parent
        for file in (TOKENIZER, WEIGHTS):
            if file == WEIGHTS and not try_to_load_from_cache(name, file, revision=folder.name):
                size = hf_hub_download(name, file, revision=folder.name, dry_run=True).file_size
                megabytes = f" ({size / 1e6:,.0f} MB)" if size else ""
                print(f"Downloading the encoder {name}{megabytes}", file=sys.stderr)
            hf_hub_download(name, file, revision=folder.name)
    except (errors.HFValidationError, errors.RepositoryNotFoundError):
        raise ModelError(f"{name} is neither a folder nor a model on the hub") from None
    except errors.RemoteEntryNotFoundError:
        raise ModelError(f"{name} lacks one of the files {', '.join(_FILES)}") from None
    except Exception as error:  # Those of the HTTP client, which differs between versions, too.
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"cannot download the encoder {name}, and no folder has that name: "
            f"check the network and the disk and try again, or {_OR_FOLDER} ({cause})"
        ) from None
    return folder


def _hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise ModelError(f"{path}: cannot open the encoder's file: {error.strerror}") from None
