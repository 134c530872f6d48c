"""Linking places, organisations and all else that is not a person."""

from __future__ import annotations

import math
from collections import defaultdict

import numpy as np

from corefx._core.document.lexicon import Lexicon, string_hash
from corefx._core.linking.summaries import Kind
from corefx.base.arrays import Bools, Ints, as_ints
from corefx.linking.evidence import Contexts, Groups
from corefx.linking.groups import (
    Pairs,
    attach,
    block,
    commonest,
    contract,
    joined,
    numbered,
    tally,
)
from corefx.linking.names import COUNTRIES, OFFICES, REGIONS, ROMAN_NUMERALS, acronyms_of, key_of
from corefx.linking.records import Records
from corefx.linking.summaries import word_numbers
from corefx.text.english import namesakes

# A name such as "the Council" is generic if this many times as many documents have it as a noun.
_GENERIC_RATIO = 2
_GENERIC_ODDS = -2.0
# A word is two things, as "Amazon" is, if it is this often both a place and an organisation.
_MIN_TYPE_SHARE = 0.3
_SAME_TYPE_ODDS = 4.0
_OTHER_TYPE_ODDS = -2.0
# A short name stays by itself unless this share of its records say what it stands for.
_MIN_SPELLED_OUT = 0.02
_MAX_READINGS = 8
_ALWAYS = 20.0
_MIN_ACRONYM = 3
# The chance that an organisation has given initials is about this, to the power of their number.
_LETTER_CHANCE = 0.1
_MAX_GUESS_ODDS = 3.0
_MIN_ALIAS_SHARE = 0.3
_DESIGNATORS = frozenset(namesakes.DESIGNATORS.split())


def link_things(records: Records, contexts: Contexts) -> Ints:
    """A label for each record that is not a person."""
    things = _Things(records, contexts)
    return things.link_forms(things.link_short_names(things.link_namesakes()))


