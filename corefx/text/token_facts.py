"""The strings that give a token a category: tags, relations, features and English words."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

import numpy as np

from corefx._core.document.lexicon import string_hash
from corefx._core.text.categories import Form, Gender, Mark, Number, Role, WordClass
from corefx._core.text.tokenfacts import LISTED, WordLists
from corefx.base.arrays import Ints, Longs
from corefx.document.document import Document
from corefx.text.english import words as english_words

_ROLES = {
    Role.SUBJECT: "nsubj nsubj:pass nsubj:outer nsubj:cop csubj csubj:pass csubj:outer",
    Role.OBJECT: "obj iobj",
    Role.OBLIQUE: "obl obl:agent obl:arg obl:unmarked obl:tmod obl:npmod",
    Role.POSSESSOR: "nmod:poss det:poss",
    Role.NOUN_MODIFIER: "nmod nmod:unmarked nmod:tmod nmod:npmod",
    Role.COMPOUND: "compound nmod:desc",
    Role.APPOSITION: "appos",
    Role.CONJUNCT: "conj",
    Role.COMPLEMENT: "xcomp ccomp",
    Role.VOCATIVE: "vocative",
    Role.FLAT: "flat flat:name",
    Role.DETERMINER: "det",
    Role.CASE: "case mark",
    Role.COPULA: "cop",
    Role.MODIFIER: "amod nummod",
}
_MARKS = {
    Mark.OPENS: "“ `` « „",
    Mark.CLOSES: "” '' »",
    Mark.STRAIGHT: '"',
    Mark.OPENS_SINGLE: "‘ `",
    Mark.CLOSES_SINGLE: "'",
}

# For each field of LISTED, the strings that give it each value. All but features are folded.
LISTS: dict[str, Mapping[int, str]] = {
    "word_class": {int(tag): tag.name.lower() for tag in WordClass},
    "role": {int(role): relations for role, relations in _ROLES.items()},
    "mark": {int(mark): forms for mark, forms in _MARKS.items()},
    "mark_tag": {Mark.OPENS: "``", Mark.CLOSES: "''"},
    "pronoun": {Form[name]: words for name, words in english_words.PERSONAL_PRONOUNS.items()},
    "noun_gender": {
        Gender.MALE: english_words.MALE_NOUNS,
        Gender.FEMALE: english_words.FEMALE_NOUNS,
    },
    "is_speech_verb": {1: english_words.SPEECH_VERBS},
    "number": {Number.SINGULAR: "Number=Sing", Number.PLURAL: "Number=Plur Number=Ptan"},
    "gender": {
        Gender.MALE: "Gender=Masc",
        Gender.FEMALE: "Gender=Fem",
        Gender.NEUTER: "Gender=Neut",
    },
    "person": {1: "Person=1", 2: "Person=2", 3: "Person=3"},
    "is_possessive": {1: "Poss=Yes"},
    "is_reflexive": {1: "Reflex=Yes"},
    "is_definite": {1: "Definite=Def PronType=Dem"},
    "is_demonstrative": {1: "PronType=Dem"},
}


@cache
def word_lists() -> WordLists:
    """LISTS, for the kernels."""
    row_of = {"": 0}
    cells = [
        (field, row_of.setdefault(string, len(row_of)), value)
        for field, strings_of in LISTS.items()
        for value, strings in strings_of.items()
        for string in strings.split()
    ]
    rows = np.zeros(len(row_of), dtype=LISTED)
    for field, row, value in cells:
        rows[field][row] = value
    return WordLists(np.array(list(map(string_hash, row_of)), dtype=np.uint64), rows)


class StringTable:
    """Maps the low halves of string hashes to small numbers, and every other to 0."""

    def __init__(self, strings_of: Mapping[int, str]) -> None:
        values = {
            string_hash(string): int(value)
            for value, strings in strings_of.items()
            for string in strings.split()
        }
        keys = np.array(list(values), dtype=np.uint64).astype(np.int32)
        order = np.argsort(keys)
        self._keys, self._values = keys[order], np.array(list(values.values()))[order]

    def __call__(self, hashes: Longs) -> Longs:
        halves = hashes.astype(np.int32)
        place = self._keys[:-1].searchsorted(halves)
        found: Longs = self._values[place] * (self._keys[place] == halves)
        return found


def folded_hashes(document: Document, column: Ints) -> Longs:
    """A string column as hashes, whose low halves mention attributes use."""
    return document.lexicon.hashes(folded=True).view(np.int64)[column]
