"""What every kind of table has: named columns, and rows that are read once."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from corefx.base.errors import InputError
from corefx.formats.headers import column_key


class Cells(Protocol):
    def __getitem__(self, place: int, /) -> Any: ...

    def __iter__(self) -> Iterator[Any]: ...


class Table(ABC):
    is_spreadsheet = False
    """Whether a spreadsheet reads the same cells from it, so that copying starts no formula."""
    min_width = 0
    """A row with fewer cells is a fault. Any other is filled with empty ones."""

    def __init__(self, name: str, names: list[str]) -> None:
        self.name = name
        self.names = names
        """Of the columns, as the file spells them."""
        self.columns = [column_key(each) for each in names]
        self.fields = _distinct(names)
        """The names, with `.1` and so on after one that is repeated."""

    @abstractmethod
    def records(self) -> Iterator[tuple[int, Cells, InputError | None]]:
        """The place of each row, all its cells as they are, and its fault if it has one."""

    @abstractmethod
    def rows(self, columns: Sequence[str]) -> Iterator[tuple[int, Sequence[Any]]]:
        """The place and these cells of each row that is not empty. An empty cell is None."""

    @abstractmethod
    def error(self, cause: str, place: int) -> InputError:
        """An error that names the file, and the line or row."""

    def meta(self, place: int) -> dict[str, Any]:
        """The `meta` of the document in a row."""
        return {"path": self.name, "line": place}

    def places(self, columns: Sequence[str]) -> list[int]:
        for column in columns:
            if (count := self.columns.count(column)) != 1:
                cause = f"{count or 'no'} columns are called {column}, among {self.listing}"
                raise InputError(cause, self.name)
        return [self.columns.index(column) for column in columns]

    @property
    def listing(self) -> str:
        return f"{', '.join(self.names):.1000}"


class Row(NamedTuple):
    """The row that a document came in."""

    table: Table
    cells: Cells
    text_field: str

    @property
    def fields(self) -> dict[str, Any]:
        return dict(zip(self.table.fields, self.cells, strict=True))


def _distinct(names: list[str]) -> list[str]:
    found: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for name in names:
        field = name
        while field in found:
            repeats[name] = repeats.get(name, 0) + 1
            field = f"{name}.{repeats[name]}"
        found[field] = None
    return list(found)
