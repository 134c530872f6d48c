from enum import IntEnum

class SemanticClass(IntEnum):
    HUMAN = 1
    ORGANIZATION = 2
    TEAM = 3
    INSTITUTION = 4
    SETTLEMENT = 5
    REGION = 6
    LANDFORM = 7
    STRUCTURE = 8
    VEHICLE = 9
    WORK = 10
    EVENT = 11
    PRODUCT = 12
    ORGANISM = 13
    OTHER_CLASS = 14

class Usage(IntEnum):
    AS_NOUN = 1
    AS_ENDING = 2
    AS_SHAPE = 3
    AS_NAME = 4
    AS_FIRST_WORD = 5
    AS_LAST_WORD = 6
    AS_VERB_OF_SUBJECT = 7
    AS_VERB_OF_OBJECT = 8
    AS_POSSESSION = 9
    AS_PREPOSITION = 10

class Givenness(IntEnum):
    ALSO_SURNAME = 1
    ONLY_GIVEN = 2

class Animacy(IntEnum):
    ANIMATE = 1
    INANIMATE = 2
