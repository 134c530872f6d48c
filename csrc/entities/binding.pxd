from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32
from corefx._core.entities.lists cimport EntityWords
from corefx._core.features.records cimport Mention
from corefx._core.text.tokenfacts cimport TokenFacts


# Sets what grammar says that each mention must, and cannot, corefer with.
cdef int bind(Mention* mentions, i32 count, TokenFacts facts, EntityWords words,
              Arena scratch) except -1 nogil
