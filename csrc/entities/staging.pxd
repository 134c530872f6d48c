from corefx._core.base.arena cimport Arena
from corefx._core.document.batch cimport Doc
from corefx._core.entities.characters cimport Characters
from corefx._core.entities.names cimport Table
from corefx._core.features.mined cimport KnownWords
from corefx._core.features.records cimport Mention
from corefx._core.text.tokenfacts cimport TokenFacts


# Gives each name its character, with the character's gender, in the mentions' records.
cdef int assign_characters(const Characters* found, const Doc* doc, Mention* mentions, Table* table,
                           TokenFacts facts, KnownWords known, Arena scratch) except -1 nogil
