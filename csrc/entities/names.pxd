from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32
from corefx._core.entities.lists cimport EntityWords
from corefx._core.features.mined cimport KnownWords
from corefx._core.features.records cimport Mention
from corefx._core.text.tokenfacts cimport TokenFacts


# Sets the attributes of names, and gives each name what the whole document says of its gender.
cdef int resolve_names(Mention* mentions, i32 count, TokenFacts facts, EntityWords words,
                       KnownWords known, Arena scratch) except -1 nogil
