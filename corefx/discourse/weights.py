"""The weights that attribute quotations, as `examples/english_model/speakers.py` writes them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from corefx._core.discourse.attribution import Weights
from corefx._core.discourse.chain import Move
from corefx._core.discourse.evidence import Feature, GapFeature, TagKind
from corefx._core.discourse.referents import ReferentFeature
from corefx.base.archive import read_archive, write_archive
from corefx.base.arrays import Floats
from corefx.base.atomic import StrPath

PATH = Path(__file__).parents[1] / "models/english-speakers.model"
VERSION = 1

_NAMES = {
    kind.__name__: [member.name.lower() for member in kind]
    for kind in (TagKind, Feature, Move, GapFeature, ReferentFeature)
}
SHAPES = {
    "speaker": (len(TagKind), len(Feature)),
    "listener": (len(TagKind), len(Feature)),
    "move": (len(Move), len(GapFeature)),
    "calibration": (len(TagKind), 2),
    "referent": (len(ReferentFeature),),
}


def write_weights(path: StrPath, arrays: Mapping[str, Floats], credit: str) -> None:
    weights = {name: np.asarray(arrays[name], np.float32) for name in SHAPES}
    write_archive(path, {"speakers": VERSION, "credit": credit, "names": _NAMES, **weights})


def read_weights(path: StrPath) -> dict[str, Floats]:
    """The arrays of SHAPES, or a ModelError."""
    state = read_archive(path)
    if state.value("speakers", int) != VERSION or state.value("names", dict) != _NAMES:
        raise state.damaged("its weights are for another version of corefx: reinstall corefx")
    return {name: state.array(name, np.float32, *shape) for name, shape in SHAPES.items()}


@cache
def shipped_weights() -> Weights:
    return Weights(**read_weights(PATH))
