# The small categories that describe tokens and mentions. In each, 0 is "unknown". Stored models
# depend on the numbers, so a category only ever grows at its end.

cpdef enum Kind:
    PRONOUN_KIND = 1
    NAME_KIND
    NOUN_KIND
    OTHER_KIND

cpdef enum Form:
    # A finer kind. The pronouns stand for their like in any language.
    I = 1  # no-cython-lint
    WE
    YOU
    HE
    SHE
    IT
    THEY
    DEMONSTRATIVE
    OTHER_PRONOUN
    NAME
    DEFINITE
    INDEFINITE
    BARE
    NUMBER
    CLAUSE

cpdef enum Number:
    SINGULAR = 1
    PLURAL

cpdef enum Gender:
    MALE = 1
    FEMALE
    NEUTER

cpdef enum Referent:
    # What a mention seems to be. A personal pronoun has its Form instead.
    SEVERAL = 8
    MAN
    WOMAN
    NAMED_PERSON
    UNKNOWN_NAME
    PERSON
    NAMED_THING
    THING

cpdef enum EntityClass:
    # What a mention surely is.
    ONE_PERSON = 1
    ONE_THING
    MANY
    COORDINATION

cpdef enum Part:
    # A mention's part in the talk. Inside a quotation, QUOTED is added to it.
    SPEAKER = 1
    LISTENER
    ADDRESSED
    SPEAKERS
    THIRD_PERSON
    NO_PART
    QUOTED

cpdef enum WordClass:
    # The universal tags that matter here.
    NOUN = 1
    PROPN
    NUM
    ADJ
    VERB
    X
    PRON
    DET
    PUNCT

cpdef enum Role:
    # The dependency relations that matter here.
    SUBJECT = 1
    OBJECT
    OBLIQUE
    POSSESSOR
    NOUN_MODIFIER
    COMPOUND
    APPOSITION
    CONJUNCT
    COMPLEMENT
    VOCATIVE
    FLAT
    DETERMINER
    CASE
    COPULA
    MODIFIER

cdef enum:
    N_ROLES = 16

cpdef enum Mark:
    # Quotation marks.
    OPENS = 1
    CLOSES
    STRAIGHT
    OPENS_SINGLE
    CLOSES_SINGLE
