cimport cython

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32, u8


cdef enum:
    N_STRING_COLUMNS = 7    # the first of the token columns
    N_TOKEN_COLUMNS = 11
    N_MENTION_COLUMNS = 8


cdef struct Doc:
    # One document's stretch of a batch's columns. Every index counts from the document's own
    # start. The pointers hold until the next `place_tokens` or `place_mentions` of any document.
    i32* form               # string columns: ids in the document's lexicon, 0 for missing
    i32* lemma
    i32* upos
    i32* xpos
    i32* feats
    i32* deprel
    i32* speaker
    i32* parent             # a token, or -1
    i32* start_char         # in code points, if `has_text`
    i32* end_char
    i32* sentence_starts    # n_sentences + 1 of them
    u8* flags               # see flags.pxd

    i32* start              # mention columns: half-open token spans, by start and longest first
    i32* end
    i32* head_end           # the end of the first piece, within which the head lies
    i32* head
    i32* entity             # numbered in order of first appearance
    i32* antecedent         # a mention, or -1
    i32* type               # an index into the model's type names, or -1
    float* confidence

    i32 n_tokens
    i32 n_sentences
    i32 n_mentions
    i32 n_set_aside         # mentions behind those, which the resolver does not see
    i32 first_token         # where its stretches start in the batch's columns
    i32 first_mention

    void* lexicon           # a Lexicon that the batch owns
    void* listed            # the Matches of the user's entities, which the batch owns, or NULL
    const void* characters  # of a text that is not yet parsed, or NULL
    i32 n_characters
    int character_size      # 1, 2 or 4 bytes, as Python stores the text
    bint has_text           # so that spacing and paragraphs are the writer's, not an annotator's
    bint has_layout         # some token has a Layout in its flags
    bint wants_tokens
    bint wants_syntax
    bint wants_mentions


@cython.final
cdef class Batch:
    # Documents as concatenated columns. No gold entity, type or head is ever copied in.
    cdef Doc* docs
    cdef readonly i32 n_docs
    cdef readonly i32 n_tokens      # with one spare row a document, for its last sentence start
    cdef readonly i32 n_mentions
    cdef readonly Arena scratch     # a stage may reset it whenever it likes
    cdef list texts                 # keeps `characters` alive
    cdef list kept                  # and `listed`
    cdef list lexicons              # one a document, and spare ones
    cdef i32[:, ::1] token_columns
    cdef u8[::1] flags
    cdef i32[:, ::1] mention_columns

    # Give a document its stretch, with missing strings, no parents and no flags.
    cdef int place_tokens(self, Doc* doc, i32 count) except -1 nogil
    # Give a document its stretch, whose values are undefined.
    cdef int place_mentions(self, Doc* doc, i32 count) except -1 nogil
    cdef int grow(self, Py_ssize_t n_tokens, Py_ssize_t n_mentions) except -1 with gil
    cdef int release_columns(self) except -1
    cdef void point(self, Doc* doc) noexcept nogil
    cdef Doc* open(self, object text) except NULL
    cdef Doc* checked(self, Py_ssize_t index) except NULL


cdef inline i32** token_columns(Doc* doc) noexcept nogil:
    return &doc.form


cdef inline i32** mention_columns(Doc* doc) noexcept nogil:
    return &doc.start
