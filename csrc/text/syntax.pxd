cimport cython

from corefx._core.base.types cimport i32, u8, u32, u64
from corefx._core.document.batch cimport Doc
from corefx._core.text.classifier cimport Linear
from corefx._core.text.words cimport Tokens


@cython.final
cdef class Tagger:
    cdef Linear model
    cdef const u32[::1] upos_of_tag
    cdef const u8[::1] is_verb
    cdef const u64[:, ::1] hashes

    # With `given`, the sentence's document, each word gets a class that agrees with its own tags.
    cdef void tag_sentence(self, Tokens tokens, i32 sentence, const i32* gold,
                           const Doc* given) noexcept nogil


@cython.final
cdef class Labeller:
    cdef Linear model
    cdef const u8[:, :, ::1] obvious

    cdef void label_sentence(self, Tokens tokens, i32 sentence, const i32* gold) noexcept nogil
