cimport cython

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32, u32
from corefx._core.discourse.voices cimport Voices
from corefx._core.document.batch cimport Doc
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport Token


cdef enum Beat:
    # Where the narration has a person act, as in: Ada frowned. “No.”
    LEADS_IN            # in the sentence that opens the speech
    BEFORE              # in its paragraph
    AFTER
    PARAGRAPH_BEFORE
    PARAGRAPH_AFTER
    SOMEWHERE_BEFORE    # in a text without paragraphs
    SOMEWHERE_AFTER
    N_BEATS


cdef struct Speech:
    # One or more quotations in a row that are surely one person's.
    i32 start           # the opening mark of the first
    i32 end             # where the last one ends
    i32 tag             # mentions, or -1: the Ada of "said Ada"
    i32 addressee       # the Tom of "Ada told Tom"
    i32 called          # a vocative in it
    i32[<int>N_BEATS] actor
    u32 cues            # of its words
    u32 verb_cues       # of its tag's verb
    bint asks


@cython.final
cdef class Speeches:
    cdef Voices voices
    cdef const Doc* doc
    cdef const Token* tokens
    cdef i32 person_type    # among the model's types, or -1
    cdef Speech* items
    cdef i32 size
    cdef bint has_paragraphs
    cdef i32* speech_of     # by turn of `voices`; -1 for narration and scare quotes
    cdef i32* mention_at    # by token: the mention that it heads or else lies in, or -1
    cdef i32* first_from    # by token: the first mention that starts there or later
    cdef i32* paragraph_of  # by token: where its paragraph starts

    # Finds the turns of a parsed document.
    cdef int read(self, const Doc* doc, Arena scratch) except -1 nogil
    # Finds the speeches, once the document's mentions have heads and types.
    cdef int find(self, Arena scratch) except -1 nogil
    cdef bint is_person(self, i32 mention) noexcept nogil
    cdef bint is_called(self, i32 mention) noexcept nogil
    # As its own words show it: a pronoun, a title or a noun. Or 0.
    cdef int gender_of(self, i32 mention) noexcept nogil

    cdef inline const Token* head(self, i32 mention) noexcept nogil:
        return &self.tokens[self.doc.head[mention]]

    cdef inline bint is_name(self, i32 mention) noexcept nogil:
        return mention >= 0 and self.head(mention).word_class == c.PROPN

    cdef inline int pronoun(self, i32 mention) noexcept nogil:
        # A personal pronoun's Form, or 0.
        cdef const Token* head = self.head(mention)
        if head.word_class != c.PRON:
            return 0
        return self.voices.facts.strings[head.form_id].listed.pronoun

    cdef inline bint is_he_or_she(self, i32 mention) noexcept nogil:
        return self.pronoun(mention) == c.HE or self.pronoun(mention) == c.SHE

    cdef inline bint is_quoted(self, i32 mention) noexcept nogil:
        return self.voices.at(self.doc.head[mention]).quotation > 0

    cdef inline i32 speech_at(self, i32 token) noexcept nogil:
        return self.speech_of[self.voices.turn_of[token]]
