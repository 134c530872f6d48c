from enum import IntEnum

class Kind(IntEnum):
    PRONOUN_KIND = 1
    NAME_KIND = 2
    NOUN_KIND = 3
    OTHER_KIND = 4

class Form(IntEnum):
    I = 1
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
    SEVERAL = 8
    MAN = 9
    WOMAN = 10
    NAMED_PERSON = 11
    UNKNOWN_NAME = 12
    PERSON = 13
    NAMED_THING = 14
    THING = 15

class EntityClass(IntEnum):
    ONE_PERSON = 1
    ONE_THING = 2
    MANY = 3
    COORDINATION = 4

class Part(IntEnum):
    SPEAKER = 1
    LISTENER = 2
    ADDRESSED = 3
    SPEAKERS = 4
    THIRD_PERSON = 5
    NO_PART = 6
    QUOTED = 7

class WordClass(IntEnum):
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
    OPENS = 1
    CLOSES = 2
    STRAIGHT = 3
    OPENS_SINGLE = 4
    CLOSES_SINGLE = 5
