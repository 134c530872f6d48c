"""`corefx info`: where a model came from."""

import json
from collections.abc import Iterator
from typing import Any

import click

from corefx.base.escape import printable
from corefx.pipeline.pipeline import load, read_model


@click.command()
@click.argument("model", required=False, help="A model file.  [default: the English model]")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, as `pipeline.meta`.")
def command(model: str | None, as_json: bool) -> None:
    """Show a model's settings, corpus, version, language and dev score."""
    meta = (load() if model is None else read_model(model)).meta
    for line in [json.dumps(meta)] if as_json else _lines(meta):
        print(printable(line))


def _lines(tree: dict[str, Any], indent: str = "") -> Iterator[str]:
    for name, value in tree.items():
        if isinstance(value, dict) and value:
            yield f"{indent}{name}:"
            yield from _lines(value, indent + "  ")
        elif isinstance(value, list) and value:
            yield f"{indent}{name}:"
            yield from (f"{indent}  - {each}" for each in value)
        elif name == "conll" and isinstance(value, float):
            yield f"{indent}CoNLL F1 on given mentions: {100 * value:.2f}"
        elif value not in (None, [], {}):
            yield f"{indent}{name}: {value}"
        elif name in ("version", "language", "corpus"):
            yield f"{indent}{name}: not recorded"
