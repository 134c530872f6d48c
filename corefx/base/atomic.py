"""Writing a file so that a failure never damages the one already there."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]


@contextmanager
def write_atomically(path: StrPath) -> Iterator[BinaryIO]:
    """Open a draft that takes the place of `path` only when the block ends without error."""
    if os.fspath(path).endswith(("/", os.sep)):
        raise IsADirectoryError(errno.EISDIR, "expected the name of a file, not of a folder", path)
    if Path(path).exists() and not Path(path).is_file():
        # A device or a pipe cannot be replaced, and has no content to protect.
        with Path(path).open("wb") as stream:
            yield stream
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            error.filename = os.fspath(path)
        raise
    finally:
        if draft.exists():
            draft.unlink()
