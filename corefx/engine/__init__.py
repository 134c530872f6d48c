"""The sampler and learner for any items. It sees numbers only, and checks them once."""

from corefx._core.engine.model.pairs import FeatureRows, PairFeatures, PairGraph, StoredPairs
from corefx.engine.decoding import Decoded, decode
from corefx.engine.learning import SIGNALS, TEMPERATURES, UPDATES, Learner, Learning, SignalChoice
from corefx.engine.model import AGGREGATES, Model, ModelLandscape, Problem
from corefx.engine.search import PROPOSERS, Landscape, ProposerChoice, Search, run, start_walk

__all__ = [
    "AGGREGATES",
    "PROPOSERS",
    "SIGNALS",
    "TEMPERATURES",
    "UPDATES",
    "Decoded",
    "FeatureRows",
    "Landscape",
    "Learner",
    "Learning",
    "Model",
    "ModelLandscape",
    "PairFeatures",
    "PairGraph",
    "Problem",
    "ProposerChoice",
    "Search",
    "SignalChoice",
    "StoredPairs",
    "decode",
    "run",
    "start_walk",
]
