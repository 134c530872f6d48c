"""The records that are people, with their names in parts and how common those are."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefx._core.document.lexicon import Lexicon
from corefx.base.arrays import Bools, Doubles, Ints, as_ints
from corefx.linking.groups import joined
from corefx.linking.names import MARRIED, given_names_of, key_of, parse_personal
from corefx.linking.records import Records
from corefx.linking.summaries import Table, word_numbers
from corefx.text.english import namesakes

# A name's prior log-odds of meaning one person are minus the log of the number of bearers that
# chance would give it, among the collection's people and this many more.
_UNSEEN_PEOPLE = 2500
# The shares of listed names follow Zipf's law, as `scale / (rank + offset)`.
_MALE_NAMES = namesakes.MALE_NAMES, 0.2, 6
_FEMALE_NAMES = namesakes.FEMALE_NAMES, 0.08, 5
_SURNAMES = namesakes.SURNAMES, 0.05, 5
_GIVEN_NAMES = frozenset([*namesakes.MALE_NAMES.split(), *namesakes.FEMALE_NAMES.split()])
_UNLISTED_GIVEN_NAME = 4e-4
_UNLISTED_SURNAME = 4e-5
_INITIAL_SHARE = 0.06
# This many bearers of a word in the collection are those meant, and no sign that there are more.
_CANDIDATES = 2
# A name with many more records than this has a famous bearer.
_FAMOUS = 10
_MAX_VOTES = 2
MAX_PRIOR = 6.0
MAX_ONE_WORD_PRIOR = 3.0

# `key` is the same for the records of one name. The next five are ids in `People.words`.
_NAME = np.dtype(
    [(field, np.int32) for field in ("key", "title", "first", "middle", "last", "suffix")]
    + [("gender", np.int8), ("status", np.int8), ("is_full", np.bool_)]
)


def fame(n_records: NDArray[Any]) -> Doubles:
    """What a name's number of records adds to its prior log-odds."""
    return np.asarray(np.log1p(n_records / _FAMOUS))


class People:
    """`chosen` are the people's records, and `name`, `listed` and `born` have a row for each."""

    def __init__(self, records: Records) -> None:
        self.records = records
        self.chosen = as_ints(np.flatnonzero(records.is_person))
        self.words = Lexicon()
        self.nicknames = {
            self.words.add(nickname): self.words.add_all([nickname, *names])
            for nickname, names in given_names_of().items()
        }
        parsed = self._parse_names()
        self.key_of_name = as_ints(parsed["key"])
        self.name = parsed[records.main[self.chosen]]
        self.listed = records.collection.listed[self.chosen]
        self.born = self.column("born")
        initials = self.words.add_all(word[:1] for word in self.words.strings())
        self.initial = as_ints(np.append(initials, np.arange(len(initials), len(self.words))))
        self.is_initial = self.initial == np.arange(len(self.words))
        self._in_context = word_numbers(self.words.hashes(), is_name=True)
        self._count_bearers()

    def column(self, field: str) -> Ints:
        return self.records.column(field, self.chosen)

    def pronoun_votes(self) -> Ints:
        """Positive for a man."""
        return as_ints(np.clip(self.column("n_he") - self.column("n_she"), -_MAX_VOTES, _MAX_VOTES))

    def own_words(self, name: Table) -> Ints:
        """The words of each name, which are no evidence from context."""
        return as_ints(self._in_context[np.column_stack([name["first"], name["last"]])])

    def is_in(self, words: Ints, listed: str) -> Bools:
        return np.isin(words, list(map(self.words.find, listed.split())))

    def given_names(self, words: Ints) -> Ints:
        """A row for each word: itself and what it may be a nickname of, padded with 0."""
        sets = np.zeros((len(self.words), max(map(len, self.nicknames.values()))), dtype=np.int32)
        sets[:, 0] = np.arange(len(sets))
        for nickname, names in self.nicknames.items():
            sets[nickname, : len(names)] = names
        return sets[words]

    def full_prior(self, first: Ints, last: Ints) -> Doubles:
        return np.asarray(-np.log(self.n_given[first] * self._n_surname[last] / self._population))

    def word_prior(self, word: Ints) -> Doubles:
        unlisted = _UNSEEN_PEOPLE * _UNLISTED_GIVEN_NAME
        return np.asarray(-np.log(self.n_given[word] - unlisted + self._n_surname[word]))

    def _parse_names(self) -> Table:
        """A row for each name of the collection, filled in for those of people."""
        records, add, keys = self.records, self.words.add, Lexicon()
        used = np.unique(records.named[records.is_person[records.named[:, 0]], 1])
        _, names, counts = records.named.T
        n_uses = np.bincount(records.key[names], counts, len(records.keys))

        def row(name: int) -> tuple[int, ...]:
            title, words, suffix, gender, status = parse_personal(records.plain[name])
            if len(words) > 2 and not suffix and self._is_described(name, words, n_uses):
                words = words[1:]
            is_full = len(words) > 1
            # "Mrs. John Dashwood" is not John.
            telling_title = title if status == MARRIED or not is_full else ""
            key = keys.add(f"{telling_title}/{' '.join(words)}/{suffix}")
            middle = add(words[1][0]) if len(words) > 2 else 0
            parts = add(title), add(words[0]), middle, add(words[-1]), add(suffix)
            return key, *parts, gender, status, is_full

        parsed = np.zeros(len(records.plain), dtype=_NAME)
        parsed[used] = np.fromiter(map(row, used.tolist()), _NAME, len(used))
        return parsed

    def _is_described(self, name: int, words: tuple[str, ...], n_uses: NDArray[Any]) -> bool:
        """As "Democrat Ann Lee" is, if "Ann Lee" is commoner."""
        rest = self.records.keys.find(key_of(" ".join(words[1:])))
        is_commoner = rest > 0 and n_uses[rest] > n_uses[self.records.key[name]]
        return bool(is_commoner and min(map(len, words[:2])) > 1 and words[0] not in _GIVEN_NAMES)

    def _count_bearers(self) -> None:
        """How many people are expected to have each word as a given name, or as a surname."""
        full = self.name[self.name["is_full"]]
        distinct = np.unique(joined(full["first"], full["last"]))
        self._population = _UNSEEN_PEOPLE + len(distinct)
        male, female = self._shares(*_MALE_NAMES), self._shares(*_FEMALE_NAMES)
        self.leaning = np.sign(male - female).astype(np.int8)

        def bearers(shares: Doubles, words: NDArray[Any]) -> Doubles:
            others = np.maximum(np.bincount(words, minlength=len(shares)) - _CANDIDATES, 0)
            return np.asarray(_UNSEEN_PEOPLE * shares + others)

        given = np.where(self.is_initial, _INITIAL_SHARE, male + female + _UNLISTED_GIVEN_NAME)
        self.n_given = bearers(given, distinct >> 32)
        surnames = self._shares(*_SURNAMES) + _UNLISTED_SURNAME
        self._n_surname = bearers(surnames, distinct & 0xFFFFFFFF)

    def _shares(self, listed: str, scale: float, offset: float) -> Doubles:
        shares = np.zeros(len(self.words))
        for rank, word in enumerate(listed.split()):
            if (number := self.words.find(word)) > 0:
                shares[number] = scale / (rank + offset)
        return shares
