"""The small categories that describe tokens and mentions. In each, 0 is "unknown"."""

from enum import IntEnum


class Kind(IntEnum):
    PRONOUN = 1
    NAME = 2
    NOUN = 3
    OTHER = 4


class Form(IntEnum):
    """A finer kind. The pronouns stand for their like in any language."""

    I = 1  # noqa: E741
    WE = 2
    YOU = 3
    HE = 4
    SHE = 5
    IT = 6
    THEY = 7
    DEMONSTRATIVE = 8
    OTHER_PRONOUN = 9
    NAME = 10
    DEFINITE = 11
    INDEFINITE = 12
    BARE = 13
    NUMBER = 14
    CLAUSE = 15


class Number(IntEnum):
    SINGULAR = 1
    PLURAL = 2


class Gender(IntEnum):
    MALE = 1
    FEMALE = 2
    NEUTER = 3


class Referent(IntEnum):
    """What a mention seems to be. A personal pronoun has its Form instead."""

    SEVERAL = 8
    MAN = 9
    WOMAN = 10
    NAMED_PERSON = 11
    UNKNOWN_NAME = 12
    PERSON = 13
    NAMED_THING = 14
    THING = 15


class Part(IntEnum):
    """A mention's part in the talk. Inside a quotation, QUOTED is added to it."""

    SPEAKER = 1
    LISTENER = 2
    ADDRESSED = 3
    SPEAKERS = 4
    THIRD_PERSON = 5
    NO_PART = 6
    QUOTED = 7


class WordClass(IntEnum):
    """The universal tags that matter here."""

    NOUN = 1
    PROPN = 2
    NUM = 3
    ADJ = 4
    VERB = 5
    X = 6
    PRON = 7
    DET = 8
    PUNCT = 9


class Role(IntEnum):
    """The dependency relations that matter here."""

    SUBJECT = 1
    OBJECT = 2
    OBLIQUE = 3
    POSSESSOR = 4
    NOUN_MODIFIER = 5
    COMPOUND = 6
    APPOSITION = 7
    CONJUNCT = 8
    COMPLEMENT = 9
    VOCATIVE = 10
    FLAT = 11
    DETERMINER = 12
    CASE = 13
    COPULA = 14
    MODIFIER = 15


class Mark(IntEnum):
    """Quotation marks."""

    OPENS = 1
    CLOSES = 2
    STRAIGHT = 3
    OPENS_SINGLE = 4
    CLOSES_SINGLE = 5
