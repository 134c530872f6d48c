from corefx._core.base.arena cimport Arena
from corefx._core.document.batch cimport Doc
from corefx._core.entities.census cimport Census
from corefx._core.entities.lists cimport EntityWords
from corefx._core.entities.names cimport Table
from corefx._core.features.mined cimport KnownWords
from corefx._core.features.records cimport Mention
from corefx._core.text.tokenfacts cimport TokenFacts


cdef int find_ties(Census* census, const Doc* doc, const Mention* mentions, const Table* table,
                   TokenFacts facts, EntityWords words, KnownWords known,
                   Arena scratch) except -1 nogil
