"""The trivial resolvers that every score is shown beside."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

import numpy as np

from corefx.base.archive import Section, State
from corefx.base.arrays import Longs, renumber
from corefx.base.progress import Progress, silent
from corefx.document.document import Document
from corefx.document.prediction import Prediction
from corefx.features.attributes import describe
from corefx.resolvers.base import Resolver, checked_dev, score_dev


class _Baseline(Resolver):
    """A resolver with nothing to learn or store."""

    _needs_fit = False

    def fit(
        self,
        documents: Iterable[Document] = (),
        *,
        dev: Iterable[Document] = (),
        progress: Progress = silent,
    ) -> Self:
        dev = checked_dev(dev)
        return self._record_fit((), dev, score_dev(self, dev, progress, self.method))

    def _to_state(self) -> State:
        return {}

    @classmethod
    def _from_state(cls, state: Section) -> Self:
        return cls()


class SingletonResolver(_Baseline):
    """Makes every mention an entity of its own."""

    method = "singletons"

    def _predict(self, document: Document) -> Prediction:
        return Prediction.from_labels(np.arange(len(document.mentions), dtype=np.int32))

    def _explain(
        self, document: Document, antecedent: int, anaphor: int
    ) -> list[tuple[str, float]]:
        return []


class HeadMatchResolver(_Baseline):
    """Joins mentions with the same head lemma or pronoun paradigm, at any distance."""

    method = "head-match"

    def _predict(self, document: Document) -> Prediction:
        return Prediction.from_labels(renumber(self._keys(document)))

    def _explain(
        self, document: Document, antecedent: int, anaphor: int
    ) -> list[tuple[str, float]]:
        keys = self._keys(document)
        return [("same head", 1.0)] if keys[antecedent] == keys[anaphor] else []

    @staticmethod
    def _keys(document: Document) -> Longs:
        mentions = describe(document)
        return np.where(mentions["pronoun"] > 0, mentions["pronoun"], mentions["head_lemma"])
