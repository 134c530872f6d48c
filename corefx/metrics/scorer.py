"""Scoring files, documents, lists of clusters or arrays of labels."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Mapping
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from corefx.base.atomic import StrPath
from corefx.base.errors import InputError, UsageError
from corefx.document.document import Document
from corefx.formats.reading import read
from corefx.metrics.comparison import Comparison
from corefx.metrics.pairing import paired
from corefx.metrics.plain import compare_plain
from corefx.metrics.scores import Scores
from corefx.metrics.settings import Match, Preset, Settings, Singletons, Zeros

Partition: TypeAlias = Iterable[Iterable[Any]] | Iterable[Hashable]
Scorable: TypeAlias = StrPath | Document | Iterable[Document] | Partition | Mapping[str, Partition]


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

    Each is a path, a document or documents; or one document's list of clusters (of spans or any
    other items), or its array of labels; or a dict of those by document name.

    The defaults are `match="exact"`, `singletons="drop"` and `zeros="position"`. A `preset`,
    "conll" or "corefud", replaces them with that official scorer's.
    """
    settings = Settings.choose(preset=preset, match=match, singletons=singletons, zeros=zeros)
    (keys, key_is_plain), (responses, response_is_plain) = _items(key), _items(response)
    kinds = {key_is_plain, response_is_plain} - {None}
    if len(kinds) > 1:
        raise UsageError("key and response must both be documents, or both be clusters or labels")
    if kinds != {True}:
        pairs = paired(keys, responses)
        return Scores([Comparison.of(*pair, settings) for pair in pairs], settings)
    if settings.match != "exact":
        raise UsageError(f"{settings.match} matching needs documents, which have heads")
    keys, responses = (
        side if isinstance(side, Mapping) else {"": side} for side in (keys, responses)
    )
    for name in [*keys, *responses]:
        if name not in keys or name not in responses:
            raise InputError(f"the {'response' if name in keys else 'key'} lacks document {name!r}")
    return Scores(
        [compare_plain(name, keys[name], responses[name], settings) for name in keys], settings
    )


def _items(side: Any) -> tuple[Any, bool | None]:
    """What to iterate, and whether it is plain data and not documents; None if it is empty."""
    if isinstance(side, str | os.PathLike):
        return read(side), False
    if isinstance(side, Document):
        return [side], False
    if isinstance(side, Mapping | np.ndarray):
        return side, True
    _refuse_result(side)
    if not isinstance(side, Iterable):
        raise UsageError(
            f"cannot score a {type(side).__name__}: give documents, clusters or labels"
        )
    rest = iter(side)
    for first in rest:
        _refuse_result(first)
        return chain([first], rest), not isinstance(first, Document)
    return [], None


def _refuse_result(item: object) -> None:
    """In a list, the results of `Pipeline.resolve` would pass for labels and score 0."""
    if isinstance(getattr(item, "document", None), Document):
        raise UsageError(f"cannot score a {type(item).__name__}: give its `document`")
