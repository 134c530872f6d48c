"""The ranker's head: the evidence on each mention's few likeliest links, the encoder's among it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefx._core.base.arena import Arena
from corefx.base.arrays import Bools, Bytes, Floats, Ints, Longs, as_ints
from corefx.encoder.network import Inputs, Sizes, coded
from corefx.encoder.passages import STEPS_PER_NAT, Passage, Projection
from corefx.encoder.transformer import Halves
from corefx.features.attributes import Records
from corefx.features.declared.ranker import TRAINING_REACH
from corefx.features.templates import Comparison, compile_comparisons
from corefx.ranking.ranker import Ranker

MENTION_COLUMNS = (
    *("form", "type", "number", "likely_gender", "entity_class", "role", "referent", "part"),
    *("is_possessive", "is_reflexive", "is_coordinated", "is_nested", "has_copula"),
    *("length", "tail_length", "has_speaker", "is_quoted", "is_name_part", "is_dummy"),
    *("key_last_seen", "key_before", "key_after", "namesakes", "rivals", "times_subject"),
)
FAST_SHARE = 0.5
"""The head corrects this share of the fast ranker's score."""
MAX_CANDIDATES = 16
FAST_NUMBERS = slice(0, 6)
SIMILARITIES = slice(6, 9)

_N_VALUES = 20
_N_FAST_CANDIDATES = 12
# How many mentions back a noun looks for those of like meaning.
_SIMILARITY_REACH = 500
_SKETCH_WIDTH = 128
_MAX_FAST_SCORE = 12
_UNREACHED_SCORE = -8
_TYPICAL_NATS = 7


class Features(NamedTuple):
    """The attributes and comparisons of the fast model that the head reads."""

    columns: tuple[str, ...]
    comparisons: tuple[Comparison, ...]

    def bases(self) -> Longs:
        """Where each comparison's outcomes start in the table, after the candidates' ranks."""
        sizes = [len(comparison.outcomes) for comparison in self.comparisons]
        return np.cumsum([2 + _N_FAST_CANDIDATES, *sizes])

    def sizes(self, width: int, attention_heads: int, n_types: int) -> Sizes:
        n_numbers = SIMILARITIES.stop + 1 + 2 * attention_heads
        n_codes = 1 + _N_VALUES * len(self.columns)
        return Sizes(2, 2 * width, n_codes, n_numbers, int(self.bases()[-1]), n_types)


class Pairs(NamedTuple):
    """Candidate links, ordered by the later mention and then by the earlier."""

    members: Ints
    """Rows of the earlier and the later mention."""
    numbers: Floats
    codes: NDArray[np.uint16]
    attention: Bytes
    """Both ways; all 0 unless one window holds both mentions."""
    offsets: Floats
    """What the network's scores are added to."""
    bonuses: Floats
    """Of the fast ranker's rules. They are no more part of training here than there."""

    def inputs(self) -> Inputs:
        is_seen = self.attention.any(axis=1, keepdims=True)
        attention = self.attention * np.float32(-0.5 / STEPS_PER_NAT)
        attention += is_seen * np.float32(0.5 * _TYPICAL_NATS)
        return Inputs(np.hstack([self.numbers, is_seen, attention]), self.codes)


