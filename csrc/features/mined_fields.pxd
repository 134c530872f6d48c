from corefx._core.base.types cimport i32, u8
from corefx._core.features.shapes cimport Vector


cdef struct Mined:
    # The attributes that come from mined word knowledge: see records.pxd.
    i32 coarse_class        # of the core
    i32 middle_class
    i32 fine_class
    i32 head_class
    i32 governor_class
    u8 he_level             # mined affinity to each pronoun, from 0 to 15
    u8 she_level
    u8 it_level
    u8 they_level
    Vector core_vector
