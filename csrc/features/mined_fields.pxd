from corefx._core.base.types cimport i32, u8
from corefx._core.features.shapes cimport Vector


cdef struct Mined:
    # The attributes that come from mined word knowledge: see records.pxd.
    i32 coarse_class        # of the core
    i32 middle_class
    i32 fine_class
    i32 head_class
    i32 governor_class
    i32 described           # the ordinal of the mention that a definite description fits best
    i32 surely_described    # the same, if the fit is good and has no close rival
    i32 described_person    # the same, if the fit is fair and the description is of a person
    u8 he_level             # mined affinity to each pronoun, from 0 to 15
    u8 she_level
    u8 it_level
    u8 they_level
    u8 animacy              # of a noun or name, where the evidence is strong: 1 person, 2 thing
    u8 likely_animacy       # the same, where it is fairly strong
    u8 pronoun_animacy      # the same, of "I", "you", "he", "she" and "it"
    u8 name_gender          # of the given name, where the evidence is strong
    u8 semantic_class       # the likeliest: see knowledge/semantics.pxd
    u8 person_level         # the odds that it is a person, from 1 to 7; a pronoun's, by its verb
    u8 naming_level         # how often its noun describes names, from 0 to 3
    u8 description_level    # how well it fits what it `described`, from 1 to 3
    u8 excluded_kind        # NAME_KIND, for a description of a person whom no name fits
    Vector core_vector
    Vector class_vector     # the roots of its semantic classes' probabilities
