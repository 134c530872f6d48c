"""The inputs of the first paper's pair extractors: spellings, TF-IDF vectors and overlaps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from corefx._core.document.lexicon import fold
from corefx._core.resolvers.conjunctions import ConjoinedFeatures
from corefx._core.resolvers.extractors import PaperFeatures
from corefx.base.archive import Section, State
from corefx.base.arrays import Floats, Hashes, Longs
from corefx.engine import PairGraph
from corefx.features.attributes import Attributes
from corefx.features.candidates import Lookup, Reach
from corefx.knowledge.keys import find_rows, is_vocabulary
from corefx.text.learning.privacy import MIN_DOCUMENTS
from corefx.text.token_facts import folded_hashes

N_WEIGHTS = 1 << 18
N_CONJUNCTIONS = 1 << 20
# The nearest earlier mention for each of a mention's words.
_OVERLAPPING = Reach(0, 0, [Lookup("words", "words", 8)])


@dataclass(frozen=True, eq=False)
class Rarity:
    """The inverse document frequency of each word of several documents. Row 0 is for the rest."""

    words: Hashes
    weights: Floats

    @classmethod
    def count(cls, corpus: Sequence[Attributes]) -> Self:
        seen = np.concatenate([np.unique(_words(mentions)) for mentions in corpus])
        words, counts = np.unique(seen.view(np.uint64), return_counts=True)
        is_kept = (counts >= MIN_DOCUMENTS) & (words > 0)
        words, counts = np.insert(words[is_kept], 0, 0), np.insert(counts[is_kept], 0, 0)
        return cls(words, (1 + np.log((1 + len(corpus)) / (1 + counts))).astype(np.float32))

    def tfidf(self, mentions: Attributes) -> tuple[Longs, Longs, Floats]:
        """Each mention's unit vector: where its terms start, the sorted terms, their weights."""
        words, term_of_token = np.unique(_words(mentions), return_inverse=True)
        lengths = mentions["end"] - mentions["start"]
        owner = np.repeat(mentions["index"], lengths)
        token = np.arange(len(owner)) + (mentions["end"] - np.cumsum(lengths))[owner]
        cells, counts = np.unique(owner * len(words) + term_of_token[token], return_counts=True)
        owner, terms = np.divmod(cells, len(words))
        weights = counts * self.weights[find_rows(self.words, words.view(np.uint64))][terms]
        weights /= np.sqrt(np.bincount(owner, weights**2))[owner]
        return owner.searchsorted(np.arange(len(mentions) + 1)), terms, weights.astype(np.float32)

    def _to_state(self) -> State:
        return {"words": self.words, "weights": self.weights}

    @classmethod
    def _from_state(cls, state: Section) -> Self:
        words = state.array("words", np.uint64, None)
        weights = state.array("weights", np.float32, len(words))
        if not is_vocabulary(words) or (weights < 1).any():
            raise state.damaged("the words must rise from 0, with weights of at least 1")
        return cls(words, weights)


def paper_features(mentions: Attributes, rarity: Rarity) -> PaperFeatures:
    """The features of every pair of mentions."""
    document, overlapping = mentions.document, _OVERLAPPING.candidates(mentions)
    closest_overlap = np.full(len(mentions), -1)
    np.maximum.at(closest_overlap, overlapping.second, overlapping.first)
    spellings = document.strings(document.form)
    text = fold("".join(spelling + " " for spelling in spellings))
    tokens = {
        "word": _words(mentions),
        "deprel": folded_hashes(document, document.deprel),
        "parent": document.parent,
        "letters": np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32),
        "letter_start": np.cumsum([0, *(len(spelling) + 1 for spelling in spellings)]),
    }
    return PaperFeatures(mentions, closest_overlap, tokens, rarity.tfidf(mentions), N_WEIGHTS)


def conjoined_features(mentions: Attributes, rarity: Rarity, graph: PairGraph) -> ConjoinedFeatures:
    """The features of a graph's pairs. A word that few training documents had is only its tag."""
    document, words = mentions.document, _words(mentions)
    tags = folded_hashes(document, document.upos) + folded_hashes(document, document.xpos)
    tokens = {
        "word": np.where(find_rows(rarity.words, words.view(np.uint64)) > 0, words, tags),
        "tag": tags,
        "deprel": folded_hashes(document, document.deprel),
        "parent": document.parent,
    }
    paper = paper_features(mentions, rarity)
    return ConjoinedFeatures(graph, paper, mentions, tokens, N_CONJUNCTIONS)


def _words(mentions: Attributes) -> Longs:
    return folded_hashes(mentions.document, mentions.document.form)
