"""What a format may be unable to hold of a document's words and entities."""

from __future__ import annotations

from collections import Counter
from enum import Enum
from typing import TypeAlias


class Loss(Enum):
    """What cannot be written, and what is done in its place."""

    ZERO = "mentions of zeros", "left out"
    DISCONTINUOUS = "discontinuous mentions", "cut to the piece with the head"
    ACROSS_SENTENCES = "mentions that run past a sentence", "cut to the sentence with the head"
    CROSSING = "mentions that cross another of their entity", "made singletons"
    SPEAKERS = "sentences with several speakers", "given to the first"
    ATTRIBUTES = "entity attributes that the file's global.Entity does not declare", "left out"
    WHITE_SPACE = "words with white space that would break a column", "respaced"


Losses: TypeAlias = Counter[Loss]
