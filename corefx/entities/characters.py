"""The search for a document's characters: the first paper's walk, over the variants of names."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path

import numpy as np

from corefx._core.engine.search.proposers import AdaptiveSplitMerge
from corefx._core.engine.search.sampler import Walk
from corefx._core.entities.characters import NameClusterer
from corefx._core.entities.namesets import FEATURES, NameSets
from corefx.base.arrays import Floats, Ints
from corefx.base.errors import ModelError
from corefx.engine import run

WEIGHTS = Path(__file__).parents[1] / "models" / "characters.json"
VERSION = 1
MIN_MENTIONS = 30
"""A group of variants with fewer is left as greedy merging has it: a walk would not repay its
set-up."""

_STEPS_A_VARIANT = 60
_TEMPERATURES = 1.0, 0.1
_ADAPTATION_RATE = 0.3
_LEAST_AFFINITY = -8


def seeded_proposer(factor: NameSets) -> AdaptiveSplitMerge:
    affinities = factor.pair_scores().clip(_LEAST_AFFINITY, -_LEAST_AFFINITY)
    return AdaptiveSplitMerge(factor.n_items, _ADAPTATION_RATE, affinities)


def search(factor: NameSets, greedy: Ints) -> Ints:
    """The best partition that an annealed walk from the greedy one meets."""
    steps, (first, last) = _STEPS_A_VARIANT * factor.n_items, _TEMPERATURES
    walk = Walk(factor, seeded_proposer(factor), 0)
    walk.temperature, walk.cooling = first, (last / first) ** (1 / steps)
    walk.place(greedy)
    run(walk, steps)
    return walk.best_labels()


def shipped_weights() -> Floats:
    stored = json.loads(WEIGHTS.read_bytes())
    if stored["version"] != VERSION:
        raise ModelError(f"{WEIGHTS}: it is for another version of corefx: reinstall corefx")
    return np.array([stored["weights"][name] for name in FEATURES], dtype=np.float32)


@cache
def name_clusterer() -> NameClusterer:
    return NameClusterer(shipped_weights(), search, MIN_MENTIONS)
