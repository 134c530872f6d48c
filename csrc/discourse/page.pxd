cimport cython

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32, u8, u32
from corefx._core.discourse.cast cimport Cast, Name
from corefx._core.discourse.cues cimport cues_of
from corefx._core.document.batch cimport Doc
from corefx._core.document.flags cimport NO_SPACE_AFTER
from corefx._core.document.lexicon cimport Lexicon, read_utf8


cdef struct Span:
    i32 start           # tokens, half-open
    i32 end


cdef struct Line:
    i32 start           # its first token after any ">" marks
    i32 end
    i32 depth           # the number of those marks
    bint follows_blank
    bint is_taken       # it is code, a heading, a table's row or a header
    bint ends_turn      # it is a heading or a rule


@cython.final
cdef class Page:
    # A tokenised text as lines, and what has been found of its layout. No line is empty.
    cdef Doc* doc
    cdef Line* lines
    cdef i32 n_lines
    cdef u8* starts_sentence    # by token; valid once `doc.has_layout`
    cdef Cast cast              # the speakers so far; a party is a string of the lexicon

    cdef int read(self, Doc* doc, Arena scratch) except -1 nogil
    cdef void store_sentences(self) noexcept nogil
    cdef void edit(self) noexcept nogil
    cdef void mark(self, i32 start, i32 end, int layout) noexcept nogil
    # Starts a sentence at `start`, none inside the span, and one at `end`.
    cdef void set_apart(self, i32 start, i32 end) noexcept nogil
    # Sets a span apart as markup around one label.
    cdef void mark_label(self, i32 start, i32 end, Span label, int layout) noexcept nogil
    # The end of the run of a name's words from `start`, which is `start` if there is none.
    cdef i32 name_end(self, i32 start, i32 end) noexcept nogil
    cdef Name name(self, Span span) noexcept nogil
    # The span's text, as a string of the lexicon.
    cdef i32 intern(self, Span span) except -1 nogil
    cdef u32 cues_in(self, i32 start, i32 end) noexcept nogil
    cdef bint holds(self, i32 token, char byte) noexcept nogil
    cdef bint is_word(self, i32 token) noexcept nogil
    cdef bint is_capitalized(self, i32 token) noexcept nogil
    # The first token from `start` that is no mark of emphasis, or `end`.
    cdef i32 skip_emphasis(self, i32 start, i32 end) noexcept nogil

    cdef inline const u8* text(self, i32 token) noexcept nogil:
        return ((<Lexicon>self.doc.lexicon).text
                + (<Lexicon>self.doc.lexicon).entries[self.doc.form[token]].offset)

    cdef inline i32 length(self, i32 token) noexcept nogil:
        # In bytes.
        return <i32>(<Lexicon>self.doc.lexicon).entries[self.doc.form[token]].length

    cdef inline Py_UCS4 first(self, i32 token) noexcept nogil:
        # Outside the text, a space.
        cdef Py_ssize_t position = 0
        if not 0 <= token < self.doc.n_tokens or not self.doc.form[token]:
            return " "
        return read_utf8(self.text(token), &position)

    cdef inline u32 word(self, i32 token) noexcept nogil:
        return <u32>(<Lexicon>self.doc.lexicon).entries[self.doc.form[token]].folded_hash

    cdef inline u32 cues(self, i32 token) noexcept nogil:
        return cues_of(self.word(token))

    cdef inline bint is_number(self, i32 token) noexcept nogil:
        return self.first(token) in "0123456789"

    cdef inline bint is_clock(self, i32 token) noexcept nogil:
        return self.is_number(token) and self.holds(token, c":")

    cdef inline bint touches_next(self, i32 token) noexcept nogil:
        return self.doc.flags[token] & NO_SPACE_AFTER != 0
