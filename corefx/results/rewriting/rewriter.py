"""Choosing the edits, and fitting each name into its sentence."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Real

from corefx.base.errors import UsageError
from corefx.discourse.prose import in_prose
from corefx.entities.display import Name
from corefx.results.rewriting.agreement import FORMS, Agreement
from corefx.results.rewriting.chains import Candidate, Chains, describes
from corefx.results.rewriting.edits import Edit, Rewrite, apply_edits
from corefx.results.rewriting.fixed import is_fixed
from corefx.results.table import MentionTable

DEFAULT_THRESHOLD = 0.67

_POSSESSIVE = frozenset({"his", "hers", "its", "their", "theirs"})
_OF_SPEAKERS = frozenset({"my", "our", "your"})
_DEFINITE = frozenset({"the", "this", "that", "these", "those"})
_FULL_FORMS = {"'re": "are", "'ve": "have", "'ll": "will", "'s": "is", "'d": "would"}
_PERFECT_FORMS = {"'s": "has", "'d": "had"}


def rewrite(table: MentionTable, threshold: float, nouns: bool) -> Rewrite:
    if not isinstance(threshold, Real) or not 0 <= float(threshold) <= 1:
        raise UsageError(f"the threshold must be from 0 to 1, not {threshold!r}")
    edits = _Rewriter(table, threshold).edits(nouns)
    return Rewrite(*apply_edits(table.text, edits, 0, len(table.text)))


class _Rewriter:
    def __init__(self, table: MentionTable, threshold: float) -> None:
        self.table, self.threshold = table, threshold
        self.parsed = parsed = table.names.parsed
        self.words, self.tags = parsed.words, parsed.tags
        self.fine_tags, self.relations = parsed.fine_tags, parsed.relations
        self.starts, self.ends = parsed.starts, parsed.ends
        self.apostrophe = "’" if table.text.count("’") > table.text.count("'") else "'"
        self.chains = Chains(table.names, table.prediction)
        self.agreement = Agreement(table.names)
        self.pronoun_at = {
            start: index
            for index, (start, end) in enumerate(zip(self.starts, self.ends, strict=True))
            if end - start == 1 and self.words[start] in FORMS and self.tags[start] == "PRON"
        }

    def edits(self, nouns: bool) -> list[Edit]:
        """The edits in running prose whose names come from running prose."""
        found = []
        for index, start in enumerate(self.starts):
            if self.pronoun_at.get(start) == index:
                if choice := self._choose_for_pronoun(index):
                    found.append((self._replace_pronoun(index, choice), self._span(choice.source)))
            elif nouns and (choice := self._choose_for_noun(index)):
                found.append((self._replace_noun(index, choice), self._span(choice.source)))
        spans = {span for edit, source in found for span in (edit[:2], source)}
        prose = in_prose(self.table.text, spans)
        return [edit for edit, source in found if edit[:2] in prose and source in prose]

    def _span(self, name: Name) -> tuple[int, int]:
        offsets = self.table.offsets
        return int(offsets[name.tokens[0], 0]), int(offsets[name.tokens[-1], 1])

    def _choose_for_pronoun(self, index: int) -> Candidate | None:
        candidates = self.chains.candidates(index)
        if FORMS[self.words[self.starts[index]]] == "THEY":
            candidates = map(self._with_conjuncts, candidates)
        choice = _first_sure(each for each in candidates if self.agreement.fits(index, each.name))
        if (
            choice is None
            or choice.confidence < self.threshold
            or is_fixed(self.parsed, self.starts[index])
            or self.agreement.has_named_rival(index, choice.name)
        ):
            return None
        return None if self.agreement.is_ruled_out(index, choice.name) else choice

    def _with_conjuncts(self, candidate: Candidate) -> Candidate:
        """A "they" that is linked to Ada in "Ada and Tom" means both."""
        source = candidate.source
        whole = None if source.is_plural else self.table.names.namer.name_conjuncts(source.mention)
        return Candidate(whole, candidate.confidence, whole) if whole else candidate

    def _choose_for_noun(self, index: int) -> Candidate | None:
        start, end, head = self.starts[index], self.ends[index], self.parsed.heads[index]
        is_bare = self.words[start] in _DEFINITE and end - self._has_clitic(index) == head + 1
        holds_another = index + 1 < len(self.starts) and self.starts[index + 1] < end
        if self.tags[head] != "NOUN" or not is_bare or holds_another:
            return None
        if describes(self.parsed, index) or self.parsed.children(head, "appos"):
            return None
        choice = next(self.chains.candidates(index), None)
        if choice is None or not choice.name.is_proper or choice.confidence < self.threshold:
            return None
        name = choice.name
        if name.is_plural != self.parsed.is_plural(head) or self.agreement.is_ruled_out(
            index, name
        ):
            return None
        return choice

    def _has_clitic(self, index: int) -> bool:
        return self.words[self.ends[index] - 1] in ("'s", "'")

    def _replace_noun(self, index: int, choice: Candidate) -> Edit:
        name = choice.name
        text = self._possessive(name.text, name) if self._has_clitic(index) else name.text
        return self._edit(index, choice, self.ends[index], text)

    def _replace_pronoun(self, index: int, choice: Candidate) -> Edit:
        name = choice.name
        token = self.starts[index]
        text = self._with_owner(choice, token)
        is_determiner = self.fine_tags[token] == "PRP$" or self.relations[token] == "nmod:poss"
        if self.words[token] in _POSSESSIVE or (self.words[token] == "her" and is_determiner):
            return self._edit(index, choice, token + 1, self._possessive(text, name))
        if verb := self._full_verb(token + 1):
            return self._edit(index, choice, token + 2, f"{text} {verb}")
        return self._edit(index, choice, token + 1, text)

    def _with_owner(self, choice: Candidate, token: int) -> str:
        """From "her keys" comes "Ada's keys" if both links together are sure, else "the keys"."""
        name = choice.name
        first = name.tokens.start
        if name.has_owner and self.words[first] in _OF_SPEAKERS and self._same_voice(first, token):
            return self.words[first] + name.text.removeprefix("the")
        pronoun = self.pronoun_at.get(first) if name.has_owner else None
        owner = None if pronoun is None else self._choose_for_pronoun(pronoun)
        if owner is None or owner.confidence * choice.confidence < self.threshold:
            return name.text
        return self._possessive(owner.name.text, owner.name) + name.text.removeprefix("the")

    def _same_voice(self, first: int, second: int) -> bool:
        """Whether "my" would surely mean the same person at both tokens."""
        speaker, quotation_at = self.table.document.speaker, self.table.quotation_at
        return bool(speaker[first] == speaker[second]) and quotation_at(first) == quotation_at(
            second
        )

    def _possessive(self, text: str, name: Name) -> str:
        return text + self.apostrophe + ("" if name.is_plural and text.endswith("s") else "s")

    def _full_verb(self, token: int) -> str | None:
        """The verb that a contraction stands for, since "the keys're" is not English."""
        clitic = self.words[token] if token < len(self.words) else ""
        if clitic not in _PERFECT_FORMS:
            return _FULL_FORMS.get(clitic)
        following = range(token + 1, min(token + 4, len(self.words)))
        verb = next((at for at in following if self.tags[at] not in ("ADV", "PART")), token)
        is_perfect = self.words[verb] in ("been", "got", "better") or (
            self.fine_tags[verb] in ("VBN", "VBD")
            and self.relations[token] not in ("aux:pass", "cop")
        )
        return (_PERFECT_FORMS if is_perfect else _FULL_FORMS)[clitic]

    def _edit(self, index: int, choice: Candidate, end_token: int, replacement: str) -> Edit:
        start, end = self.table.char_spans[index][0], int(self.table.offsets[end_token - 1, 1])
        original = self.table.text[start:end]
        return Edit(start, end, original, _match_case(replacement, original), choice.confidence)


def _first_sure(candidates: Iterable[Candidate]) -> Candidate | None:
    """Or else the surest. The user's threshold plays no part, so it never changes the choice."""
    unsure = []
    for candidate in candidates:
        if candidate.confidence >= DEFAULT_THRESHOLD:
            return candidate
        unsure.append(candidate)
    return max(unsure, key=lambda each: each.confidence, default=None)


def _match_case(replacement: str, original: str) -> str:
    if original.isupper():
        return replacement.upper()
    # A name such as "eBay" keeps its spelling.
    if original[:1].isupper() and replacement.partition(" ")[0].islower():
        return replacement[0].upper() + replacement[1:]
    return replacement
