"""Evidence from outside corefx: named sources of a vector for each mention."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from corefx.base.checks import check_count
from corefx.base.errors import ModelError, UsageError
from corefx.document.document import Document
from corefx.features.attributes import BUILT_IN, Attributes, Layout, extended

# Larger inputs drown all the others.
_MAX_VALUE = 20
MAX_WIDTH = 1024
"""Of all of a model's sources together."""


class FeatureSource(ABC):
    """Gives the ranker `width` numbers for each mention, in training and in use.

    A model stores the `name` and the `width`, and needs a source with both to run.
    """

    name: str
    width: int

    @abstractmethod
    def vectors(self, document: Document) -> ArrayLike:
        """A row for each of the document's mentions, with values of about -1 to 1.

        The document has words, syntax and spans, but no entities. Threads may call at once.
        """


def checked_sources(sources: Iterable[FeatureSource]) -> tuple[FeatureSource, ...]:
    found = tuple(sources) if isinstance(sources, Iterable) else (None,)
    if not all(isinstance(source, FeatureSource) for source in found):
        raise UsageError("features must be a list of corefx.plugins.FeatureSource objects")
    checked = tuple(source for source in found if source is not None)
    for source in checked:
        if not isinstance(getattr(source, "name", None), str):
            raise UsageError(f"the feature source {type(source).__name__} needs a name")
        check_count(f"the width of {source.name!r}", getattr(source, "width", None), 1)
    if sum(source.width for source in checked) > MAX_WIDTH:
        raise UsageError(f"feature sources may give {MAX_WIDTH} numbers a mention in all")
    layout_with([(source.name, source.width) for source in checked])
    return checked


def layout_with(widths: Iterable[tuple[str, int]]) -> Layout:
    """The layout of records once sources of these names and widths have added to them."""
    return extended(BUILT_IN, [(name, 4 * width, "dense") for name, width in widths])


def match_sources(
    needed: Mapping[str, int], offered: Sequence[FeatureSource]
) -> list[FeatureSource]:
    """The source for each name that a model needs, in order."""
    by_shape = {(source.name, source.width): source for source in offered}
    for name, width in needed.items():
        if (name, width) not in by_shape:
            raise ModelError(
                f"the model needs a feature source named {name!r} of width {width}: "
                "pass it as corefx.load(path, features=[...])"
            )
    return [by_shape[shape] for shape in needed.items()]


def add_vectors(mentions: Attributes, sources: Iterable[FeatureSource]) -> None:
    for source in sources if len(mentions) else ():
        given = source.vectors(mentions.document)
        try:
            vectors = np.asarray_chkfinite(given, dtype=np.float32)
            if vectors.shape != (len(mentions), source.width):
                raise ValueError(f"it gave the shape {vectors.shape}")
            if (largest := np.abs(vectors).max()) > _MAX_VALUE:
                raise ValueError(f"it gave {largest:.3g}, so scale them to about -1 to 1")
        except (TypeError, ValueError) as error:
            raise UsageError(
                f"the feature source {source.name!r} must give {source.width} finite numbers for "
                f"each of {len(mentions)} mentions: {error}"
            ) from None
        mentions.add_dense(source.name, vectors)
