"""Tokens and sentences with exact offsets, by the conventions of a language's treebanks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

from corefx._core.document.batch import Batch
from corefx._core.text import tokenizer
from corefx._core.text.passage import TokenLists
from corefx.base.archive import Section, State
from corefx.base.errors import InputError
from corefx.document.batch import borrowed_batch, document_at
from corefx.document.document import Document
from corefx.document.raw import RawText
from corefx.text.english import tokens as english

MAX_SENTENCE = 150
"""In tokens. A longer run is cut, at a comma or a line end if it has one."""

MAX_TEXT = 2**31 - 4
"""In code points: offsets are 32-bit."""

MAX_PARTS = 3
"""Of a contraction."""

_WORD_LISTS = ("titles", "abbreviations", "numbered", "openers", "prefixes", "clitics", "sayings")


@dataclass(eq=False, repr=False)
class TokenRules:
    """A language's exceptions. `corefx.text.english.tokens` explains the lists that English has."""

    titles: Sequence[str] = ()
    abbreviations: Sequence[str] = ()
    numbered: Sequence[str] = ()
    openers: Sequence[str] = ()
    prefixes: Sequence[str] = ()
    clitics: Sequence[str] = ()
    sayings: Sequence[str] = ()
    fused: Sequence[Sequence[str]] = ()
    enclitics: Sequence[Sequence[str]] = ()
    """The end of a lower-case word, and what is split off after it: "ar" and "se"."""
    contractions: Sequence[Sequence[str]] = ()
    """An exact spelling, and then its words: "del", "de" and "el"."""
    joins_hyphens: bool = False
    has_decimal_comma: bool = False

    @cached_property
    def kernel(self) -> TokenLists:
        return TokenLists(**{field.name: getattr(self, field.name) for field in fields(self)})

    def to_state(self) -> State:
        groups = ("fused", "enclitics", "contractions")
        return (
            {name: list(getattr(self, name)) for name in _WORD_LISTS}
            | {name: ["\t".join(parts) for parts in getattr(self, name)] for name in groups}
            | {"joins_hyphens": self.joins_hyphens, "has_decimal_comma": self.has_decimal_comma}
        )

    @classmethod
    def from_state(cls, state: Section) -> TokenRules:
        def groups(name: str, sizes: range) -> list[list[str]]:
            found = [entry.split("\t") for entry in state.strings(name)]
            if not all(len(parts) in sizes and all(parts) for parts in found):
                raise state.damaged(f"an entry of {name} has the wrong parts")
            return found

        titles, abbreviations, numbered, openers, prefixes, clitics, sayings = map(
            state.strings, _WORD_LISTS
        )
        return cls(
            *(titles, abbreviations, numbered, openers, prefixes, clitics, sayings),
            groups("fused", range(2, 3)),
            groups("enclitics", range(2, 3)),
            groups("contractions", range(3, MAX_PARTS + 2)),
            state.value("joins_hyphens", bool),
            state.value("has_decimal_comma", bool),
        )


ENGLISH_RULES = TokenRules(
    **{name: getattr(english, name.upper()).split() for name in _WORD_LISTS},
    fused=[word.split("|") for word in english.FUSED.split()],
)


def tokenize_batch(batch: Batch, rules: TokenRules = ENGLISH_RULES) -> None:
    """Split each text. Every visible character is in one token, which equals its slice.

    Only a contraction that is not the sum of its words differs: the last word has all its
    characters, and the others have none.
    """
    tokenizer.tokenize_batch(batch, rules.kernel, MAX_SENTENCE)


def tokenize(text: str, name: str = "", rules: TokenRules = ENGLISH_RULES) -> Document:
    if len(text) > MAX_TEXT:
        raise InputError(f"a text may have {MAX_TEXT:,} characters, not {len(text):,}")
    with borrowed_batch() as batch:
        batch.add_text(str(text))
        tokenize_batch(batch, rules)
        return document_at(batch, 0, RawText(text, name))
