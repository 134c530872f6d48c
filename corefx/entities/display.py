"""A short name to show for a mention, cut from its words."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from corefx.entities.parsed import ParsedText
from corefx.text.english import usage

_MAX_WORDS = 8
_MAX_LIST_WORDS = 12
_MAX_HEADING_LENGTH = 200

_BECOME_THE = usage.POSSESSIVE_DETERMINERS | {"a", "an", "this", "that", "these", "those"}
_BECOME_THE |= {"some", "several", "such"}
_TITLES = usage.COURTESY_TITLES | usage.ROLES
_NOT_TELLING = _TITLES | usage.NAME_PARTICLES | {"&", "and", "of", "the"}
_INNER_MARKS = frozenset({"-", "‑", "–", "&", ".", "/", "'", "’"})
_MARKUP = re.compile(r"""[()\[\]{}<>"“”*`|@\\=]|://|^[_#]|_$""")
_NAME_RELATIONS = ("flat", "compound", "nummod", "goeswith")


@dataclass(frozen=True)
class Name:
    """A phrase as it is written in the middle of a sentence."""

    text: str
    is_proper: bool
    is_plural: bool
    tokens: range
    """Where it was taken from."""
    mention: int
    has_owner: bool = False
    """Whether its "the" stands for a possessive pronoun, the first of `tokens`."""

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(word.rstrip(".,") for word in self.text.lower().split()) - {"the"}

    def resembles(self, other: Name) -> bool:
        """Whether both may be forms of one name, as "Ada Li" and "Dr. Li" are."""
        mine, theirs = self.words - _NOT_TELLING, other.words - _NOT_TELLING
        titles = [name.words & usage.COURTESY_TITLES - {"dr", "prof"} for name in (self, other)]
        if all(titles) and titles[0] != titles[1]:
            return False
        if not (mine and theirs):
            return self.words == other.words
        return mine <= theirs or theirs <= mine or len(mine & theirs) > 1


def best_name(names: Sequence[Name]) -> Name | None:
    """The commonest proper name, in the first form that holds it; or else the first noun."""
    proper = [name for name in names if name.is_proper]
    if not proper:
        return names[0] if names else None
    commonest = Counter(name.text.lower() for name in proper).most_common(1)[0][0]
    holders = [name for name in proper if f" {commonest} " in f" {name.text.lower()} "]
    # Headings and speakers' labels are often in capitals.
    return next((name for name in holders if not name.text.isupper()), holders[0])


