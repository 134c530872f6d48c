"""Tables of compared pairs and of records, under Splink's column names or other usual ones."""

import math
import zlib
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from zipfile import BadZipFile

import numpy as np

from corefx.base.arrays import Doubles
from corefx.base.errors import InputError, UsageError
from corefx.clustering.inputs import MAX_SCORE, ScoresLike
from corefx.clustering.records import MAX_LOG_ODDS, Matches, check_threshold, log_odds, pair_scores
from corefx.formats.headers import column_key
from corefx.formats.names import suffix_of
from corefx.formats.rows import Table
from corefx.formats.tables import as_number, open_table

ID_COLUMNS = [
    ("unique_id_l", "unique_id_r"),
    ("id_l", "id_r"),
    ("left_id", "right_id"),
    ("id_left", "id_right"),
    ("left", "right"),
    ("id1", "id2"),
    ("id_1", "id_2"),
    ("source", "target"),
    ("i", "j"),
    ("1", "2"),  # of a file without a header
]
# Splink's match weight is the log-odds in bits. It comes first, as it is not rounded to 0 or 1.
WEIGHT = "match_weight"
VALUE_COLUMNS = {
    WEIGHT: "weight",
    "match_probability": "probability",
    "probability": "probability",
    "score": "score",
    "weight": "score",
    "3": "score",
}
# With these, a record is known by its data set and its id together.
DATASET = "source_dataset"
DATASET_COLUMNS = [f"{DATASET}_l", f"{DATASET}_r"]


@dataclass(frozen=True)
class Columns:
    """The names that the user gave; None for those to recognise."""

    left: str | None = None
    right: str | None = None
    probability: str | None = None
    score: str | None = None

    def __post_init__(self) -> None:
        if (self.left is None) != (self.right is None):
            raise UsageError("--left and --right go together")
        if self.probability is not None and self.score is not None:
            raise UsageError("give either --probability or --score")

    def ids(self, names: list[str]) -> tuple[str, str] | None:
        given = [] if self.left is None else [(column_key(self.left), column_key(self.right or ""))]
        return next((pair for pair in given or ID_COLUMNS if set(pair) <= set(names)), None)

    def value(self, names: list[str]) -> tuple[str, str] | None:
        """The column, and what kind of value it holds."""
        kinds = VALUE_COLUMNS
        if self.probability is not None:
            kinds = {column_key(self.probability): "probability"}
        elif self.score is not None:
            kinds = {column_key(self.score): "score"}
        return next((each for each in kinds.items() if each[0] in names), None)

    def has_ids(self, names: list[str]) -> bool:
        ids = self.ids(names)
        return ids is not None and not all(name.isdigit() for name in ids)

    def has_all(self, names: list[str]) -> bool:
        return self.has_ids(names) and self.value(names) is not None


@dataclass(frozen=True, eq=False)
class PairFile:
    left: list[Hashable]
    right: list[Hashable]
    values: Doubles
    kind: str  # "weight", "probability" or "score"
    id_columns: list[str]  # the names of an id's parts

    def scores(self, threshold: float | None) -> Doubles:
        """Scores that are positive above the threshold, which for a weight is a probability."""
        if self.kind == "probability":
            return pair_scores(self.values, None, threshold)
        if self.kind == "score":
            return pair_scores(None, self.values, threshold)
        check_threshold(threshold := 0.5 if threshold is None else threshold)
        scores = pair_scores(None, self.values * math.log(2), log_odds(threshold))
        # An infinite weight is a probability of 1: as strong as any other pair, and no constraint.
        scores[scores == np.inf] = scores.max(initial=MAX_LOG_ODDS, where=np.isfinite(scores))
        return scores


class Spellings:
    """Ids are compared as text, since one file may be Parquet and another CSV."""

    def __init__(self) -> None:
        self._given: dict[Any, Any] = {}

    def texts(self, ids: Sequence[Any]) -> list[Any]:
        keys = [tuple(map(str, each)) if isinstance(each, tuple) else str(each) for each in ids]
        self._given.update(zip(keys, ids, strict=True))
        return keys

    def columns(self, keys: list[Any], names: list[str]) -> dict[str, list[Any]]:
        """The parts of these ids, each in its own type if that is the same throughout."""
        given = [self._given[key] for key in keys]
        found = {}
        for at, name in enumerate(names):
            values = given if len(names) == 1 else [each[at] for each in given]
            texts = set(map(str, values))
            for text in texts:
                if text.endswith(".0") and text[:-2] in texts:
                    raise InputError(f"the ids {text[:-2]} and {text} both occur: spell them alike")
            found[name] = values if len(set(map(type, values))) < 2 else [*map(str, values)]
        return found


