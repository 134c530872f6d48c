"""A resolved document for rules that look at a few tokens at a time.

It points into the document's own columns. A Python string is made when it is first asked for and
then kept, so a rule pays only for what it reads.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.unicode cimport PyUnicode_DecodeUTF8

from corefx._core.base.types cimport i32, i64, u8
from corefx._core.document.annotation cimport Annotation
from corefx._core.document.lexicon cimport Lexicon

import numpy as np


cdef enum Content:
    NUMBERS
    STRINGS
    WORDS


def parsed_annotation(Annotation annotation not None, str text not None, tuple type_names):
    """For a document that came as this text. It spares the making of a Document."""
    cdef ParsedText parsed = ParsedText.__new__(ParsedText)
    parsed.doc = annotation.view()
    parsed.doc.n_tokens = annotation.n_tokens
    parsed.doc.n_sentences = annotation.n_sentences
    parsed.doc.n_mentions = annotation.n_mentions
    parsed.owner = annotation
    cdef const char* data = PyBytes_AS_STRING(annotation.data)
    parsed.characters = data + annotation.text_offset()
    parsed.text = text
    parsed.type_names = type_names
    parsed.parts = ()
    parsed.index(<const i32*>(data + annotation.lengths_offset()), annotation.n_strings)
    return parsed


def parsed_document(document, prediction, str text not None, offsets):
    """For a Document, whose indices are checked and whose mentions have heads."""
    cdef ParsedText parsed = ParsedText.__new__(ParsedText)
    cdef Doc* doc = &parsed.doc
    cdef list kept = []
    cdef i32 n_tokens = len(document), n_mentions = len(document.mentions)
    mentions = document.mentions
    if n_mentions and mentions.head.min() < 0:
        raise ValueError("a mention has no head")
    doc.n_tokens = n_tokens
    doc.n_sentences = len(document.sentence_starts) - 1
    doc.n_mentions = n_mentions
    doc.form = <i32*>pointer(document.form, np.int32, n_tokens, kept)
    doc.lemma = <i32*>pointer(document.lemma, np.int32, n_tokens, kept)
    doc.upos = <i32*>pointer(document.upos, np.int32, n_tokens, kept)
    doc.xpos = <i32*>pointer(document.xpos, np.int32, n_tokens, kept)
    doc.feats = <i32*>pointer(document.feats, np.int32, n_tokens, kept)
    doc.deprel = <i32*>pointer(document.deprel, np.int32, n_tokens, kept)
    doc.speaker = <i32*>pointer(document.speaker, np.int32, n_tokens, kept)
    doc.parent = <i32*>pointer(document.parent, np.int32, n_tokens, kept)
    doc.start_char = <i32*>pointer(offsets[:, 0], np.int32, n_tokens, kept)
    doc.end_char = <i32*>pointer(offsets[:, 1], np.int32, n_tokens, kept)
    doc.flags = <u8*>pointer(document.flags, np.uint8, n_tokens, kept)
    doc.sentence_starts = <i32*>pointer(document.sentence_starts, np.int32, doc.n_sentences + 1,
                                        kept)
    doc.start = <i32*>pointer(mentions.start, np.int32, n_mentions, kept)
    doc.end = <i32*>pointer(mentions.end, np.int32, n_mentions, kept)
    doc.head = <i32*>pointer(mentions.head, np.int32, n_mentions, kept)
    doc.entity = <i32*>pointer(mentions.entity, np.int32, n_mentions, kept)
    doc.type = <i32*>pointer(mentions.type, np.int32, n_mentions, kept)
    doc.antecedent = <i32*>pointer(prediction.antecedent, np.int32, n_mentions, kept)
    doc.confidence = <float*>pointer(prediction.confidence, np.float32, n_mentions, kept)
    parsed.owner = kept
    # A lexicon may still grow and move, so its strings are copied.
    cdef Lexicon lexicon = document.lexicon
    cdef bytes characters = (<char*>lexicon.text)[:lexicon.text_size]
    lengths = [lexicon.entries[index].length for index in range(lexicon.size)]
    kept.append(characters)
    parsed.characters = characters
    parsed.text = text
    parsed.type_names = mentions.type_names
    parsed.parts = mentions.parts
    parsed.index(<i32*>pointer(lengths, np.int32, lexicon.size, kept), lexicon.size)
    return parsed


cdef void* pointer(column, dtype, i32 size, list kept) except NULL:
    array = np.ascontiguousarray(column, dtype)
    if array.shape != (size,):
        raise ValueError(f"a column has the shape {array.shape}, not ({size},)")
    kept.append(array)
    return <void*><size_t>array.__array_interface__["data"][0]


cdef str lowered(str form):
    cdef Py_UCS4 character
    for character in form:
        if character > "z" or "A" <= character <= "Z":
            return (<str>form.lower()).replace("’", "'")
    return form


@cython.final
cdef class ParsedText:
    def __init__(self):
        raise TypeError("use parsed_annotation or parsed_document")

    def __dealloc__(self):
        PyMem_Free(self.edges)

    cdef int index(self, const i32* lengths, i32 n_strings) except -1:
        cdef i32 string, token, parent, mention, sentence, size = self.doc.n_tokens
        self.strings = [None] * n_strings
        self.lowered = [None] * n_strings
        self.base_relations = [None] * n_strings
        self.edges = <i64*>PyMem_Calloc(1, (<size_t>n_strings + 1) * sizeof(i64)
                                        + (<size_t>size + 1) * (3 * sizeof(i32) + sizeof(u8)))
        if self.edges == NULL:
            raise MemoryError
        for string in range(n_strings):
            self.edges[string + 1] = self.edges[string] + lengths[string]
        self.first_child = <i32*>(self.edges + n_strings + 1)
        self.next_sibling = self.first_child + size
        self.headed = self.next_sibling + size
        self.opens_sentence = <u8*>(self.headed + size)
        for token in range(3 * size):
            self.first_child[token] = -1
        for token in range(size - 1, -1, -1):
            parent = self.doc.parent[token]
            if parent >= 0:
                self.next_sibling[token] = self.first_child[parent]
                self.first_child[parent] = token
        for mention in range(self.doc.n_mentions):
            self.headed[self.doc.head[mention]] = mention
        for sentence in range(self.doc.n_sentences + 1):
            self.opens_sentence[self.doc.sentence_starts[sentence]] = True
        return 0

    cdef str string(self, i32 index):
        if self.strings[index] is None:
            self.strings[index] = PyUnicode_DecodeUTF8(
                self.characters + self.edges[index], self.edges[index + 1] - self.edges[index],
                b"surrogatepass")
        return <str>self.strings[index]

    cdef str form(self, i32 token):
        return self.string(self.doc.form[token]) if 0 <= token < self.doc.n_tokens else ""

    cdef str word(self, i32 token):
        if not 0 <= token < self.doc.n_tokens:
            return ""
        cdef i32 index = self.doc.form[token]
        if self.lowered[index] is None:
            self.lowered[index] = lowered(self.string(index))
        return <str>self.lowered[index]

    cdef bint is_word(self, i32 token, const char* word) noexcept:
        cdef i32 index = self.doc.form[token]
        cdef i64 position
        for position in range(self.edges[index], self.edges[index + 1]):
            if not word[0] or self.characters[position] | 0x20 != word[0]:
                return False
            word += 1
        return not word[0]

    cdef bint opens_in_lower_case(self, i32 token) noexcept:
        cdef i32 index = self.doc.form[token]
        return (self.edges[index] < self.edges[index + 1]
                and b"a" <= self.characters[self.edges[index]] <= b"z")

    cdef str tag(self, i32 token):
        return self.string(self.doc.upos[token]) if 0 <= token < self.doc.n_tokens else ""

    cdef str full_relation(self, i32 token):
        return self.string(self.doc.deprel[token]) if 0 <= token < self.doc.n_tokens else ""

    cpdef str relation(self, i32 token):
        """The relation without its subtype."""
        if not 0 <= token < self.doc.n_tokens:
            return ""
        cdef i32 index = self.doc.deprel[token]
        if self.base_relations[index] is None:
            name = self.string(index)
            self.base_relations[index] = name.partition(":")[0] if ":" in name else name
        return <str>self.base_relations[index]

    cpdef str lemma(self, i32 token):
        if not 0 <= token < self.doc.n_tokens:
            return ""
        return self.string(self.doc.lemma[token]).lower() or self.word(token)

    cpdef str space_before(self, i32 token):
        if not 0 <= token < self.doc.n_tokens:
            return ""
        return self.text[self.doc.end_char[token - 1] if token else 0:self.doc.start_char[token]]

    cpdef str quote(self, i32 start, i32 stop):
        """The text of some tokens, on one line."""
        if not 0 <= start < stop <= self.doc.n_tokens:
            return ""
        cdef str text = self.text[self.doc.start_char[start]:self.doc.end_char[stop - 1]]
        cdef Py_UCS4 character
        cdef bint follows_space = True
        for character in text:
            if character.isspace() and (follows_space or character != " "):
                return " ".join(text.split())
            follows_space = character == " "
        return text.rstrip() if follows_space else text

    cpdef bint is_plural(self, i32 token) except -1:
        if not 0 <= token < self.doc.n_tokens:
            return False
        return (self.string(self.doc.xpos[token]) in ("NNS", "NNPS")
                or "Number=Plur" in self.string(self.doc.feats[token]))

    cpdef bint starts_sentence(self, i32 token) noexcept:
        """The end of the text counts too."""
        return 0 <= token <= self.doc.n_tokens and self.opens_sentence[token]

    cpdef i32 mention_at(self, i32 token) noexcept:
        """The narrowest mention that a token heads, or -1."""
        return self.headed[token] if 0 <= token < self.doc.n_tokens else -1

    cpdef str type(self, i32 mention):
        cdef i32 number = self.doc.type[self.checked(mention)]
        return self.type_names[number] if 0 <= number < len(self.type_names) else None

    cdef list dependents(self, i32 token, str relation):
        cdef list found = []
        cdef i32 child = self.first_child[token] if 0 <= token < self.doc.n_tokens else -1
        while child >= 0:
            if self.relation(child) == relation:
                found.append(child)
            child = self.next_sibling[child]
        return found

    def children(self, i32 token, *relations):
        """A token's dependents with one of these relations, or a subtype of one."""
        return sorted([child for each in relations for child in self.dependents(token, each)])

    def char_span(self, i32 start, i32 stop):
        """The characters of some tokens."""
        if not 0 <= start < stop <= self.doc.n_tokens:
            raise IndexError(f"no tokens {start}:{stop}")
        return self.doc.start_char[start], self.doc.end_char[stop - 1]

    cdef i32 checked(self, i32 mention) except -1:
        if not 0 <= mention < self.doc.n_mentions:
            raise IndexError(f"no mention {mention}")
        return mention

    @property
    def has_speakers(self):
        cdef i32 token
        for token in range(self.doc.n_tokens):
            if self.doc.speaker[token]:
                return True
        return False

    @property
    def words(self):
        return column(self, self.doc.form, self.doc.n_tokens, WORDS)

    @property
    def tags(self):
        return column(self, self.doc.upos, self.doc.n_tokens, STRINGS)

    @property
    def fine_tags(self):
        return column(self, self.doc.xpos, self.doc.n_tokens, STRINGS)

    @property
    def relations(self):
        return column(self, self.doc.deprel, self.doc.n_tokens, STRINGS)

    @property
    def speakers(self):
        return column(self, self.doc.speaker, self.doc.n_tokens, STRINGS)

    @property
    def parents(self):
        return column(self, self.doc.parent, self.doc.n_tokens, NUMBERS)

    @property
    def starts(self):
        return column(self, self.doc.start, self.doc.n_mentions, NUMBERS)

    @property
    def ends(self):
        return column(self, self.doc.end, self.doc.n_mentions, NUMBERS)

    @property
    def heads(self):
        return column(self, self.doc.head, self.doc.n_mentions, NUMBERS)

    @property
    def entities(self):
        return column(self, self.doc.entity, self.doc.n_mentions, NUMBERS)


@cython.final
@cython.freelist(8)
cdef class Column:
    """A column that Python can index and slice like a list, with no negative index."""

    cdef ParsedText parsed
    cdef const i32* values
    cdef Py_ssize_t size
    cdef Content content

    def __len__(self):
        return self.size

    def __getitem__(self, key):
        if type(key) is slice:
            return [self.item(row) for row in range(*key.indices(self.size))]
        return self.item(key)

    cdef object item(self, Py_ssize_t row):
        if not 0 <= row < self.size:
            raise IndexError(f"no row {row} among {self.size}")
        if self.content == NUMBERS:
            return self.values[row]
        return self.parsed.word(row) if self.content == WORDS else self.parsed.string(
            self.values[row])


cdef Column column(ParsedText parsed, const i32* values, i32 size, Content content):
    cdef Column view = Column.__new__(Column)
    view.parsed = parsed
    view.values = values
    view.size = size
    view.content = content
    return view
