"""The `corefx` program: finds the command, runs it, and turns failures into plain messages."""

import atexit
import gc
import glob
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from itertools import dropwhile, takewhile
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from corefx import __version__
from corefx.base.errors import CorefxError, CorefxWarning, UsageError
from corefx.cli.console import say

# Each is the function `command` in corefx/cli/NAME.py, imported only when it is asked for.
COMMANDS = {
    "resolve": "Find who and what each mention refers to, in text or in a corpus.",
    "link": "Find who and what is the same across many documents.",
    "train": "Train a model on a corpus.",
    "sweep": "Train with many settings, and keep the best model.",
    "info": "Show where a model came from.",
    "score": "Score a system's entities against a key.",
    "convert": "Convert a corpus to another format.",
    "data": "Fetch a public corpus.",
    "mine": "Mine word associations from raw text.",
    "associations": "Show a word's strongest associations.",
    "cluster": "Cluster records from a matcher's scored pairs.",
    "bench": "Compare samplers for speed and quality.",
}

FAILED, MISUSED, INTERRUPTED, TERMINATED = 1, 2, 130, 143
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command line. It always ends with SystemExit."""
    if arguments is None:
        # Searching the imports' objects for cycles, at exit too, would be a tenth of a short run.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    try:
        _run(list(sys.argv[1:] if arguments is None else arguments))
    except SystemExit as ending:
        is_stopped = arguments is None and ending.code in (INTERRUPTED, TERMINATED)
        if is_stopped and threading.active_count() > 1:
            # All is tidied up, but Python would wait for threads that are deep in a long document.
            os._exit(INTERRUPTED if ending.code == INTERRUPTED else TERMINATED)
        raise


def _run(arguments: list[str]) -> None:
    _open_missing_streams()
    with _plain_failures(), _plain_warnings(), _tidy_termination():
        _refuse_wildcard_output(arguments)
        try:
            typer.main.get_command(_build_app(arguments)).main(arguments, prog_name="corefx")
        finally:
            sys.stdout.flush()


def _refuse_wildcard_output(arguments: list[str]) -> None:
    """The shell turns `-o *.conllu` into an output and inputs, and the first file would be lost."""
    after = list(dropwhile(lambda word: word not in ("-o", "--output"), arguments))[1:]
    names = list(takewhile(lambda word: not word.startswith("-"), after))
    if len(names) < 2 or names[0].casefold() != min(map(str.casefold, names)):
        return
    first = Path(names[0])
    if set(first.parent.glob(f"[!.]*{glob.escape(first.suffix)}")) == set(map(Path, names)):
        raise UsageError(
            f"-o is followed by all the {first.suffix or 'other'} files of a folder, as if by a"
            f" wildcard: name the output or, if {first} is to be replaced, put the inputs first"
        )


def _open_missing_streams() -> None:
    """Python has None for a standard stream that was closed, as by `2>&-` or a service manager."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, encoding="utf-8"))


def _build_app(arguments: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_overview)
    wanted = next((word for word in arguments if not word.startswith("-")), None)
    for name, summary in COMMANDS.items():
        run = import_module(f"corefx.cli.{name}").command if name == wanted else lambda: None
        app.command(name, short_help=summary)(run)
    return app


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"corefx {__version__}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Fast coreference resolution. Try: echo "Ada lost her keys." | corefx resolve"""


@contextmanager
def _plain_failures() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        _abandon_output()
        sys.exit(FAILED)
    except CorefxError as error:
        _fail(str(error), MISUSED if isinstance(error, UsageError) else FAILED)
    except OSError as error:
        cause = error.strerror or str(error)
        _fail(f"{error.filename}: {cause}" if error.filename else cause, FAILED)
    except MemoryError:
        _fail("out of memory", FAILED)


def _fail(message: str, status: int) -> NoReturn:
    say(f"corefx: error: {message}")
    try:
        sys.stdout.flush()
    except OSError:
        _abandon_output()
    sys.exit(status)


def _abandon_output() -> None:
    """Python flushes standard output once more as it exits, and would complain again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _plain_warnings() -> Iterator[None]:
    def show(message: Warning | str, *_: object, **__: object) -> None:
        say(f"corefx: warning: {message}")

    with warnings.catch_warnings():
        warnings.simplefilter("always", CorefxWarning)
        warnings.showwarning = show
        yield


@contextmanager
def _tidy_termination() -> Iterator[None]:
    """Unwind on SIGTERM as on Ctrl-C, so that half-written drafts are removed."""
    before = signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
