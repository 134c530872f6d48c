"""Tokens and sentences with exact offsets, by the conventions of the English UD treebanks."""

from functools import cache

import numpy as np

from corefx._core.document.lexicon import Lexicon
from corefx._core.text.passage import WordLists
from corefx._core.text.sentences import Splitter
from corefx._core.text.tokenizer import Scanner
from corefx.base.errors import InputError
from corefx.document.document import Document
from corefx.text.english import tokens as english

LONGEST_SENTENCE = 150
"""In tokens. A longer run is cut, at a comma or a line end if it has one."""

LONGEST_TEXT = 2**31 - 2
"""In code points: offsets are 32-bit."""

_CHARACTERS_AT_ONCE = 1 << 20


def tokenize(text: str, name: str = "") -> Document:
    """Split a text. Every visible character is in one token, which equals its slice of the text."""
    if len(text) > LONGEST_TEXT:
        raise InputError(f"a text may have {LONGEST_TEXT:,} characters, not {len(text):,}")
    lexicon = Lexicon()
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    points = points.astype(np.uint32, copy=False)
    scanner = Scanner(points, _english(), lexicon)
    while scanner.scan(_CHARACTERS_AT_ONCE):
        pass
    form, offsets = scanner.tokens()
    starts, flags = Splitter(points, _english(), offsets).sentences(LONGEST_SENTENCE)
    return Document.build(name, lexicon, starts, form, flags=flags, text=text, offsets=offsets)


@cache
def _english() -> WordLists:
    return WordLists(
        titles=english.TITLES.split(),
        abbreviations=english.ABBREVIATIONS.split(),
        numbered=english.NUMBERED.split(),
        openers=english.OPENERS.split(),
        prefixes=english.PREFIXES.split(),
        clitics=english.CLITICS.split(),
        sayings=english.SAYINGS.split(),
        fused=[word.split("|") for word in english.FUSED.split()],
    )
