"""Default A-INF's evidence for a link, from strings, syntax, speakers and associations.

A pair is strong enough to link if its weighted cues add up to 0 or more.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from corefx._core.text.categories import Form, Number, Role
from corefx.base.arrays import Bools, Doubles, Ints, Longs, as_ints
from corefx.features.attributes import Attributes
from corefx.features.templates import OPERATORS, Comparison, compare
from corefx.knowledge.table import AssociationTable
from corefx.knowledge.words import TRAIT_STEPS_PER_BIT, TRAITS
from corefx.text.token_facts import StringTable, folded_hashes

Cues: TypeAlias = Iterator[tuple[str, Any]]
Weights: TypeAlias = Mapping[str, Mapping[str, float]]
"""For each kind of anaphor, the weight of each cue."""

_OVERLAPS = OPERATORS["overlap"].outcomes
_EARLIER_WITHIN, _LATER_WITHIN = map(
    _OVERLAPS.index, ("first within second", "second within first")
)
_NEGATION = StringTable({1: "not no never"})
_DEMONSTRATIVE = StringTable({1: "this that these those"})
_EXPLETIVE = StringTable({1: "expl"})
_HE, _SHE, _IT, _THEY = range(len(TRAITS))
_SALIENT_ROLES = [role for role in Role if role <= Role.COMPOUND]


@dataclass(frozen=True)
class Pairs:
    """Pairs of an earlier and a later mention, and short ways to ask about them."""

    mentions: Attributes
    table: AssociationTable
    first: Ints
    second: Ints

    def earlier(self, name: str) -> Longs:
        return self.mentions.at(self.first, name)

    def later(self, name: str) -> Longs:
        return self.mentions.at(self.second, name)

    def code(self, operator: str, name: str, other: str = "") -> Any:
        comparison = Comparison(name, operator, name, other)
        return compare(self.mentions, [comparison], self.first, self.second)[0]

    def same(self, name: str, other: str = "") -> Bools:
        return np.asarray(self.code("match", name, other) > 0)

    def differ(self, name: str) -> Bools:
        return np.asarray(self.code("agreement", name) == 1)

    def distance(self) -> Doubles:
        return np.asarray(np.log1p(self.second - self.first))

    def sentence_gap(self) -> Longs:
        return self.later("sentence") - self.earlier("sentence")

    def association(self, diagonal: bool = False) -> Doubles:
        rows = as_ints(self.earlier("table_row")), as_ints(self.later("table_row"))
        return self.table._scores(*rows, diagonal)


def add_constructions(mentions: Attributes) -> None:
    """Add the attributes that only the cues use."""
    document, head = mentions.document, mentions["head"]
    lemmas = folded_hashes(document, np.where(document.lemma > 0, document.lemma, document.form))
    # The extra place is for the root's parent, -1.
    is_negated = np.zeros(len(document) + 1, dtype=bool)
    is_negated[document.parent[_NEGATION(lemmas) > 0]] = True
    is_predicate = (mentions["preposition"] == 0) & ~is_negated[head]
    is_predicate &= (mentions["has_copula"] > 0) | (mentions["form"] != Form.CLAUSE)
    is_expletive = (_EXPLETIVE(mentions["deprel"]) > 0) & (mentions["form"] == Form.IT)
    governor = mentions["governor"]
    expletive_at = np.zeros(len(document) + 1, dtype=np.int64)
    expletive_at[governor[is_expletive]] = mentions["head_at"][is_expletive]
    mentions.add(
        predicated_at=mentions["described_at"] * is_predicate,
        is_expletive=is_expletive,
        expletive_at=expletive_at[governor] * (mentions["role"] == Role.SUBJECT),
        is_demonstrative=_DEMONSTRATIVE(mentions["determiner"]),
    )


def weigh(pairs: Pairs, weights: Weights) -> Iterator[tuple[Longs, Cues]]:
    """The places of the pairs with each kind of anaphor, and the weighted cues for those pairs."""
    form = pairs.later("form")
    kinds: list[tuple[str, Callable[[Pairs], Cues], Bools]] = [
        ("constructions", _construction_cues, pairs.sentence_gap() == 0),
        ("speakers", _speaker_cues, form <= Form.YOU),
        ("third person", _third_person_cues, (form > Form.YOU) & (form <= Form.DEMONSTRATIVE)),
        ("nouns", _noun_cues, form > Form.DEMONSTRATIVE),
    ]
    for kind, cues, applies in kinds:
        places = np.flatnonzero(applies)
        some = replace(pairs, first=pairs.first[places], second=pairs.second[places])
        yield places, _weighted(cues(some), weights.get(kind, {}), len(places))


def _weighted(cues: Cues, weights: Mapping[str, float], count: int) -> Cues:
    for name, value in cues:
        if name in weights:
            yield name, np.broadcast_to(weights[name] * value, count)


def _construction_cues(pairs: Pairs) -> Cues:
    is_apposed = pairs.same("head_at", "apposed_at")
    is_inside = pairs.earlier("end") >= pairs.later("end")
    yield "apposition", is_apposed
    yield "predicate", pairs.same("head_at", "predicated_at")
    yield "clause that 'it' stands for", pairs.same("head_at", "expletive_at")
    yield "inside the antecedent", is_inside & ~is_apposed & (pairs.later("form") > Form.YOU)


def _speaker_cues(pairs: Pairs) -> Cues:
    form = pairs.later("form")
    is_same_we = pairs.same("pronoun") & (form == Form.WE) & ~pairs.same("voiced_pronoun")
    is_named = pairs.code("overlap", "name_words", "participant_names") > 0
    yield "first or second person", 1
    yield "distance", pairs.distance()
    yield "same participant", pairs.same("participant")
    yield "same pronoun from the same voice", pairs.same("voiced_pronoun")
    yield "another's 'we'", is_same_we & (pairs.later("is_quoted") == pairs.earlier("is_quoted"))
    yield "speaker of the quotation", pairs.same("head_at", "reporter_at") & (form == Form.I)
    yield "participant's name", is_named & (pairs.earlier("form") == Form.NAME)


def _third_person_cues(pairs: Pairs) -> Cues:
    form = pairs.later("form")
    demonstrated = np.where(pairs.later("number") == Number.PLURAL, _THEY, _IT)
    trait = np.where(form == Form.DEMONSTRATIVE, demonstrated, form - Form.HE)
    yield "pronoun", 1
    yield "'he' or 'she'", trait <= _SHE
    yield "expletive", pairs.later("is_expletive")
    yield "expletive antecedent", pairs.earlier("is_expletive")
    yield "'those who'", (form == Form.DEMONSTRATIVE) & (pairs.later("tail_length") > 0)
    yield from _agreement_cues(pairs, trait)
    yield from _semantic_cues(pairs)
    yield from _salience_cues(pairs)


def _agreement_cues(pairs: Pairs, trait: Longs) -> Cues:
    form, is_nominal = pairs.earlier("form"), pairs.earlier("is_pronoun") == 0
    is_human, is_demonstrative = trait <= _SHE, pairs.later("form") == Form.DEMONSTRATIVE
    affinities = [pairs.earlier(f"{name}_affinity") for name in TRAITS]
    bits = np.choose(trait, affinities) / TRAIT_STEPS_PER_BIT * is_nominal
    gender, is_clause = pairs.code("agreement", "gender") * is_nominal, form == Form.CLAUSE
    yield "affinity of the head to 'he' or 'she'", bits * is_human
    yield "affinity of the head to 'it' or 'they'", bits * ~is_human
    yield "association", pairs.association() * is_nominal
    yield "same pronoun", pairs.same("pronoun")
    yield "same 'he' or 'she'", pairs.same("pronoun") & is_human
    yield "another pronoun", (form <= Form.THEY) & (form - Form.HE != trait)
    yield "no person", is_human & ((form == Form.DEMONSTRATIVE) | (form >= Form.NUMBER))
    yield "other gender", gender == 1
    yield "same gender", gender == 2
    yield "other number", pairs.differ("number") & (trait != _THEY)
    yield "'they' for one", pairs.differ("number") & (trait == _THEY)
    yield "a person's name", is_human & (form == Form.NAME)
    yield "after 'that'", (form == Form.DEMONSTRATIVE) & ~is_demonstrative
    yield "clause for 'it' or 'that'", is_clause & (trait == _IT)
    yield "clause for 'that'", is_clause & (trait == _IT) & is_demonstrative
    yield "clause for another pronoun", is_clause & (trait != _IT)


def _semantic_cues(pairs: Pairs) -> Cues:
    animacy = pairs.code("agreement", "likely_animacy", "pronoun_animacy")
    is_human = np.isin(pairs.later("form"), (Form.HE, Form.SHE))
    gender = pairs.code("agreement", "name_gender", "gender") * is_human
    yield "other animacy", animacy == 1
    yield "a thing for 'it'", (animacy == 2) & ~is_human
    yield "given name of the other gender", gender == 1


def _salience_cues(pairs: Pairs) -> Cues:
    role, is_reflexive = pairs.earlier("role"), pairs.later("is_reflexive") > 0
    is_coargument = pairs.same("governor_at") & (role > 0) & (role <= Role.OBLIQUE)
    yield "distance", pairs.distance()
    yield "sentences apart", pairs.sentence_gap().clip(0, 4)
    for each in _SALIENT_ROLES:
        yield each.name.lower().replace("_", " "), role == each
    yield "reflexive in its clause", is_coargument & is_reflexive
    yield "pronoun in its clause", is_coargument & ~is_reflexive
    yield "across a quotation mark", pairs.earlier("is_quoted") != pairs.later("is_quoted")


def _noun_cues(pairs: Pairs) -> Cues:
    form, same_head = pairs.later("form"), pairs.same("noun")
    adds_nothing = pairs.code("overlap", "words") >= _LATER_WITHIN
    is_demonstrative = pairs.later("is_demonstrative") > 0
    yield "noun", 1
    yield "distance", pairs.distance()
    yield "same head", same_head
    yield "same text", pairs.same("text")
    yield "same content words", pairs.same("content")
    yield "definite, with no new word", same_head & (form == Form.DEFINITE) & adds_nothing
    yield "indefinite", form == Form.INDEFINITE
    yield "number", pairs.differ("number")
    yield "same participant", pairs.same("participant")
    sums_up = is_demonstrative & (pairs.later("key_before") == 0) & (pairs.sentence_gap() <= 1)
    yield "sums up a clause", sums_up & (pairs.earlier("form") == Form.CLAUSE)
    yield "surely what is described", pairs.same("ordinal", "surely_described")
    yield from _name_cues(pairs)


def _name_cues(pairs: Pairs) -> Cues:
    are_names = (pairs.earlier("form") == Form.NAME) & (pairs.later("form") == Form.NAME)
    names = pairs.code("overlap", "name_words") * are_names
    shares_head = pairs.code("overlap", "heads") > 0
    shares_first_name = pairs.same("head_word") & ~pairs.same("noun")
    yield "short form of a name", shares_head & (names >= _LATER_WITHIN)
    yield "long form of a name", shares_head & (names == _EARLIER_WITHIN)
    yield "first name", shares_first_name & (names >= _EARLIER_WITHIN)
    yield "acronym", pairs.same("initials", "acronym") | pairs.same("acronym", "initials")
