"""A worker's task: from a batch of articles to its markables and the pairs that pass."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from corefx._core.document.lexicon import Lexicon, fold
from corefx._core.knowledge.counts import pair_keys
from corefx._core.text.categories import Kind
from corefx.base.arrays import Bools, Bytes, Hashes, Ints, as_ints
from corefx.base.errors import InputError
from corefx.document.document import Document
from corefx.features.attributes import Attributes, describe
from corefx.features.filters import Filter, make_sieve, window_sizes
from corefx.knowledge.margins import Vocabulary
from corefx.knowledge.words import find_rows
from corefx.mining.affinity import REACH, Choices, list_choices
from corefx.mining.articles import Article
from corefx.text.tokenizer import tokenize

if TYPE_CHECKING:
    from corefx.text.frontend import FrontEnd

# Blank tokens after each article, so that no word has a context in the next one.
_PADDING = np.zeros(5, dtype=np.uint64)


@dataclass(frozen=True)
class Recipe:
    """All that decides what is extracted from a text."""

    front_end: FrontEnd
    filters: tuple[Filter, ...]
    match_pronouns: bool


@dataclass(frozen=True, eq=False)
class Extract:
    """What is kept of a batch. A pair takes one bit, so this is cheap to send and to store."""

    damaged: Ints
    """The articles, by their place in the batch, whose markup could not be stripped."""
    head_hashes: Hashes
    head_spelling: Bytes
    heads: Ints
    """The head word of each markable, as a place in `head_hashes`."""
    window: Ints
    """How many markables before each one are its candidates."""
    passes: Bytes
    """A bit for each candidate of each markable in turn: whether the pair passes the filters."""
    word_hashes: Hashes
    words: NDArray[np.unsignedinteger[Any]]
    """The folded tokens, as places in `word_hashes`."""
    choices: Ints
    """The stacked `Choices` of the pronouns, whose tokens are places in `words`."""

    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.head_hashes, self.head_spelling)

    def keys(self, vocabulary: Vocabulary) -> Hashes:
        """The key of each pair that passes, in a vocabulary that has all the heads."""
        passes = np.unpackbits(self.passes, count=int(self.window.sum(dtype=np.int64)))
        return pair_keys(vocabulary.rows(self.head_hashes)[self.heads], self.window, passes)

    def numbered(self, words: Hashes) -> tuple[Ints, Choices]:
        """The tokens and the pronouns' choices, as rows of a vocabulary of words."""
        tokens = find_rows(words, self.word_hashes)[self.words]
        trait, first, last, placement = self.choices
        return tokens, Choices(trait[:, :1].copy(), tokens[first], tokens[last], placement.copy())


def extract(recipe: Recipe, articles: Sequence[Article]) -> Extract:
    """Find the markables of each article, and filter the pairs among them."""
    documents, damaged, offset = [], [], 0
    for place, article in enumerate(articles):
        try:
            text = article.prose()
        except InputError:
            damaged.append(place)
        else:
            documents.append(tokenize(text))
    # A stage at a time, so that its weights stay in the cache.
    for stage in (recipe.front_end.annotate, recipe.front_end.detect):
        documents = list(map(stage, documents))
    heads: list[str] = []
    window, passes = [np.zeros(0, dtype=np.int32)], [np.zeros(0, dtype=bool)]
    words, choices = [_PADDING], [np.zeros((len(Choices._fields), 0, REACH), dtype=np.int32)]
    for document in documents:
        markables = find_markables(document)
        offset += len(words[-1])
        heads += document.strings(document.form[markables["core"]])
        window.append(window_sizes(markables["sentence"]))
        passes.append(_pass(recipe, markables, window[-1]))
        choices.append(list_choices(markables, offset))
        words.append(np.append(document.lexicon.hashes(folded=True)[document.form], _PADDING))
    word_hashes, word_places = np.unique(np.concatenate(words), return_inverse=True)
    spellings = Lexicon()
    spelled = spellings.add_all(heads)
    vocabulary = Vocabulary.of(map(fold, spellings.strings()))
    return Extract(
        as_ints(damaged),
        vocabulary.hashes,
        vocabulary.spelling,
        vocabulary.rows(spellings.hashes(folded=True))[spelled],
        np.concatenate(window),
        np.packbits(np.concatenate(passes)),
        word_hashes,
        word_places.astype(np.min_scalar_type(len(word_hashes))),
        np.concatenate(choices, axis=1),
    )


def find_markables(document: Document) -> Attributes:
    """The noun phrases among the mentions: for each head token, the largest."""
    mentions = describe(document)
    by_size = np.argsort(mentions["start"] - mentions["end"], kind="stable")
    largest = np.sort(by_size[np.unique(mentions["head"][by_size], return_index=True)[1]])
    kept = largest[mentions["kind"][largest] != Kind.OTHER_KIND]
    return mentions.select(kept)


def _pass(recipe: Recipe, markables: Attributes, window: Ints) -> Bools:
    """The recipe's filters, then filter (v): a markable with a matching head keeps only that."""
    is_exempt = (markables["is_pronoun"] != 0) & (not recipe.match_pronouns)
    sieve = make_sieve(recipe.filters, markables)
    return sieve.window_passes(window, markables["core_word"], is_exempt.view(np.uint8))
