"""The pair scores at `effort="max"`: the fast ranker's, corrected by the encoder's head."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from corefx._core.base.arena import Arena
from corefx._core.ranking.links import Links
from corefx.base.arrays import Floats, Ints, as_ints
from corefx.document.prediction import CandidateLinks
from corefx.document.repeats import digest
from corefx.encoder.links import (
    FAST_NUMBERS,
    SIMILARITIES,
    LinkEvidence,
    link_probabilities,
)
from corefx.encoder.network import Inputs, softmax
from corefx.encoder.passages import Passage
from corefx.encoder.reader import Reader
from corefx.encoder.transformer import Halves
from corefx.engine import Decoded, PairFeatures, PairGraph
from corefx.features.attributes import Attributes, Records, locate
from corefx.resolvers.samplerank.pairs import ScoredPairs
from corefx.resolvers.samplerank.ranked import RankedLinks

_MAX_SCORE = 40


class Ranked(NamedTuple):
    """The links of some documents, ordered by the later mention and then by the earlier."""

    members: Ints
    scores: Floats

    def likely(self, mentions: Records, min_probability: float, threshold: float) -> ScoredPairs:
        scores = np.minimum(self.scores, _MAX_SCORE)
        probabilities = link_probabilities(self.members[1], scores)
        is_kept = probabilities > min_probability
        first, second = map(as_ints, self.members[:, is_kept])
        starts = np.searchsorted(second, np.arange(len(mentions) + 1)).astype(np.int64)
        graph = PairGraph(len(mentions), starts, first)
        links = Links.scored(mentions.rows, starts, first, scores[is_kept], probabilities[is_kept])
        return ScoredPairs(graph, links, links.scores - np.float32(threshold))


@dataclass(frozen=True, eq=False, kw_only=True)
class EncodedLinks(RankedLinks):
    """Its inherited fields are the fast model's, and are all that `to_state` stores."""

    reader: Reader
    type_names: tuple[str, ...]
    """The fast model's."""
    read: Sequence[tuple[bytes, Sequence[Passage]]] = ()
    """The digest and the passages of each document of a batch that has mentions."""

    def score(self, mentions: Records, effort: str, scratch: Arena) -> ScoredPairs:
        """This also replaces the mentions' entity types with the head's."""
        edges = [*np.flatnonzero(mentions["index"] == 0).tolist(), len(mentions)]
        members, scores = [], []
        for (start, end), passages in zip(pairwise(edges), self._passages(mentions), strict=True):
            ranked = self._rank(Records(mentions.rows[start:end], mentions.layout), passages)
            members.append(start + ranked.members)
            scores.append(ranked.scores)
        ranked = Ranked(np.hstack(members), np.concatenate(scores))
        return ranked.likely(mentions, self.min_probability, self.reader.heads.link_threshold)

    def confidence(self, features: PairFeatures, decoded: Decoded) -> Floats:
        return self._beliefs.confidence(features, decoded)

    def candidates(self, features: PairFeatures, changes: Floats) -> CandidateLinks:
        return self._beliefs.candidates(features, changes)

    @property
    def _beliefs(self) -> RankedLinks:
        """The head learns with no costs, so its scores are plain log-odds."""
        return RankedLinks(self.ranker, cost_bias=0, calibration=self.reader.heads.calibration)

    def explain(
        self, mentions: Attributes, weights: Floats, first: int, second: int
    ) -> list[tuple[str, float]]:
        """The shares add up to the link's score. Only the two mentions' windows are encoded."""
        heads = self.reader.heads
        network = heads.ranker
        passages = self.reader.read(mentions.document, (first, second))
        evidence, parts, outputs = self._embed(mentions, passages)
        (passage,) = (each for each in passages if second in evidence.owned(each))
        pair = evidence.pairs(passage, as_ints([[first], [second]]))
        numbers, codes = (each[0] for each in pair.inputs())
        slope = network.weights["output"] * (
            network.hidden(parts, pair.members, pair.inputs())[0] > 0
        )
        by_number = numbers * (network.weights["tuple_dense"] @ slope)
        by_rank, *by_code = network.weights["tuple_table"][codes] @ slope
        ours, theirs = parts[:, first].astype(np.float32), parts[:, second].astype(np.float32)
        outcomes = codes[1:] - heads.features.bases()[:-1]
        compared = zip(heads.features.comparisons, outcomes.tolist(), by_code, strict=True)
        shares = [
            ("the fast ranker's score", pair.offsets[0] + by_number[FAST_NUMBERS].sum() + by_rank),
            ("encoder: attention between the two", by_number[SIMILARITIES.stop :].sum()),
            ("encoder: similar in meaning", by_number[SIMILARITIES].sum()),
            ("encoder: how the two fit", ours[-2] * theirs[-1] @ slope),
            ("the antecedent itself", ours[0] @ slope),
            ("the anaphor itself", theirs[1] @ slope + outputs[second, 0]),
            *((each.phrase(outcome), share) for each, outcome, share in compared if outcome > 0),
            *self.ranker._applied_rules(mentions, first, second),
        ]
        return [(name, float(share)) for name, share in shares if share]

    def _passages(self, mentions: Records) -> Sequence[Sequence[Passage]]:
        if not isinstance(mentions, Attributes):
            return [passages for _, passages in self.read]
        return [
            dict(self.read).get(digest(mentions.document)) or self.reader.read(mentions.document)
        ]

    def _embed(
        self, mentions: Records, passages: Sequence[Passage]
    ) -> tuple[LinkEvidence, Halves, Floats]:
        heads = self.reader.heads
        network = heads.ranker
        evidence = LinkEvidence(mentions, self.ranker, heads.features, heads.projection)
        parts = np.zeros((4, len(mentions), len(network.weights["output"])), dtype=np.float16)
        outputs = np.zeros((len(mentions), 1 + len(heads.type_names)), dtype=np.float32)
        for passage in passages:
            if len(owned := evidence.owned(passage)):
                numbers, codes = evidence.items(passage, owned)
                units = network.units(Inputs(numbers.astype(np.float32), codes))
                parts[:, owned], outputs[owned] = network.embed(units)
        return evidence, parts, outputs

    def _rank(self, mentions: Records, passages: Sequence[Passage]) -> Ranked:
        network = self.reader.heads.ranker
        evidence, parts, outputs = self._embed(mentions, passages)
        members, scores = [], []
        for passage in passages:
            if len(owned := evidence.owned(passage)):
                pairs = evidence.pairs(passage, evidence.candidates(owned))
                hidden = network.hidden(parts, pairs.members, pairs.inputs())
                own = network.scores(hidden, outputs, pairs.members)
                members.append(pairs.members)
                scores.append(own + pairs.offsets + pairs.bonuses)
        self._assign_types(mentions, outputs[:, 1:])
        joined = np.hstack(members)
        order = np.lexsort(joined)
        return Ranked(joined[:, order], np.concatenate(scores)[order])

    def _assign_types(self, mentions: Records, scores: Floats) -> None:
        """As `TypeClassifier.assign` does, for the tallies and the vote."""
        known = self.reader.heads.type_names
        if not known or set(known) != set(self.type_names):
            return
        beliefs = softmax(scores)[:, [known.index(name) for name in self.type_names]]
        axes = locate(mentions.layout, "type_vector", "vector").offset
        mentions.rows[:, axes : axes + len(known)] = 127 * np.sqrt(beliefs)
        mentions.rows[:, locate(mentions.layout, "type", "column").offset] = 1 + beliefs.argmax(
            axis=1
        )
