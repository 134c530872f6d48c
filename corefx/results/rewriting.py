"""Replacing English pronouns by names. Where a change could do harm, the text is left alone."""

from __future__ import annotations

from collections.abc import Iterator
from numbers import Real
from typing import NamedTuple

from corefx.base.errors import UsageError
from corefx.discourse.prose import in_prose
from corefx.discourse.quoting import Quoting
from corefx.entities.display import Name
from corefx.results.table import MentionTable

DEFAULT_THRESHOLD = 0.8

# Reflexives stay, and so do "I", "we" and "you": a name would not agree with their verbs.
_SINGULAR = frozenset({"he", "him", "his", "she", "her", "hers", "it", "its"})
_PLURAL = frozenset({"they", "them", "their", "theirs"})
_PRONOUNS = _SINGULAR | _PLURAL
_POSSESSIVE = frozenset({"his", "hers", "its", "their", "theirs"})
_OF_SPEAKERS = frozenset({"my", "our", "your"})
# "His own", "they all", "he who waits".
_NEEDS_A_PRONOUN = frozenset({"own", "all", "both", "who"})
_EITHER_GENDER = ("he or she", "she or he", "him or her", "his or her", "her or his")
_DEFINITE = frozenset({"the", "this", "that", "these", "those"})
_FULL_FORMS = {"'re": "are", "'ve": "have", "'ll": "will", "'s": "is", "'d": "would"}
_PERFECT_FORMS = {"'s": "has", "'d": "had"}


class Edit(NamedTuple):
    """One replacement. The offsets are in the original text."""

    start_char: int
    end_char: int
    original: str
    replacement: str
    confidence: float


class Rewrite(NamedTuple):
    """The new text, and the edits that made it, in order and without overlap."""

    text: str
    edits: list[Edit]


def rewrite(table: MentionTable, threshold: float, nouns: bool) -> Rewrite:
    if not isinstance(threshold, Real) or not 0 <= float(threshold) <= 1:
        raise UsageError(f"the threshold must be from 0 to 1, not {threshold!r}")
    pieces: list[str] = []
    edits, position = [], 0
    proposed = list(_Rewriter(table, threshold).edits(nouns))
    prose = in_prose(table.text, [edit[:2] for edit in proposed])
    for edit in proposed:
        if edit[:2] in prose and edit.start_char >= position and edit.replacement != edit.original:
            pieces += table.text[position : edit.start_char], edit.replacement
            edits.append(edit)
            position = edit.end_char
    return Rewrite("".join(pieces) + table.text[position:], edits)


