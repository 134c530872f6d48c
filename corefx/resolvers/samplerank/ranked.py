"""The default source of pair scores: the likely links of a mention-ranking network."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from corefx._core.base.arena import Arena
from corefx._core.document.columns import nearest_mates
from corefx._core.ranking.links import N_CALIBRATIONS, Links
from corefx.base.archive import Section, State
from corefx.base.arrays import Floats, Ints, as_ints, renumber
from corefx.base.progress import Progress
from corefx.base.spool import select
from corefx.document.prediction import CandidateLinks
from corefx.engine import Decoded, PairFeatures, PairGraph
from corefx.features.attributes import Attributes, Layout, Records
from corefx.features.candidates import Reach
from corefx.features.declared.ranker import REACHES
from corefx.ranking.calibration import calibrate, uncalibrated
from corefx.ranking.folds import cross_fit
from corefx.ranking.ranker import (
    Ranker,
    RankerOptions,
    build_examples,
    comparisons_for,
    train_ranker,
)
from corefx.resolvers.samplerank.pairs import PairSource, ScoredPairs, Trial

_NUMBERS = ("min_probability", "threshold", "cost_bias")
_MIN_CANDIDATE_PROBABILITY = 0.005


@dataclass(frozen=True, eq=False)
class RankedLinks(PairSource):
    ranker: Ranker
    reaches: Mapping[str, Reach] = field(default_factory=REACHES.copy)
    """For each effort."""
    min_probability: float = 0.01
    """Links that are no likelier are dropped."""
    threshold: float = 0.3
    """The log-odds above which a link is worth making."""
    cost_bias: float = 0.8
    """The ranker's costs favour links over new entities by about this much."""
    calibration: Floats = field(default_factory=uncalibrated)

    takes_batches = True

    @classmethod
    def fit(
        cls,
        corpus: Sequence[Attributes],
        gold: Sequence[Ints],
        rng: np.random.Generator,
        progress: Progress,
        options: RankerOptions = RankerOptions(),  # noqa: B008
        start: RankedLinks | None = None,
    ) -> tuple[RankedLinks, list[ScoredPairs]]:
        """`start` is a source to continue from."""
        first = start.ranker if start else None
        comparisons = comparisons_for(corpus[0].layout, first)
        examples, scratch = build_examples(corpus, gold, comparisons), Arena()

        def train(kept: Sequence[int]) -> RankedLinks:
            own, is_held_out = select(examples, kept), len(kept) < len(examples)
            ranker = train_ranker(own, rng, comparisons, options, first, is_held_out=is_held_out)
            return replace(start, ranker=ranker) if start else cls(ranker)

        source, held_out_sources = cross_fit(
            train,
            [mentions.document.name for mentions in corpus],
            lambda done, total: progress("link ranker", done, total),
        )
        return source, [
            each.score(mentions, "high", scratch)
            for mentions, each in zip(corpus, held_out_sources, strict=True)
        ]

    def score(self, mentions: Records, effort: str, scratch: Arena) -> ScoredPairs:
        links = self.ranker.rank(mentions, self.reaches[effort], self.min_probability, scratch)
        graph = PairGraph(len(mentions), links.starts, links.first)
        return ScoredPairs(graph, links, links.scores - np.float32(self.threshold))

    def confidence(self, features: PairFeatures, decoded: Decoded) -> Floats:
        assert isinstance(features, Links)
        return features.confidence(
            decoded.labels, self.cost_bias, decoded.changes, self.calibration
        )

    def candidates(self, features: PairFeatures, changes: Floats) -> CandidateLinks:
        """A softmax over each mention's links and its being new, as in `confidence`.

        `changes` is what each link's cluster counts for or against it.
        """
        assert isinstance(features, Links)
        later = as_ints(np.repeat(np.arange(len(features.starts) - 1), np.diff(features.starts)))
        odds = np.exp(features.scores.astype(float) - self.cost_bias + changes.clip(max=0))
        shares = (odds / (1 + np.bincount(later, odds)[later])).astype(np.float32)
        is_kept = shares > _MIN_CANDIDATE_PROBABILITY
        return CandidateLinks(features.first[is_kept], later[is_kept], shares[is_kept])

    def calibrated(self, trials: Iterable[Trial]) -> Self:
        beliefs, kinds, outcomes = [], [], []
        raw = replace(self, calibration=uncalibrated())
        for mentions, features, decoded, gold in trials:
            mates = nearest_mates(decoded.labels)
            is_linked = mates >= 0
            links = np.where(decoded.links >= 0, decoded.links, mates)
            beliefs.append(raw.confidence(features, decoded))
            kinds.append(2 * mentions["form"] + is_linked)
            is_new = nearest_mates(renumber(gold)) < 0
            outcomes.append(np.where(is_linked, gold[links] == gold, is_new))
        rows = calibrate(
            np.concatenate(beliefs),
            np.concatenate(kinds),
            np.concatenate(outcomes),
            self.calibration,
        )
        return replace(self, calibration=rows)

    def explain(
        self, mentions: Attributes, weights: Floats, first: int, second: int
    ) -> list[tuple[str, float]]:
        return self.ranker.explain(mentions, first, second)

    def to_state(self) -> State:
        return {
            "ranker": self.ranker._to_state(),
            "reaches": {effort: reach.to_state() for effort, reach in self.reaches.items()},
            "calibration": self.calibration,
            **{name: getattr(self, name) for name in _NUMBERS},
        }

    @classmethod
    def from_state(cls, state: Section, layout: Layout) -> Self:
        stored = state.section("reaches")
        reaches = {effort: Reach.from_state(stored.section(effort)) for effort in REACHES}
        numbers = [state.value(name, float) for name in _NUMBERS]
        if max(map(abs, numbers)) > 100:
            raise state.damaged("a threshold is out of range")
        probability, threshold, bias = numbers
        calibration = state.array("calibration", np.float32, N_CALIBRATIONS, 2)
        ranker = Ranker._from_state(state.section("ranker"), layout)
        return cls(ranker, reaches, probability, threshold, bias, calibration)
