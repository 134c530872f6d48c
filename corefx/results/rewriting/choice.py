"""Which name a mention gets, if any."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from corefx._core.entities.display import Name
from corefx._core.results.chains import Candidate, Chains
from corefx.results.rewriting.agreement import FORMS, Agreement
from corefx.results.rewriting.fixed import is_fixed
from corefx.results.rewriting.short_names import is_short_for, stands_whole
from corefx.results.table import MentionTable
from corefx.results.thresholds import DEFAULT_THRESHOLD
from corefx.text.english.discourse import FIRST_PERSON, SECOND_PERSON

# Plain short forms that fit only one name are wrong far less often than their links say.
_SHORT_NAME_DOUBT = 0.4
_DEFINITE = frozenset({"the", "this", "that", "these", "those"})
_FIRST_PERSON = frozenset(FIRST_PERSON.split())
_PARTIES = frozenset(
    word for word in f"{FIRST_PERSON} {SECOND_PERSON}".split() if not word.endswith("self")
)


class Chooser:
    """Each method gives None for a mention of another kind, or one that is not sure enough."""

    def __init__(
        self, table: MentionTable, chains: Chains, threshold: float, given: Mapping[int, str]
    ) -> None:
        self.table, self.chains, self.threshold, self.given = table, chains, threshold, given
        self.names, self.parsed = table.names, table.names.parsed
        self.agreement = Agreement(table.names)

    def for_pronoun(self, mention: int) -> Candidate | None:
        """For one of the third person."""
        form = FORMS.get(self._pronoun(mention))
        if form is None:
            return None
        candidates: Iterable[Candidate] = self.chains.candidates(mention) or self._unsaid(mention)
        if form == "THEY":
            candidates = map(self._with_conjuncts, candidates)
        choice = _first_sure(each for each in candidates if self.agreement.fits(mention, each.name))
        if (
            choice is None
            or choice.confidence < self.threshold
            or is_fixed(self.parsed, self.parsed.starts[mention])
            or self.agreement.has_named_rival(mention, choice.name)
            or self.agreement.is_ruled_out(mention, choice.name)
        ):
            return None
        return self._renamed(choice)

    def for_party(self, mention: int) -> Candidate | None:
        """For "I" or "you"."""
        word, entity = self._pronoun(mention), self.parsed.entities[mention]
        if word not in _PARTIES or (word not in _FIRST_PERSON and self._addresses_another(mention)):
            return None
        choice = self.chains.proper(mention)
        if speaker := self.table.speaker_names.get(entity):
            token = self.parsed.heads[mention]
            is_own = word in _FIRST_PERSON and self.parsed.speakers[token] == speaker
            is_sure = is_own and self.table.quotation_at(token) is None
            confidence = 1.0 if is_sure else self.chains.link(mention)
            choice = self._outside(speaker, mention, confidence)
        elif choice is None:
            choice = next(iter(self._unsaid(mention)), None)
        elif not self.agreement.is_one_person(choice.name):
            return None
        return self._renamed(choice) if choice and choice.confidence >= self.threshold else None

    def for_description(self, mention: int) -> Candidate | None:
        """For a definite noun phrase such as "the company"."""
        parsed = self.parsed
        head = parsed.heads[mention]
        if self.names.proper_name(mention):
            return None
        if parsed.tags[head] != "NOUN" or parsed.words[parsed.starts[mention]] not in _DEFINITE:
            return None
        if self.chains.describes(mention) or parsed.children(head, "appos"):
            return None
        choice = next(iter(self.chains.candidates(mention)), None)
        if choice is None or choice.confidence < self.threshold:
            return None
        name = choice.name
        if name.is_plural != parsed.is_plural(head) or self.agreement.is_ruled_out(mention, name):
            return None
        choice = self._renamed(choice)
        says_more = not choice.name.words <= {*parsed.words[parsed.starts[mention] : head + 1]}
        return choice if choice.name.is_proper and says_more else None

    def for_short_name(self, own: Name) -> Candidate | None:
        """For a name that says less than the entity's own."""
        entity = self.parsed.entities[own.mention]
        if not stands_whole(self.names, own):
            return None
        if entity in self.given:
            name = Name(self.given[entity], True, own.is_plural, own.start, own.stop, own.mention)
            is_first = own.mention == self.names.first(entity)
            doubt = 0 if is_first else _SHORT_NAME_DOUBT * (1 - self.chains.link(own.mention))
            choice = Candidate(name, 1 - doubt, own)
        elif (best := self.names.best_proper(entity)) and is_short_for(self.names, own, best):
            doubt = 1 - self.chains.link(max(own.mention, best.mention))
            if len(self.names.bearers_of(own.text.rpartition(" ")[2])) < 2:
                doubt *= _SHORT_NAME_DOUBT
            choice = Candidate(best, 1 - doubt, best)
        else:
            return None
        says_more = not choice.name.words <= own.words
        return choice if says_more and choice.confidence >= self.threshold else None

    def _addresses_another(self, mention: int) -> bool:
        """As in "we miss you, Tom", where the link says Ada."""
        parsed, token = self.parsed, self.parsed.heads[mention]
        called = parsed.children(parsed.parents[token], "vocative")
        if parsed.words[token + 1 : token + 2] == [","]:
            called.append(token + 2)
        others = (at for at in map(parsed.mention_at, called) if at >= 0)
        return any(
            parsed.entities[at] != parsed.entities[mention] and self.names.proper_name(at)
            for at in others
        )

    def _pronoun(self, mention: int) -> str:
        """The word, if the mention is a pronoun and nothing more."""
        parsed = self.parsed
        token = parsed.starts[mention]
        is_pronoun = parsed.ends[mention] == token + 1 and parsed.tags[token] == "PRON"
        return parsed.words[token] if is_pronoun else ""

    def _unsaid(self, mention: int) -> list[Candidate]:
        """The given name of an entity that has no name in the text."""
        entity = self.parsed.entities[mention]
        if entity not in self.given or self.names.best_proper(entity):
            return []
        first = self.names.first(entity)
        return [self._outside(self.given[entity], first, self.chains.to_first(mention))]

    def _outside(self, text: str, mention: int, confidence: float) -> Candidate:
        """A name that is not the text's own, as if it stood before a mention."""
        start = self.parsed.starts[mention]
        name = Name(text, True, False, start, start, mention)
        return Candidate(name, confidence, name)

    def _renamed(self, choice: Candidate) -> Candidate:
        """With the given name. A description stays if it was chosen over an unsure proper name."""
        name, entity = choice.name, self.parsed.entities[choice.name.mention]
        if entity not in self.given or (not name.is_proper and self.names.best_proper(entity)):
            return choice
        if name.is_plural and not choice.source.is_plural:
            return choice
        given = Name(self.given[entity], True, name.is_plural, name.start, name.stop, name.mention)
        return Candidate(given, choice.confidence, choice.source)

    def _with_conjuncts(self, candidate: Candidate) -> Candidate:
        """A "they" that is linked to Ada in "Ada and Tom" means both."""
        source = candidate.source
        whole = None if source.is_plural else self.names.of_conjuncts(source.mention)
        return Candidate(whole, candidate.confidence, source) if whole else candidate


def _first_sure(candidates: Iterable[Candidate]) -> Candidate | None:
    """Or else the surest. The user's threshold plays no part, so it never changes the choice."""
    unsure = []
    for candidate in candidates:
        if candidate.confidence >= DEFAULT_THRESHOLD:
            return candidate
        unsure.append(candidate)
    return max(unsure, key=lambda each: each.confidence, default=None)
