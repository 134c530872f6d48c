"""Reading results into the tables that linking works on. No result or text is kept."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from corefx._core.document.lexicon import string_hash
from corefx._core.linking.name_spans import WordClass
from corefx._core.linking.summaries import (
    KIND_MASK,
    RECORD,
    USE,
    WORD_BITS,
    WORD_COUNT,
    Kind,
    Summaries,
)
from corefx.base.arrays import Hashes, Ints, as_ints
from corefx.base.errors import UsageError
from corefx.entities.listed import Listed
from corefx.linking.names import TITLES
from corefx.results.resolution import Resolution
from corefx.results.table import LazyTable, MentionTable
from corefx.text.english import namesakes, usage
from corefx.text.language import ENGLISH

Table: TypeAlias = NDArray[np.void]

# A listed gender counts as this many pronouns.
_LISTED_VOTES = 10
# As GUM, LitBank, OntoNotes and AnCora call them.
_KINDS = {
    **dict.fromkeys(["person", "per"], Kind.PERSON),
    **dict.fromkeys(["time", "date", "number"], Kind.NUMERIC),
    **dict.fromkeys(["place", "location", "loc", "gpe"], Kind.PLACE),
    **dict.fromkeys(["organization", "org"], Kind.ORGANIZATION),
}
_LISTED: dict[WordClass, Iterable[str]] = {
    WordClass.PROPER_TAG: ["propn"],
    WordClass.NOUN_TAG: ["noun"],
    WordClass.OPEN_TAG: ["adj", "x", "verb", "num", "intj", "adv"],
    WordClass.PLURAL_TAG: ["nns", "nnps"],
    WordClass.CONJUNCT: ["conj"],
    WordClass.TITLE: TITLES,
    WordClass.ROLE: usage.ROLES | usage.DESCRIPTORS,
    WordClass.PARTICLE: [*usage.NAME_PARTICLES, "-", "‑", "&"],
    WordClass.OF: ["of"],
    WordClass.FOR: ["for"],
    WordClass.ARTICLE: ["the"],
    WordClass.INDEFINITE: ["a", "an"],
    WordClass.CONJUNCTION: ["and"],
    WordClass.POSSESSIVE: ["'s"],
    WordClass.QUOTATION_MARK: "\"'“”‘«»()",
    WordClass.ROMAN_ONE: ["i"],
    WordClass.HE: ["he", "him", "his", "himself"],
    WordClass.SHE: ["she", "her", "hers", "herself"],
    WordClass.VAGUE: namesakes.VAGUE_NOUNS.split(),
    WordClass.BORN: ["born", "b."],
}


@dataclass(frozen=True)
class Collection:
    """A record is a named entity of one document. csrc/linking/summaries.pyx has the fields."""

    n_documents: int
    names: list[str]
    """As they are written. The first is empty."""
    type_names: dict[int, str]
    """By a record's `type`, which is -1 for none."""
    records: Table
    uses: Table
    words: Table
    spans: Ints
    """Rows of a record, `start_char` and `end_char`."""
    listed: Ints
    """For each record, the name that the user gave it, or 0."""

    @cached_property
    def kinds(self) -> Ints:
        """Each record's Kind."""
        return as_ints(self.records["type"] & KIND_MASK)


def word_numbers(hashes: Hashes, is_name: bool) -> Ints:
    """Words as `Collection.words` has them, from their folded hashes."""
    return as_ints(as_ints(hashes >> np.uint64(64 - WORD_BITS)) << 1 | is_name)


def summarize(results: Iterable[Resolution]) -> Collection:
    summaries = Summaries(*_word_classes())
    types = _Types()
    listed: dict[int, Listed] = {}
    n_documents = 0
    for result in results:
        if not isinstance(result, Resolution):
            kind = type(result).__name__
            raise UsageError(f"link takes the results of resolve or pipe, not a {kind}")
        table = result._table
        listed.update(enumerate(table.listed.values(), summaries.n_records))
        given = [(entity, summaries.names.add(each.name)) for entity, each in table.listed.items()]
        numbers = types.numbers(_type_names(table))
        summaries.add(n_documents, table._parsed(), numbers, table.language == ENGLISH, given)
        n_documents += 1
    records = np.frombuffer(summaries.records, RECORD)
    given_names = np.zeros(len(records), dtype=np.int32)
    for number, each in listed.items():
        given_names[number] = summaries.names.find(each.name)
        _overrule(records[number], each, types)
    return Collection(
        n_documents,
        summaries.names.strings(),
        {number: name for name, number in types.number_of.items()},
        records,
        np.frombuffer(summaries.uses, USE),
        np.frombuffer(summaries.words, WORD_COUNT),
        np.frombuffer(summaries.spans, np.int32).reshape(-1, 3),
        given_names,
    )


def _overrule(record: np.void, listed: Listed, types: _Types) -> None:
    """What the user said of an entity goes before what was predicted."""
    if listed.type:
        record["type"] = types.number(listed.type)
    if listed.gender or listed.is_thing:
        for field, gender in ("n_he", "male"), ("n_she", "female"):
            record[field] = _LISTED_VOTES * (listed.gender == gender)


def _type_names(table: MentionTable) -> tuple[str, ...]:
    # Making a lazy table's document would take longer than all the rest.
    return table._type_names if isinstance(table, LazyTable) else table.document.mentions.type_names


class _Types:
    """One numbering of the entity types of all the models that made the results."""

    def __init__(self) -> None:
        self.number_of: dict[str, int] = {}
        self._of_model: dict[tuple[str, ...], Ints] = {}

    def numbers(self, type_names: tuple[str, ...]) -> Ints:
        if type_names not in self._of_model:
            self._of_model[type_names] = as_ints(list(map(self.number, type_names)))
        return self._of_model[type_names]

    def number(self, name: str) -> int:
        new = len(self.number_of) * (KIND_MASK + 1) + _KINDS.get(name.lower(), Kind.OTHER)
        return self.number_of.setdefault(name, new)


@cache
def _word_classes() -> tuple[Hashes, Ints]:
    classes: defaultdict[str, int] = defaultdict(int, {"": 0})
    for bit, words in _LISTED.items():
        for word in words:
            classes[word] |= bit
    classes |= {f"{title}.": classes[title] for title in TITLES}
    keys = np.array(list(map(string_hash, classes)), dtype=np.uint64)
    return keys, as_ints(list(classes.values()))
