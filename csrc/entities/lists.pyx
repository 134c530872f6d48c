"""The listed words that the entity table reads."""

cimport cython

import numpy as np

cdef EntityWord UNLISTED
ENTITY_WORD = np.asarray(<EntityWord[:1]>&UNLISTED).dtype


@cython.final
cdef class EntityWords:
    """Rows of the dtype ENTITY_WORD, by the hash of a folded word. Row 0 is for all others."""

    def __init__(self, keys, rows):
        self.index = KeyIndex(keys)
        self.rows = rows
