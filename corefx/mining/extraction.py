"""A worker's task: from a batch of articles to its markables and the pairs that pass."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from corefx._core.document.lexicon import Lexicon, fold
from corefx._core.knowledge.counts import pair_keys
from corefx._core.mining.observations import observe
from corefx._core.text.categories import Kind
from corefx.base.arrays import Bools, Bytes, Hashes, Ints, as_ints
from corefx.base.errors import InputError
from corefx.document.batch import borrowed_batch, document_at
from corefx.features.attributes import Attributes, describe_batch
from corefx.features.filters import Filter, make_sieve, window_sizes
from corefx.knowledge.keys import find_rows
from corefx.knowledge.margins import Vocabulary
from corefx.mining.affinity import REACH, Choices, list_choices
from corefx.mining.articles import Article
from corefx.mining.observations import Observations, count_articles
from corefx.text.language import other_language
from corefx.text.token_facts import word_lists
from corefx.text.tokenizer import tokenize_batch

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
    # The batches of a version 1 journal lack the rest.
    foreign: Ints = field(default_factory=lambda: as_ints([]))
    """The articles, by their place in the batch, that are in another language."""
    languages: NDArray[np.str_] = field(default_factory=lambda: np.array([], dtype=np.str_))
    """Theirs."""
    observations: Observations | None = None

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
    texts, damaged, offset = {}, [], 0
    for place, article in enumerate(articles):
        try:
            texts[place] = article.prose()
        except InputError:
            damaged.append(place)
    described, observations, foreign = _analyse(recipe.front_end, texts)
    heads: list[str] = []
    window, passes = [np.zeros(0, dtype=np.int32)], [np.zeros(0, dtype=bool)]
    words, choices = [_PADDING], [np.zeros((len(Choices._fields), 0, REACH), dtype=np.int32)]
    for mentions in described:
        markables, document = find_markables(mentions), mentions.document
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
        as_ints(list(foreign)),
        np.array(list(foreign.values()), dtype=np.str_),
        observations,
    )


def _analyse(
    front_end: FrontEnd, texts: Mapping[int, str]
) -> tuple[list[Attributes], Observations, dict[int, str]]:
    """The mentions of the texts in the front end's language, and the languages of the others."""
    places, sources, foreign = list(texts), list(texts.values()), {}
    with borrowed_batch() as batch:
        for text in sources:
            batch.add_text(text)
        tokenize_batch(batch, front_end.token_rules)
        batch.find_heads()
        for index in front_end.doubtful_documents(batch, only_unparsed=False):
            document = document_at(batch, index, sources[index])
            if language := other_language(document, front_end.language):
                foreign[places[index]] = language
                batch.drop(index)
        front_end.run(batch)
        batch.find_heads()
        records = describe_batch(batch, None)
        by_document = np.split(records.rows, batch.mention_starts()[1:-1])
        described = [
            Attributes(by_document[index], records.layout, document_at(batch, index, text))
            for index, text in enumerate(sources)
            if places[index] not in foreign
        ]
        return described, count_articles(observe(batch, word_lists(), records.rows)), foreign


def find_markables(mentions: Attributes) -> Attributes:
    """The noun phrases among the mentions: for each head token, the largest."""
    by_size = np.argsort(mentions["start"] - mentions["end"], kind="stable")
    largest = np.sort(by_size[np.unique(mentions["head"][by_size], return_index=True)[1]])
    kept = largest[mentions["kind"][largest] != Kind.OTHER_KIND]
    return mentions.select(kept)


def _pass(recipe: Recipe, markables: Attributes, window: Ints) -> Bools:
    """The recipe's filters, then filter (v): a markable with a matching head keeps only that."""
    is_exempt = (markables["is_pronoun"] != 0) & (not recipe.match_pronouns)
    sieve = make_sieve(recipe.filters, markables)
    return sieve.window_passes(window, markables["core_word"], is_exempt.view(np.uint8))
