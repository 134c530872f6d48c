"""Scoring files, documents, lists of clusters or arrays of labels."""

from __future__ import annotations

import io
import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, TypeAlias, cast

from corefx.base.atomic import StrPath
from corefx.base.errors import InputError, UsageError
from corefx.document.document import Document
from corefx.formats.names import CORPUS_FORMATS, format_of_name
from corefx.formats.reading import read
from corefx.metrics.comparison import Comparison
from corefx.metrics.pairing import paired
from corefx.metrics.plain import Listed, compare_plain
from corefx.metrics.scores import Compared, Scores
from corefx.metrics.settings import Match, Preset, Settings, Singletons, Zeros

Partition: TypeAlias = Iterable[Iterable[Any]] | Iterable[Hashable]
Scorable: TypeAlias = (
    StrPath | Document | Iterable[StrPath | Document] | Partition | Mapping[str, Partition]
)


def score(
    key: Scorable,
    response: Scorable,
    *,
    preset: Preset | None = None,
    match: Match | None = None,
    singletons: Singletons | None = None,
    zeros: Zeros | None = None,
) -> Scores:
    """Score a response against a key.

    Each is a path, a document, or several of either; or one document's list of clusters (of spans
    or other distinct items), or its array of labels; or a dict of those by document name.

    The defaults are `match="exact"`, `zeros="position"` and `singletons="drop"`, or "keep" for
    labels. A `preset`, "conll" or "corefud", replaces them with that official scorer's.
    """
    settings = Settings.choose(preset=preset, match=match, singletons=singletons, zeros=zeros)
    (keys, key_is_plain), (responses, response_is_plain) = _items(key), _items(response)
    kinds = {key_is_plain, response_is_plain} - {None}
    if len(kinds) > 1:
        raise UsageError("key and response must both be documents, or both be clusters or labels")
    if kinds != {True}:
        pairs = paired(keys, responses, settings)
        return checked_scores([Comparison.of(*pair, settings) for pair in pairs], settings)
    if settings.match != "exact":
        raise UsageError(f"{settings.match} matching needs documents, which have heads")
    keys, responses = _by_name(keys), _by_name(responses)
    for name in [*keys, *responses]:
        if name not in keys or name not in responses:
            raise InputError(f"the {'response' if name in keys else 'key'} lacks document {name!r}")
    partitions = chain(keys.values(), responses.values())
    if not (preset or singletons) and all(each.is_labels for each in partitions if each.members):
        settings = replace(settings, singletons="keep")
    comparisons = [compare_plain(name, keys[name], responses[name], settings) for name in keys]
    return checked_scores(comparisons, settings)


def checked_scores(
    comparisons: Sequence[Compared], settings: Settings, key: StrPath | None = None
) -> Scores:
    """Refuse a key against which every response would score 0."""
    if not comparisons:
        raise InputError("there are no documents to score", key)
    if not any(each.table.n_key for each in comparisons):
        cause = "the key has no mention to score"
        if settings.singletons == "drop":
            cause += "; if all its entities are singletons, set singletons to keep"
        raise InputError(cause, key)
    return Scores(comparisons, settings)


def _by_name(side: Any) -> dict[str, Listed]:
    partitions = side if isinstance(side, Mapping) else {"": side}
    return {name: Listed.of(partition) for name, partition in partitions.items()}


def _items(side: Any) -> tuple[Any, bool | None]:
    """What to iterate, and whether it is plain data and not documents; None if it is empty."""
    if isinstance(side, str | os.PathLike | io.IOBase):
        return read(cast(StrPath, side)), False
    if isinstance(side, Document):
        return [side], False
    if isinstance(side, Mapping) or hasattr(side, "ndim"):
        return side, True
    _refuse_result(side)
    if isinstance(side, bytes) or not isinstance(side, Iterable):
        raise UsageError(
            f"cannot score a {type(side).__name__}: give documents, clusters or labels"
        )
    rest = iter(side)
    for first in rest:
        _refuse_result(first)
        if isinstance(first, Document):
            return map(_document, chain([first], rest)), False
        items = [first, *rest]
        return (
            (chain.from_iterable(map(read, items)), False) if _are_paths(items) else (items, True)
        )
    return [], None


def _document(item: object) -> Document:
    if not isinstance(item, Document):
        raise UsageError(f"cannot score a {type(item).__name__} in a list of documents")
    return item


def _are_paths(items: list[Any]) -> bool:
    """Strings may be labels too. Those repeat, or are not named like corpora and name no file."""
    if not all(isinstance(item, str | os.PathLike) for item in items):
        return False
    if any(isinstance(item, os.PathLike) for item in items):
        return True
    return len(set(items)) == len(items) and all(map(_is_corpus, items))


def _is_corpus(name: str) -> bool:
    # Unlike Path.is_file, this takes any string.
    return format_of_name(name) in CORPUS_FORMATS or os.path.isfile(name)  # noqa: PTH113


def _refuse_result(item: object) -> None:
    """In a list, the results of `Pipeline.resolve` would pass for labels and score 0."""
    if isinstance(getattr(item, "document", None), Document):
        raise UsageError(f"cannot score a {type(item).__name__}: give its `document`")
