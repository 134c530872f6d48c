"""All that is learned on top of an encoder, and its stored form."""

from __future__ import annotations

from dataclasses import astuple, dataclass, field
from typing import Self

import numpy as np

from corefx._core.ranking.links import N_CALIBRATIONS
from corefx.base.archive import Section, State
from corefx.base.arrays import Floats
from corefx.base.errors import ModelError, UsageError
from corefx.encoder.checkpoint import Checkpoint
from corefx.encoder.links import Features
from corefx.encoder.network import Network
from corefx.encoder.passages import Projection
from corefx.encoder.spans import MAX_TAGS, span_sizes
from corefx.features.attributes import BUILT_IN, column_fields
from corefx.features.templates import Comparison, compile_comparisons
from corefx.ranking.calibration import uncalibrated

VERSION = 1
"""It fixes the windows, the layers that are read, and the inputs of both networks."""


@dataclass(frozen=True, eq=False)
class Heads:
    checkpoint: Checkpoint
    attention_heads: int
    projection: Projection
    tags: tuple[str, ...]
    """The parts of speech and the relations that the detector knows."""
    detector: Network
    mention_threshold: float
    features: Features
    type_names: tuple[str, ...]
    ranker: Network
    link_threshold: float = 0.2
    """The log-odds above which a link is worth making."""
    calibration: Floats = field(default_factory=uncalibrated)

    def to_state(self) -> State:
        return {
            "version": VERSION,
            "encoder": self.checkpoint.to_state(),
            "attention_heads": self.attention_heads,
            "projection": {
                name: array.astype(np.float16) for name, array in vars(self.projection).items()
            },
            "tags": list(self.tags),
            "detector": self.detector.to_state(),
            "mention_threshold": self.mention_threshold,
            "columns": list(self.features.columns),
            "comparisons": [list(astuple(each)) for each in self.features.comparisons],
            "type_names": list(self.type_names),
            "ranker": self.ranker.to_state(),
            "link_threshold": self.link_threshold,
            "calibration": self.calibration,
        }

    @classmethod
    def from_state(cls, state: Section) -> Self:
        if (version := state.value("version", int)) > VERSION:
            raise ModelError(
                f"the model's heads for the effort max have version {version}, and this corefx "
                f"reads up to {VERSION}: upgrade corefx"
            )
        projection = _projection(state.section("projection"))
        features = _features(state)
        tags, type_names = (tuple(state.strings(name)) for name in ("tags", "type_names"))
        attention_heads = state.value("attention_heads", int)
        for_mentions, for_links = (
            state.value(name, float) for name in ("mention_threshold", "link_threshold")
        )
        if len(tags) >= MAX_TAGS or not 0 < for_mentions <= 1 or abs(for_links) > 100:
            raise state.damaged("there are too many tags, or a threshold is out of range")
        link_sizes = features.sizes(projection.width, attention_heads, len(type_names))
        return cls(
            Checkpoint.from_state(state.section("encoder")),
            attention_heads,
            projection,
            tags,
            Network.from_state(state.section("detector"), span_sizes(projection.width)),
            for_mentions,
            features,
            type_names,
            Network.from_state(state.section("ranker"), link_sizes),
            for_links,
            state.array("calibration", np.float32, N_CALIBRATIONS, 2),
        )


def _projection(state: Section) -> Projection:
    lower = state.array("lower", np.float16, None, None)
    upper = state.array("upper", np.float16, len(lower), None)
    mean = state.array("mean", np.float16, 2 * len(lower))
    if not 0 < lower.shape[1] <= upper.shape[1]:
        raise state.damaged("the numbers of components do not fit")
    return Projection(*(each.astype(np.float32) for each in (mean, lower, upper)))


def _features(state: Section) -> Features:
    columns = tuple(state.strings("columns"))
    try:
        comparisons = tuple(Comparison(*fields) for fields in state.value("comparisons", list))
        compile_comparisons(comparisons, BUILT_IN)
        column_fields(BUILT_IN, columns)
    except (TypeError, UsageError) as error:
        raise state.damaged(f"a comparison or a column is malformed: {error}") from None
    if not (columns and comparisons):
        raise state.damaged("there are no columns or no comparisons")
    return Features(columns, comparisons)
