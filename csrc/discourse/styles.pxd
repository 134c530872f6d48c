from corefx._core.base.arena cimport Arena
from corefx._core.discourse.chain cimport Step
from corefx._core.discourse.speeches cimport Speeches


# Adds to the speakers' `scores` how well each speech suits what `marginals` gives them elsewhere.
cdef int add_styles(Step* scores, const Step* marginals, Speeches speeches,
                    Arena scratch) except -1 nogil
