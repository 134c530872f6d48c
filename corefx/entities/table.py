"""The entity table's pass over a document, with the word lists that it reads."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np

from corefx._core.document.lexicon import string_hash
from corefx._core.entities.lists import ENTITY_WORD, Address, EntityWords, NameWord, Usage
from corefx._core.entities.table import EntityTable
from corefx.entities.characters import name_clusterer
from corefx.text.english import entities as english
from corefx.text.english import usage

_NAME_WORDS: dict[NameWord, Iterable[str]] = {
    NameWord.TITLE: usage.ROLES | usage.COURTESY_TITLES,
    NameWord.MALE_TITLE: english.MALE_TITLES.split(),
    NameWord.FEMALE_TITLE: english.FEMALE_TITLES.split(),
    NameWord.MARRIED_TITLE: english.MARRIED_TITLES.split(),
    NameWord.UNMARRIED_TITLE: english.UNMARRIED_TITLES.split(),
    NameWord.SUFFIX: english.SUFFIXES.split(),
    NameWord.LEGAL_FORM: english.LEGAL_FORMS.split(),
    NameWord.JOINER: [*english.JOINERS.split(), *usage.NAME_PARTICLES],
    NameWord.ALIAS_CUE: english.ALIAS_CUES.split(),
    NameWord.LOOSE_CUE: english.LOOSE_CUES.split(),
    NameWord.QUALIFIER: english.QUALIFIERS.split(),
}
_ADDRESSES: dict[Address, Iterable[str]] = {
    Address.RANK: _NAME_WORDS[NameWord.TITLE],
    Address.HONORIFIC: (english.MALE_TITLES + english.FEMALE_TITLES).split(),
    Address.FAMILIAR: english.FAMILIAR_TITLES.split(),
    Address.MISTER: english.MISTERS.split(),
    Address.MISSUS: english.MARRIED_TITLES.split(),
    Address.MISS: english.UNMARRIED_TITLES.split(),
}
_USAGES: dict[Usage, Iterable[str]] = {
    Usage.WEATHER_VERB: usage.WEATHER_VERBS,
    Usage.WEATHER_OR_TIME: usage.WEATHER_AND_TIME,
    Usage.MEASURE: usage.MEASURES,
    Usage.CLAUSE_VERB: usage.CLAUSE_VERBS,
    Usage.INFINITIVE_VERB: usage.INFINITIVE_VERBS,
    Usage.OBJECT_VERB: usage.OBJECT_VERBS,
    Usage.CLAUSE_OPENER: usage.CLAUSE_OPENERS - {"because", "when", "where", "if"},
    Usage.INFINITIVE_MARK: ["to"],
    Usage.FREE_PREPOSITION: english.FREE_PREPOSITIONS.split(),
    Usage.SUBJECT_CONTROL: english.SUBJECT_CONTROL_VERBS.split(),
    Usage.RELATIVE_PRONOUN: english.RELATIVE_PRONOUNS.split(),
    Usage.EQUATES: english.EQUATING_WORDS.split(),
}


def _cells() -> Iterator[tuple[str, str, int]]:
    """Each is a word, a field of ENTITY_WORD, and its value. A later one replaces an earlier."""
    ranks = {number: rank.split("/") for number, rank in enumerate(english.RANKS.split(), 1)}
    titles: dict[str, Mapping[Any, Iterable[str]]]
    titles = {"name_word": _NAME_WORDS, "address": _ADDRESSES, "rank": ranks}
    for field, lists in titles.items():
        for value, words in lists.items():
            yield from ((form, field, value) for word in words for form in (word, f"{word}."))
    bits: defaultdict[str, int] = defaultdict(int)
    for bit, words in _USAGES.items():
        for word in words:
            bits[word] |= bit
    yield from ((word, "usage", value) for word, value in bits.items())
    for number, line in enumerate(english.CONTRASTS.strip().splitlines(), 1):
        for member, synonyms in enumerate(line.split(), 1):
            for word in synonyms.split("/"):
                yield from ((word, "contrast_set", number), (word, "contrast_member", member))
    seen = set()
    for number, group in enumerate(re.split(r"[|\n]", english.NICKNAMES.strip()), 1):
        names, nicknames = group.split(":")
        yield from ((name, "nickname_of", number) for name in names.split())
        for word in nicknames.split():
            yield word, "also_nickname_of" if word in seen else "nickname_of", number
            yield word, "is_nickname", True
            seen.add(word)


@cache
def entity_words() -> EntityWords:
    cells = list(_cells())
    row_of = {word: row for row, word in enumerate(["", *sorted({word for word, *_ in cells})])}
    rows = np.zeros(len(row_of), dtype=ENTITY_WORD)
    columns = {field: rows[field] for field in ENTITY_WORD.names or ()}
    for word, field, value in cells:
        columns[field][row_of[word]] = value
    return EntityWords(np.array(list(map(string_hash, row_of)), dtype=np.uint64), rows)


@cache
def entity_table() -> EntityTable:
    return EntityTable(entity_words(), name_clusterer())
