from corefx._core.discourse.attribution cimport Attribution


# Chooses anew the entity of each "he" and "she" in a speech, once its roles are known.
cdef int resolve_quoted_pronouns(Attribution attribution) except -1 nogil
