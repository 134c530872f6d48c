"""SUCRE: a decision tree over mention pairs (Kobdani et al. 2011, section 3.2)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Self

import numpy as np

from corefx.base.archive import Section, State
from corefx.base.arrays import Bools, Bytes, Doubles, Ints
from corefx.base.checks import check_count
from corefx.base.errors import InputError, UsageError
from corefx.base.progress import Progress, silent
from corefx.document.document import Document
from corefx.document.prediction import Prediction
from corefx.features.attributes import Attributes
from corefx.features.filters import (
    MAX_CANDIDATES,
    Filter,
    pass_filters,
    window_pairs,
)
from corefx.features.templates import Comparison, compare
from corefx.knowledge.table import Associations, AssociationTable, as_table
from corefx.resolvers.base import checked_dev, parsed, score_dev
from corefx.resolvers.kobdani.pairwise import (
    PairwiseResolver,
    PresetName,
    Settings,
    restore_comparison,
)
from corefx.resolvers.kobdani.sucre_features import DEFAULT_FEATURES, PAPER_FEATURES
from corefx.resolvers.kobdani.tree import Tree

# The fewest training pairs in a leaf, so that its probability is graded; less for a tiny corpus.
LEAF_PAIRS = 30
_LINKS_PER_LEAF_PAIR = 20
# Growing the tree takes about a kilobyte a pair.
MAX_PAIRS = 1_000_000
# A pronoun's probability is spread over its candidates, so the best alone is often under 0.5.
DEFAULT_ODDS_FACTOR = 2


class SucreResolver(PairwiseResolver):
    """Learns from labelled documents which pairs of mentions corefer.

    The "paper" preset trains on Soon et al.'s pairs and joins all pairs within 10 sentences that
    reach 0.5. The default one has more features, also considers far matches, and links each
    mention to its best antecedent.

    `features`, `filters`, `best_first` and `veto` replace the preset's. The semantic features use
    the word knowledge of `associations`, a table or its file; the default is the shipped one.
    """

    method = "sucre"

    def __init__(
        self,
        *,
        preset: PresetName = "default",
        associations: Associations = None,
        features: Sequence[Comparison] | None = None,
        filters: Sequence[Filter] | None = None,
        best_first: bool | None = None,
        veto: bool | None = None,
        seed: int = 0,
    ) -> None:
        self._settings = Settings.choose(preset, filters, best_first, veto)
        if features is None:
            features = PAPER_FEATURES if preset == "paper" else DEFAULT_FEATURES
        is_list = isinstance(features, Iterable) and features
        if not is_list or not all(isinstance(item, Comparison) for item in features):
            raise UsageError("features must be a list of one or more Comparison objects")
        check_count("seed", seed, 0, 2**63 - 1)
        self._features, self._seed = tuple(features), seed
        self._table = AssociationTable.empty()
        self._table.words = as_table(associations).words
        self._tree: Tree | None = None

    @property
    def features(self) -> tuple[Comparison, ...]:
        """The comparisons that the tree may ask about."""
        return self._features

    def fit(
        self,
        documents: Iterable[Document],
        *,
        dev: Iterable[Document] = (),
        progress: Progress = silent,
    ) -> Self:
        dev, corpus = checked_dev(dev), parsed(documents)
        codes: list[Bytes] = []
        truth: list[Bools] = []
        for done, document in enumerate(corpus, 1):
            mentions, entity = self._describe(document.without_labels()), document.mentions.entity
            for first, second in self._training_pairs(mentions, entity):
                codes.append(compare(mentions, self._features, first, second))
                truth.append(entity[first] == entity[second])
            progress("collecting pairs", done, None)
        if not any(map(np.any, truth)):
            raise InputError("there is no coreferent pair of mentions to learn from")
        self._tree = self._grow(np.hstack(codes), np.hstack(truth), progress)
        return self._record_fit(corpus, dev, score_dev(self, dev, progress, "SUCRE"))

    def _grow(self, codes: Bytes, truth: Bools, progress: Progress) -> Tree:
        note = ""
        if len(truth) > MAX_PAIRS:
            note = f"the tree learns from a sample of {MAX_PAIRS:,} of {len(truth):,} pairs"
            sample = np.random.default_rng(self._seed).choice(len(truth), MAX_PAIRS, replace=False)
            codes, truth = codes.take(sample, axis=1), truth[sample]
        progress("growing the tree", 0, None, note)
        leaf = min(1 + int(truth.sum()) // _LINKS_PER_LEAF_PAIR, LEAF_PAIRS)
        tree = Tree.grow(self._features, codes, truth, leaf, self._seed)
        return tree if self._settings.preset == "paper" else tree.with_odds(DEFAULT_ODDS_FACTOR)

    def _training_pairs(self, mentions: Attributes, entity: Ints) -> Iterable[tuple[Ints, Ints]]:
        """Soon et al.'s: each anaphor with its nearest antecedent and the mentions between."""
        nearest = Prediction.from_labels(entity).antecedent
        if self._settings.preset == "default":
            # A mention with no antecedent is an example too, or the tree would link it readily.
            for first, second in self._pairs(mentions):
                kept = first >= nearest[second]
                yield first[kept], second[kept]
            return
        gap = np.arange(len(entity), dtype=np.int32) - nearest
        for first, second in window_pairs(gap * ((nearest >= 0) & (gap <= MAX_CANDIDATES))):
            passes = pass_filters(self._settings.filters, mentions, first, second)
            yield first[passes], second[passes]

    def _fitted(self) -> Tree:
        if self._tree is None:
            raise UsageError("this resolver is not fitted: call fit first")
        return self._tree

    def _estimate(self, mentions: Attributes, first: Ints, second: Ints) -> Doubles:
        return self._fitted().estimate(compare(mentions, self._features, first, second))

    def _reasons(self, mentions: Attributes, first: Ints, second: Ints) -> list[tuple[str, float]]:
        codes = compare(mentions, self._features, first, second)[:, 0]
        changes: dict[str, float] = {}
        for feature, change in self._fitted().path(codes):
            comparison = self._features[feature]
            name = f"{comparison.name}: {comparison.outcomes[codes[feature]]}"
            changes[name] = changes.get(name, 0.0) + change
        return list(changes.items())

    def _to_state(self) -> State:
        return {
            **self._settings.to_state(),
            "features": [asdict(feature) for feature in self._features],
            "seed": int(self._seed),
            "tree": self._fitted().to_state(),
            "table": self._table._to_state(),
        }

    @classmethod
    def _from_state(cls, state: Section) -> Self:
        resolver = cls.__new__(cls)
        resolver._settings = Settings.from_state(state)
        try:
            resolver._features = tuple(map(restore_comparison, state.value("features", list)))
        except (KeyError, TypeError, UsageError) as error:
            raise state.damaged(f"a feature is not valid ({error})") from None
        resolver._seed = state.value("seed", int)
        resolver._params = {"seed": resolver._seed}
        resolver._tree = Tree.from_state(state.section("tree"), len(resolver._features))
        resolver._table = AssociationTable._from_state(state.section("table"))
        return resolver._checked(state)
