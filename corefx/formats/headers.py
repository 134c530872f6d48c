"""Finding the header and the separator of a delimited table, below any titles."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from corefx.formats.lines import MAX_LINE

PUNCTUATION = ",;\t|"
# The header is looked for in this many lines.
MAX_TITLE_LINES = 50
_MAX_SNIFFED_TITLES = 4
_MAX_TITLE_LENGTH = 200
# Up to four words that start with a letter and end no sentence, or nothing.
_NAME = re.compile(r"(?:[^\W\d][\w.:/()#%-]{0,40}+(?: [\w.:/()#%-]{1,40}+){0,3}(?<![.:]))?")

Test: TypeAlias = Callable[[list[str]], bool]


class Split(NamedTuple):
    """The row on lines `start` to `end`, if this is its separator. Empty last cells are gone."""

    start: int
    end: int
    separator: str
    cells: list[str]
    is_padded: bool
    """Whether a space follows the separator, as in prose."""

    @property
    def keys(self) -> list[str]:
        return [column_key(cell) for cell in self.cells]

    @property
    def has_only_names(self) -> bool:
        return all(_NAME.fullmatch(cell.strip()) for cell in self.cells)


def column_key(name: str) -> str:
    """A column's name whatever its letter case, and whether it has spaces or underscores."""
    return "_".join(name.casefold().split())


def allow_long_cells() -> None:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))


def splits_of(head: Sequence[str], separators: str) -> Iterator[Split]:
    """Each line of `head` that is not empty, as the start of a row, with each separator."""
    allow_long_cells()
    for start, line in enumerate(head[:MAX_TITLE_LINES]):
        for separator in separators:
            reader = csv.reader(head[start:], delimiter=separator, skipinitialspace=True)
            try:
                cells = next(reader)
            except csv.Error:
                continue
            while cells and not cells[-1].strip():
                cells.pop()
            is_padded = len(cells) > 1 and line.count(separator + " ") >= len(cells) - 1
            if cells:
                yield Split(start, start + reader.line_num, separator, cells, is_padded)


def find_header(head: Sequence[str], separators: str, is_header: Test) -> Split | None:
    """The first row that `is_header` accepts, unless it is a title or data under another header."""
    above: list[Split] = []
    lone = None
    for split in splits_of(head, separators):
        if lone and split.start > lone.start + _MAX_SNIFFED_TITLES:
            break
        if is_header(split.keys) and not _is_data(split, above, head):
            if len(split.cells) > 1 and (lone is None or _heads_rows(split, head)):
                return split
            # One word is the header of a lone column, unless a wider header follows it.
            lone = lone or split
        above.append(split)
    if lone and head[lone.start].rstrip("\r\n")[-1:] in separators:
        return lone
    # A lone column has no separator, and the commas in its cells may be unquoted.
    return lone and lone._replace(separator="\t" if "\t" in separators else lone.separator)


def _heads_rows(split: Split, head: Sequence[str]) -> bool:
    """Whether it is a row of names, and no line of prose with commas in a lone column."""
    widths = _widths(head[split.start :], split.separator)
    return split.has_only_names and (not split.is_padded or len(set(widths)) == 1 < len(widths))


def with_unnamed_columns(header: Split, head: Sequence[str]) -> Split:
    """Empty cells at the header's end are columns too, if the first rows have something there."""
    try:
        rows = list(csv.reader(head[header.start :], delimiter=header.separator))
    except csv.Error:
        return header
    named = len(header.cells)
    if any(len(row) == len(rows[0]) and "".join(row[named:]).strip() for row in rows[1:]):
        return header._replace(cells=header.cells + [""] * (len(rows[0]) - named))
    return header


def _is_data(split: Split, above: list[Split], head: Sequence[str]) -> bool:
    """Whether a wanted name is only a value, as `text` is in a column called `type`."""
    follows_gap = split.start > 0 and not head[split.start - 1].strip(PUNCTUATION + ' "\r\n')
    if follows_gap and split.has_only_names and len(split.cells) > 1:
        return False
    return any(
        (other.separator, other.is_padded) == (split.separator, split.is_padded)
        and len(other.cells) >= max(len(split.cells), 2)
        and other.has_only_names
        for other in above
    )


def likeliest_header(head: Sequence[str]) -> Split:
    """For a message that lists the columns."""

    def rank(split: Split) -> tuple[bool, int]:
        # The columns of a survey are questions, and no names.
        is_header = len(split.cells) > 1 and not split.is_padded
        is_header = is_header and (split.has_only_names or _has_rows_below(split, head))
        return is_header, split.has_only_names * len(split.cells)

    splits = list(splits_of(head, PUNCTUATION))
    best = max(splits, key=rank, default=Split(0, 0, ",", [], False))
    rows = (each for each in splits if each.separator == best.separator and rank(each)[0])
    return next((each for each in rows if len(each.cells) >= len(best.cells)), best)


def _has_rows_below(split: Split, head: Sequence[str]) -> bool:
    widths = _widths(head[split.start :], split.separator)
    return 2 * widths[1:].count(len(split.cells)) >= len(widths) > 1


def table_separator(head: Sequence[str], column: str, needs_column: bool) -> str | None:
    """None unless text of unknown kind has a header, and below it rows of that width."""
    if len(head) > 1 and head[0].rstrip("\r\n") == column and head[1].strip():
        return ","
    filled = [at for at, line in enumerate(head) if line.strip(PUNCTUATION + " \r\n")]
    for at in filled[: _MAX_SNIFFED_TITLES + 1]:
        for split in splits_of(head[at : at + 1], PUNCTUATION):
            if len(split.cells) < 2 or not split.has_only_names or head[at].startswith("|"):
                continue
            has_column = column_key(column) in split.keys
            if has_column or not (needs_column or split.is_padded):
                widths = _widths(head[at:], split.separator)
                fitting = sum(width == widths[0] for width in widths[1:])
                # One row may be cut off where the head ends, and a few may be damaged.
                enough = split.is_padded + 2 * (not has_column)
                if fitting >= max(enough, 0.8 * (len(widths) - 2)):
                    return split.separator
        if len(head[at]) > _MAX_TITLE_LENGTH:
            break
    return None


def _widths(lines: Sequence[str], separator: str) -> list[int]:
    try:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return [len(row) for row in rows if any(row)]
    except csv.Error:
        return []