class _Things:
    """Its arrays have a row for each thing's record."""

    def __init__(self, records: Records, contexts: Contexts) -> None:
        self.records, self.contexts = records, contexts
        self.chosen = as_ints(np.flatnonzero(~records.is_person))
        self.main = records.main[self.chosen]
        self.key = records.key[self.main]
        self.n_keys = len(records.keys)
        self.kind = records.collection.kinds[self.chosen]
        self.documents = records.column("document", self.chosen)
        self.listed = records.collection.listed[self.chosen]
        self.region = self._regions()
        self.counts = np.bincount(self.key, minlength=self.n_keys)
        # For each repeated key that is a single word, its number in the contexts.
        repeated = np.unique(self.main[self.counts[self.key] > 1]).tolist()
        offices = [name for name in repeated if records.plain[name] in OFFICES]
        self.is_title = np.isin(np.arange(self.n_keys), records.key[offices])
        words = {name: plain for name in repeated if " " not in (plain := records.plain[name])}
        keys = records.key[list(words)]
        hashes = np.array(list(map(string_hash, words.values())), dtype=np.uint64)
        self.word = np.zeros(self.n_keys, dtype=np.int32)
        self.word[keys] = word_numbers(hashes, is_name=True)

    def _regions(self) -> Ints:
        """The key of the region after a place's name, as in "Paris, Texas"; or 0."""
        records, uses = self.records, self.records.collection.uses
        region_of = np.zeros(self.n_keys, dtype=np.int32)
        for number, names in enumerate(_by_region().values(), 1):
            region_of[[key for key in map(records.keys.find, names) if key > 0]] = number
        uses = uses[region_of[records.key[uses["next_name"]]] > 0]
        key = records.key[uses["name"]]
        # "France, Spain" is a list.
        is_town = (region_of[key] == 0) & ~np.isin(key, list(map(records.keys.find, COUNTRIES)))
        uses = uses[is_town & (key == records.key[records.main[uses["record"]]])]
        found = region_of[records.key[uses["next_name"]]]
        regions = commonest(uses["record"], found, len(records.main))[self.chosen]
        return as_ints(regions * (self.kind == Kind.PLACE))

    def _own_words(self, keys: Ints) -> Ints:
        return np.column_stack([self.word[keys]] * 2)

    def link_namesakes(self) -> Ints:
        """Things of one name are one, unless it is generic or their types or regions differ."""
        key, word = self.key, self.word
        as_noun = self.contexts.documents_with(word & ~1)
        is_generic = (word > 0) & (as_noun > _GENERIC_RATIO * self.counts) | self.is_title
        side = (self.kind == Kind.PLACE).astype(np.int8) - (self.kind == Kind.ORGANIZATION)
        # The type of a bare name is only a guess.
        side *= (self.records.column("roles", self.chosen)[:, 0] > 0) | (
            self.records.column("n_definite", self.chosen) > 0
        )
        places, firms = (np.bincount(key[side == each], minlength=self.n_keys) for each in (1, -1))
        is_mixed = (word > 0) & (np.minimum(places, firms) >= _MIN_TYPE_SHARE * self.counts)
        is_sure = ~(is_generic | is_mixed)[key] | (self.listed > 0) | (self.region > 0)
        items = np.flatnonzero(~is_sure)
        pairs = self.contexts.blocks(items, key[items], self.documents[items])
        scores = self.contexts.log_odds(pairs, self.documents, self._own_words(key))
        is_other = side[pairs.earlier] * side[pairs.later] < 0
        by_type = np.where(is_other, _OTHER_TYPE_ODDS, _SAME_TYPE_ODDS)
        scores += np.where(is_generic[key[pairs.later]], _GENERIC_ODDS, by_type)
        labels = contract(len(key), pairs, scores)
        exact = joined(1 + key, np.where(self.listed, len(REGIONS) + self.listed, self.region))
        return numbered(np.where(is_sure, exact, labels))

    def link_short_names(self, labels: Ints) -> Ints:
        """Give each bare acronym or town to one of the things that documents say it stands for."""
        groups = Groups(self.records, self.chosen, labels)
        readings = self._readings(groups)
        stated = np.bincount(readings[:, 1], readings[:, 2], self.n_keys)
        is_short = (stated > 0) & (stated >= _MIN_SPELLED_OUT * self.counts)
        short = np.flatnonzero(is_short[self.key] & (self.region == 0) & (self.listed == 0))
        # The items are the readings, and then the short records.
        n_readings = len(readings)
        asking = n_readings + np.arange(len(short)), self.key[short]
        pairs = Pairs.union(
            block(np.arange(n_readings), readings[:, 1], _MAX_READINGS, asking=asking)
        )
        members = np.concatenate([groups.samples[0][readings[:, 0]], short])
        own_words = self._own_words(np.concatenate([readings[:, 1], self.key[short]]))
        scores = self.contexts.log_odds(pairs, self.documents[members], own_words)
        scores += _ALWAYS + 2 * np.log(readings[pairs.earlier, 2])
        reading = np.append(np.arange(1, n_readings + 1), np.zeros(len(short), dtype=np.int32))
        found = attach(len(members), pairs, scores, [as_ints(reading)])
        group_of = np.zeros(len(members), dtype=np.int32)
        group_of[found[:n_readings]] = readings[:, 0]
        labels = labels.copy()
        labels[short] = group_of[found[n_readings:]]
        return numbered(labels)

    def _readings(self, groups: Groups) -> Ints:
        """Rows of a group, a key that stands for it, and how many records say so; most first."""
        records = self.records
        aliases = groups.aliases(records.key)
        aliases = aliases[self.counts[aliases[:, 1]] > 0]
        names = self.main[groups.samples[0][aliases[:, 0]]]
        is_acronym = [
            records.keys[key] in acronyms_of(records.plain[name])
            for name, key in zip(names.tolist(), aliases[:, 1].tolist(), strict=True)
        ]
        towns = tally(groups.labels[self.region > 0], self.key[self.region > 0])
        readings = np.concatenate([aliases[np.array(is_acronym, dtype=np.bool_)], towns])
        return readings[np.argsort(-readings[:, 2], kind="stable")]

    def link_forms(self, labels: Ints) -> Ints:
        """Join names that results often take for one, and guess at the other short names."""
        order = np.argsort(-np.bincount(labels), kind="stable")
        groups = Groups(self.records, self.chosen, as_ints(np.argsort(order))[labels])
        key = self.key[groups.samples[0]]
        kind = commonest(groups.labels, self.kind + 1, len(groups)) - 1
        guesses = self._guesses(groups, kind == Kind.ORGANIZATION)
        guessed = Pairs(*np.array(list(guesses), dtype=np.int32).reshape(-1, 2).T)
        listed = np.flatnonzero(np.isin(key, self.key[self.listed > 0]))
        pairs = Pairs.union(
            guessed, groups.alias_pairs(self.records.key), block(listed, key[listed], 1)
        )
        together = groups.together(pairs, self.records.key)
        share = together / (together + groups.sizes[pairs.later] + groups.side_by_side(pairs))
        is_alias = (kind[pairs.earlier] == kind[pairs.later]) & (together > 1)
        main = self.main[groups.samples[0]]
        places = np.flatnonzero(is_alias)
        forms = ([self.records.plain[name] for name in main[end[places]]] for end in pairs)
        is_alias[places] = np.logical_not(list(map(_extends, *forms)))
        scores = np.where(is_alias, share - _MIN_ALIAS_SHARE, -1)
        scores[key[pairs.earlier] == key[pairs.later]] = 1
        places = np.searchsorted(joined(*pairs[::-1]), joined(*guessed[::-1]))
        odds = groups.log_odds(guessed, self.contexts, self._own_words(key))
        scores[places] = np.maximum(scores[places], odds + list(guesses.values()))
        facts = [commonest(groups.labels, each, len(groups)) for each in (self.listed, self.region)]
        facts.append(self._numerals(main, pairs.where(scores > 0)))
        return attach(len(groups), pairs, scores, facts)[groups.labels]

    def _numerals(self, main: Ints, pairs: Pairs) -> Ints:
        """An id for the number that ends a paired group's name, as in "World War II"; or 0."""
        numerals, found = Lexicon(), np.zeros(len(main), dtype=np.int32)
        for group in np.unique(np.concatenate(pairs)).tolist():
            rest, _, last = self.records.plain[main[group]].rpartition(" ")
            if rest and (last.isdigit() or last in ROMAN_NUMERALS):
                found[group] = numerals.add(last)
        return found

    def _guesses(self, groups: Groups, is_firm: Bools) -> dict[tuple[int, int], float]:
        """The prior log-odds of initials, or of "Acme" for "Acme Group", if no other firm fits."""
        records, main = self.records, self.main[groups.samples[0]]
        largest = commonest(self.key, groups.labels + 1, self.n_keys) - 1

        def group_called(key: str) -> int:
            group = int(largest[max(records.keys.find(key), 0)])
            return group if group >= 0 and records.keys[records.key[main[group]]] == key else -1

        firms = np.flatnonzero(is_firm)
        fuller: defaultdict[int, list[tuple[int, float]]] = defaultdict(list)
        for firm, name in zip(firms.tolist(), main[firms].tolist(), strict=True):
            rest, _, designator = records.plain[name].rpartition(" ")
            short = group_called(key_of(rest)) if rest and designator in _DESIGNATORS else -1
            if short >= 0 and is_firm[short]:
                fuller[short].append((firm, _MAX_GUESS_ODDS))
            for acronym in acronyms_of(records.plain[name]):
                short = group_called(acronym) if len(acronym) >= _MIN_ACRONYM else -1
                if short >= 0 and records.collection.names[main[short]].isupper():
                    by_chance = len(firms) * _LETTER_CHANCE ** len(acronym)
                    fuller[short].append((firm, min(-math.log(by_chance), _MAX_GUESS_ODDS)))
        return {
            (min(short, firm), max(short, firm)): odds
            for short, found in fuller.items()
            for firm, odds in found
            if len(found) == 1 and short != firm
        }


def _extends(common: str, rare: str) -> bool:
    """As "Tour de France" does "France", which results often take it for."""
    own, more = set(common.split()), set(rare.split())
    return own < more and not more - own <= _DESIGNATORS


def _by_region() -> dict[str, list[str]]:
    names = defaultdict(list)
    for name, region in REGIONS.items():
        names[region].append(name)
    return names
