"""What each record is: the name that it is matched by, and whether it is a person."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from corefx._core.document.lexicon import Lexicon
from corefx._core.linking.summaries import Kind
from corefx.base.arrays import Bools, Ints, as_ints
from corefx.linking.groups import firsts, tally
from corefx.linking.names import OFFICES, acronyms_of, key_of, parse_personal, plain_forms
from corefx.linking.summaries import Collection

# Entity types are often wrong, so a record goes with this share of its namesakes.
_CLEAR_MAJORITY = 0.75
# Of a record's names, only the commonest may become its main one.
_MAX_NAMES = 8
# A name that is used more often yields only to one that introduces it, or one that recurs.
_FEW_USES = 3
_MANY_USES = 8


@dataclass(frozen=True)
class Records:
    collection: Collection
    plain: list[str]
    """The plain form of each name."""
    keys: Lexicon
    key: Ints
    """For each name, its id in `keys`."""
    named: Ints
    """Rows of a record, a name of it and how often that is used."""
    main: Ints
    """For each record, its commonest name, or a fuller form of that which it also has."""
    is_person: Bools

    @classmethod
    def of(cls, collection: Collection) -> Records:
        plain = plain_forms(collection.names)
        keys = Lexicon()
        key = keys.add_all(map(key_of, plain))
        named = tally(collection.uses["record"], collection.uses["name"])
        main = _main_names(collection, plain, key, named)
        is_person = _find_people(collection, plain, key[main], main)
        return cls(collection, plain, keys, key, named, main, is_person)

    def column(self, field: str, chosen: Ints) -> Ints:
        return as_ints(self.collection.records[field][chosen])


def _main_names(collection: Collection, plain: list[str], key: Ints, named: Ints) -> Ints:
    starts = firsts(named[:, 0])
    main = named[starts, 1]
    is_other = key[named[:, 1]] != key[main[named[:, 0]]]
    is_other &= np.arange(len(named)) - starts[named[:, 0]] < _MAX_NAMES
    # A name that comes once, late in a document and nowhere else, is often a slip of the tagger.
    is_first = named[:, 1] == collection.records["first_name"][named[:, 0]]
    recurs = np.bincount(key[named[:, 1]], named[:, 2])[key[named[:, 1]]] > 1
    n_uses = named[starts, 2][named[:, 0]]
    is_other &= is_first | (n_uses <= np.where(recurs, _MANY_USES, _FEW_USES))
    records, others = named[is_other, :2].T
    kinds = collection.kinds[records].tolist()
    fuller: dict[int, int] = {}
    rows = zip(records.tolist(), main[records].tolist(), others.tolist(), kinds, strict=True)
    for record, own, other, kind in rows:
        if _is_fuller(plain[other], plain[fuller.get(record, own)], kind):
            fuller[record] = other
    main[list(fuller)] = list(fuller.values())
    return as_ints(np.where(collection.listed, collection.listed, main))


def _is_fuller(other: str, own: str, kind: int) -> bool:
    if kind in (Kind.PERSON, Kind.UNTYPED):
        short, full = parse_personal(own), parse_personal(other)
        if len(short.words) == 1 and short.words[0] in (full.words[0], full.words[-1]):
            gains_title = bool(full.title and not short.title)
            return len(full.words) > 1 or gains_title
    if key_of(own) in acronyms_of(other):
        return True
    # "The Federation" and "Harvard", but not "Paris" beside "Paris Opera".
    return kind == Kind.ORGANIZATION and own in other.split()


def _find_people(collection: Collection, plain: list[str], key: Ints, main: Ints) -> Bools:
    records, kinds = collection.records, collection.kinds
    has_pronoun = records["n_he"] + records["n_she"] > 0
    is_typed = np.where(kinds == Kind.UNTYPED, has_pronoun, kinds == Kind.PERSON)
    # "The Hatter" and "the Romans" are matched as things are.
    n_uses = np.bincount(collection.uses["record"], minlength=len(records))
    is_bare = 2 * records["n_definite"] <= n_uses
    seems_person = is_typed & is_bare & (has_pronoun | (2 * records["n_plural"] < n_uses))
    is_known = has_pronoun | (kinds != Kind.UNTYPED)
    share = (np.bincount(key, seems_person) / np.maximum(np.bincount(key, is_known), 1))[key]
    is_one_word = _flags(" " not in name for name in plain)[main]
    # "Jordan" may be a man in one document and a country in another.
    stays_person = is_one_word & seems_person & has_pronoun
    has_bearer = np.bincount(key, stays_person)[key] > 0
    stays_person |= is_one_word & has_bearer & is_typed & is_bare
    is_placed = (kinds == Kind.PLACE) & has_bearer
    is_placed |= (kinds == Kind.ORGANIZATION) & (records["roles"][:, 0] > 0)
    stays_thing = is_one_word & is_placed & (share < _CLEAR_MAJORITY)
    is_usual = np.where(is_one_word & ~has_bearer, share > 0.5, share >= 0.5)
    is_title = _flags(name in OFFICES for name in plain)[main]
    is_person: Bools = (stays_person | is_usual) & ~stays_thing & ~is_title
    # All the records of one listed entity go one way.
    listed = collection.listed
    is_mostly = 2 * np.bincount(listed, is_person | seems_person) > np.bincount(listed)
    return np.where(listed, is_mostly[listed], is_person)


def _flags(values: Iterable[bool]) -> Bools:
    return np.fromiter(values, dtype=np.bool_)