class LinkEvidence:
    """One document's. Every passage goes through `items` before any goes through `pairs`."""

    def __init__(
        self, mentions: Records, ranker: Ranker, features: Features, projection: Projection
    ) -> None:
        self._mentions = mentions
        self._features = features
        self._rules = ranker.rules
        asked = [*features.comparisons, *(rule.comparison for rule in ranker.rules)]
        self._comparer = compile_comparisons(asked, mentions.layout)
        self._fast = ranker.rank(mentions, replace(TRAINING_REACH, horizon=3000), -1, Arena())
        self._start, self._end, self._head = (mentions[name] for name in ("start", "end", "head"))
        self._is_noun = mentions["is_pronoun"] == 0
        self._n_lower = projection.lower.shape[1]
        width = min(_SKETCH_WIDTH, self._n_lower)
        self._sketches = np.zeros((3, len(mentions), width), dtype=np.float16)

    def owned(self, passage: Passage) -> Ints:
        """The mentions whose heads are new in a passage."""
        return as_ints(np.flatnonzero((self._head >= passage.start) & (self._head < passage.end)))

    def items(self, passage: Passage, owned: Ints) -> tuple[Halves, NDArray[np.uint16]]:
        """The vectors of some mentions' heads and spans, and their codes."""
        vectors = passage.vectors.astype(np.float32)
        start, end = (edge[owned, None] - passage.context for edge in (self._start, self._end))
        tokens = np.arange(len(vectors))
        shares = ((tokens >= start) & (tokens < end)).astype(np.float32)
        means = shares / shares.sum(axis=1, keepdims=True) @ vectors
        core = self._mentions.at(owned, "core").clip(passage.context, passage.end - 1)
        heads = (vectors[self._head[owned] - passage.context] + vectors[core - passage.context]) / 2
        for sketches, source in zip(
            self._sketches, (heads, heads[:, self._n_lower :], means), strict=True
        ):
            leading = source[:, : sketches.shape[1]]
            sketches[owned] = leading / (np.linalg.norm(leading, axis=1, keepdims=True) + 1e-6)
        columns = [(self._mentions.at(owned, name), _N_VALUES) for name in self._features.columns]
        return np.hstack([heads, means]).astype(np.float16), coded(columns)

    def candidates(self, owned: Ints) -> Ints:
        """The fast ranker's best links of some mentions, and for nouns the most similar nouns."""
        first, second, scores = self._fast_links(owned)
        is_kept = _ranks(second, scores) < _N_FAST_CANDIDATES
        first, second = first[is_kept], second[is_kept]
        low, high = max(owned[0] - _SIMILARITY_REACH, 0), owned[-1] + 1
        near = self._sketches[:, low:high].astype(np.float32)
        cosines = (near[:, owned - low] @ near.transpose(0, 2, 1)).sum(axis=0)
        earlier = np.arange(low, high)
        is_open = (earlier < owned[:, None]) & self._is_noun[earlier] & self._is_noun[owned, None]
        is_near = first >= low
        is_open[np.searchsorted(owned, second[is_near]), first[is_near] - low] = False
        order = np.argsort(np.where(is_open, -cosines, np.inf), axis=1, kind="stable")
        best = order[:, : MAX_CANDIDATES - _N_FAST_CANDIDATES]
        rows, places = np.nonzero(np.take_along_axis(is_open, best, axis=1))
        first = np.concatenate([first, low + best[rows, places]])
        second = np.concatenate([second, owned[rows]])
        return as_ints([first, second])[:, np.lexsort([first, second])]

    def pairs(self, passage: Passage, members: Ints) -> Pairs:
        """The evidence on links whose later mentions a passage owns."""
        first, second = map(as_ints, members)
        outcomes, bonuses = self._compare(first, second)
        fast, ranks = self._fast_numbers(first, second, bonuses)
        ours, theirs = (self._sketches[:, each].astype(np.float32) for each in (first, second))
        cosines = np.einsum("kpd,kpd->pk", ours, theirs)
        codes = np.where(outcomes > 0, outcomes + self._features.bases()[:-1].astype(np.uint16), 0)
        is_seen = np.isin(self._head[members], passage.heads).all(axis=0)
        earlier, later = (
            np.searchsorted(passage.heads, self._head[each[is_seen]]) for each in (first, second)
        )
        attention = np.zeros((len(first), 2 * passage.attention.shape[2]), dtype=np.uint8)
        attention[is_seen] = np.hstack(
            [passage.attention[later, earlier], passage.attention[earlier, later]]
        )
        return Pairs(
            as_ints(members),
            np.hstack([fast, 3 * cosines]).astype(np.float32),
            np.column_stack([1 + ranks, codes]).astype(np.uint16),
            attention,
            (4 * FAST_SHARE * fast[:, 0]).astype(np.float32),
            bonuses,
        )

    def _compare(self, first: Ints, second: Ints) -> tuple[Bytes, Floats]:
        """The outcomes of the head's comparisons, and the sum of the rules' bonuses."""
        codes = self._comparer.run(self._mentions.rows, as_ints(first), as_ints(second))
        outcomes, of_rules = np.hsplit(codes, [len(self._features.comparisons)])
        applies = of_rules == [rule.code for rule in self._rules]
        return outcomes, applies @ np.array([rule.bonus for rule in self._rules], np.float32)

    def _fast_links(self, later: Ints) -> tuple[Ints, Ints, Floats]:
        starts = self._fast.starts
        counts = starts[later + 1] - starts[later]
        pairs = np.arange(counts.sum()) + (starts[later] - np.cumsum(counts) + counts).repeat(
            counts
        )
        return self._fast.first[pairs], later.repeat(counts), self._fast.scores[pairs]

    def _fast_numbers(self, first: Ints, second: Ints, bonuses: Floats) -> tuple[Floats, Longs]:
        """What the fast ranker has learned of each link, beside its rivals, and its rank."""
        later, row = np.unique(second, return_inverse=True)
        all_first, all_second, with_rules = self._fast_links(later)
        learned = with_rules - self._compare(all_first, all_second)[1]
        learned = learned.clip(-_MAX_FAST_SCORE, _MAX_FAST_SCORE)
        groups = np.searchsorted(later, all_second)
        best = np.full(len(later), _UNREACHED_SCORE, dtype=np.float32)
        np.maximum.at(best, groups, learned)
        total = 1 + np.bincount(groups, np.exp(learned), len(later))
        size = np.int64(len(self._mentions))
        place, is_reached = _find(all_second * size + all_first, second * size + first)
        own = np.append(learned, np.float32(_UNREACHED_SCORE))[place]
        ranks = np.append(_ranks(all_second, learned), _N_FAST_CANDIDATES)[place]
        best, total = best[row], total[row]
        columns = (
            own / 4,
            (own - best) / 4,
            best / 4,
            2 * np.exp(own) / total,
            2 / total,
            is_reached,
        )
        return np.column_stack(columns).astype(np.float32), ranks.clip(max=_N_FAST_CANDIDATES)


