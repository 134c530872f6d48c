cimport cython

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32, u32
from corefx._core.document.batch cimport Batch, Doc


# The columns of a word's atoms, in the order of ATTRIBUTES. 0 always means "none".
cdef enum:
    WORD, SHAPE, PREFIX, SUFFIX1, SUFFIX2, SUFFIX3, SUFFIX4     # from the spelling
    KNOWN, CHOICES, USUAL, SURE, GROUP, CLUSTER, NICHE          # from the vocabulary
    TAG, RIVAL, UPOS, LABEL, EARLIER, LATER                     # from the stages
    N_ATTRIBUTES

ctypedef u32[20] Atoms  # N_ATTRIBUTES, which Cython cannot take as a size


cdef struct Node:
    # A word's place in its tree. Each field is a word, or -1.
    i32 parent
    i32 first_child
    i32 last_child
    i32 previous_sibling
    i32 next_sibling
    i32 left_edge
    i32 right_edge


@cython.final
cdef class Lookup:
    # The position of a key among rising, evenly spread keys.
    cdef const u32[::1] keys    # and two to spare
    cdef const i32[::1] bucket_starts
    cdef int shift

    cdef inline i32 find(self, u32 key) noexcept nogil:
        # -1 if the key is absent. Few buckets hold more than two keys, which need no branch.
        cdef i32 bucket = key >> self.shift, first = self.bucket_starts[bucket], position
        cdef i32 end = self.bucket_starts[bucket + 1]
        if end - first <= 2:
            return ((first + 1) * ((self.keys[first] == key) & (first < end))
                    | (first + 2) * ((self.keys[first + 1] == key) & (first + 1 < end))) - 1
        for position in range(first, end):
            if self.keys[position] == key:
                return position
        return -1


@cython.final
cdef class Tokens:
    # The words of a batch as one run of sentences: the table that the tagger, the parser and the
    # detector read and write. Words and sentences count through the whole batch. Empty nodes are
    # left out, and so are documents that need no work.
    cdef Batch batch
    cdef readonly i32 size
    cdef i32 n_sentences
    cdef Atoms* _atoms          # rows -1 and `size` are zeros, for "no word"
    cdef i32* _starts           # of each sentence, and then `size`
    cdef i32* _parent           # a word, or -1
    cdef i32* _token            # each word's token in its document
    cdef i32* _first_sentence   # of each document, and then `n_sentences`
    cdef i32* document          # of each sentence
    cdef Node* tree
    cdef readonly bint suits_detector   # it has the words that `for_detector` would give
    cdef object atom_array, index_array, tree_array

    cdef int add_words(self, i32 index, bint hides_decorations) except -1 nogil
    cdef int add_atoms(self, i32 index, Lookup vocabulary, const u32* facts) except -1 nogil
    # Fills in the hashes of a document's tags and labels, its parents, and its lemmas' echoes.
    cdef int add_syntax(self, i32 index, Arena scratch) except -1 nogil
    # Rebuilds `tree` for a sentence from its parents, which may be anything.
    cdef void link(self, i32 start, i32 end) noexcept nogil

    cdef inline i32 first_word(self, i32 index) noexcept nogil:
        # Of a document; for the number of documents, `size`.
        return self._starts[self._first_sentence[index]]


cdef inline bint is_bare(const Doc* doc) noexcept nogil:
    # Whether no token has a tag or a relation.
    cdef i32 token, found = 0
    for token in range(doc.n_tokens):
        found |= doc.upos[token] | doc.deprel[token]
    return not found
