"""Finding the files that paths, folders and wildcards stand for."""

from __future__ import annotations

import glob
import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from corefx.base.atomic import StrPath
from corefx.base.errors import CorefxWarning, InputError
from corefx.formats.names import suffix_of

# The suffixes of files that lie beside documents in a folder, and are none.
_NO_DOCUMENT = re.compile(
    r"png|jpe?g|gif|webp|svg|bmp|tiff?|ico|heic|mp[34]|m4a|wav|flac|ogg|mov|avi|mkv|webm"
    r"|py[cio]?|ipynb|sh|bat|pl|js|css|exe|dll|so|ini|cfg|conf|toml|ya?ml|db|sqlite|lnk|log|lock"
    r"|model|assoc|pkl|pickle|np[yz]|bin|ann|(.*_)?skel|md5|sha\d+|bak|orig|old|tmp|swp|part|.*~"
)
# An empty file beside the parts of a table.
_SPARK_MARKER = "_SUCCESS"


def list_files(paths: Iterable[StrPath], skip: Callable[[Path], bool] | None = None) -> list[str]:
    """The paths, with each folder replaced by the files under it. `-` is standard input.

    What cannot be opened stays in the list, so that reading it reports the fault. `skip` leaves
    files and folders out of the search.
    """
    files: list[str] = []
    for name in (os.fspath(path) for path in paths):
        # Shells on Windows leave wildcards to the program.
        is_there = name == "-" or os.path.lexists(name)
        matches = [name] if is_there else sorted(glob.glob(name, recursive=True))  # noqa: PTH207
        if not matches:
            raise InputError("no such file or folder", name)
        for path in matches:
            files += _files_under(path, skip) if path != "-" and Path(path).is_dir() else [path]
    return files


def _files_under(folder: str, skip: Callable[[Path], bool] | None) -> list[str]:
    wanted: list[str] = []
    others: list[str] = []
    for path in _walk(Path(folder), set(), skip):
        is_special = os.path.exists(path) and not (path.is_file() or path.is_dir())  # noqa: PTH110
        is_other = is_special or path.name.endswith("~") or _NO_DOCUMENT.fullmatch(suffix_of(path))
        (others if is_other else wanted).append(f".{os.sep}-" if str(path) == "-" else str(path))
    if others:
        message = f"{folder}: left out files that are no documents ({len(others):,})"
        warnings.warn(f"{message}, such as {others[0]}", CorefxWarning, stacklevel=2)
    if not wanted:
        raise InputError("the folder holds no text or corpus file", folder)
    return wanted


def _walk(folder: Path, seen: set[Path], skip: Callable[[Path], bool] | None) -> Iterator[Path]:
    """Files in name order, then subfolders, without hidden ones. Links are followed once."""
    real = folder.resolve()
    # A link that leads back up would add all that lies beside the folder.
    if real in seen or (folder.is_symlink() and any(each.is_relative_to(real) for each in seen)):
        return
    seen.add(real)
    try:
        children = sorted(folder.iterdir())
    except OSError:
        yield folder
        return
    subfolders = []
    for child in children:
        if child.name.startswith(".") or child.name == _SPARK_MARKER or (skip and skip(child)):
            continue
        if os.path.isdir(child):  # noqa: PTH112
            subfolders.append(child)
        else:
            yield child
    for child in subfolders:
        yield from _walk(child, seen, skip)
