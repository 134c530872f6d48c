"""The table of tokens that the front end's stages share, and look-ups by word."""

cimport cython
from libc.string cimport memcpy, memset

from corefx._core.base.hashing cimport combine
from corefx._core.base.prefetch cimport prefetch
from corefx._core.base.types cimport i32, u8, u32, u64
from corefx._core.document.characters cimport (
    Py_UNICODE_ISALPHA, Py_UNICODE_ISDIGIT, Py_UNICODE_ISUPPER, folded
)
from corefx._core.document.flags cimport EMPTY_NODE, MARKUP, layout_of
from corefx._core.document.lexicon cimport Entry, Lexicon, read_utf8

import numpy as np

ATTRIBUTES = ("word", "shape", "prefix", "suffix1", "suffix2", "suffix3", "suffix4",
              "known", "choices", "usual", "sure", "group", "cluster", "niche",
              "tag", "rival", "upos", "label", "earlier", "later")

cdef enum:
    MAX_WORDS = 50_000_000  # so that a row's offset in bytes fits 32 bits
    MAX_SHAPE = 5
    MAX_ECHO = 1000
    N_FACTS = TAG - KNOWN


@cython.final
cdef class Lookup:
    """An index over rising 32-bit hashes."""

    def __cinit__(self, keys):
        self.keys = np.append(keys, np.zeros(2, dtype=np.uint32))
        self.shift = 31 - min(len(keys).bit_length(), 24)
        cdef i32[::1] starts = np.zeros((1 << (32 - self.shift)) + 1, dtype=np.int32)
        cdef Py_ssize_t index
        for index in range(len(keys)):
            starts[(self.keys[index] >> self.shift) + 1] += 1
        for index in range(1, starts.shape[0]):
            starts[index] += starts[index - 1]
        self.bucket_starts = starts


cdef void spell(const u8* text, Entry entry, u32* atoms) noexcept nogil:
    cdef Py_ssize_t position = 0, n_points = 0, n_runs = 0, back
    cdef u32[4] last = [0, 0, 0, 0]
    cdef u32 kind, previous = 0, before_that = 0
    cdef u64 shape = 0, prefix = 0, suffix = 0
    cdef Py_UCS4 character
    while position < entry.length:
        character = read_utf8(text + entry.offset, &position)
        last[n_points & 3] = kind = folded(<u32>character)
        if n_points < 3:
            prefix = combine(prefix, kind)
        if Py_UNICODE_ISALPHA(character):
            kind = c'X' if Py_UNICODE_ISUPPER(character) else c'x'
        elif Py_UNICODE_ISDIGIT(character):
            kind = c'9'
        # Runs are cut to two, or to four of digits, which tells years from other numbers.
        if n_runs < MAX_SHAPE and (kind != previous or kind != before_that or kind == c'9'):
            shape = combine(shape, kind)
            n_runs += 1
        before_that, previous = kind if kind == c'x' else previous, kind
        n_points += 1
    atoms[WORD], atoms[SHAPE], atoms[PREFIX] = <u32>entry.folded_hash, shape >> 32, prefix >> 32
    for back in range(4):
        suffix = combine(suffix, last[(n_points + 3 - back) & 3])
        atoms[SUFFIX1 + back] = suffix >> 32


cdef inline bint is_decoration(Lexicon lexicon, i32 form) noexcept nogil:
    # An emoji, or Markdown's mark for emphasis, code or a lesser heading. Treebanks have few, so
    # a tagger takes them for words and misreads their neighbours.
    cdef const u8* text = lexicon.text + lexicon.entries[form].offset
    cdef Py_ssize_t length = lexicon.entries[form].length, position = 0
    cdef u32 point = <u32>read_utf8(text, &position) if length else 0
    if point >= 0x80:
        return 0x2600 <= point < 0x27C0 or 0x1F000 <= point < 0x1FB00
    # Two grave accents are a quotation mark.
    return (point in (c'*', c'_') or point == c'`' and length != 2
            or point in (c'#', c'~') and length > 1) and text[length - 1] == point


