"""Tokens and sentences with exact offsets, by the conventions of the English UD treebanks."""

from functools import cache

from corefx._core.document.batch import Batch
from corefx._core.text import tokenizer
from corefx._core.text.passage import TokenLists
from corefx.base.errors import InputError
from corefx.document.batch import borrowed_batch, document_at
from corefx.document.document import Document
from corefx.document.raw import RawText
from corefx.text.english import tokens as english

MAX_SENTENCE = 150
"""In tokens. A longer run is cut, at a comma or a line end if it has one."""

MAX_TEXT = 2**31 - 4
"""In code points: offsets are 32-bit."""


def tokenize_batch(batch: Batch) -> None:
    """Split each text. Every visible character is in one token, which equals its slice."""
    tokenizer.tokenize_batch(batch, _english(), MAX_SENTENCE)


def tokenize(text: str, name: str = "") -> Document:
    if len(text) > MAX_TEXT:
        raise InputError(f"a text may have {MAX_TEXT:,} characters, not {len(text):,}")
    with borrowed_batch() as batch:
        batch.add_text(str(text))
        tokenize_batch(batch)
        return document_at(batch, 0, RawText(text, name))


@cache
def _english() -> TokenLists:
    return TokenLists(
        titles=english.TITLES.split(),
        abbreviations=english.ABBREVIATIONS.split(),
        numbered=english.NUMBERED.split(),
        openers=english.OPENERS.split(),
        prefixes=english.PREFIXES.split(),
        clitics=english.CLITICS.split(),
        sayings=english.SAYINGS.split(),
        fused=[word.split("|") for word in english.FUSED.split()],
    )