def _ranks(groups: Ints, scores: Floats) -> Longs:
    """Each score's rank from the top of its group. The groups must be in order."""
    ranks = np.empty(len(groups), dtype=np.int64)
    ranks[np.lexsort([-scores, groups])] = np.arange(len(groups)) - np.searchsorted(groups, groups)
    return ranks


def _find(keys: NDArray[Any], wanted: NDArray[Any]) -> tuple[Longs, Bools]:
    """Where each wanted key is, or else the number of keys."""
    order = np.append(np.argsort(keys, kind="stable"), len(keys))
    place = order[np.searchsorted(keys[order[:-1]], wanted)]
    is_found = np.append(keys, -1)[place] == wanted
    return np.where(is_found, place, len(keys)), is_found


def link_probabilities(later: Ints, scores: Floats) -> Floats:
    """The softmax over each mention's links and its being new, which scores 0."""
    odds = np.exp(scores.clip(-40, 40).astype(np.float64))
    return np.asarray(odds / (1 + np.bincount(later, odds)[later]), dtype=np.float32)


def join_pairs(chunks: Sequence[Pairs]) -> Pairs:
    members = np.hstack([chunk.members for chunk in chunks])
    order = np.lexsort(members)
    _, *columns = zip(*chunks, strict=True)
    return Pairs(members[:, order], *(np.concatenate(column)[order] for column in columns))
