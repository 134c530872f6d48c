"""The inputs of the first paper's pair extractors: spellings, TF-IDF vectors and overlaps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from corefx._core.candidates import find_sharers
from corefx._core.extractors import PaperFeatures
from corefx._core.lexicon import fold
from corefx.archive import Section, State
from corefx.arrays import Floats, Hashes, Longs
from corefx.association.words import find_rows, is_vocabulary
from corefx.features.attributes import Attributes
from corefx.features.categories import Kind

N_WEIGHTS = 1 << 18


@dataclass(frozen=True, eq=False)
class Rarity:
    """The inverse document frequency of each training word. Row 0 is for all others."""

    words: Hashes
    weights: Floats

    @classmethod
    def count(cls, corpus: Sequence[Attributes]) -> Self:
        # Each document's blank last token gives the word 0, which unknown words share.
        seen = np.concatenate([np.unique(mentions.tokens.word) for mentions in corpus])
        words, counts = np.unique(seen.view(np.uint64), return_counts=True)
        counts[0] = 0
        return cls(words, (1 + np.log((1 + len(corpus)) / (1 + counts))).astype(np.float32))

    def tfidf(self, mentions: Attributes) -> tuple[Longs, Longs, Floats]:
        """Each mention's unit vector: where its terms start, the sorted terms, their weights."""
        words, term_of_token = np.unique(mentions.tokens.word, return_inverse=True)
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
    """The features of every pair of mentions, which need a `type` and a `likely_gender`."""
    tokens, words = mentions.tokens, mentions.bag("words")
    document = tokens.document
    spellings = document.strings(document.form)
    text = fold("".join(spelling + " " for spelling in spellings))
    mentions.add(
        is_name=mentions["kind"] == Kind.NAME,
        closest_overlap=find_sharers(words, words, 8).max(axis=1),
    )
    token_columns = {
        "word": tokens.word,
        "deprel": tokens.deprel,
        "parent": document.parent,
        "letters": np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32),
        "letter_start": np.cumsum([0, *(len(spelling) + 1 for spelling in spellings)]),
    }
    return PaperFeatures(mentions.columns, token_columns, rarity.tfidf(mentions), N_WEIGHTS)
