"""Default A-INF's evidence for a link, from strings, syntax, speakers and associations.

Each cue has a name and a weight, which is fixed here and not learned. A pair is strong enough to
link if its cues add up to 0 or more.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from corefx.base.arrays import Bools, Doubles, Ints, Longs, as_ints
from corefx.features.attributes import Attributes
from corefx.features.templates import OPERATORS, Comparison, compare
from corefx.knowledge.table import AssociationTable
from corefx.knowledge.words import TRAIT_STEPS_PER_BIT, TRAITS
from corefx.text.categories import Form, Number, Role
from corefx.text.token_facts import StringTable, folded_hashes

Cues: TypeAlias = Iterator[tuple[str, Any]]

_NEVER = -20
_OVERLAPS = OPERATORS["overlap"].outcomes
_EARLIER_WITHIN, _LATER_WITHIN = map(
    _OVERLAPS.index, ("first within second", "second within first")
)
_NEGATION = StringTable({1: "not no never"})
_DEMONSTRATIVE = StringTable({1: "this that these those"})
_EXPLETIVE = StringTable({1: "expl"})
_HE, _SHE, _IT, _THEY = range(len(TRAITS))
_ROLE_SALIENCE = {
    Role.SUBJECT: 1.5,
    Role.POSSESSOR: 1.0,
    Role.OBJECT: 0.75,
    Role.OBLIQUE: -0.5,
    Role.NOUN_MODIFIER: -0.5,
    Role.COMPOUND: -2.0,
}
_SALIENCE = np.array([_ROLE_SALIENCE.get(role, 0.0) for role in (None, *Role)])  # type: ignore[arg-type]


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


def weigh(pairs: Pairs) -> Iterator[tuple[Longs, Cues]]:
    """The places of the pairs with each kind of anaphor, and the cues for those pairs."""
    form = pairs.later("form")
    kinds: list[tuple[Callable[[Pairs], Cues], Bools]] = [
        (_construction_cues, pairs.sentence_gap() == 0),
        (_speaker_cues, form <= Form.YOU),
        (_third_person_cues, (form > Form.YOU) & (form <= Form.DEMONSTRATIVE)),
        (_noun_cues, form > Form.DEMONSTRATIVE),
    ]
    for cues, applies in kinds:
        places = np.flatnonzero(applies)
        yield places, cues(replace(pairs, first=pairs.first[places], second=pairs.second[places]))


def _construction_cues(pairs: Pairs) -> Cues:
    is_apposed = pairs.same("head_at", "apposed_at")
    is_inside = pairs.earlier("end") >= pairs.later("end")
    yield "apposition", 10 * is_apposed
    yield "predicate", 9 * pairs.same("head_at", "predicated_at")
    yield "clause that 'it' stands for", 9 * pairs.same("head_at", "expletive_at")
    yield "inside the antecedent", -8 * (is_inside & ~is_apposed & (pairs.later("form") > Form.YOU))


def _speaker_cues(pairs: Pairs) -> Cues:
    form = pairs.later("form")
    is_same_we = pairs.same("pronoun") & (form == Form.WE) & ~pairs.same("voiced_pronoun")
    is_named = pairs.code("overlap", "name_words", "participant_names") > 0
    yield "distance", -4 - 0.1 * pairs.distance()
    yield "same participant", 7 * pairs.same("participant")
    yield "same pronoun from the same voice", 5 * pairs.same("voiced_pronoun")
    yield (
        "another's 'we'",
        4.8 * (is_same_we & (pairs.later("is_quoted") == pairs.earlier("is_quoted"))),
    )
    yield "speaker of the quotation", 8 * (pairs.same("head_at", "reporter_at") & (form == Form.I))
    yield "participant's name", 5 * (is_named & (pairs.earlier("form") == Form.NAME))


def _third_person_cues(pairs: Pairs) -> Cues:
    form = pairs.later("form")
    demonstrated = np.where(pairs.later("number") == Number.PLURAL, _THEY, _IT)
    trait = np.where(form == Form.DEMONSTRATIVE, demonstrated, form - Form.HE)
    yield "pronoun", np.where(trait <= _SHE, 5, 2)
    yield "expletive", -10 * pairs.later("is_expletive") - 4 * pairs.earlier("is_expletive")
    yield "'those who'", -6 * ((form == Form.DEMONSTRATIVE) & (pairs.later("tail_length") > 0))
    yield from _agreement_cues(pairs, trait)
    yield from _salience_cues(pairs)


def _agreement_cues(pairs: Pairs, trait: Longs) -> Cues:
    form, is_nominal = pairs.earlier("form"), pairs.earlier("is_pronoun") == 0
    is_human, is_demonstrative = trait <= _SHE, pairs.later("form") == Form.DEMONSTRATIVE
    affinities = [pairs.earlier(f"{name}_affinity") for name in TRAITS]
    bits = np.choose(trait, affinities) / TRAIT_STEPS_PER_BIT
    yield "affinity of the head to the pronoun", np.where(is_human, 1, 0.5) * bits * is_nominal
    yield "association", pairs.association() * is_nominal
    yield "same pronoun", np.where(is_human, 3, 2) * pairs.same("pronoun")
    yield "another pronoun", _NEVER * ((form <= Form.THEY) & (form - Form.HE != trait))
    yield "no person", _NEVER * (is_human & ((form == Form.DEMONSTRATIVE) | (form >= Form.NUMBER)))
    yield "gender", np.array([0, -6, 2])[pairs.code("agreement", "gender")] * is_nominal
    yield "number", np.where(trait == _THEY, -3, -6) * pairs.differ("number")
    yield "a person's name", 1 * (is_human & (form == Form.NAME))
    yield "after 'that'", 1.5 * ((form == Form.DEMONSTRATIVE) & ~is_demonstrative)
    clause = np.where(trait == _IT, 2 + 2 * is_demonstrative, -5)
    yield "clause", clause * (form == Form.CLAUSE)


def _salience_cues(pairs: Pairs) -> Cues:
    role = pairs.earlier("role")
    is_coargument = pairs.same("governor_at") & (role > 0) & (role <= Role.OBLIQUE)
    yield "distance", -pairs.distance() - 0.7 * pairs.sentence_gap().clip(0, 4)
    yield "grammatical role", _SALIENCE[role]
    yield "binding", is_coargument * np.where(pairs.later("is_reflexive"), 4, -5)
    yield "across a quotation mark", -1 * (pairs.earlier("is_quoted") != pairs.later("is_quoted"))


def _noun_cues(pairs: Pairs) -> Cues:
    form, same_head = pairs.later("form"), pairs.same("noun")
    adds_nothing = pairs.code("overlap", "words") >= _LATER_WITHIN
    is_demonstrative = pairs.later("is_demonstrative") > 0
    yield "distance", -4 - 0.1 * pairs.distance()
    yield "same head", 3 * same_head
    yield "same text", 2 * pairs.same("text")
    yield "same content words", 1.5 * pairs.same("content")
    yield "definite, with no new word", 2 * (same_head & (form == Form.DEFINITE) & adds_nothing)
    yield "indefinite", -2 * (form == Form.INDEFINITE)
    yield "number", -3 * pairs.differ("number")
    yield "same participant", 6 * pairs.same("participant")
    sums_up = is_demonstrative & (pairs.later("key_before") == 0) & (pairs.sentence_gap() <= 1)
    yield "sums up a clause", 4.5 * (sums_up & (pairs.earlier("form") == Form.CLAUSE))
    yield from _name_cues(pairs)


def _name_cues(pairs: Pairs) -> Cues:
    are_names = (pairs.earlier("form") == Form.NAME) & (pairs.later("form") == Form.NAME)
    names = pairs.code("overlap", "name_words") * are_names
    shares_head = pairs.code("overlap", "heads") > 0
    shares_first_name = pairs.same("head_word") & ~pairs.same("noun")
    yield "short form of a name", 2 * (shares_head & (names >= _LATER_WITHIN))
    yield "long form of a name", 1.5 * (shares_head & (names == _EARLIER_WITHIN))
    yield "first name", 3 * (shares_first_name & (names >= _EARLIER_WITHIN))
    yield "acronym", 6 * (pairs.same("initials", "acronym") | pairs.same("acronym", "initials"))
