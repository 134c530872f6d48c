"""Learning a language's abbreviations, contractions and other token rules from a corpus."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import Generic, TypeVar

from corefx.document.document import EMPTY_NODE, NO_SPACE_AFTER, Document
from corefx.formats.conllu import multiword_tokens
from corefx.text.learning.privacy import MIN_DOCUMENTS, SMALL_CORPUS, number_documents
from corefx.text.tokenizer import ENGLISH_RULES, MAX_PARTS, TokenRules

_ABBREVIATION = re.compile(r"[^\W\d_]{1,6}(\.[^\W\d_]{1,3})*\.")
_HYPHENATED = re.compile(r"[^\W\d_]+-[^\W\d_]+")
_DECIMAL = re.compile(r"\d+,\d{1,2}")
# An enclitic is split off after this many letters that predict it: "ar" and "se" in "situarse".
_CONTEXT = 2
_MIN_ENCLITIC_WORDS = 3
_MIN_ENCLITIC_SHARE = 0.8
_MAX_OPENERS = 200
_MULTIWORD_TOKENS = "multiword_tokens"

Key = TypeVar("Key", bound=Hashable)


class _Tally(Generic[Key]):
    """How often each thing occurs, and in which documents."""

    def __init__(self) -> None:
        self.counts: Counter[Key] = Counter()
        self._documents: dict[Key, set[int]] = defaultdict(set)

    def add(self, key: Key, document: int) -> None:
        self.counts[key] += 1
        self._documents[key].add(document)

    def shared(self, n_documents: int) -> list[Key]:
        """Commonest first, without what would give a single document away."""
        return [
            key
            for key, count in self.counts.most_common()
            if len(self._documents[key]) >= MIN_DOCUMENTS
            or (n_documents < SMALL_CORPUS and count >= MIN_DOCUMENTS)
        ]


def without_source(document: Document) -> Document:
    """Of what the reader kept, only the multiword tokens stay, in `meta`."""
    meta = {_MULTIWORD_TOKENS: list(multiword_tokens(document)), **document.meta}
    return document.replace(source=None, meta=meta)


def learn_token_rules(documents: Sequence[Document]) -> TokenRules:
    """Rules that cut raw text as these documents, from `without_source`, were cut."""
    counts = _Counts(documents)
    titles, abbreviations, numbered = counts.abbreviations()
    hyphenated = sum(n for word, n in counts.words.items() if _HYPHENATED.fullmatch(word))
    return TokenRules(
        titles=titles,
        abbreviations=abbreviations,
        numbered=numbered,
        openers=counts.openers(),
        enclitics=counts.enclitics(),
        contractions=counts.contractions(),
        joins_hyphens=hyphenated > counts.n_split_hyphens,
        has_decimal_comma=any(map(_DECIMAL.fullmatch, counts.words)),
    )


class _Counts:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.words: Counter[str] = Counter()
        """Of the tokens that stand alone, as they are spelled."""
        self.n_split_hyphens = 0
        self._stopped = _Tally[str]()
        """The words with a full stop that is their own, or that ends no sentence."""
        self._before_capital: Counter[str] = Counter()
        self._at_end: Counter[str] = Counter()
        self._first = _Tally[str]()
        self._multiword = _Tally[tuple[str, ...]]()
        """Each as its spelling, and then its words."""
        numbers = number_documents(documents)
        self._n_documents = int(numbers.max(initial=0)) + 1
        first = 0
        for document in documents:
            self._add(document, numbers[first : first + len(document)].tolist())
            first += len(document)

    def _add(self, document: Document, number: list[int]) -> None:
        words = document.strings(document.form)
        is_alone = document.flags & EMPTY_NODE == 0
        for spelling, tokens in document.meta.get(_MULTIWORD_TOKENS, ()):
            is_alone[tokens] = False
            self._multiword.add((spelling, *(words[each] for each in tokens)), number[tokens[0]])
        self.words.update(document.strings(document.form[is_alone]))
        touches = document.flags & NO_SPACE_AFTER > 0
        is_hyphen = document.form == document.lexicon.find("-")
        self.n_split_hyphens += int((is_hyphen & (touches | ~touches.any())).sum())
        for start, end in pairwise(document.sentence_starts.tolist()):
            if words[start].istitle():
                self._first.add(words[start].lower(), number[start])
            for token, word, following in _stopped_words(words, start, end):
                self._stopped.add(word, number[token])
                self._before_capital[word] += following[:1].isupper()
                self._at_end[word] += not following

    def abbreviations(self) -> tuple[list[str], list[str], list[str]]:
        """Titles, other abbreviations, and those that are ordinary words too.

        English ones such as "Dr." and "Inc." travel, and stay unless the corpus has the plain word.
        """
        plain: Counter[str] = Counter()
        for word, count in self.words.items():
            plain[word.lower()] += count
        titles, others, numbered = (
            {word for word in words if not plain[word]}
            for words in (ENGLISH_RULES.titles, ENGLISH_RULES.abbreviations, ENGLISH_RULES.numbered)
        )
        for word in self._stopped.shared(self._n_documents):
            count = self._stopped.counts[word]
            for words in (titles, others, numbered):
                words.discard(word)
            # Where the corpus splits the stop off, `plain` counts the abbreviation too.
            if plain[word] + plain[f"{word}."] > 2 * count:
                numbered.add(word)
            elif 2 * self._before_capital[word] > count and not self._at_end[word]:
                titles.add(word)
            else:
                others.add(word)
        return sorted(titles), sorted(others), sorted(numbered)

    def openers(self) -> list[str]:
        """Words that have a capital at the start of a sentence, and seldom elsewhere."""
        return [
            word
            for word in self._first.shared(self._n_documents)
            if self.words[word] and self.words[word.title()] < 2 * self._first.counts[word]
        ][:_MAX_OPENERS]

    def contractions(self) -> list[list[str]]:
        """Each as its spelling and its words, also with a capital unless that is mostly a name."""
        found: dict[str, list[str]] = {}
        for spelling, *words in self._multiword.shared(self._n_documents):
            count = self._multiword.counts[spelling, *words]
            if count >= self.words[spelling] and len(words) <= MAX_PARTS:
                found.setdefault(spelling, words)
        for spelling, (first, *rest) in list(found.items()):
            if not self.words[spelling.capitalize()]:
                found.setdefault(spelling.capitalize(), [first.capitalize(), *rest])
        return [[spelling, *words] for spelling, words in found.items()]

    def enclitics(self) -> list[list[str]]:
        """Each as the letters before it, and itself."""
        hosts = Counter(
            (words[0][-_CONTEXT:], words[1])
            for spelling, *words in self._multiword.counts
            if len(words) == 2 and spelling == "".join(words) and spelling.islower()
        )
        plain = [word for word in self.words if word.islower()]
        return [
            list(pair)
            for pair, count in sorted(hosts.items())
            if count >= _MIN_ENCLITIC_WORDS
            and count
            >= _MIN_ENCLITIC_SHARE * (count + sum(w.endswith("".join(pair)) for w in plain))
        ]


def _stopped_words(words: list[str], start: int, end: int) -> Iterator[tuple[int, str, str]]:
    """A sentence's abbreviations: the token, its letters in lower case, and the next word."""
    while end > start and not any(map(str.isalnum, words[end - 1])):
        end -= 1
    for token in range(start, end):
        is_split = token + 1 < end and words[token + 1] == "."
        word = words[token] + "." * is_split
        is_initial = len(word) == 2 and word.isupper()
        if word.endswith(".") and _ABBREVIATION.fullmatch(word) and not is_initial:
            following = token + 1 + is_split
            yield token, word[:-1].lower(), words[following] if following < end else ""
