"""The name that each entity of a result is shown under."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from functools import lru_cache

import numpy as np

from corefx._core.document.lexicon import fold, string_hash
from corefx._core.entities.namer import Namer
from corefx._core.knowledge.semantics import Givenness, Usage
from corefx._core.text.categories import Gender
from corefx.knowledge.keys import find_rows
from corefx.text.english import entities as english
from corefx.text.english import words

_MAX_LABEL_LENGTH = 40
_MIN_ALIAS_SHARE = 0.01
_FEMALE_TITLES = f"{english.FEMALE_TITLES} {english.MARRIED_TITLES} {english.UNMARRIED_TITLES}"
_TITLES = dict.fromkeys(english.MALE_TITLES.split(), "male")
_TITLES |= dict.fromkeys(_FEMALE_TITLES.split(), "female")
_HEADS = dict.fromkeys(f"he him his himself {words.MALE_NOUNS}".split(), "male")
_HEADS |= dict.fromkeys(f"she her hers herself {words.FEMALE_NOUNS}".split(), "female")


class EntityNames(Namer):
    def label(self, entity: int) -> str:
        """Its best name or, failing that, the beginning of its first mention."""
        if name := self.best(entity):
            return name.text
        first = self.first(entity)
        label = self.parsed.quote(self.parsed.starts[first], self.parsed.ends[first])
        return label if len(label) <= _MAX_LABEL_LENGTH else label[: _MAX_LABEL_LENGTH - 1] + "…"

    def proper_names(self, mentions: list[int], listed: Collection[str] = ()) -> list[str]:
        """Those of some mentions, commonest first. One in capitals yields to its plain spelling."""
        counts = Counter(name.text for name in map(self.proper_name, mentions) if name)
        for name in _strays(counts, listed):
            del counts[name]
        spellings: dict[str, str] = {}
        for name in sorted(counts, key=lambda name: (name.isupper(), -counts[name])):
            spellings.setdefault(name.casefold(), name)
        return sorted(spellings.values(), key=lambda name: -counts[name])

    def gender(self, mentions: list[int]) -> str | None:
        """What most of their English pronouns, nouns and titles say."""
        parsed, votes = self.parsed, Counter[str | None]()
        for mention in mentions:
            if name := self.proper_name(mention):
                title, _, rest = name.text.partition(" ")
                votes[_TITLES.get(title.lower().rstrip(".")) if rest else None] += 1
            if not parsed.children(parsed.heads[mention], "conj"):
                votes[_HEADS.get(parsed.words[parsed.heads[mention]])] += 1
        lead = votes["female"] - votes["male"]
        return "female" if lead > 0 else "male" if lead < 0 else None

    def given_name_gender(self, mentions: list[int]) -> str | None:
        """What the first word of a person's longest name says."""
        parsed = self.parsed
        single = [each for each in mentions if not parsed.children(parsed.heads[each], "conj")]
        longest = max((name.split() for name in self.proper_names(single)), key=len, default=[])
        return _gender_of_given_name(longest[0], len(longest) == 1) if longest else None


def _strays(counts: Counter[str], listed: Collection[str]) -> list[str]:
    """The rare names that share no word with the usual ones. In a book, most are wrong links."""
    least = _MIN_ALIAS_SHARE * counts.total()
    rare = {name: _own_words(name) for name, count in counts.items() if count < least}
    if not rare or len(rare) == len(counts):
        return []
    usual = set().union(*map(_own_words, {*counts.keys() - rare.keys(), *listed}))
    related = usual.union(*(own for own in rare.values() if own & usual))
    return [name for name, own in rare.items() if not own & related]


def _own_words(name: str) -> set[str]:
    own = set(name.casefold().replace(".", " ").split())
    return own - _TITLES.keys() - {"the", "of"} or own


@lru_cache(maxsize=4096)
def _gender_of_given_name(word: str, is_alone: bool) -> str | None:
    from corefx.knowledge.table import AssociationTable

    semantics = AssociationTable.shipped().words.semantics
    assert semantics is not None
    key = Usage.AS_FIRST_WORD << 32 | string_hash(fold(word)) & 0xFFFFFFFF
    gender, givenness, _ = semantics.facts[find_rows(semantics.keys, np.array([key], np.uint64))[0]]
    if gender == Gender.FEMALE:
        return "female"
    # Many a man's given name is a woman's surname.
    is_given = givenness == Givenness.ONLY_GIVEN or not is_alone
    return "male" if gender == Gender.MALE and is_given else None
