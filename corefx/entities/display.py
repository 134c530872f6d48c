"""A short name for each entity, cut from one of its mentions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from corefx.base.arrays import Ints
from corefx.document.document import Document

_MOST_WORDS = 8
# The best name is nearly always among the first mentions, and an entity may have thousands.
_MOST_CANDIDATES = 200

_POSSESSIVES = frozenset({"my", "your", "his", "her", "its", "our", "their"})
_PERSONAL = frozenset({"he", "him", "his", "she", "her", "hers"})
_BECOME_THE = _POSSESSIVES | {"a", "an", "this", "that", "these", "those", "some", "several"}
# "Every child lost her hat" is about no one child.
_QUANTIFIERS = frozenset(
    {"another", "any", "each", "either", "every", "few", "many", "most", "neither", "no"}
    | {"lots", "what", "which", "whose"}
)
_TITLES = frozenset({"dr", "miss", "mr", "mrs", "ms", "prof", "sir"})
_NOT_TELLING = _TITLES | {"&", "and", "of", "the"}
_INNER_MARKS = frozenset({"-", "‑", "–", "&", ".", "/", "'", "’"})
_NAME_RELATIONS = ("flat", "compound", "nummod", "goeswith")


@dataclass(frozen=True)
class Name:
    """A phrase as it is written in the middle of a sentence."""

    text: str
    is_proper: bool
    is_plural: bool
    tokens: range
    """Where it was taken from."""
    has_owner: bool = False
    """Whether its "the" stands for a possessive pronoun, the first of `tokens`."""

    def resembles(self, other: Name) -> bool:
        """Whether the two share a word, as "Ada Li" and "Dr. Li" do."""
        return not _telling_words(self.text).isdisjoint(_telling_words(other.text))


def _telling_words(text: str) -> set[str]:
    return {word.rstrip(".") for word in text.lower().split()} - _NOT_TELLING


def best_name(names: Sequence[Name]) -> Name | None:
    """The commonest proper name, in the first form that holds it; or else the first noun."""
    proper = [name for name in names if name.is_proper]
    if not proper:
        return names[0] if names else None
    commonest = Counter(name.text for name in proper).most_common(1)[0][0]
    return next(name for name in proper if f" {commonest} " in f" {name.text} ")


class Namer:
    """Reads names off a parsed document."""

    def __init__(self, document: Document, text: str, offsets: Ints) -> None:
        self.words = [word.lower() for word in document.strings(document.form)]
        self.tags = document.strings(document.upos)
        self.fine_tags = document.strings(document.xpos)
        self.relations = document.strings(document.deprel)
        self._document, self._text, self._offsets = document, text, offsets

    def is_person(self, members: Sequence[int]) -> bool:
        """Whether an entity is ever called "he" or "she"."""
        heads = self._document.mentions.head
        return any(self.words[heads[index]] in _PERSONAL for index in members)

    def candidates(self, members: Sequence[int]) -> list[Name]:
        """The names in an entity's first mentions."""
        heads, is_person = self._document.mentions.head, self.is_person(members)
        nominal = [index for index in members if self.tags[heads[index]] in ("NOUN", "PROPN")]
        found = (self.name_mention(index, is_person) for index in nominal[:_MOST_CANDIDATES])
        return list(filter(None, found))

    def name_mention(self, index: int, is_person: bool) -> Name | None:
        mentions = self._document.mentions
        start, end, head = (int(at[index]) for at in (mentions.start, mentions.end, mentions.head))
        while start < head and self.tags[start] in ("PUNCT", "SYM", "ADV", "ADP", "CCONJ"):
            start += 1
        if index in mentions.parts or self.words[start] in _QUANTIFIERS:
            return None
        last_conjunct = self._last_conjunct(head, end)
        stop = self._core_end(last_conjunct, end)
        if stop - start == 1 and self.words[start].rstrip(".") in _TITLES:
            return None
        is_plural = last_conjunct != head or self._is_plural(head)
        # A tagger may take an unknown name that opens a sentence for a common noun.
        if is_person and stop - start == 1 and (word := self._quote(range(start, stop))).istitle():
            return Name(word, is_proper=True, is_plural=False, tokens=range(start, stop))
        is_proper = self.tags[head] == "PROPN"
        if self._is_plain(range(start, stop), may_list=last_conjunct != head):
            return self._phrase(range(start, stop), is_proper, is_plural)
        # Too long, or broken by punctuation: keep the noun and its compounds.
        first = head
        while first > start and self._leads_name(first - 1, head):
            first -= 1
        if last_conjunct != head or not self._is_plain(range(first, stop), may_list=False):
            return None
        text = self._quote(range(first, stop))
        return Name(text if is_proper else f"the {text}", is_proper, is_plural, range(first, stop))

    def _last_conjunct(self, head: int, end: int) -> int:
        parent = self._document.parent
        later = range(end - 1, head, -1)
        return next(
            (at for at in later if self.relations[at] == "conj" and parent[at] == head), head
        )

    def _core_end(self, head: int, end: int) -> int:
        """Past "Lovelace" in "Ada Lovelace" and "Bank of England", short of other modifiers."""
        stop = head + 1
        while stop < end:
            if self._continues_name(stop, head):
                stop += 1
            elif stop + 1 < end and self._joins_name(stop, head):
                stop += 2
            else:
                break
        return stop

    def _leads_name(self, token: int, head: int) -> bool:
        """A compound, or "United" in "United States"."""
        is_capital = self._text[self._offsets[token, 0] : self._offsets[token, 1]].istitle()
        is_in_name = is_capital and self.relations[token] == "amod" and self.tags[head] == "PROPN"
        return is_in_name or self.relations[token] == "compound"

    def _continues_name(self, token: int, head: int) -> bool:
        if self.tags[token] == "PROPN" == self.tags[head]:
            return True
        return self.relations[token].startswith(_NAME_RELATIONS) and (
            head <= self._document.parent[token] < token
        )

    def _joins_name(self, token: int, head: int) -> bool:
        if self.words[token] == "-":
            return bool(self._offsets[token - 1, 1] + 1 == self._offsets[token + 1, 0])
        is_proper = self.tags[head] == "PROPN" == self.tags[token + 1]
        return is_proper and self.words[token] in ("of", "&")

    def _is_plain(self, tokens: range, may_list: bool) -> bool:
        """Short, with no bracket or quotation mark, and no pronoun but a first possessive."""
        return len(tokens) <= _MOST_WORDS and all(
            self._is_plain_word(at, may_list)
            or (at == tokens.start and self.words[at] in _POSSESSIVES)
            for at in tokens
        )

    def _is_plain_word(self, token: int, may_list: bool) -> bool:
        word = self.words[token]
        if self.tags[token] == "PRON" or any(mark in word for mark in '()[]{}<>"“”'):
            return False
        if word in ("'", "’"):
            return self.tags[token] == "PART"
        return word in _INNER_MARKS or (may_list and word == ",") or any(map(str.isalnum, word))

    def _is_plural(self, token: int) -> bool:
        features = self._document.lexicon[self._document.feats[token]]
        return self.fine_tags[token] in ("NNS", "NNPS") or "Number=Plur" in features

    def _phrase(self, tokens: range, is_proper: bool, is_plural: bool) -> Name:
        first = self.words[tokens.start]
        if first in _BECOME_THE and len(tokens) > 1 and self.tags[tokens.start] != "PROPN":
            text = f"the {self._quote(tokens[1:])}"
            return Name(text, is_proper, is_plural, tokens, has_owner=first in _POSSESSIVES)
        text = self._quote(tokens)
        if self._is_capital_by_position(tokens.start, text):
            text = text[0].lower() + text[1:]
        if self.tags[tokens.start] == "NUM" and is_plural and not is_proper:
            text = f"the {text}"
        return Name(text, is_proper, is_plural, tokens)

    def _is_capital_by_position(self, token: int, text: str) -> bool:
        """Whether a capital is there only because a sentence begins."""
        if self.tags[token] == "PROPN" or not text[1:2].islower():
            return False
        opens = token == 0 or self.tags[token - 1] == "PUNCT" or self._starts_sentence(token)
        is_in_title = self.tags[token] != "DET" and self.tags[token + 1 : token + 2] == ["PROPN"]
        return opens and not is_in_title

    def _starts_sentence(self, token: int) -> bool:
        starts = self._document.sentence_starts
        return bool(starts[starts.searchsorted(starts.dtype.type(token))] == token)

    def _quote(self, tokens: range) -> str:
        start, end = self._offsets[tokens.start, 0], self._offsets[tokens.stop - 1, 1]
        return " ".join(self._text[start:end].split())
