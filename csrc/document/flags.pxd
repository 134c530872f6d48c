cdef enum:  # The bits of Document.flags.
    NO_SPACE_AFTER = 1
    STARTS_PARAGRAPH = 2
    EMPTY_NODE = 4
