# The kernels' copy of corefx/features/categories.py.

cdef enum Kind:
    PRONOUN_KIND = 1
    NAME_KIND
    NOUN_KIND
    OTHER_KIND

cdef enum Form:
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

cdef enum Number:
    SINGULAR = 1
    PLURAL

cdef enum Gender:
    MALE = 1
    FEMALE
    NEUTER

cdef enum WordClass:
    NOUN = 1
    PROPN
    NUM
    ADJ
    VERB
    X
    PRON
    DET
    PUNCT

cdef enum Role:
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
    N_ROLES

cdef enum Mark:
    OPENS = 1
    CLOSES
    STRAIGHT
    OPENS_SINGLE
    CLOSES_SINGLE
