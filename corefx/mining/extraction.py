"""A worker's task: from a batch of articles to its markables and the pairs that pass."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from corefx._core.document.batch import Batch
from corefx._core.mining.numbering import Numbering
from corefx._core.mining.observations import observe
from corefx._core.mining.tokens import folded_spelling, folded_words, keep_rows
from corefx._core.text.categories import Kind
from corefx.base.arrays import Bools, Bytes, Hashes, Ints, Longs, as_ints
from corefx.base.errors import InputError
from corefx.document.batch import borrowed_batch, document_at
from corefx.features.attributes import Records, describe_batch
from corefx.features.filters import WINDOW_SENTENCES, Filter, make_sieve, window_sizes
from corefx.mining.affinity import list_choices
from corefx.mining.articles import Article
from corefx.mining.observations import Observations, count_articles
from corefx.text.language import other_language
from corefx.text.token_facts import word_lists
from corefx.text.tokenizer import tokenize_batch

if TYPE_CHECKING:
    from corefx.text.frontend import FrontEnd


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
    """The folded tokens, as places in `word_hashes`, with five zeros around each article."""
    choices: Ints
    """The stacked `Choices` of the pronouns, whose tokens are places in `words`."""
    # The batches of a version 1 journal lack the rest.
    foreign: Ints = field(default_factory=lambda: as_ints([]))
    """The articles, by their place in the batch, that are in another language."""
    languages: NDArray[np.str_] = field(default_factory=lambda: np.array([], dtype=np.str_))
    """Theirs."""
    observations: Observations | None = None


def extract(recipe: Recipe, articles: Sequence[Article]) -> Extract:
    """Find the markables of each article, and filter the pairs among them."""
    texts, damaged = {}, []
    for place, article in enumerate(articles):
        try:
            texts[place] = article.prose()
        except InputError:
            damaged.append(place)
    with borrowed_batch() as batch:
        foreign = _annotate(batch, recipe.front_end, texts)
        mentions = describe_batch(batch, None)
        observations = count_articles(observe(batch, word_lists(), mentions.rows))
        tokens, starts = folded_words(batch)
        document = np.repeat(np.arange(batch.n_docs), np.diff(batch.mention_starts()))
        kept = find_markables(mentions, starts[document])
        keep_rows(mentions.rows, kept)
        markables, document = Records(mentions.rows[: len(kept)], mentions.layout), document[kept]
        core, first_token = markables["core"], starts[document]
        head_hashes, first, heads = _distinct(tokens[first_token + core])
        # The first is the empty word, which no markable has.
        spelling = folded_spelling(batch, document[first[1:]], core[first[1:]])
    sentence = _far_apart(markables["sentence"], document)
    window = window_sizes(sentence)
    word_hashes, _, words = _distinct(tokens)
    return Extract(
        as_ints(damaged),
        head_hashes,
        spelling,
        heads,
        window,
        np.packbits(_pass(recipe, markables, window)),
        word_hashes,
        words.astype(np.min_scalar_type(len(word_hashes))),
        list_choices(markables, sentence, first_token),
        as_ints(list(foreign)),
        np.array(list(foreign.values()), dtype=np.str_),
        observations,
    )


def _annotate(batch: Batch, front_end: FrontEnd, texts: Mapping[int, str]) -> dict[int, str]:
    """Find the mentions of the texts in the front end's language, and the others' languages."""
    places, foreign = list(texts), {}
    for text in texts.values():
        batch.add_text(text)
    tokenize_batch(batch, front_end.token_rules)
    batch.find_heads()
    for index in front_end.doubtful_documents(batch, only_unparsed=False):
        document = document_at(batch, index, texts[places[index]])
        if language := other_language(document, front_end.language):
            foreign[places[index]] = language
            batch.drop(index)
    front_end.run(batch)
    batch.find_heads()
    return foreign


def find_markables(mentions: Records, first_token: Longs | int = 0) -> Longs:
    """The noun phrases among the mentions: for each head token, the largest.

    `first_token` is that of each mention's document, if there are several.
    """
    by_size = np.argsort(mentions["start"] - mentions["end"], kind="stable")
    heads = (first_token + mentions["head"])[by_size]
    largest: Longs = np.sort(by_size[Numbering().add(heads.view(np.uint64))[1]])
    return np.compress(mentions["kind"][largest] != Kind.OTHER_KIND, largest)


def _distinct(hashes: Hashes) -> tuple[Hashes, Longs, Ints]:
    """A vocabulary of these hashes, where each of its words first occurs, and their rows in it."""
    with_zero = np.append(np.uint64(0), hashes)
    numbers, first = Numbering().add(with_zero)
    order = with_zero[first].argsort()
    rows = np.empty(len(order), dtype=np.int32)
    rows[order] = np.arange(len(order))
    return with_zero[first[order]], first[order] - 1, rows[numbers[1:]]


def _far_apart(sentence: Longs, document: Longs) -> Longs:
    """Sentence numbers in which no window reaches from one document into another."""
    return document * (int(sentence.max(initial=0)) + WINDOW_SENTENCES + 1) + sentence


def _pass(recipe: Recipe, markables: Records, window: Ints) -> Bools:
    """The recipe's filters, then filter (v): a markable with a matching head keeps only that."""
    is_exempt = (markables["is_pronoun"] != 0) & (not recipe.match_pronouns)
    sieve = make_sieve(recipe.filters, markables)
    return sieve.window_passes(window, markables["core_word"], is_exempt.view(np.uint8))
