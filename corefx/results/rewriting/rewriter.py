"""Fitting a chosen name into its sentence, in place of a mention or in brackets after it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from corefx._core.entities.display import Name
from corefx._core.results.chains import Candidate, Chains
from corefx.discourse.prose import in_prose
from corefx.document.mentions import Span
from corefx.results.rewriting.choice import Chooser
from corefx.results.rewriting.edits import Edit
from corefx.results.table import MentionTable

_OF_SPEAKERS = frozenset({"my", "our", "your"})
_POSSESSIVE = _OF_SPEAKERS.union(
    ["his", "hers", "its", "their", "theirs", "mine", "yours", "thy", "thine"]
)
_FULL_FORMS = {"'re": "are", "'ve": "have", "'ll": "will", "'s": "is", "'d": "would"}
_PERFECT_FORMS = {"'s": "has", "'d": "had"}
_CONTRACTIONS = frozenset({"'m", *_FULL_FORMS})


class Proposal(NamedTuple):
    edit: Edit
    mention: int
    name: Name
    source: Span
    """The characters that the name rests on."""


def edits_in_prose(text: str, proposals: Sequence[Proposal]) -> list[Proposal]:
    """Those in running prose whose names come from running prose."""
    prose = in_prose(text, {span for each in proposals for span in (each.edit[:2], each.source)})
    return [each for each in proposals if each.edit[:2] in prose and each.source in prose]


class Rewriter:
    """Each method proposes an edit for a mention of its kind, or gives None."""

    def __init__(
        self,
        table: MentionTable,
        chains: Chains,
        threshold: float,
        annotates: bool,
        given: Mapping[int, str],
        left_out: Collection[int] = (),
    ) -> None:
        self.table, self.parsed = table, table.names.parsed
        self.annotates, self.left_out = annotates, left_out
        listed = {entity: each.name for entity, each in table.listed.items()}
        self.chooser = Chooser(table, chains, threshold, {**listed, **given})

    def for_pronoun(self, mention: int) -> Proposal | None:
        if not (choice := self._wanted(mention) and self.chooser.for_pronoun(mention)):
            return None
        token = self.parsed.starts[mention]
        text = self._with_owner(choice, token)
        if self.annotates:
            return self._annotate_pronoun(mention, choice, text)
        if self._is_possessive(token):
            return self._replace(mention, choice, token, token + 1, self._owning(text, choice.name))
        if verb := self._full_verb(token + 1):
            return self._replace(mention, choice, token, token + 2, f"{text} {verb}")
        return self._replace(mention, choice, token, token + 1, text)

    def for_party(self, mention: int) -> Proposal | None:
        """Always in brackets, since a name would not agree with the verb of "I" or "you"."""
        if not (choice := self._wanted(mention) and self.chooser.for_party(mention)):
            return None
        return self._annotate_pronoun(mention, choice, choice.name.text)

    def for_description(self, mention: int, annotates: bool) -> Proposal | None:
        if not (choice := self._wanted(mention) and self.chooser.for_description(mention)):
            return None
        parsed, text = self.parsed, choice.name.text
        start, end, head = parsed.starts[mention], parsed.ends[mention], parsed.heads[mention]
        has_clitic = parsed.words[end - 1] in ("'s", "'")
        if end - has_clitic != head + 1:
            return None
        text = self._owning(text, choice.name) if has_clitic else text
        holds_another = mention + 1 < len(parsed.starts) and parsed.starts[mention + 1] < end
        if annotates:
            return self._annotate(mention, choice, head if holds_another else start, end, text)
        return None if holds_another else self._replace(mention, choice, start, end, text)

    def for_short_name(self, mention: int) -> Proposal | None:
        """For a mention that is a name. It is replaced only if the new one holds all its words."""
        own = self.table.names.of_mention(mention)
        if not (own and (choice := self.chooser.for_short_name(own))):
            return None
        text = choice.name.text
        if self.annotates or not own.words <= choice.name.words:
            return self._annotate(mention, choice, own.start, own.stop, text)
        if self.parsed.words[own.start] != "the" and not self.parsed.starts_sentence(own.start):
            text = text.removeprefix("the ")
        start, end = self.parsed.char_span(own.start, own.stop)
        text = text[0].upper() + text[1:] if self.table.text[start:end].startswith("The ") else text
        return self._proposal(mention, choice, (start, end), text)

    def _wanted(self, mention: int) -> bool:
        return not self.left_out or self.parsed.entities[mention] not in self.left_out

    def _is_possessive(self, token: int) -> bool:
        parsed = self.parsed
        if parsed.words[token] == "her":
            return parsed.fine_tags[token] == "PRP$" or parsed.relations[token] == "nmod:poss"
        return parsed.words[token] in _POSSESSIVE

    def _with_owner(self, choice: Candidate, token: int) -> str:
        """From "her keys" comes "Ada's keys" if both links together are sure, else "the keys"."""
        name, parsed = choice.name, self.parsed
        if not name.has_owner:
            return name.text
        first, rest = name.start, name.text.removeprefix("the")
        if parsed.words[first] in _OF_SPEAKERS and self._same_voice(first, token):
            return parsed.words[first] + rest
        pronoun = parsed.mention_at(first)
        owner = self.chooser.for_pronoun(pronoun) if pronoun >= 0 else None
        if owner is None or owner.confidence * choice.confidence < self.chooser.threshold:
            return name.text
        return self._owning(owner.name.text, owner.name) + rest

    def _same_voice(self, first: int, second: int) -> bool:
        """Whether "my" would surely mean the same person at both tokens."""
        speakers, quotation_at = self.parsed.speakers, self.table.quotation_at
        return speakers[first] == speakers[second] and quotation_at(first) == quotation_at(second)

    def _owning(self, text: str, name: Name) -> str:
        return text + self._apostrophe + ("" if name.is_plural and text.endswith("s") else "s")

    @cached_property
    def _apostrophe(self) -> str:
        return "’" if self.table.text.count("’") > self.table.text.count("'") else "'"

    def _full_verb(self, token: int) -> str | None:
        """The verb that a contraction stands for, since "the keys're" is not English."""
        parsed, words = self.parsed, self.parsed.words
        clitic = words[token] if token < len(words) else ""
        if clitic not in _PERFECT_FORMS:
            return _FULL_FORMS.get(clitic)
        following = range(token + 1, min(token + 4, len(words)))
        verb = next((at for at in following if parsed.tags[at] not in ("ADV", "PART")), token)
        is_perfect = words[verb] in ("been", "got", "better") or (
            parsed.fine_tags[verb] in ("VBN", "VBD")
            and parsed.relations[token] not in ("aux:pass", "cop")
        )
        return (_PERFECT_FORMS if is_perfect else _FULL_FORMS)[clitic]

    def _annotate_pronoun(self, mention: int, choice: Candidate, text: str) -> Proposal:
        token = self.parsed.starts[mention]
        is_contracted = not _CONTRACTIONS.isdisjoint(self.parsed.words[token + 1 : token + 2])
        text = self._owning(text, choice.name) if self._is_possessive(token) else text
        return self._annotate(mention, choice, token, token + 1 + is_contracted, text)

    def _annotate(
        self, mention: int, choice: Candidate, first: int, stop: int, text: str
    ) -> Proposal:
        start, end = span = self.parsed.char_span(first, stop)
        return self._proposal(mention, choice, span, f"{self.parsed.text[start:end]} [{text}]")

    def _replace(
        self, mention: int, choice: Candidate, first: int, stop: int, text: str
    ) -> Proposal:
        start, end = span = self.parsed.char_span(first, stop)
        return self._proposal(mention, choice, span, _match_case(text, self.parsed.text[start:end]))

    def _proposal(self, mention: int, choice: Candidate, span: Span, text: str) -> Proposal:
        edit = Edit(*span, self.parsed.text[span[0] : span[1]], text, choice.confidence)
        source = choice.source
        is_written = source.start < source.stop
        rests_on = self.parsed.char_span(source.start, source.stop) if is_written else span
        return Proposal(edit, mention, choice.name, rests_on)


def _match_case(replacement: str, original: str) -> str:
    if original.isupper():
        return replacement.upper()
    # A name such as "eBay" keeps its spelling.
    if original[:1].isupper() and replacement.partition(" ")[0].islower():
        return replacement[0].upper() + replacement[1:]
    return replacement
