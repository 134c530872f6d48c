"""What A-INF and SUCRE share: generate pairs, filter them, estimate each, and form chains."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self, TypeAlias, get_args

import numpy as np

from corefx.base.archive import Section, State
from corefx.base.arrays import Doubles, Ints, as_ints
from corefx.base.errors import UsageError
from corefx.document.document import Document
from corefx.document.prediction import CandidateLinks, Prediction
from corefx.features.associations import describe_with
from corefx.features.attributes import Attributes
from corefx.features.candidates import Lookup, Reach
from corefx.features.filters import (
    PAPER_FILTERS,
    Filter,
    chunk_pairs,
    pass_filters,
    window_pairs,
    window_sizes,
)
from corefx.features.templates import Comparison
from corefx.knowledge.table import AssociationTable
from corefx.resolvers.base import Resolver
from corefx.resolvers.kobdani.chains import Linking, Links
from corefx.resolvers.kobdani.cues import add_constructions
from corefx.resolvers.provenance import Meta

PresetName: TypeAlias = Literal["default", "paper"]
PRESETS = get_args(PresetName)
NEAR_MENTIONS = 30
FAR_MATCHES = 8
_MIN_CANDIDATE_PROBABILITY = 0.01
_REACH = Reach(
    NEAR_MENTIONS,
    NEAR_MENTIONS,
    [
        *(Lookup(name, name, FAR_MATCHES) for name in ("key", "name_words")),
        *(Lookup(name, name, 3) for name in ("participant", "text")),
        Lookup("initials", "acronym", 2),
        Lookup("name_words", "participant_names", 2),
    ],
)


@dataclass(frozen=True)
class Settings:
    """Which pairs are considered, and how they become chains."""

    preset: str
    filters: tuple[Filter, ...]
    linking: Linking

    @classmethod
    def choose(
        cls,
        preset: str,
        filters: Sequence[Filter] | None,
        best_first: bool | None,
        veto: bool | None,
    ) -> Self:
        """A preset's settings, but for those that are not None."""
        if preset not in PRESETS:
            raise UsageError(f"unknown preset {preset!r}: choose from {', '.join(PRESETS)}")
        is_default = preset == "default"
        if filters is None:
            filters = () if is_default else PAPER_FILTERS
        if not isinstance(filters, Iterable) or not all(isinstance(f, Filter) for f in filters):
            raise UsageError("filters must be a list of Filter objects")
        if best_first not in (None, True, False) or veto not in (None, True, False):
            raise UsageError("best_first and veto must be True, False or None")
        switches = (is_default if given is None else bool(given) for given in (best_first, veto))
        return cls(preset, tuple(filters), Linking(*switches))

    def to_state(self) -> State:
        filters = [asdict(item) | {"allows": list(item.allows)} for item in self.filters]
        return {"preset": self.preset, "filters": filters, **asdict(self.linking)}

    @classmethod
    def from_state(cls, state: Section) -> Self:
        try:
            filters = [
                Filter(
                    restore_comparison(item["comparison"]),
                    tuple(item["allows"]),
                    str(item["antecedent"]),
                    str(item["anaphor"]),
                )
                for item in state.value("filters", list)
            ]
            switches = state.value("best_first", bool), state.value("veto", bool)
            return cls.choose(state.value("preset", str), filters, *switches)
        except (KeyError, TypeError, UsageError) as error:
            raise state.damaged(f"the preset or a filter is not valid ({error})") from None


class PairwiseResolver(Resolver):
    """A resolver whose subclasses only estimate single pairs."""

    _settings: Settings
    _table: AssociationTable

    def _describe(self, document: Document) -> Attributes:
        mentions = describe_with(document, self._table)
        add_constructions(mentions)
        return mentions

    def _predict(self, document: Document) -> Prediction:
        mentions = self._describe(document)
        scored = (
            Links(*pairs, self._estimate(mentions, *pairs)) for pairs in self._pairs(mentions)
        )
        return self._settings.linking.chains(mentions, scored)

    def _candidates(self, document: Document) -> CandidateLinks:
        """Each pair is estimated by itself, so a mention's do not add up to 1."""
        mentions, kept = self._describe(document), []
        for first, second in self._pairs(mentions):
            estimates = self._estimate(mentions, first, second).clip(max=1).astype(np.float32)
            is_likely = estimates > _MIN_CANDIDATE_PROBABILITY
            kept.append((first[is_likely], second[is_likely], estimates[is_likely]))
        if not kept:
            return super()._candidates(document)
        return CandidateLinks(*map(np.concatenate, zip(*kept, strict=True)))

    def _explain(
        self, document: Document, antecedent: int, anaphor: int
    ) -> list[tuple[str, float]]:
        if not 0 <= antecedent < anaphor < len(document.mentions):
            raise UsageError(f"mention {antecedent} cannot be the antecedent of mention {anaphor}")
        return self._reasons(self._describe(document), as_ints([antecedent]), as_ints([anaphor]))

    def _pairs(self, mentions: Attributes) -> Iterator[tuple[Ints, Ints]]:
        """The candidate pairs that pass the filters, in chunks of whole anaphors."""
        if self._settings.preset == "paper":
            chunks = window_pairs(window_sizes(mentions["sentence"]))
        else:
            chunks = _near_and_matching_pairs(mentions)
        for first, second in chunks:
            passes = pass_filters(self._settings.filters, mentions, first, second)
            yield first[passes], second[passes]

    def _settings_used(self) -> Meta:
        chosen = {"preset": self._settings.preset, **asdict(self._settings.linking)}
        return super()._settings_used() | chosen

    def _checked(self, state: Section) -> Self:
        """This loaded resolver, once its filters and features are known to name real attributes."""
        try:
            self._predict(Document.from_sentences([]))
        except UsageError as error:
            raise state.damaged(str(error)) from None
        return self

    @abstractmethod
    def _estimate(self, mentions: Attributes, first: Ints, second: Ints) -> Doubles:
        """For each pair, the probability p or the association score N."""

    @abstractmethod
    def _reasons(self, mentions: Attributes, first: Ints, second: Ints) -> list[tuple[str, float]]:
        """What the estimate of one pair rests on."""


def restore_comparison(stored: Any) -> Comparison:
    """The comparison that `asdict` described; KeyError, TypeError or UsageError if it is none."""
    return Comparison(*(str(stored[name]) for name in ("name", "operator", "first", "second")))


def _near_and_matching_pairs(mentions: Attributes) -> Iterator[tuple[Ints, Ints]]:
    pairs = _REACH.candidates(mentions)
    for low, second in chunk_pairs(np.diff(pairs.starts)):
        yield pairs.first[low : low + len(second)], second