def read_pair_file(path: str, columns: Columns, encoding: str | None) -> PairFile:
    def is_edge(cells: list[str]) -> bool:
        return len(cells) == 3 and as_number(cells[2]) is not None

    with open_table(path, columns.has_all, encoding, is_edge) as table:
        return _read_pairs(table, columns)


def _read_pairs(table: Table, columns: Columns) -> PairFile:
    ends = _id_columns(table, columns)
    if (found := columns.value(table.columns)) is None:
        raise _missing(table, "the pairs' values", "--probability or --score")
    name, kind = found
    lowest, highest = (0, 1) if kind == "probability" else (-MAX_SCORE, MAX_SCORE)
    left, right, values = [], [], []
    for place, cells in table.rows([*ends, name]):
        one, other = _ids(table, place, cells[:-1])
        value = as_number(cells[-1])
        forbids = value == -math.inf and kind != "probability"
        is_certain = value == math.inf and kind == "weight"
        if value is None or not (lowest <= value <= highest or forbids or is_certain):
            shown = "empty" if cells[-1] is None else f"{cells[-1]!r:.50}"
            raise table.error(f"{name} is {shown}, which is not a {kind}", place)
        left.append(one)
        right.append(other)
        values.append(value)
    id_name = ends[-1].removesuffix("_r") if ends[-1].endswith("_r") else "id"
    return PairFile(left, right, np.array(values), kind, [DATASET, id_name][-len(ends) // 2 :])


def read_score_file(path: str) -> ScoresLike:
    """A matrix that NumPy or SciPy saved or a table without a header holds, or a table's edges."""
    from scipy.sparse import load_npz

    if suffix_of(path) in ("npy", "npz"):
        try:
            return np.load(path) if suffix_of(path) == "npy" else load_npz(path)
        except (ValueError, EOFError, KeyError, BadZipFile, zlib.error):
            cause = "this is not a matrix from numpy.save or scipy.sparse.save_npz"
            raise InputError(cause, path) from None

    def is_row(cells: list[str]) -> bool:
        return len(cells) > 2 and None not in map(as_number, cells[2:])

    with open_table(path, Columns().has_all, None, is_row) as table:
        if table.columns[:4] == ["1", "2", "3", "4"]:
            return _read_matrix(table)
        pairs = _read_pairs(table, Columns())
    scores = pairs.values if pairs.kind == "score" else pairs.scores(None)
    return Matches.read(pairs.left, pairs.right, scores, None).edges


def _read_matrix(table: Table) -> Doubles:
    rows = []
    for place, cells in table.rows(table.columns):
        rows.append([as_number(cell) for cell in cells])
        if None in rows[-1]:
            raise table.error("every cell of a matrix must be a number", place)
    return np.array(rows)


def read_links(path: str, columns: Columns, encoding: str | None) -> list[tuple[Any, ...]]:
    """Pairs of ids, under the pair file's column names or any usual ones."""

    def is_header(names: list[str]) -> bool:
        return columns.has_ids(names) or Columns().has_ids(names)

    with open_table(path, is_header, encoding) as table:
        ends = _id_columns(table, columns if columns.ids(table.columns) else Columns())
        return [tuple(_ids(table, place, cells)) for place, cells in table.rows(ends)]


def read_ids(path: str, id_columns: list[str], encoding: str | None) -> list[Hashable]:
    """The ids of a table of records."""
    names = [id_columns[-1], "unique_id", "id"]
    with open_table(path, lambda found: any(name in found for name in names), encoding) as table:
        name = next((name for name in names if name in table.columns), names[0])
        rows = table.rows([*id_columns[:-1], name])
        return [_id(table, place, cells) for place, cells in rows]


def _id_columns(table: Table, columns: Columns) -> list[str]:
    """The parts of the left id, and then those of the right one."""
    if (ids := columns.ids(table.columns)) is None:
        raise _missing(table, "the two ids", "--left and --right")
    if set(DATASET_COLUMNS) <= set(table.columns):
        return [DATASET_COLUMNS[0], ids[0], DATASET_COLUMNS[1], ids[1]]
    return list(ids)


def _ids(table: Table, place: int, cells: Sequence[Any]) -> Iterator[Hashable]:
    half = len(cells) // 2
    yield _id(table, place, cells[:half])
    yield _id(table, place, cells[half:])


def _id(table: Table, place: int, parts: Sequence[Any]) -> Any:
    for part in parts:
        if part is None or part != part:
            raise table.error("an id is missing", place)
        if isinstance(part, list | dict):
            raise table.error("an id must be one value, such as text or a number", place)
    return parts[0] if len(parts) == 1 else tuple(parts)


def _missing(table: Table, what: str, options: str) -> InputError:
    if not table.columns:
        return InputError("the file is empty", table.name)
    found = ", ".join(table.columns)
    return InputError(
        f"no columns hold {what}: name them with {options}, from {found:.300}", table.name
    )
