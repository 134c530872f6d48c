"""Writing a file without damage to the one already there, or to an input."""

import errno
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO, TypeAlias

from corefx.base.errors import UsageError

StrPath: TypeAlias = str | os.PathLike[str]

_MAX_LINKS = 40


def check_output(
    path: StrPath, inputs: Iterable[StrPath | None] = (), *, kind: tuple[str, bytes] | None = None
) -> None:
    """Refuse, before any work, an output that cannot be written or that would destroy something.

    `-` is standard output, and among `inputs` standard input. `kind` is the name and the first
    bytes of a binary output, such as a model. That goes only to a file, and replaces only its own
    kind: the shell turns `-o *.conll` into the name of a corpus that is not among the inputs.
    """
    name = os.fspath(path)
    shown = "standard output" if name == "-" else name
    target = _file_status(name, sys.stdout)
    sources = (_file_status(os.fspath(each), sys.stdin) for each in inputs if each)
    if target and any(source and os.path.samestat(source, target) for source in sources):
        raise UsageError(f"{shown} is also an input: write the output somewhere else")
    if name.endswith(("/", os.sep)) or (name != "-" and Path(name).is_dir()):
        raise UsageError(f"{name}: expected the name of a file, not of a folder")
    if name == "-" or _descriptor(Path(name)) is not None or _is_special(Path(name)):
        if kind:
            raise UsageError(f"{shown}: {kind[0]} must be written to a file")
        return
    folder = Path(os.path.realpath(name)).parent
    if not folder.is_dir():
        raise UsageError(f"{name}: its folder does not exist")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise UsageError(f"{name}: its folder cannot be written")
    if target and _is_read_only(Path(name)):
        raise UsageError(f"{name} is read-only, so it will not be replaced")
    if target and kind:
        with Path(name).open("rb") as stream:
            if not kind[1].startswith(stream.read(len(kind[1]))):
                raise UsageError(f"{name} is not {kind[0]}, so it will not be replaced")


@contextmanager
def write_atomically(path: StrPath) -> Iterator[BinaryIO]:
    """Open a draft that takes the place of `path` only when the block ends without error.

    From its first byte, the draft has the mode and group of the file that it will replace.
    """
    if os.fspath(path).endswith(("/", os.sep)):
        raise IsADirectoryError(errno.EISDIR, "expected the name of a file, not of a folder", path)
    descriptor = _descriptor(Path(path))
    if descriptor is not None or _is_special(Path(path)):
        # Opening /dev/stdout by name would empty a file that the shell opened for appending.
        with Path(path).open("wb") if descriptor is None else open(os.dup(descriptor), "wb") as out:  # noqa: PTH123
            yield out
        return
    target = Path(os.path.realpath(path))
    replaces = target.exists()
    if replaces and _is_read_only(target):
        raise PermissionError(errno.EACCES, "it is read-only, so it will not be replaced", path)
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
    mode = 0o600 if replaces else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            if replaces:
                _copy_permissions(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        if error.errno and (error.filename is None or str(error.filename) == str(draft)):
            error.filename = os.fspath(path)
        raise
    finally:
        if draft.exists():
            draft.unlink()


def _copy_permissions(target: Path, draft: Path) -> None:
    old, new = target.stat(), draft.stat()
    if old.st_uid != new.st_uid:
        # Only root may give a file away.
        with suppress(PermissionError):
            os.chown(draft, old.st_uid, -1)
    if old.st_gid != new.st_gid:
        try:
            os.chown(draft, -1, old.st_gid)
        except PermissionError:
            cause = "you are not in its group, so a new file could not keep that: remove it first"
            raise PermissionError(errno.EPERM, cause) from None
    # Unlike copymode, this copies access control lists too.
    shutil.copystat(target, draft)
    os.utime(draft)


def _is_read_only(path: Path) -> bool:
    # os.access allows root everything.
    return not path.stat().st_mode & 0o222 or not os.access(path, os.W_OK)


def _is_special(path: Path) -> bool:
    """A device or a pipe cannot be replaced, and has no content to protect."""
    return path.exists() and not path.is_file()


def _descriptor(path: Path) -> int | None:
    """The open file that a name such as /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(_MAX_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _file_status(path: str, standard: TextIO) -> os.stat_result | None:
    """None for anything but an existing regular file."""
    try:
        status = os.fstat(standard.fileno()) if path == "-" else Path(path).stat()
    except (OSError, ValueError):
        return None
    return status if stat.S_ISREG(status.st_mode) else None
