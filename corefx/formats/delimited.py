"""Reading CSV and TSV, with any usual separator."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeAlias

from corefx.base.errors import InputError
from corefx.formats.encodings import decode
from corefx.formats.headers import (
    MAX_TITLE_LINES,
    PUNCTUATION,
    Split,
    Test,
    find_header,
    likeliest_header,
    splits_of,
    with_unnamed_columns,
)
from corefx.formats.lines import MAX_LINE, line_blocks
from corefx.formats.rows import Cells, Table
from corefx.formats.streams import Input

_SAMPLED_LINES = 1000

_Rows: TypeAlias = Iterator[tuple[int, list[str] | InputError]]


class Delimited(Table):
    def __init__(self, source: Input, is_header: Test, is_row: Test | None, separators: str):
        lines = _lines(source)
        head = list(islice(lines, MAX_TITLE_LINES))
        header = find_header(head, separators, is_header)
        if header is None and is_row and (row := _first_row(head, separators, is_row)):
            numbers = [str(place + 1) for place in range(len(row.cells))]
            header = row._replace(end=row.start, cells=numbers)
        if header is None:
            header = likeliest_header(head)
            if header.cells and _is_numbers(header):
                raise InputError("the table needs a first line that names its columns", source.name)
        header = with_unnamed_columns(header, head)
        super().__init__(source.name, [cell.strip() for cell in header.cells])
        # A cell that loses its padding, or a separator that spreadsheets ignore, may start to run.
        self.is_spreadsheet = header.separator in PUNCTUATION[:3] and not header.is_padded
        self._header = header
        self._lines = chain(head[header.end :], lines)

    def records(self) -> Iterator[tuple[int, Cells, InputError | None]]:
        return self._records(self._header.is_padded)

    def rows(self, columns: Sequence[str]) -> Iterator[tuple[int, Sequence[Any]]]:
        places = self.places(columns)
        for line, cells, fault in self._records(skips_spaces=True):
            if fault:
                raise fault
            yield line, [cells[place].strip() or None for place in places]

    def error(self, cause: str, place: int) -> InputError:
        return InputError(cause, self.name, place)

    def _records(self, skips_spaces: bool) -> Iterator[tuple[int, list[str], InputError | None]]:
        width = len(self.names)
        for line, cells in self._split(skips_spaces):
            if isinstance(cells, InputError):
                yield line, [""] * width, cells
                continue
            if not any(map(str.strip, cells)):
                continue
            fault = None
            if len(cells) != width:
                # A table that was copied from a chat ends with its code fence.
                if cells == ["```"]:
                    continue
                if len(cells) < self.min_width or any(map(str.strip, cells[width:])):
                    fault = self.error(f"the row has {len(cells)} cells, not {width}", line)
                cells = cells[:width] + [""] * (width - len(cells))
            yield line, cells, fault

    def _split(self, skips_spaces: bool) -> _Rows:
        """Each row's first line, and its cells or why it has none."""
        separator = self._header.separator
        number = self._header.end + 1
        if separator == "\t" and len(self.names) > 1:
            sample = list(islice(self._lines, _SAMPLED_LINES))
            self._lines = chain(sample, self._lines)
            if _is_unquoted(sample, len(self.names)):
                yield from self._split_at_tabs(self._lines, number, None)
                return
        taken: list[str] = []

        def lines() -> Iterator[str]:
            for line in self._lines:
                taken.append(line)
                yield line

        reader = csv.reader(
            lines(), delimiter=separator, skipinitialspace=skips_spaces, strict=True
        )
        while True:
            try:
                if (cells := next(reader, None)) is None:
                    return
                yield number, cells
            except csv.Error as error:
                extent = f", up to line {number + len(taken) - 1}" if len(taken) > 1 else ""
                cause = f"the row's quotes or line ends are wrong{extent}: {error}"
                fault = self.error(cause, number)
                if separator == "\t" and (len(taken) == 1 or len(self.names) > 1):
                    yield from self._split_at_tabs(chain(taken, self._lines), number, fault)
                    return
                yield number, fault
            number += len(taken)
            taken.clear()

    def _split_at_tabs(self, lines: Iterator[str], number: int, fault: InputError | None) -> _Rows:
        """Much TSV has no quoting, and there a quotation mark is part of the text."""
        for at, line in enumerate(lines, number):
            cells = line.rstrip("\r\n").split("\t")
            if fault and line.strip() and len(cells) < len(self.names):
                cause = f"the row is too short, and the quotes on line {fault.line} do not parse"
                yield at, self.error(cause, at)
            else:
                yield at, cells


def _is_unquoted(lines: list[str], width: int) -> bool:
    """Whether each line is a whole row of TSV, which quoting would spoil or join to the next."""
    filled = [line for line in lines if line.strip()]
    if any(line.count("\t") != width - 1 for line in filled):
        return False
    reader = csv.reader(filled, delimiter="\t", strict=True)
    try:
        n_rows = sum(1 for _ in reader)
    except csv.Error:
        # The sample may end inside a cell.
        return len(lines) < _SAMPLED_LINES or reader.line_num < len(filled)
    # A line that starts with a tab may be an indented paragraph of the cell above.
    return n_rows < len(filled) and not any(line.startswith("\t") for line in filled)


def _is_numbers(header: Split) -> bool:
    """Whether the supposed header holds data. Years may name columns, after a first that is not."""
    numbers = [cell.strip() for cell in header.cells if cell.strip().isdigit()]
    return any(len(number) != 4 for number in numbers) or header.cells[0].strip().isdigit()


def _first_row(head: list[str], separators: str, is_row: Test) -> Split | None:
    first = next((at for at, line in enumerate(head) if line.strip()[:1] not in "#%"), None)
    splits = splits_of(head, separators)
    return next((split for split in splits if split.start == first and is_row(split.keys)), None)


def _lines(source: Input) -> Iterator[str]:
    for number, block in line_blocks(source, MAX_LINE):
        text = decode(block, number, path=source.name)
        yield from io.StringIO(text.removeprefix("\ufeff") if number == 1 else text, newline="")
