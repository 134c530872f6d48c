"""A-INF: coreference from word associations, with no labels (Kobdani et al. 2011, section 3.1)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np

from corefx.base.archive import Section, State
from corefx.base.arrays import Doubles, Ints
from corefx.base.checks import check_flag
from corefx.base.errors import UsageError
from corefx.base.progress import Progress, silent
from corefx.document.document import Document
from corefx.features.attributes import Attributes
from corefx.features.filters import Filter
from corefx.knowledge.table import Associations, AssociationTable, as_table
from corefx.resolvers.base import checked_dev, score_dev
from corefx.resolvers.kobdani.chains import THRESHOLD
from corefx.resolvers.kobdani.cue_weights import WEIGHTS
from corefx.resolvers.kobdani.cues import Pairs, weigh
from corefx.resolvers.kobdani.pairwise import PairwiseResolver, PresetName, Settings


class AInfResolver(PairwiseResolver):
    """Links mentions by the associations of their heads. It is ready without `fit`.

    The "paper" preset links the pairs within 10 sentences whose N is at least 0.5; without
    `diagonal`, a word's MI with itself does not scale N, and with `same_head`, identical heads
    score 1. The default preset weighs associations with head matches, syntax and salience.

    `associations` is a table or its file; the default is the shipped one. The resolver keeps
    only the part that it can use. `filters`, `best_first` and `veto` replace the preset's.
    """

    method = "ainf"
    _needs_fit = False

    def __init__(
        self,
        *,
        preset: PresetName = "default",
        associations: Associations = None,
        filters: Sequence[Filter] | None = None,
        best_first: bool | None = None,
        veto: bool | None = None,
        diagonal: bool = True,
        same_head: bool = False,
    ) -> None:
        self._settings = Settings.choose(preset, filters, best_first, veto)
        check_flag("diagonal", diagonal)
        check_flag("same_head", same_head)
        self._diagonal, self._same_head = bool(diagonal), bool(same_head)
        self._cues = WEIGHTS
        if preset == "paper":
            self._table = as_table(associations)._scoring_at_least(THRESHOLD, self._diagonal)
        elif same_head or not diagonal:
            raise UsageError('diagonal and same_head are settings of the "paper" preset')
        else:
            self._table = as_table(associations).pruned()

    def fit(
        self,
        documents: Iterable[Document] = (),
        *,
        dev: Iterable[Document] = (),
        progress: Progress = silent,
    ) -> Self:
        """Score `dev`. There is nothing to learn, so `documents` are not read."""
        dev = checked_dev(dev)
        return self._record_fit((), dev, score_dev(self, dev, progress, "A-INF"))

    def _estimate(self, mentions: Attributes, first: Ints, second: Ints) -> Doubles:
        pairs = Pairs(mentions, self._table, first, second)
        if self._settings.preset == "paper":
            scores = pairs.association(self._diagonal)
            return np.maximum(scores, pairs.same("core_word")) if self._same_head else scores
        total = np.zeros(len(first))
        for places, cues in weigh(pairs, self._cues):
            total[places] += sum(weight for _, weight in cues)
        return np.asarray(1 / (1 + np.exp(-total / 2)))

    def _reasons(self, mentions: Attributes, first: Ints, second: Ints) -> list[tuple[str, float]]:
        if self._settings.preset == "paper":
            return [("association", float(self._estimate(mentions, first, second)[0]))]
        return [
            (name, float(weight[0]))
            for _, cues in weigh(Pairs(mentions, self._table, first, second), self._cues)
            for name, weight in cues
            if weight.any()
        ]

    def _to_state(self) -> State:
        return {
            **self._settings.to_state(),
            "diagonal": self._diagonal,
            "same_head": self._same_head,
            "cues": {
                kind: {name: float(weight) for name, weight in cues.items()}
                for kind, cues in self._cues.items()
            },
            "table": self._table._to_state(),
        }

    @classmethod
    def _from_state(cls, state: Section) -> Self:
        resolver = cls.__new__(cls)
        resolver._settings = Settings.from_state(state)
        resolver._diagonal = state.value("diagonal", bool)
        resolver._same_head = state.value("same_head", bool)
        resolver._params = {"diagonal": resolver._diagonal, "same_head": resolver._same_head}
        cues = state.section("cues")
        resolver._cues = {
            kind: {name: cues.section(kind).value(name, float) for name in cues.value(kind, dict)}
            for kind in state.value("cues", dict)
        }
        resolver._table = AssociationTable._from_state(state.section("table"))
        return resolver._checked(state)
