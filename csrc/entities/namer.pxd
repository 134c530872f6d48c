from corefx._core.base.types cimport i32, u8
from corefx._core.entities.display cimport Name
from corefx._core.entities.parsed cimport ParsedText


cdef class Namer:
    cdef readonly ParsedText parsed
    cdef list mention_names     # by mention: False until it is read, and then a Name or None
    cdef list best_propers      # likewise by entity
    cdef dict entity_names      # entity: the names in its first mentions
    cdef dict full_names        # (entity, text): Name
    cdef dict bearers           # last word: the entities' names that end in it
    cdef i32* first_mention     # by entity, or -1
    cdef i32* next_mention      # of the same entity, or -1
    cdef u8* is_person          # by entity: some mention is "he" or "she"

    cpdef Name of_mention(self, i32 mention)
    cpdef list of_entity(self, i32 entity)
    cpdef Name best(self, i32 entity)
    cpdef Name best_proper(self, i32 entity)
    cpdef Name full_name(self, Name own)
    cpdef Name proper_name(self, i32 mention)
