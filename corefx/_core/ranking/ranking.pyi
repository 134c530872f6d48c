from typing import final

import numpy as np

from corefx._core.engine.model.pairs import PairFeatures
from corefx._core.features.candidates import Finder
from corefx._core.features.comparisons import Comparer
from corefx._core.ranking.layers import Encoder
from corefx.base.arrays import Floats, Ints, Longs

GIST: np.dtype[np.void]
LINK_WEIGHTS: int
LINK_MEASURES: int

def assign_types(mentions: Longs, encoder: Encoder, output: Floats, n_types: int) -> None: ...
def vote_on_types(mentions: Longs, labels: Ints, n_types: int) -> Ints: ...

@final
class LinkScorer:
    def __init__(
        self,
        encoder: Encoder,
        comparer: Comparer,
        bases: Ints,
        outcomes: Floats,
        projections: Floats,
        outputs: Floats,
    ) -> None: ...
    def rank(self, finder: Finder, parent: Ints, as_earlier: Floats, faintest: float) -> Links: ...

@final
class Links(PairFeatures):
    def __init__(self, mentions: Longs, most_candidates: int) -> None: ...
    @property
    def starts(self) -> Longs: ...
    @property
    def first(self) -> Ints: ...
    @property
    def scores(self) -> Floats: ...
    def confidence(self, labels: Ints, bias: float) -> Floats: ...
