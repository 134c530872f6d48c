cimport cython

from corefx._core.base.types cimport i32, u8, u32, u64
from corefx._core.text.classifier cimport Linear
from corefx._core.text.words cimport Tokens


@cython.final
cdef class Tagger:
    cdef Linear model
    cdef const u32[::1] upos_of_tag
    cdef const u8[::1] is_verb
    cdef const u64[:, ::1] hashes

    # With `is_given`, a word gets a class that agrees with its own tags, in the documents it marks.
    cdef int tag_all(self, Tokens tokens, const i32* sentences, i32 count, const i32* gold,
                     const u8* is_given) except -1 nogil


@cython.final
cdef class Labeller:
    cdef Linear model
    cdef const u8[:, :, ::1] obvious
