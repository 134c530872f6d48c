"""From a matcher's pairs of ids to clusters."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from numbers import Integral, Real
from typing import Any

import numpy as np

from corefx.base.arrays import Doubles, Ints, Longs
from corefx.base.errors import InputError, UsageError
from corefx.clustering.optimize import cluster
from corefx.clustering.signs import UNMATCHED
from corefx.clustering.values import ItemError, read_numbers

# Those of a million to one. A probability of 0 or 1 is rounded, and is no constraint.
MAX_LOG_ODDS = math.log(1e6)

Pairs = Iterable[Sequence[Hashable]]


def cluster_pairs(
    left: Iterable[Hashable],
    right: Iterable[Hashable],
    *,
    probability: Iterable[float] | None = None,
    score: Iterable[float] | None = None,
    threshold: float | None = None,
    ids: Iterable[Hashable] | None = None,
    absent: float = UNMATCHED,
    must_link: Pairs | None = None,
    cannot_link: Pairs | None = None,
    max_size: int | None = None,
    sources: Mapping[Any, Hashable] | Iterable[Hashable] | None = None,
    init: Mapping[Any, int] | None = None,
    steps: int | None = None,
    seconds: float | None = None,
    jobs: int | None = None,
    seed: int = 0,
) -> dict[Any, int]:
    """Cluster records from columns of compared pairs: lists, or from pandas, Polars or Arrow.

    The options not listed here are those of `cluster`.

    Args:
        left: The id of each pair's one record, of any hashable type.
        right: That of its other.
        probability: That the two match, from 0 to 1.
        score: In its place, a score that is positive for a match, such as log-odds.
        threshold: The probability or score at which a pair neither attracts nor repels; by
            default a probability of 0.5 or a score of 0.
        ids: All records, so that those in no pair get a cluster too.
        absent: The score of the pairs that are not listed.
        must_link: Pairs of ids that share a cluster.
        cannot_link: Pairs of ids that do not.
        sources: A dict from id to source, or a column beside `ids`. A cluster holds at most one
            record from each source. Records whose source is None, or not in the dict, are free.
        init: An earlier result, whose cluster numbers are kept where they can be.

    Returns:
        Each id's cluster, in the order of `ids` or else of first appearance.
    """
    matches = Matches.read(left, right, pair_scores(probability, score, threshold), ids)
    labels = matches.cluster(
        absent=absent,
        must_link=matches.numbered_pairs(must_link, "must_link"),
        cannot_link=matches.numbered_pairs(cannot_link, "cannot_link"),
        max_size=max_size,
        sources=None if sources is None else matches.sources(sources, ids is not None),
        init=None if init is None else matches.start(init),
        steps=steps,
        seconds=seconds,
        jobs=jobs,
        seed=seed,
    )
    return dict(zip(matches.number_of, labels.tolist(), strict=True))


def log_odds(probability: Any) -> Any:
    with np.errstate(divide="ignore"):
        return np.log(probability) - np.log1p(-probability)


def check_threshold(threshold: float) -> None:
    if not isinstance(threshold, Real) or not 0 < float(threshold) < 1:
        raise UsageError(f"threshold must be a probability between 0 and 1, not {threshold!r}")


def pair_scores(probability: Any, score: Any, threshold: float | None) -> Doubles:
    """Scores that are positive above the threshold."""
    if (probability is None) == (score is None):
        raise UsageError("give either probability or score")
    name, given = ("score", score) if probability is None else ("probability", probability)
    values = read_numbers(given, name).astype(np.float64)
    if values.ndim != 1:
        raise InputError(f"{name} must be one column, not of shape {values.shape}")
    is_share = (values >= 0) & (values <= 1)
    if probability is None:
        if threshold is None and is_share.all() and (values < 1).any():
            raise InputError(
                "every score lies between 0 and 1, so every pair would attract: give them as "
                "probabilities, or give the threshold above which they mean a match"
            )
        if threshold is not None and not (isinstance(threshold, Real) and math.isfinite(threshold)):
            raise UsageError(f"threshold must be a finite score, not {threshold!r}")
        return values - (threshold or 0)
    for row in np.flatnonzero(~is_share):
        raise InputError(f"probability[{row}] is {values[row]}, not between 0 and 1")
    check_threshold(threshold := 0.5 if threshold is None else threshold)
    scores: Doubles = (log_odds(values) - log_odds(threshold)).clip(-MAX_LOG_ODDS, MAX_LOG_ODDS)
    return scores


@dataclass(frozen=True, eq=False)
class Matches:
    """Scored pairs of records, whose ids are numbered from 0."""

    number_of: dict[Hashable, int]
    edges: tuple[Ints, Ints, Doubles]

    @classmethod
    def read(cls, left: Any, right: Any, scores: Doubles, ids: Any) -> "Matches":
        left, right = _column(left, "left"), _column(right, "right")
        if not len(left) == len(right) == len(scores):
            raise InputError(
                f"the columns differ in length: {len(left)} left, {len(right)} right "
                f"and {len(scores)} for the pairs' values"
            )
        known = None if ids is None else _column(ids, "ids")
        try:
            distinct = dict.fromkeys(
                chain.from_iterable(zip(left, right, strict=True)) if known is None else known
            )
        except TypeError as error:
            raise InputError(f"ids must be hashable: {error}") from None
        for each in filter(_is_missing, distinct):
            raise InputError(f"an id is missing: it is {each!r}")
        number_of = {each: number for number, each in enumerate(distinct)}
        if known is not None and len(known) > len(number_of):
            twice = next(each for number, each in enumerate(known) if number_of[each] != number)
            raise InputError(f"the id {twice!r} is listed twice")
        ends = _numbers(number_of, left, "a pair"), _numbers(number_of, right, "a pair")
        return cls(number_of, (*ends, scores))

    def numbered_pairs(self, pairs: Any, name: str) -> Ints | None:
        if pairs is None:
            return None
        rows = _rows(pairs, name)
        if any(
            isinstance(row, str) or not hasattr(row, "__len__") or len(row) != 2 for row in rows
        ):
            raise InputError(f"{name} must be a list of pairs of ids")
        return _numbers(self.number_of, list(chain.from_iterable(rows)), name).reshape(-1, 2)

    def sources(self, sources: Any, has_ids: bool) -> list[int | None]:
        """A number for each record's source, or None."""
        if isinstance(sources, Mapping):
            values = self._values(sources, "sources", None)
        elif not has_ids or len(values := _column(sources, "sources")) != len(self.number_of):
            raise InputError("sources must be a dict from id to source, or a column beside ids")
        numbers: dict[Hashable, int] = {}
        try:
            return [
                None if _is_missing(value) else numbers.setdefault(value, len(numbers))
                for value in values
            ]
        except TypeError as error:
            raise InputError(f"sources must be hashable: {error}") from None

    def start(self, init: Any) -> list[int]:
        if not isinstance(init, Mapping) or not all(isinstance(v, Integral) for v in init.values()):
            raise InputError("init must be a dict from id to the number of a cluster")
        return self._values(init, "init", -1)

    def cluster(self, **options: Any) -> Longs:
        try:
            return cluster(self.edges, n_items=len(self.number_of), **options)
        except ItemError as error:
            raise error.named(list(self.number_of)) from None

    def _values(self, by_id: Mapping[Any, Any], name: str, default: Any) -> list[Any]:
        if by_id and self.number_of and not any(each in by_id for each in self.number_of):
            theirs, ours = next(iter(by_id)), next(iter(self.number_of))
            raise InputError(f"{name} has none of the ids: it has {theirs!r}, and they {ours!r}")
        return [by_id.get(each, default) for each in self.number_of]


