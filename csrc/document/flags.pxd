cdef enum:  # The bits of Document.flags.
    NO_SPACE_AFTER = 1
    STARTS_PARAGRAPH = 2
    EMPTY_NODE = 4
    LAYOUT_SHIFT = 4    # the upper four bits are a Layout


cdef enum Layout:
    # What a token of raw text is, if it is not running text.
    MARKUP = 1      # a mark, a timestamp or a known field name, which the parser does not see
    FIELD_NAME      # any other label of a value
    AUTHOR          # a speaker's label, a sender or a signature: a name of the token's speaker
    RECIPIENT
    GREETED
    COPIED
    HEADING         # of level 1; the next five values are the lower levels


cdef inline int layout_of(unsigned char flags) noexcept nogil:
    return flags >> LAYOUT_SHIFT


cdef inline bint names_party(unsigned char flags) noexcept nogil:
    return AUTHOR <= layout_of(flags) <= COPIED