@cython.final
cdef class Tokens:
    """The words of the documents that want syntax or, `for_detector`, that want mentions.

    `facts` has a row for each key of the `vocabulary`. The detector sees no decorations, and
    neither does the parser of a bare document.
    """

    def __cinit__(self, Batch batch not None, Lookup vocabulary not None, const u32[:, ::1] facts,
                  bint for_detector=False):
        if batch.n_tokens > MAX_WORDS:
            raise MemoryError(f"the front end takes at most {MAX_WORDS:,} tokens at once")
        cdef Py_ssize_t room = batch.n_tokens + batch.n_docs + 2
        cdef u32[:, ::1] atoms = np.empty((room, N_ATTRIBUTES), dtype=np.uint32)
        cdef i32[:, ::1] indices = np.empty((5, room), dtype=np.int32)
        cdef u8[::1] tree = np.empty(room * sizeof(Node), dtype=np.uint8)
        cdef const u32* rows = &facts[0, 0] if facts.shape[0] else NULL
        cdef const Doc* doc
        cdef bint is_read, hides
        cdef i32 index
        self.batch = batch
        self.atom_array = atoms.base
        self.index_array = indices.base
        self.tree_array = tree.base
        self._atoms = <Atoms*>&atoms[1, 0]
        self._starts = &indices[0, 0]
        self._parent = &indices[1, 0]
        self._token = &indices[2, 0]
        self._first_sentence = &indices[3, 0]
        self.document = &indices[4, 0]
        self.tree = <Node*>&tree[0]
        self._starts[0] = self._first_sentence[0] = 0
        self.suits_detector = True
        with nogil:
            for index in range(batch.n_docs):
                doc = &batch.docs[index]
                is_read = doc.wants_mentions if for_detector else doc.wants_syntax
                hides = for_detector or is_bare(doc)
                self.suits_detector &= not doc.wants_mentions or is_read and hides
                if is_read:
                    self.add_words(index, hides)
                self._first_sentence[index + 1] = self.n_sentences
                if is_read:
                    self.add_atoms(index, vocabulary, rows)
            memset(self._atoms[-1], 0, sizeof(Atoms))
            memset(self._atoms[self.size], 0, sizeof(Atoms))

    @property
    def atoms(self):
        return self.atom_array[1:1 + self.size]

    @property
    def starts(self):
        return self.index_array[0, :self.n_sentences + 1]

    @property
    def parent(self):
        return self.index_array[1, :self.size]

    @property
    def token(self):
        return self.index_array[2, :self.size]

    @property
    def document_starts(self):
        """The first word of each document, and then the number of words."""
        return self.starts[self.index_array[3, :self.batch.n_docs + 1]]

    def read_syntax(self):
        """Take the tags, labels and parents from the batch, in the form that the detector reads."""
        cdef i32 index
        with nogil:
            for index in range(self.batch.n_docs):
                self.add_syntax(index, self.batch.scratch)

    cdef int add_words(self, i32 index, bint hides_decorations) except -1 nogil:
        cdef const Doc* doc = &self.batch.docs[index]
        cdef i32 sentence, token, first
        cdef int hides
        for sentence in range(doc.n_sentences):
            first = self.size
            # A sentence of nothing but decorations keeps them.
            for hides in range(hides_decorations, -1, -1):
                for token in range(doc.sentence_starts[sentence],
                                   doc.sentence_starts[sentence + 1]):
                    self._token[self.size] = token
                    self._parent[self.size] = -1
                    self.size += not (
                        doc.flags[token] & EMPTY_NODE
                        or hides and (layout_of(doc.flags[token]) == MARKUP
                                      or is_decoration(<Lexicon>doc.lexicon, doc.form[token])))
                if self.size > first:
                    self.document[self.n_sentences] = index
                    self.n_sentences += 1
                    self._starts[self.n_sentences] = self.size
                    break
        return 0

    cdef int add_atoms(self, i32 index, Lookup vocabulary, const u32* facts) except -1 nogil:
        cdef const Doc* doc = &self.batch.docs[index]
        cdef const Entry* entries = (<Lexicon>doc.lexicon).entries
        cdef i32 n_strings = (<Lexicon>doc.lexicon).size, word, form
        cdef u32* atoms
        self.batch.scratch.reset()
        cdef i32* row_of = <i32*>self.batch.scratch.take(n_strings * sizeof(i32))
        cdef i32* first_use = <i32*>self.batch.scratch.filled(n_strings * sizeof(i32), 0xFF)
        # In a loop of their own, the look-ups' cache misses overlap.
        for form in range(n_strings):
            row_of[form] = vocabulary.find(<u32>entries[form].folded_hash)
            if facts != NULL:
                prefetch(facts + max(row_of[form], 0) * N_FACTS)
        for word in range(self.first_word(index), self.size):
            atoms = self._atoms[word]
            form = doc.form[self._token[word]]
            if first_use[form] >= 0:
                memcpy(atoms, self._atoms[first_use[form]], sizeof(Atoms))
                continue
            first_use[form] = word
            memset(atoms, 0, sizeof(Atoms))
            spell((<Lexicon>doc.lexicon).text, entries[form], atoms)
            if row_of[form] >= 0:
                memcpy(atoms + KNOWN, facts + row_of[form] * N_FACTS, N_FACTS * sizeof(u32))
        return 0

    cdef int add_syntax(self, i32 index, Arena scratch) except -1 nogil:
        cdef const Doc* doc = &self.batch.docs[index]
        cdef const Entry* entries = (<Lexicon>doc.lexicon).entries
        cdef i32 word, token, lemma, echo
        cdef u32* atoms
        scratch.reset()
        cdef i32* last_use = <i32*>scratch.filled((<Lexicon>doc.lexicon).size * sizeof(i32), 0xFF)
        # Shifted by one, for the parent of a root.
        cdef i32* word_of = <i32*>scratch.filled((doc.n_tokens + 1) * sizeof(i32), 0xFF) + 1
        for word in range(self.first_word(index), self.first_word(index + 1)):
            word_of[self._token[word]] = word
        for word in range(self.first_word(index), self.first_word(index + 1)):
            atoms = self._atoms[word]
            token = self._token[word]
            self._parent[word] = word_of[doc.parent[token]]
            atoms[TAG] = <u32>entries[doc.xpos[token] or doc.upos[token]].hash
            atoms[UPOS] = <u32>entries[doc.upos[token]].hash
            atoms[LABEL] = <u32>entries[doc.deprel[token]].hash
            atoms[RIVAL] = 0
            lemma = doc.lemma[token] or doc.form[token]
            echo = last_use[lemma]
            last_use[lemma] = word
            if echo >= 0 and word - echo < MAX_ECHO:
                atoms[EARLIER] = self._atoms[echo][LATER] = word - echo
        return 0

    cdef void link(self, i32 start, i32 end) noexcept nogil:
        cdef i32 token, parent, child
        for token in range(start, end):
            parent = self._parent[token]
            if parent == token or not start <= parent < end:
                parent = -1
            self.tree[token] = Node(parent, -1, -1, -1, -1, token, token)
        for token in range(start, end):
            parent = self.tree[token].parent
            child = self.tree[token].first_child
            if child >= 0:
                self.tree[token].left_edge = self.tree[child].left_edge
            if parent < 0:
                continue
            child = self.tree[parent].last_child
            if child < 0:
                self.tree[parent].first_child = token
            else:
                self.tree[child].next_sibling = token
                self.tree[token].previous_sibling = child
            self.tree[parent].last_child = token
        for token in range(end - 1, start - 1, -1):
            child = self.tree[token].last_child
            if child > token:
                self.tree[token].right_edge = self.tree[child].right_edge