class Namer:
    """Reads names off a parsed document."""

    def __init__(self, parsed: ParsedText) -> None:
        self.parsed = parsed
        self.forms, self.words, self.tags = parsed.forms, parsed.words, parsed.tags

    def name(self, mention: int, is_person: bool) -> Name | None:
        parsed = self.parsed
        start, end, head = parsed.starts[mention], parsed.ends[mention], parsed.heads[mention]
        if self.tags[head] not in ("NOUN", "PROPN") or mention in parsed.document.mentions.parts:
            return None
        conjuncts = [at for at in parsed.children(head, "conj") if head < at < end]
        if conjuncts:
            return self._list(mention, start, end, [head, *conjuncts])
        # A mention may stop between a given name and the surname.
        is_cut = parsed.relations[head] == "compound" and parsed.parents[head] == end
        if is_person and is_cut and self.tags[head] == "PROPN" == self.tags[end]:
            head, end = end, end + 1
        return self._single(mention, range(start, end), head, is_person)

    def name_conjuncts(self, mention: int) -> Name | None:
        """The name of the list that a mention is one item of."""
        parsed, first = self.parsed, self.parsed.heads[mention]
        if parsed.relation(first) == "conj":
            first = parsed.parents[first]
        heads = [first, *parsed.children(first, "conj")]
        if (
            len(heads) == 1
            or heads != sorted(heads)
            or any(at not in parsed.mention_at for at in heads)
        ):
            return None
        start, end = (
            parsed.starts[parsed.mention_at[first]],
            parsed.ends[parsed.mention_at[heads[-1]]],
        )
        return self._list(mention, start, end, heads)

    def _list(self, mention: int, start: int, end: int, heads: list[int]) -> Name | None:
        """As in "A and B" or "A, B and C". There is none for "A or B"."""
        if "and" not in self.words[heads[-2] : heads[-1]] and "&" not in self.words[start:end]:
            return None
        tokens = range(self._first_word(start, heads[0]), self._core_end(heads[-1], end))
        if self.words[tokens.start] in usage.QUANTIFIERS:
            return None
        if self.words[tokens.start] == "both":
            tokens = tokens[1:]
        if len(tokens) > _MAX_LIST_WORDS or not self._is_plain(tokens, may_list=True):
            return None
        is_proper = all(self.tags[head] == "PROPN" for head in heads)
        if is_proper:
            first = self._without_description(range(tokens.start, heads[0] + 1), heads[0], False)
            tokens = range(first.start, tokens.stop)
        return self._phrase(mention, tokens, is_proper, is_plural="&" not in self.words[start:end])

    def _single(self, mention: int, span: range, head: int, is_person: bool) -> Name | None:
        start, is_plural = self._first_word(span.start, head), self.parsed.is_plural(head)
        if self.words[start] in usage.QUANTIFIERS and self.tags[start] != "PROPN":
            return None
        if (named := self._apposed_name(head, span.stop)) is not None:
            head, start, is_plural = named, head + 1, False
        tokens = range(start, self._core_end(head, span.stop))
        if len(tokens) == 1 and self.words[start].rstrip(".") in usage.COURTESY_TITLES:
            return None
        is_proper = self.tags[head] == "PROPN" or self._is_mistagged_name(
            mention, tokens, is_person
        )
        if is_proper:
            tokens = self._without_description(tokens, head, is_person and not is_plural)
            # "Williams" may be tagged as a plural.
            is_plural = is_plural and not (is_person and self.words[tokens.start] != "the")
        if len(tokens) <= _MAX_WORDS and self._is_plain(tokens):
            return self._phrase(mention, tokens, is_proper, is_plural)
        # Too long, or broken by punctuation: keep the noun and its compounds.
        first = head
        while first > tokens.start and self._leads_name(first - 1, head):
            first -= 1
        tokens = range(first, tokens.stop)
        if len(tokens) > _MAX_WORDS or not self._is_plain(tokens):
            return None
        article = "" if is_proper else "the "
        return Name(article + self.parsed.quote(tokens), is_proper, is_plural, tokens, mention)

    def _first_word(self, start: int, head: int) -> int:
        """Past any marks, label or heading that the mention has taken in."""
        for token in range(head, start, -1):
            if self.words[token - 1] == ":" or self._starts_block(token):
                start = token
                break
        while start < head and (
            self.tags[start] in ("PUNCT", "SYM", "ADV", "ADP", "CCONJ")
            or not any(map(str.isalnum, self.words[start]))
        ):
            start += 1
        return start

    def _starts_block(self, token: int) -> bool:
        """Whether a blank line or the end of a Markdown heading comes before a token."""
        breaks = self.parsed.space_before(token).count("\n")
        if breaks != 1:
            return breaks > 1
        end = self.parsed.offsets[token - 1, 1]
        line = self.parsed.text[max(end - _MAX_HEADING_LENGTH, 0) : end].rpartition("\n")[2]
        return line.startswith("#")

    def _apposed_name(self, head: int, end: int) -> int | None:
        """The head of the name in "her son, Tom" or "the singer Tom Ray"."""
        if self.tags[head] != "NOUN" or self.parsed.is_plural(head):
            return None
        for token in self.parsed.children(head, "appos"):
            is_near = head < token < min(end, head + 5) and "(" not in self.words[head:token]
            if is_near and self.tags[token] == "PROPN" and not self.parsed.children(token, "conj"):
                return token
        return None

    def _is_mistagged_name(self, mention: int, tokens: range, is_person: bool) -> bool:
        """A tagger may take a name for a common noun, above all where it opens a sentence."""
        if len(tokens) > 1 or not self.forms[tokens.start].istitle():
            return False
        is_singular = not self.parsed.is_plural(tokens.start)
        return is_person or (is_singular and self.parsed.type(mention) == "organization")

    def _without_description(self, tokens: range, head: int, is_person: bool) -> range:
        """Cut "Ada Li" from "chief executive Ada Li", and "Mr. Li" from "the late Mr. Li"."""
        first = head
        while first > tokens.start and self._is_name_part(first - 1):
            first -= 1
        while first < head and not self.forms[first][:1].isalnum():
            first += 1
        if first > tokens.start and self.words[first - 1] == "the" and not is_person:
            return tokens
        if is_person:
            name = self._personal_name(range(first, tokens.stop))
            has_article = name.start == first > tokens.start and self.words[first - 1] == "the"
            return range(first - 1, tokens.stop) if has_article else name
        before = first - 1
        if before < tokens.start or not self.forms[first][:1].isupper():
            return tokens
        is_described = self.tags[before] == "NOUN" or self.words[before] == ","
        return range(first, tokens.stop) if is_described else tokens

    def _is_name_part(self, token: int) -> bool:
        word = self.words[token]
        if self.tags[token] in ("DET", "PRON") or _MARKUP.search(word):
            return False
        if word in ("-", ".", "&", "of"):
            return token > 0 and self.forms[token - 1][:1].isupper()
        return (
            self.forms[token][:1].isupper()
            or word in usage.NAME_PARTICLES
            or (self.tags[token] == "PROPN" and word[:1].isalpha())
        )

    def _personal_name(self, tokens: range) -> range:
        """Cut capitalised words that say what a person is: "Former U.S. President"."""
        for token in reversed(tokens[:-1]):
            word, rest = self.words[token].rstrip("."), range(token + 1, tokens.stop)
            if not self.forms[token + 1][:1].isupper():
                continue
            if word in usage.COURTESY_TITLES or (word in usage.ROLES and len(rest) == 1):
                return range(token, tokens.stop)
            is_adjective = self.tags[token] == "ADJ" and word in usage.PROPER_ADJECTIVES
            if word in usage.ROLES or word in usage.DESCRIPTORS or (is_adjective and len(rest) > 1):
                return rest
        return tokens

    def _core_end(self, head: int, end: int) -> int:
        """Past "Lovelace" in "Ada Lovelace" and "Bank of England", short of other modifiers."""
        stop = head + 1
        while stop < end and not self._starts_block(stop):
            if self._continues_name(stop, head):
                stop += 1
            elif stop + 1 < end and self._joins_name(stop, head):
                stop += 2
            else:
                break
        return stop

    def _leads_name(self, token: int, head: int) -> bool:
        """A compound, or "United" in "United States"."""
        relation = self.parsed.relations[token]
        is_in_name = (
            self.forms[token].istitle() and relation == "amod" and self.tags[head] == "PROPN"
        )
        return (is_in_name or relation == "compound") and self._is_plain_word(token, False)

    def _continues_name(self, token: int, head: int) -> bool:
        if not self._is_plain_word(token, False):
            return False
        if self.tags[token] == "PROPN" == self.tags[head]:
            return True
        return self.parsed.relations[token].startswith(_NAME_RELATIONS) and (
            head <= self.parsed.parents[token] < token
        )

    def _joins_name(self, token: int, head: int) -> bool:
        if self.words[token] == "-":
            return not (self.parsed.space_before(token) or self.parsed.space_before(token + 1))
        is_proper = self.tags[head] == "PROPN" == self.tags[token + 1]
        return is_proper and self.words[token] in ("of", "&")

    def _is_plain(self, tokens: range, may_list: bool = False) -> bool:
        """With no bracket or other mark, and no pronoun but a first possessive."""
        return all(
            self._is_plain_word(at, may_list)
            or (at == tokens.start and self.words[at] in usage.POSSESSIVE_DETERMINERS)
            for at in tokens
        )

    def _is_plain_word(self, token: int, may_list: bool) -> bool:
        word = self.words[token]
        if self.tags[token] == "PRON" or _MARKUP.search(word):
            return False
        if word == "'":
            return self.tags[token] == "PART"
        return word in _INNER_MARKS or (may_list and word == ",") or any(map(str.isalnum, word))

    def _phrase(self, mention: int, tokens: range, is_proper: bool, is_plural: bool) -> Name:
        start = tokens.start
        first = self.words[start]
        if first in _BECOME_THE and len(tokens) > 1 and self.tags[start] != "PROPN":
            # "Such a day", "my own dog".
            is_double = len(tokens) > 2 and self.words[start + 1] in ("a", "an", "own")
            rest = tokens[1 + is_double :]
            has_owner = first in usage.POSSESSIVE_DETERMINERS
            text = f"the {self.parsed.quote(rest)}"
            return Name(text, is_proper, is_plural, tokens, mention, has_owner)
        text = self.parsed.quote(tokens)
        if self._is_capital_by_position(start, is_proper):
            text = text[0].lower() + text[1:]
        # "Two dogs" and "dogs that bite" are particular dogs from then on.
        is_cut = any(
            tag not in ("PART", "PUNCT")
            for tag in self.tags[tokens.stop : self.parsed.ends[mention]]
        )
        is_bare = (
            self.tags[start] in ("NOUN", "ADJ", "VERB")
            and "PART" not in self.tags[start : tokens.stop]
        )
        if is_plural and not is_proper and (self.tags[start] == "NUM" or (is_bare and is_cut)):
            text = f"the {text}"
        return Name(text, is_proper, is_plural, tokens, mention)

    def _is_capital_by_position(self, token: int, is_proper: bool) -> bool:
        """Whether a capital is there only because a sentence begins."""
        form, tag = self.forms[token], self.tags[token]
        if tag == "PROPN" or not form[1:].islower() or not self._opens_sentence(token):
            return False
        if tag == "DET":
            return True
        document = self.parsed.document
        return not (
            is_proper
            or self.tags[token + 1 : token + 2] == ["PROPN"]
            or self.words[token] in usage.PROPER_ADJECTIVES
            or document.lexicon[document.lemma[token]].istitle()
            or (form in self._inner_forms and self.words[token] not in self._inner_forms)
        )

    def _opens_sentence(self, token: int) -> bool:
        return token in self.parsed.sentence_starts or not self.words[token - 1][-1:].isalnum()

    @cached_property
    def _inner_forms(self) -> frozenset[str]:
        """The words as they are spelled within sentences."""
        return frozenset(form for at, form in enumerate(self.forms) if not self._opens_sentence(at))