class _Rewriter:
    def __init__(self, table: MentionTable, threshold: float) -> None:
        self.table, self.threshold, namer = table, threshold, table.names.namer
        self.words = [word.replace("’", "'") for word in namer.words]
        self.tags, self.fine_tags, self.relations = namer.tags, namer.fine_tags, namer.relations
        mentions = table.document.mentions
        self.starts, self.ends = mentions.start.tolist(), mentions.end.tolist()
        self.heads, self.entities = mentions.head.tolist(), mentions.entity.tolist()
        self.apostrophe = "’" if table.text.count("’") > table.text.count("'") else "'"
        self.quoting = Quoting(table.text)
        self.trust, self.last_named = self._trust(), self._last_named()
        self._names: dict[int, Name | None] = {}
        self.pronoun_at = {
            start: index
            for index, (start, end) in enumerate(zip(self.starts, self.ends, strict=True))
            if end - start == 1 and self.words[start] in _PRONOUNS and self.tags[start] == "PRON"
        }

    def edits(self, nouns: bool) -> Iterator[Edit]:
        for index, start in enumerate(self.starts):
            if self.pronoun_at.get(start) == index:
                if name := self._name_for_pronoun(index):
                    yield self._replace_pronoun(index, name)
            elif nouns and (name := self._name_for_noun(index)):
                yield self._replace_noun(index, name)

    def _trust(self) -> list[float]:
        """The weakest link between each mention and a mention that is not a pronoun."""
        prediction = self.table.prediction
        trust: list[float] = prediction.confidence.tolist()
        is_anchored = [self.tags[head] != "PRON" for head in self.heads]
        for index, antecedent in enumerate(prediction.antecedent.tolist()):
            if antecedent >= 0 and self.tags[self.heads[antecedent]] == "PRON":
                trust[index] = min(trust[index], trust[antecedent])
            if antecedent >= 0 and is_anchored[antecedent]:
                is_anchored[index] = True
        # Until the text has named an entity, a name would come out of nowhere.
        return [value if known else -1.0 for value, known in zip(trust, is_anchored, strict=True)]

    def _last_named(self) -> list[int]:
        """For each mention, the nearest with a proper name on its chain of antecedents, or -1."""
        found: list[int] = []
        for index, antecedent in enumerate(self.table.prediction.antecedent.tolist()):
            inherited = found[antecedent] if 0 <= antecedent < index else -1
            found.append(index if self.tags[self.heads[index]] == "PROPN" else inherited)
        return found

    def _name(self, index: int) -> Name | None:
        named = self.last_named[index]
        if named < 0:
            return self.table.names.name(self.entities[index])
        if named not in self._names:
            self._names[named] = self.table.names.name_like(named)
        return self._names[named]

    def _name_for_pronoun(self, index: int) -> Name | None:
        token = self.starts[index]
        name = self._name(index) if self.trust[index] >= self.threshold else None
        if name is None or token in name.tokens or self._is_fixed(token):
            return None
        word = self.words[token]
        if name.is_plural == (word in _PLURAL):
            return name
        # "Acme" can stand for "their", but not for "they": the verb would not agree.
        is_group = name.is_proper and not self.table.names.is_person(self.entities[index])
        return name if is_group and word in _PLURAL - {"they"} else None

    def _is_fixed(self, token: int) -> bool:
        """Whether a pronoun is part of a phrase that has no room for a name."""
        word, nearby = self.words[token], " ".join(self.words[max(token - 2, 0) : token + 3])
        return (
            self.relations[token] == "expl"
            or not _NEEDS_A_PRONOUN.isdisjoint(self.words[token + 1 : token + 2])
            or any(word in pair.split() and f" {pair} " in f" {nearby} " for pair in _EITHER_GENDER)
        )

    def _name_for_noun(self, index: int) -> Name | None:
        start, end, head = self.starts[index], self.ends[index], self.heads[index]
        antecedent = self.table.prediction.antecedent[index]
        if antecedent < 0 or self.trust[index] < self.threshold:
            return None
        is_bare = self.words[start] in _DEFINITE and end - self._has_clitic(index) == head + 1
        holds_another = index + 1 < len(self.starts) and self.starts[index + 1] < end
        if self.tags[head] != "NOUN" or not is_bare or holds_another or self._describes(head):
            return None
        name = self._name(index)
        return name if name and name.is_proper else None

    def _describes(self, head: int) -> bool:
        """Whether a noun says what something is, as in "Ada, the author" or "Ada is the author"."""
        parent = self.table.document.parent
        nearby = range(max(head - 12, 0), min(head + 12, len(parent)))
        return self.relations[head] in ("appos", "xcomp") or any(
            parent[token] == head and self.relations[token] in ("appos", "cop") for token in nearby
        )

    def _has_clitic(self, index: int) -> bool:
        return self.words[self.ends[index] - 1] in ("'s", "'")

    def _replace_noun(self, index: int, name: Name) -> Edit:
        text = self._possessive(name.text, name) if self._has_clitic(index) else name.text
        return self._edit(index, self.ends[index], text)

    def _replace_pronoun(self, index: int, name: Name) -> Edit:
        token = self.starts[index]
        text = self._with_owner(name, token)
        is_determiner = self.fine_tags[token] == "PRP$" or self.relations[token] == "nmod:poss"
        if self.words[token] in _POSSESSIVE or (self.words[token] == "her" and is_determiner):
            return self._edit(index, token + 1, self._possessive(text, name))
        if verb := self._full_verb(token + 1):
            return self._edit(index, token + 2, f"{text} {verb}")
        return self._edit(index, token + 1, text)

    def _with_owner(self, name: Name, token: int) -> str:
        """From "her keys" comes "Ada's keys" if "her" is resolved, and "the keys" if it is not."""
        first = name.tokens.start
        if name.has_owner and self.words[first] in _OF_SPEAKERS and self._same_voice(first, token):
            return self.words[first] + name.text.removeprefix("the")
        pronoun = self.pronoun_at.get(first) if name.has_owner else None
        owner = None if pronoun is None else self._name_for_pronoun(pronoun)
        if owner is None:
            return name.text
        return self._possessive(owner.text, owner) + name.text.removeprefix("the")

    def _same_voice(self, first: int, second: int) -> bool:
        """Whether "my" would surely mean the same person at both tokens."""
        speaker, starts = self.table.document.speaker, self.table.offsets[:, 0]
        is_apart = self.quoting.has_mark_between(int(starts[first]), int(starts[second]))
        return bool(speaker[first] == speaker[second]) and not is_apart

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

    def _edit(self, index: int, end_token: int, replacement: str) -> Edit:
        start, end = self.table.char_spans[index][0], int(self.table.offsets[end_token - 1, 1])
        original = self.table.text[start:end]
        return Edit(start, end, original, _match_case(replacement, original), self.trust[index])


def _match_case(replacement: str, original: str) -> str:
    if original.isupper():
        return replacement.upper()
    # A name such as "eBay" keeps its spelling.
    if original[:1].isupper() and replacement.partition(" ")[0].islower():
        return replacement[0].upper() + replacement[1:]
    return replacement
