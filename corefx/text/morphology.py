"""Fine tags, features and lemmas, looked up by a word's tag and its ending or whole spelling."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corefx._core.document.lexicon import Lexicon
from corefx._core.text.words import (
    Lookup,
    Tokens,
    intern_all,
    lemmatize,
    match_endings,
)
from corefx.base.archive import Section, State
from corefx.base.arrays import Ints, as_ints
from corefx.text.vocabulary import Keys, read_keys

COLUMNS = ("upos", "xpos", "feats")
MAX_CUT = 64


class Endings:
    """A value for each key of `ending_keys` that disagrees with the vaguer keys."""

    def __init__(self, keys: Keys, values: Ints) -> None:
        self._keys, self._values, self._lookup = keys, values, Lookup(keys)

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

    @cached_property
    def columns(self) -> list[str]:
        """The columns that it can fill: a corpus may have had no xpos or no features."""
        known = (name for index, name in enumerate(COLUMNS) if self.analyses[:, index].any())
        return ["lemma", *known]

    def analyze(self, tokens: Tokens, form: Ints, lexicon: Lexicon) -> dict[str, Ints]:
        """The upos, xpos, feats and lemma of tagged tokens. New strings go into `lexicon`."""
        ids = self.analyses[self.analysis_by_ending.match(tokens)].T.ravel()
        columns = intern_all(lexicon, self.strings, ids).reshape(len(COLUMNS), -1)
        rules = self.rule_by_ending.match(tokens)
        lemma = lemmatize(lexicon, form, rules, self.rules, self.strings)
        return dict(zip(COLUMNS, columns, strict=True), lemma=lemma)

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
        analyses = state.array("analyses", np.int32, None, len(COLUMNS))
        rules = state.array("rules", np.int32, None, 3)
        for table, limit in (analyses, len(strings)), (rules, (2, MAX_CUT + 1, len(strings))):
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
