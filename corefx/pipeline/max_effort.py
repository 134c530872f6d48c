"""The way in to `effort="max"`. Nothing of the encoder is imported before it is asked for."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from corefx.base.archive import Section, State, read_archive
from corefx.base.atomic import StrPath
from corefx.base.errors import ModelError
from corefx.resolvers.base import Resolver

ENGLISH_HEADS = Path(__file__).parents[1] / "models" / "english-heads.model"


def stored_heads(state: Section) -> State | None:
    return state.value("heads", dict) if state.has("heads") else None


@cache
def english_heads() -> State:
    return read_archive(ENGLISH_HEADS).value("heads", dict)


def at_max_effort(
    resolver: Resolver, heads: State | None, path: StrPath, encoder: StrPath | None
) -> Resolver:
    """A model's resolver with its heads and their encoder."""
    if heads is None:
        raise ModelError(
            f"{path}: this model has no heads for the effort max: train one that has, with "
            '`corefx train --effort max` or corefx.train(corpus, effort="max")'
        )
    from corefx.encoder.resolver import with_encoder

    return with_encoder(resolver, Section(heads, str(path), "heads."), encoder)
