"""Fine tags, features and lemmas, looked up by a word's tag and its ending or whole spelling."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corefx._core.document.lexicon import Lexicon, fold
from corefx._core.text.words import (
    Lookup,
    Tokens,
    ending_keys,
    intern_all,
    lemmatize,
    match_endings,
)
from corefx.base.archive import Section, State
from corefx.base.arrays import Ints, as_ints
from corefx.document.document import Document
from corefx.text.vocabulary import Keys, read_keys

_COLUMNS = ("upos", "xpos", "feats")
_LONGEST_CUT = 64


class Endings:
    """A value for each key of `ending_keys` that disagrees with the vaguer keys."""

    def __init__(self, keys: Keys, values: Ints) -> None:
        self._keys, self._values, self._lookup = keys, values, Lookup(keys)

    @classmethod
    def learn(cls, keys: Keys, values: Ints, reach: Ints) -> Endings:
        """`reach` is the length of ending without which a token's value makes no sense."""
        predicted = np.zeros_like(values)
        # Each spelling votes once on endings, because unseen words resemble rare ones.
        types = np.unique(keys[-1], return_index=True)[1]
        learned: dict[int, int] = {}
        for level, row in enumerate(keys):
            is_word = level == len(keys) - 1
            voters = np.arange(len(row)) if is_word else types[reach[types] <= level]
            if not len(voters):
                continue
            found, chosen = _majorities(row[voters], values[voters])
            place = np.searchsorted(found, row[voters])
            needed = np.unique(place[chosen[place] != predicted[voters]])
            learned.update(zip(found[needed].tolist(), chosen[needed].tolist(), strict=True))
            affected = np.isin(row, found[needed])
            predicted[affected] = chosen[np.searchsorted(found, row[affected])]
        ordered = sorted(learned)
        return cls(np.array(ordered, dtype=np.uint32), as_ints([learned[key] for key in ordered]))

    def match(self, tokens: Tokens) -> Ints:
        return match_endings(tokens, self._lookup, self._values)

    def to_state(self) -> State:
        return {"keys": self._keys, "values": self._values}

    @classmethod
    def from_state(cls, state: Section, n_values: int) -> Endings:
        keys = read_keys(state)
        values = state.array("values", np.int32, len(keys))
        if not n_values or (values < 0).any() or (values >= n_values).any():
            raise state.damaged("a value is out of range")
        return cls(keys, values)


@dataclass(frozen=True, eq=False)
class Morphology:
    strings: Lexicon
    analyses: Ints
    """Rows of upos, xpos and feats, as ids in `strings`."""
    rules: Ints
    """Rows of: whether to fold the case, the letters to cut, and the ending to add."""
    analysis_by_ending: Endings
    rule_by_ending: Endings

    @classmethod
    def learn(cls, corpus: Document, tokens: Tokens) -> Morphology:
        """From a corpus, and its table with the right tags."""
        strings, keys = Lexicon(), ending_keys(tokens)
        columns = [intern_all(strings, corpus.lexicon, getattr(corpus, name)) for name in _COLUMNS]
        analyses, analysis_of_token = distinct_rows(*columns)
        pairs, pair_of_token = distinct_rows(corpus.form, corpus.lemma)
        numbers, lexicon = {(1, 0, 0): 0}, corpus.lexicon
        rule_of_pair = [
            numbers.setdefault(_find_rule(lexicon[form], lexicon[lemma], strings), len(numbers))
            for form, lemma in pairs.tolist()
        ]
        rules, rule_of_token = as_ints(list(numbers)), as_ints(rule_of_pair)[pair_of_token]
        reach = rules[rule_of_token, 1]
        return cls(
            strings,
            analyses,
            rules,
            Endings.learn(keys, analysis_of_token, np.zeros_like(reach)),
            Endings.learn(keys, rule_of_token, reach),
        )

    @cached_property
    def columns(self) -> list[str]:
        """The columns that it can fill: a corpus may have had no xpos or no features."""
        known = (name for index, name in enumerate(_COLUMNS) if self.analyses[:, index].any())
        return ["lemma", *known]

    def analyze(self, tokens: Tokens, form: Ints, lexicon: Lexicon) -> dict[str, Ints]:
        """The upos, xpos, feats and lemma of tagged tokens. New strings go into `lexicon`."""
        ids = self.analyses[self.analysis_by_ending.match(tokens)].T.ravel()
        columns = intern_all(lexicon, self.strings, ids).reshape(len(_COLUMNS), -1)
        rules = self.rule_by_ending.match(tokens)
        lemma = lemmatize(lexicon, form, rules, self.rules, self.strings)
        return dict(zip(_COLUMNS, columns, strict=True), lemma=lemma)

    def to_state(self) -> State:
        return {
            "strings": self.strings.strings(),
            "analyses": self.analyses,
            "rules": self.rules,
            "analysis_by_ending": self.analysis_by_ending.to_state(),
            "rule_by_ending": self.rule_by_ending.to_state(),
        }

    @classmethod
    def from_state(cls, state: Section) -> Morphology:
        strings = Lexicon(state.strings("strings"))
        analyses = state.array("analyses", np.int32, None, len(_COLUMNS))
        rules = state.array("rules", np.int32, None, 3)
        for table, limit in (analyses, len(strings)), (rules, (2, _LONGEST_CUT + 1, len(strings))):
            if (table < 0).any() or (table >= limit).any():
                raise state.damaged("an analysis or a lemma rule is out of range")
        return cls(
            strings,
            analyses,
            rules,
            Endings.from_state(state.section("analysis_by_ending"), len(analyses)),
            Endings.from_state(state.section("rule_by_ending"), len(rules)),
        )


def distinct_rows(*columns: Ints) -> tuple[Ints, Ints]:
    """The distinct rows of some columns of ids, and the number of each row among them."""
    number = np.zeros(len(columns[0]), dtype=np.int64)
    for column in columns:
        _, first, number = np.unique(number << 32 | column, return_index=True, return_inverse=True)
    return np.stack([column[first] for column in columns], axis=1), as_ints(number)


def _majorities(keys: Keys, values: Ints) -> tuple[Keys, Ints]:
    """The distinct keys, rising, and the commonest value of each."""
    pairs, counts = np.unique(keys.astype(np.int64) << 31 | values, return_counts=True)
    pairs = pairs[np.lexsort([-counts, pairs >> 31])]
    found, first = np.unique(pairs >> 31, return_index=True)
    return found.astype(np.uint32), as_ints(pairs[first] & (2**31 - 1))


def _find_rule(form: str, lemma: str, strings: Lexicon) -> tuple[int, int, int]:
    if not lemma or len(form) > _LONGEST_CUT:
        return 1, 0, 0
    is_folded = lemma == fold(lemma)
    spelling, stem = fold(form) if is_folded else form, len(form)
    while not lemma.startswith(spelling[:stem]):
        stem -= 1
    return int(is_folded), len(form) - stem, strings.add(lemma[stem:])
