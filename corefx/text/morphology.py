"""Fine tags, features and lemmas, looked up by a word's tag and its ending or whole spelling."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corefx._core.document.lexicon import Lexicon
from corefx._core.text.morphology import Analyzer
from corefx.base.archive import Section, State
from corefx.base.arrays import Bytes, Ints, as_ints
from corefx.text.vocabulary import Keys, read_keys

COLUMNS = ("upos", "xpos", "feats")
MAX_CUT = 64


class Endings(NamedTuple):
    """A value for each key of `ending_keys` that disagrees with the vaguer keys."""

    keys: Keys
    values: Ints

    def to_state(self) -> State:
        return {"keys": self.keys, "values": self.values}

    @classmethod
    def from_state(cls, state: Section, n_values: int) -> Endings:
        keys = read_keys(state)
        values = state.array("values", np.int32, len(keys))
        if not n_values or (values < 0).any() or (values >= n_values).any():
            raise state.damaged("a value is out of range")
        return cls(keys, values)


@dataclass(eq=False, repr=False)
class Morphology:
    strings: Lexicon
    analyses: Ints
    """Rows of upos, xpos and feats, as ids in `strings`."""
    rules: Ints
    """Rows of: whether to fold the case, the letters to cut, and the ending to add."""
    analysis_by_ending: Endings
    rule_by_ending: Endings

    @cached_property
    def can_fill(self) -> Bytes:
        """A flag for the lemma and each of COLUMNS: a corpus may have had no xpos or features."""
        return np.array([True, *(column.any() for column in self.analyses.T)], dtype=np.uint8)

    @cached_property
    def kernel(self) -> Analyzer:
        tables = np.ascontiguousarray(self.analyses), np.ascontiguousarray(self.rules)
        return Analyzer(self.strings, *tables, self.analysis_by_ending, self.rule_by_ending)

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
