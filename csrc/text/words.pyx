"""The table of tokens that the front end's stages share, and look-ups by word."""

cimport cython
from libc.string cimport memcpy

from corefx._core.base.hashing cimport combine, scramble
from corefx._core.base.prefetch cimport prefetch
from corefx._core.base.types cimport i32, u8, u32, u64
from corefx._core.document.characters cimport (
    Py_UNICODE_ISALPHA, Py_UNICODE_ISDIGIT, Py_UNICODE_ISUPPER, folded
)
from corefx._core.document.lexicon cimport Entry, Lexicon, read_utf8, write_utf8

import numpy as np

ATTRIBUTES = ("word", "shape", "prefix", "suffix1", "suffix2", "suffix3", "suffix4",
              "known", "choices", "usual", "sure", "group", "cluster", "niche",
              "tag", "rival", "upos", "label", "earlier", "later")

NODE = np.dtype([(name, np.int32) for name in (
    "parent", "first_child", "last_child", "previous_sibling", "next_sibling", "left_edge",
    "right_edge")])

cdef enum:
    LONGEST_SHAPE = 5
    LONGEST_LEMMA = 64
    FARTHEST_ECHO = 1000
    N_LEVELS = 6
    N_RECENT = 1024


@cython.final
cdef class Lookup:
    """An index over rising 32-bit hashes."""

    def __cinit__(self, keys):
        self.keys = np.append(keys, np.zeros(2, dtype=np.uint32))
        self.shift = 31 - min(len(keys).bit_length(), 24)
        counts = np.bincount(keys >> self.shift, minlength=1 << (32 - self.shift))
        self.bucket_starts = np.concatenate([[0], counts.cumsum()]).astype(np.int32)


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
        if n_runs < LONGEST_SHAPE and (kind != previous or kind != before_that or kind == c'9'):
            shape = combine(shape, kind)
            n_runs += 1
        before_that, previous = kind if kind == c'x' else previous, kind
        n_points += 1
    atoms[WORD], atoms[SHAPE], atoms[PREFIX] = <u32>entry.folded_hash, shape >> 32, prefix >> 32
    for back in range(4):
        suffix = combine(suffix, last[(n_points + 3 - back) & 3])
        atoms[SUFFIX1 + back] = suffix >> 32


@cython.final
cdef class Tokens:
    """The attributes of a run of sentences, whose starts the caller has checked."""

    def __cinit__(self, const i32[::1] starts not None):
        self._starts, self.size = starts, starts[starts.shape[0] - 1]
        # Unlike zeros, a full array gets huge pages from any NumPy, which spares page faults.
        self._atoms = np.full((self.size + 1, N_ATTRIBUTES), 0, dtype=np.uint32)
        self._parent = np.full(self.size, -1, dtype=np.int32)
        self.tree = np.empty(self.size, dtype=NODE)

    @property
    def atoms(self):
        return self._atoms.base[:self.size]

    @property
    def starts(self):
        return self._starts.base

    @property
    def parent(self):
        return self._parent.base

    def read(self, Lexicon lexicon not None, const i32[::1] form, Lookup vocabulary not None,
             const u32[:, ::1] facts):
        """Fill in each token's spelling, and its row of `facts` if the vocabulary has it."""
        cdef i32[::1] row_of = np.empty(lexicon.size, dtype=np.int32)
        cdef i32[::1] first_use = np.full(lexicon.size, -1, dtype=np.int32)
        cdef i32 token, word
        cdef u32* atoms
        with nogil:
            # In a loop of their own, the look-ups' cache misses overlap.
            for word in range(lexicon.size):
                row_of[word] = vocabulary.find(<u32>lexicon.entries[word].folded_hash)
                if facts.shape[0]:
                    prefetch(&facts[max(row_of[word], 0), 0])
            for token in range(self.size):
                atoms, word = &self._atoms[token, 0], form[token]
                if first_use[word] >= 0:
                    memcpy(atoms, &self._atoms[first_use[word], 0], TAG * sizeof(u32))
                    continue
                first_use[word] = token
                spell(lexicon.text, lexicon.entries[word], atoms)
                if row_of[word] >= 0:
                    memcpy(atoms + KNOWN, &facts[row_of[word], 0], (TAG - KNOWN) * sizeof(u32))

    def read_syntax(self, Lexicon lexicon not None, const i32[::1] xpos, const i32[::1] upos,
                    const i32[::1] deprel, const i32[::1] lemma):
        """Fill in the hashes of the tags and labels, and the distances to each lemma's echoes."""
        cdef i32[::1] last_use = np.full(lexicon.size, -1, dtype=np.int32)
        cdef i32 token, echo
        with nogil:
            for token in range(self.size):
                self._atoms[token, TAG] = <u32>lexicon.entries[xpos[token] or upos[token]].hash
                self._atoms[token, UPOS] = <u32>lexicon.entries[upos[token]].hash
                self._atoms[token, LABEL] = <u32>lexicon.entries[deprel[token]].hash
                echo, last_use[lemma[token]] = last_use[lemma[token]], token
                if echo >= 0 and token - echo < FARTHEST_ECHO:
                    self._atoms[token, EARLIER] = self._atoms[echo, LATER] = token - echo

    cdef void link(self, i32 start, i32 end) noexcept nogil:
        cdef i32 token, parent, child
        for token in range(start, end):
            parent = self._parent[token]
            if parent == token or not start <= parent < end:
                parent = -1
            self.tree[token] = Node(parent, -1, -1, -1, -1, token, token)
        for token in range(start, end):
            parent, child = self.tree[token].parent, self.tree[token].first_child
            if child >= 0:
                self.tree[token].left_edge = self.tree[child].left_edge
            if parent < 0:
                continue
            child = self.tree[parent].last_child
            if child < 0:
                self.tree[parent].first_child = token
            else:
                self.tree[child].next_sibling, self.tree[token].previous_sibling = token, child
            self.tree[parent].last_child = token
        for token in range(end - 1, start - 1, -1):
            child = self.tree[token].last_child
            if child > token:
                self.tree[token].right_edge = self.tree[child].right_edge


