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
from typing import NoReturn, TextIO

import click

from corefx import __version__
from corefx.base.errors import CorefxError, CorefxWarning, UsageError
from corefx.base.escape import printable
from corefx.cli.console import say

# Each is the `command` in corefx/cli/NAME.py, imported only when it is asked for.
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


class _LazyGroup(click.Group):
    """Holds only names and summaries, so that the overview and a mistyped name import nothing."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, _, rest = super().resolve_command(ctx, args)
        return name, import_module(f"corefx.cli.{name}").command, rest


@click.group(
    cls=_LazyGroup,
    commands=[click.Command(name, short_help=summary) for name, summary in COMMANDS.items()],
    context_settings={
        "help_option_names": ["-h", "--help"],
        "max_content_width": 100,
        "show_default": True,
    },
)
@click.version_option(__version__, message="corefx %(version)s", help="Show the version.")
def _program() -> None:
    """Fast coreference resolution. Try: echo "Ada lost her keys." | corefx resolve"""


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
            sys.exit(_invoke(arguments))
        finally:
            sys.stdout.flush()


def _invoke(arguments: list[str]) -> int:
    """The exit status. Click's own `main` would turn Ctrl-C into "Aborted!" and status 1."""
    try:
        with _program.make_context("corefx", arguments) as context:
            _program.invoke(context)
    except click.exceptions.Exit as ending:
        return ending.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return MISUSED
    except click.UsageError as error:
        # Click repeats surplus arguments as they are, with any line breaks and control codes.
        click.UsageError(printable(" ".join(error.format_message().split())), error.ctx).show()
        return MISUSED
    return 0


def _refuse_wildcard_output(arguments: list[str]) -> None:
    """The shell turns `-o *.conllu` into an output and inputs, and the first file would be lost."""
    after = list(dropwhile(lambda word: word not in ("-o", "--output"), arguments))[1:]
    names = list(takewhile(lambda word: not word.startswith("-"), after))
    if len(names) < 2 or names[0].casefold() != min(map(str.casefold, names)):
        return
    first = Path(names[0])
    start = _shared_start([Path(name).stem for name in names])
    end = _shared_start([Path(name).stem[len(start) :][::-1] for name in names])[::-1]
    pattern = f"{glob.escape(start)}*{glob.escape(end + first.suffix)}"
    matches = glob.glob(pattern, root_dir=first.parent)  # noqa: PTH207
    if {first.parent / each for each in matches} == set(map(Path, names)):
        raise UsageError(
            f"-o is followed by all the files {start}*{end}{first.suffix}, as if by a wildcard:"
            f" name the output or, if {first} is to be replaced, put the inputs first"
        )


def _shared_start(words: list[str]) -> str:
    columns = takewhile(lambda letters: len(set(letters)) == 1, zip(*words, strict=False))
    return "".join(letters[0] for letters in columns)


def _open_missing_streams() -> None:
    """Python has None for a standard stream that was closed, as by `2>&-` or a service manager."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, encoding="utf-8"))


@contextmanager
def _plain_failures() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        _abandon_if_broken(sys.stdout)
        _abandon_if_broken(sys.stderr)
        sys.exit(FAILED)
    except CorefxError as error:
        _fail(str(error), MISUSED if isinstance(error, UsageError) else FAILED)
    except OSError as error:
        cause = error.strerror or str(error)
        _fail(f"{error.filename}: {cause}" if error.filename else cause, FAILED)
    except EOFError:
        _fail("an input ends too soon", FAILED)
    except MemoryError:
        _fail("out of memory", FAILED)


def _fail(message: str, status: int) -> NoReturn:
    say(f"corefx: error: {message}")
    _abandon_if_broken(sys.stdout)
    sys.exit(status)


def _abandon_if_broken(stream: TextIO) -> None:
    """Python flushes the stream once more as it exits, and would complain if it is broken."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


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