def _column(values: Any, name: str) -> list[Any]:
    """Plain Python values, and not a library's scalars."""
    for method in ("to_pylist", "to_list", "tolist"):
        # NumPy would make integers of its finer dates.
        if hasattr(values, method) and not (method == "tolist" and values.dtype.kind in "mM"):
            return list(getattr(values, method)())
    if isinstance(values, str | bytes) or hasattr(values, "columns") or not np.iterable(values):
        raise InputError(f"{name} must be a column of values, not a {type(values).__name__}")
    return list(values)


def _rows(table: Any, name: str) -> list[Any]:
    """Those of a list, an array or a data frame."""
    if not hasattr(table, "columns"):
        return _column(table, name)
    names = getattr(table, "column_names", None) or list(table.columns)
    return list(zip(*(_column(table[each], name) for each in names), strict=True))


def _numbers(number_of: dict[Hashable, int], ids: list[Any], name: str) -> Ints:
    try:
        return np.fromiter(map(number_of.__getitem__, ids), np.int32, len(ids))
    except KeyError as error:
        raise InputError(f"{name} names {error.args[0]!r}, which is not among the ids") from None
    except TypeError as error:
        raise InputError(f"ids must be hashable: {error}") from None


def _is_missing(value: Any) -> bool:
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas.NA
        return True
