"""The options that several commands have. Those that are functions take each command's wording."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import click

_Decorator: TypeAlias = Callable[[Callable[..., None]], Callable[..., None]]


class _IntRange(click.IntRange):
    # Click would say that "1.5" is not a valid "integer range".
    name = "integer"


class _Path(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        # An unset variable gives "", which `Path` would take for the current folder.
        if value == "":
            self.fail("the name is empty", param, ctx)
        return super().convert(value, param, ctx)


PATH = _Path(path_type=Path)
_NAME = _Path(readable=False)
POSITIVE = _IntRange(min=1)
NOT_NEGATIVE = _IntRange(min=0)

inputs = click.argument(
    "inputs",
    nargs=-1,
    type=_NAME,
    metavar="[INPUT]...",
    help="Files or folders; none, or -, for standard input.",
)
model = click.option(
    "--model", "-m", type=_NAME, metavar="FILE", help="[default: the English model]"
)
entities = click.option(
    "--entities",
    type=_NAME,
    metavar="FILE",
    help="Known entities, as JSON or CSV: name, aliases, gender, type.",
)
effort = click.option(
    "--effort",
    type=click.Choice(["low", "medium", "high", "max"]),
    default="high",
    help="Less is faster, and less accurate. max runs a transformer.",
)
encoder = click.option(
    "--encoder", metavar="FOLDER", help="The transformer's files, for --effort max."
)
text_field = click.option(
    "--text-field", metavar="NAME", help="The column or field of texts.  [default: text]"
)
id_field = click.option(
    "--id-field", metavar="NAME", help="The one that names a document.  [default: id]"
)
encoding = click.option("--encoding", metavar="NAME", help="Of the inputs.  [default: recognised]")
on_error = click.option(
    "--on-error",
    type=click.Choice(["stop", "skip"]),
    default="stop",
    help="At a bad document: stop, or report it and go on.",
)
jobs = click.option("--jobs", "-j", type=POSITIVE, default=1, metavar="N", help="Threads to use.")
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on the Dask cluster of this scheduler."
)


def output(help: str, metavar: str = "FILE", **settings: Any) -> _Decorator:
    settings.setdefault("type", _NAME)
    return click.option("--output", "-o", metavar=metavar, help=help, **settings)


def required_inputs(help: str) -> _Decorator:
    return click.argument("inputs", nargs=-1, required=True, metavar="INPUT...", help=help)


def seed(help: str) -> _Decorator:
    return click.option("--seed", type=NOT_NEGATIVE, default=0, metavar="N", help=help)


def source_format(help: str) -> _Decorator:
    return click.option("--from", "source_format", metavar="FORMAT", help=help)


def target_format(help: str) -> _Decorator:
    return click.option("--to", "target_format", metavar="FORMAT", help=help)


def mentions(help: str) -> _Decorator:
    choice = click.Choice(["detect", "given"])
    return click.option("--mentions", type=choice, default="detect", help=help)
