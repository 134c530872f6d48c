"""Tables as people save them: CSV with any usual separator, TSV and Parquet."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from corefx.base.atomic import StrPath
from corefx.base.errors import InputError, UsageError
from corefx.base.escape import printable
from corefx.formats.delimited import Delimited
from corefx.formats.headers import PUNCTUATION, Test
from corefx.formats.names import KINDS, format_of_name, suffix_of
from corefx.formats.parquet import MAGIC, Parquet, arrow
from corefx.formats.rows import Table
from corefx.formats.streams import Input, open_input, open_output

_NUMBER = re.compile(r"[+-]?([0-9]++[.,]?[0-9]*+|[.,][0-9]++)([eE][+-]?[0-9]++)?")
# After a sign or @, it takes a call, an operator, a program or another sheet to compute anything.
_FORMULA = re.compile(
    r"(?s)\s*+(?:=\s*+\S|[-+@].*?(?:[^\W\d][\d.]{0,9}+\s*+\(|\||![\w$']|[\w)\"][+*^&][\w(\"]))"
)


def as_number(cell: Any) -> float | None:
    """A cell's number, also with a decimal comma; None if it holds none."""
    try:
        return float(cell.replace(",", ".") if isinstance(cell, str) else cell)
    except (TypeError, ValueError):
        return None


@contextmanager
def open_table(
    path: StrPath | Input, is_header: Test, encoding: str | None = None, is_row: Test | None = None
) -> Iterator[Table]:
    """`read_table` for a file whose name does not say that it is something else."""
    with open_input(path, encoding) as source:
        kind = format_of_name(source.name)
        if kind not in (None, "csv", "tsv", "text") and source.peek(len(MAGIC)) != MAGIC:
            found = "not a Parquet file" if kind == "parquet" else KINDS[kind][0]
            raise InputError(f"this is {found}: save the table as CSV or Parquet", source.name)
        yield read_table(source, is_header, is_row)


def read_table(
    source: Input, is_header: Test, is_row: Test | None = None, separators: str = PUNCTUATION + " "
) -> Table:
    """A table whose header is the first line that `is_header` accepts, with any separator.

    Lines before it are titles. Without one, `is_row` may accept the first line that is no comment,
    and the columns are then "1", "2" and so on. Failing both, `columns` shows what there is.
    """
    if source.peek(len(MAGIC)) == MAGIC:
        return Parquet(source)
    return Delimited(source, is_header, is_row, separators)


def inert(cell: Any) -> Any:
    """A cell that no spreadsheet runs as a formula: such text gets an apostrophe before it."""
    may_run = isinstance(cell, str) and (
        cell.startswith(("\t", "\r")) or cell.lstrip().startswith(("=", "+", "-", "@"))
    )
    return f"'{cell}" if may_run and not _NUMBER.fullmatch(cell) else cell


def is_formula(cell: str) -> bool:
    """Narrower than `inert`: "+44 20" and "@ada" are none."""
    return bool(_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)


def check_table_output(path: StrPath) -> None:
    """Refuse, before any work, a name that `write_table` cannot serve."""
    kind = format_of_name(path)
    if suffix_of(path) == "parquet":
        arrow()
    elif kind not in (None, "csv", "tsv", "text"):
        raise UsageError(f"{path}: a table is written as .csv, .tsv or .parquet")


def write_table(path: StrPath, columns: Mapping[str, Sequence[Any]]) -> None:
    """Write Parquet or TSV if the suffix says so, and else CSV. None is an empty cell."""
    with open_output(path) as stream:
        if suffix_of(path) == "parquet":
            sink = arrow().BufferOutputStream()
            arrow().parquet.write_table(arrow().table(columns), sink)
            stream.write(sink.getvalue())
            return
        text = io.StringIO()
        writer = csv.writer(text, "excel-tab" if suffix_of(path) == "tsv" else "excel")
        writer.writerow(map(inert, columns))
        writer.writerows(map(inert, row) for row in zip(*columns.values(), strict=True))
        content = text.getvalue()
        if stream.isatty():
            content = printable(content.replace("\r\n", "\n"))
        stream.write(content.encode(errors="backslashreplace"))
