"""A resolved document for rules that look at a few tokens at a time.

It points into the document's own columns. A Python string or list is made when it is first asked
for and then kept, so a rule pays only for what it reads.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.unicode cimport PyUnicode_DecodeUTF8

from corefx._core.base.types cimport i32, u8
from corefx._core.document.annotation cimport Annotation
from corefx._core.document.lexicon cimport Entry

import numpy as np


def parsed_annotation(Annotation annotation not None, str text not None, tuple type_names):
    """For a document that came as this text. It spares the making of a Document."""
    cdef ParsedText parsed = ParsedText.__new__(ParsedText)
    parsed.doc = annotation.view()
    parsed.doc.n_tokens = annotation.n_tokens
    parsed.doc.n_sentences = annotation.n_sentences
    parsed.doc.n_mentions = annotation.n_mentions
    parsed.owner = annotation
    parsed.lexicon = annotation.lexicon()
    parsed.text = text
    parsed.type_names = type_names
    parsed.parts = ()
    parsed.index()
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
    parsed.lexicon = document.lexicon
    parsed.text = text
    parsed.type_names = mentions.type_names
    parsed.parts = mentions.parts
    parsed.index()
    return parsed


cdef void* pointer(column, dtype, i32 size, list kept) except NULL:
    array = np.ascontiguousarray(column, dtype)
    if array.shape != (size,):
        raise ValueError(f"a column has the shape {array.shape}, not ({size},)")
    kept.append(array)
    return <void*><size_t>array.__array_interface__["data"][0]


@cython.final
cdef class ParsedText:
    def __init__(self):
        raise TypeError("use parsed_annotation or parsed_document")

    def __dealloc__(self):
        PyMem_Free(self.first_child)

    cdef int index(self) except -1:
        cdef i32 token, parent, mention, sentence, size = self.doc.n_tokens
        self.strings = [None] * self.lexicon.size
        self.lowered = [None] * self.lexicon.size
        self.base_relations = [None] * self.lexicon.size
        self.lists = {}
        self.first_child = <i32*>PyMem_Calloc(<size_t>size + 1, 3 * sizeof(i32) + sizeof(u8))
        if self.first_child == NULL:
            raise MemoryError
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
        cdef Entry* entry = &self.lexicon.entries[index]
        if self.strings[index] is None:
            self.strings[index] = PyUnicode_DecodeUTF8(
                <char*>self.lexicon.text + entry.offset, entry.length, b"surrogatepass")
        return <str>self.strings[index]

    cdef str form(self, i32 token):
        return self.string(self.doc.form[token]) if 0 <= token < self.doc.n_tokens else ""

    cdef str word(self, i32 token):
        if not 0 <= token < self.doc.n_tokens:
            return ""
        cdef i32 index = self.doc.form[token]
        if self.lowered[index] is None:
            self.lowered[index] = (<str>self.string(index).lower()).replace("’", "'")
        return <str>self.lowered[index]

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
            self.base_relations[index] = self.string(index).partition(":")[0]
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
        return " ".join(self.text[self.doc.start_char[start]:self.doc.end_char[stop - 1]].split())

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

    cdef list numbers(self, str key, const i32* column, i32 size):
        cdef i32 row
        if key not in self.lists:
            self.lists[key] = [column[row] for row in range(size)]
        return <list>self.lists[key]

    cdef list names(self, str key, const i32* column):
        cdef i32 token
        if key not in self.lists:
            self.lists[key] = [self.string(column[token]) for token in range(self.doc.n_tokens)]
        return <list>self.lists[key]

    @property
    def words(self):
        cdef i32 token
        if "words" not in self.lists:
            self.lists["words"] = [self.word(token) for token in range(self.doc.n_tokens)]
        return self.lists["words"]

    @property
    def tags(self):
        return self.names("tags", self.doc.upos)

    @property
    def fine_tags(self):
        return self.names("fine_tags", self.doc.xpos)

    @property
    def relations(self):
        return self.names("relations", self.doc.deprel)

    @property
    def speakers(self):
        return self.names("speakers", self.doc.speaker)

    @property
    def has_speakers(self):
        cdef i32 token
        for token in range(self.doc.n_tokens):
            if self.doc.speaker[token]:
                return True
        return False

    @property
    def parents(self):
        return self.numbers("parents", self.doc.parent, self.doc.n_tokens)

    @property
    def starts(self):
        return self.numbers("starts", self.doc.start, self.doc.n_mentions)

    @property
    def ends(self):
        return self.numbers("ends", self.doc.end, self.doc.n_mentions)

    @property
    def heads(self):
        return self.numbers("heads", self.doc.head, self.doc.n_mentions)

    @property
    def entities(self):
        return self.numbers("entities", self.doc.entity, self.doc.n_mentions)
