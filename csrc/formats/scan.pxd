from corefx._core.base.types cimport i32, u8
from corefx._core.document.lexicon cimport Lexicon
from corefx._core.formats.slices cimport Text


cdef enum:
    MAX_FIELDS = 1000
    ABSENT = -1

cdef enum:  # The rows of Scanner.tokens.
    FORM, LEMMA, UPOS, XPOS, FEATS, DEPREL, SPEAKER, PARENT, LINE, TOKEN_ROWS

cdef enum:  # The rows of Scanner.spans.
    START, END, ENTITY, TYPE, HEAD, SPAN_ROWS


cdef class Scanner:
    cdef readonly Lexicon lexicon, entity_names, type_names
    cdef readonly bint is_irregular     # readable, but not as the format's standard has it
    cdef readonly bint has_pieces       # some entity's name ends like e7[1/2]
    cdef i32[:, ::1] tokens, spans
    cdef u8[::1] flags
    cdef i32[::1] starts, token_of_word, visited, open_spans
    cdef i32 line, n_tokens, n_spans, n_sentences, n_words, n_open, n_fields
    cdef bint follows_blank
    cdef Text[MAX_FIELDS] fields

    cdef int _scan_lines(self, Text* rest) except -1 nogil
    cdef int _read_line(self, Text line) except -1 nogil
    cdef int _fail(self, const char* cause, Text text) except -1 with gil
    cdef int _split_at_tabs(self, Text line) except -1 nogil
    cdef int _split_at_blanks(self, Text line) except -1 nogil
    cdef i32 _add_token(self, Text form, bint is_word) except -1 nogil
    cdef int _annotate(self, int row, Text value) except -1 nogil
    cdef int _attach(self, Text head) except -1 nogil
    cdef int _end_sentence(self) except -1 nogil
    cdef int _read_brackets(self, Text cell) except -1 nogil
    cdef int _open(self, Text bracket, bint closes) except -1 nogil
    cdef int _close(self, Text name) except -1 nogil
    cdef Text _entity_of(self, Text bracket) noexcept nogil
    cdef int _describe(self, i32 span, Text bracket) except -1 nogil