def find_decorations(Lexicon lexicon not None, const i32[::1] form):
    """Which tokens are emoji, or Markdown's marks for emphasis, code and lesser headings."""
    cdef u8[::1] result = np.empty(form.shape[0], dtype=np.uint8)
    cdef Py_ssize_t token, position
    cdef Entry entry
    cdef u32 point
    for token in range(form.shape[0]):
        entry, position = lexicon.entries[form[token]], 0
        point = <u32>read_utf8(lexicon.text + entry.offset, &position) if entry.length else 0
        if point >= 0x80:
            result[token] = 0x2600 <= point < 0x27C0 or 0x1F000 <= point < 0x1FB00
        else:
            # Two grave accents are a quotation mark.
            result[token] = (point in (c'*', c'_') or point == c'`' and entry.length != 2
                             or point in (c'#', c'~') and entry.length > 1
                             ) and lexicon.text[entry.offset + entry.length - 1] == point
    return result.base.view(bool)


cdef inline u32 ending_key(const u32* atoms, int level) noexcept nogil:
    # Level 0 is the tag alone; 1 to 4 add a suffix of that length; 5 adds the word.
    cdef u64 part = 0 if level == 0 else atoms[WORD if level == 5 else SUFFIX1 + level - 1]
    return <u32>scramble(part << 32 | atoms[TAG] << 3 | level)


def ending_keys(Tokens tokens not None):
    """Each token's keys for `Endings`, a row for each level from the vaguest to the word."""
    cdef u32[:, ::1] keys = np.empty((N_LEVELS, tokens.size), dtype=np.uint32)
    cdef i32 token, level
    for token in range(tokens.size):
        for level in range(N_LEVELS):
            keys[level, token] = ending_key(&tokens._atoms[token, 0], level)
    return keys.base


def match_endings(Tokens tokens not None, Lookup endings not None, const i32[::1] values):
    """The value of each token's most specific key; 0 if it has none."""
    cdef i32[::1] result = np.zeros(tokens.size, dtype=np.int32)
    cdef i32[::1] recent = np.full(N_RECENT, -1, dtype=np.int32)
    cdef i32 token, level, row, twin
    cdef u32 slot
    with nogil:
        for token in range(tokens.size):
            slot = (tokens._atoms[token, WORD] + tokens._atoms[token, TAG]) % N_RECENT
            twin, recent[slot] = recent[slot], token
            if (twin >= 0 and tokens._atoms[twin, WORD] == tokens._atoms[token, WORD]
                    and tokens._atoms[twin, TAG] == tokens._atoms[token, TAG]):
                result[token] = result[twin]
                continue
            for level in range(N_LEVELS - 1, -1, -1):
                row = endings.find(ending_key(&tokens._atoms[token, 0], level))
                if row >= 0:
                    result[token] = values[row]
                    break
    return result.base


def intern_all(Lexicon lexicon not None, Lexicon source not None, const i32[::1] ids):
    """The ids in `lexicon`, which is extended, of strings of another lexicon."""
    cdef i32[::1] result = np.empty(ids.shape[0], dtype=np.int32)
    cdef i32[::1] known = np.zeros(source.size, dtype=np.int32)
    cdef Py_ssize_t index
    cdef Entry entry
    for index in range(ids.shape[0]):
        if not known[ids[index]]:
            entry = source.entries[ids[index]]
            known[ids[index]] = lexicon.intern(source.text + entry.offset, entry.length)
        result[index] = known[ids[index]]
    return result.base


def lemmatize(Lexicon lexicon not None, const i32[::1] form, const i32[::1] rule_of_token,
              const i32[:, ::1] rules, Lexicon endings not None):
    """The ids of lemmas, added to `lexicon`. A rule is: fold or not, letters to cut, an ending."""
    cdef i32[::1] result = np.empty(form.shape[0], dtype=np.int32)
    cdef i32[:, ::1] last = np.full((lexicon.size, 2), -1, dtype=np.int32)
    cdef Py_ssize_t token
    cdef i32 word, rule
    with nogil:
        for token in range(form.shape[0]):
            word, rule = form[token], rule_of_token[token]
            if last[word, 0] != rule:
                last[word, 0] = rule
                last[word, 1] = respell(lexicon, word, &rules[rule, 0], endings)
            result[token] = last[word, 1]
    return result.base


cdef i32 respell(Lexicon lexicon, i32 word, const i32* rule, Lexicon endings) except -1 nogil:
    cdef Entry entry = lexicon.entries[word], ending = endings.entries[rule[2]]
    cdef u8[4 * LONGEST_LEMMA] lemma
    cdef Py_ssize_t position = 0, length = 0
    cdef u32 point
    if entry.length + ending.length > LONGEST_LEMMA:
        return word
    while position < entry.length:
        point = <u32>read_utf8(lexicon.text + entry.offset, &position)
        length += write_utf8(<Py_UCS4>(folded(point) if rule[0] else point), &lemma[length])
    for _ in range(rule[1]):
        if length == 0:
            return word
        length -= 1
        while lemma[length] & 0xC0 == 0x80:
            length -= 1
    memcpy(&lemma[length], endings.text + ending.offset, ending.length)
    return lexicon.intern(lemma, length + ending.length) or word
