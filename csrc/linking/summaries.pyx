"""What linking keeps of each document: a few tables of int32, which grow as documents are added.

A record is an entity of one document that has a name. Records are numbered through the whole
collection, and `uses` and `spans` hold a document's rows in the order of its text. A word is
WORD_BITS of its folded hash, and then a bit that is set for a word of a name.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_Resize
from libc.string cimport memcpy

from corefx._core.base.arena cimport Arena
from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.keyindex cimport KeyIndex
from corefx._core.base.sorting cimport sort_keys
from corefx._core.base.types cimport i32, u8, u32, u64
from corefx._core.document.batch cimport Doc
from corefx._core.document.characters cimport (
    Py_UNICODE_ISALPHA, Py_UNICODE_ISDIGIT, Py_UNICODE_ISUPPER
)
from corefx._core.document.lexicon cimport Lexicon, hash_folded, read_utf8
from corefx._core.entities.parsed cimport ParsedText
from corefx._core.linking.name_spans cimport (
    ARTICLE, BORN, CAPITAL, CONJUNCTION, DIGITS, HE, LOWER_CASE, MARK, NOUN_TAG, PLURAL_TAG,
    PROPER_TAG, QUOTATION_MARK, ROLE, SHE, TITLE, VAGUE, Span, Text, is_tagged, is_word, name_span
)

import numpy as np

cpdef enum:
    WORD_BITS = 30
    MAX_WORDS = 64          # of a document
    MAX_ROLES = 3
    KIND_MASK = 7           # the bits of a type that are its Kind

cpdef enum Kind:
    # What an entity type means, whatever a model calls it.
    PERSON
    PLACE
    ORGANIZATION
    NUMERIC                 # dates and amounts, which are no names
    OTHER
    UNTYPED = 7             # as in the type -1

cdef enum:
    MAX_NAME_BYTES = 200
    MAX_NAME_GAP = 40       # tokens
    MAX_DATE_TOKENS = 14
    MIN_LIFE = 25           # years, unlike most terms of office


cdef extern from "Python.h":
    bint Py_UNICODE_ISLOWER(Py_UCS4 character) noexcept nogil


cdef struct String:
    const u8* text
    Py_ssize_t length
    i32 word                # as a common noun


cdef struct Record:
    i32 document
    i32 type                # the commonest among its names, or -1
    i32 n_mentions
    i32 n_he
    i32 n_she
    i32 n_definite          # uses of its names after "the"
    i32 n_plural
    i32 first_name          # the one that it is introduced by
    i32 born                # a year, or 0
    i32[3] roles            # MAX_ROLES nouns that describe it, padded with 0


cdef struct Use:
    i32 record
    i32 name
    i32 next_name           # after a comma, as in "Paris, Texas"; or 0
    i32 beside              # the record named just before it, in one sentence and voice; or -1


cdef struct MentionSpan:
    i32 record
    i32 start_char
    i32 end_char


cdef struct WordCount:
    i32 document
    i32 word
    i32 count


cdef Record A_RECORD
cdef Use A_USE
cdef WordCount A_COUNT
RECORD = np.asarray(<Record[:1]>&A_RECORD).dtype
USE = np.asarray(<Use[:1]>&A_USE).dtype
WORD_COUNT = np.asarray(<WordCount[:1]>&A_COUNT).dtype


cdef void* append(bytearray table, const void* row, Py_ssize_t size) except NULL:
    cdef Py_ssize_t used = len(table)
    PyByteArray_Resize(table, used + size)
    return memcpy(PyByteArray_AS_STRING(table) + used, row, size)


cdef inline i32 shape_of(const String* string) noexcept nogil:
    cdef Py_ssize_t position = 0
    if not string.length:
        return MARK
    cdef Py_UCS4 first = read_utf8(string.text, &position)
    if not Py_UNICODE_ISALPHA(first):
        return DIGITS if Py_UNICODE_ISDIGIT(first) else MARK
    # "eBay" has its capital too.
    if Py_UNICODE_ISUPPER(first) or position < string.length and Py_UNICODE_ISUPPER(
            read_utf8(string.text, &position)):
        return CAPITAL
    return LOWER_CASE if Py_UNICODE_ISLOWER(first) else 0


@cython.final
cdef class Summaries:
    """`classes` has the WordClass bits of the strings with the folded hashes `keys`, from row 1."""

    cdef readonly Lexicon names
    cdef readonly bytearray records, uses, spans, words
    cdef readonly i32 n_records
    cdef KeyIndex index
    cdef const i32[::1] classes
    cdef Arena scratch
    # The document in hand.
    cdef Text text
    cdef String* strings
    cdef i32 n_strings
    cdef const i32[::1] types
    cdef i32* record_of     # by entity, or -1

    def __init__(self, keys, const i32[::1] classes not None):
        if classes.shape[0] != len(keys):
            raise ValueError("each key needs its classes")
        self.names = Lexicon()
        self.records = bytearray()
        self.uses = bytearray()
        self.spans = bytearray()
        self.words = bytearray()
        self.index = KeyIndex(keys)
        self.classes = classes
        self.scratch = Arena()

    def add(self, i32 document, ParsedText parsed not None, const i32[::1] types not None,
            bint is_english, entities):
        """`types` maps the document's entity types to the collection's.

        `entities` are pairs of an entity and its given name, an id in `names`. They become the
        document's first records.
        """
        cdef i32 entity, first_record = self.n_records
        self.scratch.reset()
        self.types = types
        self.read(parsed, is_english)
        self.record_of = <i32*>self.scratch.filled(self.text.doc.n_mentions * sizeof(i32), 255)
        for entity, name in entities:
            if not 0 <= entity < self.text.doc.n_mentions:
                raise ValueError(f"the document has no entity {entity}")
            self.add_use(document, entity, name)
        self.add_names(document)
        if self.n_records > first_record:
            self.add_mentions()
            self.add_words(document)

    cdef int read(self, ParsedText parsed, bint is_english) except -1:
        self.n_strings = len(parsed.strings)
        self.strings = <String*>self.scratch.take(self.n_strings * sizeof(String))
        cdef i32* classes = <i32*>self.scratch.take(self.n_strings * sizeof(i32))
        cdef String* string
        cdef i32 number
        cdef u64 folded
        for number in range(self.n_strings):
            string = &self.strings[number]
            string.text = <const u8*>parsed.characters + parsed.edges[number]
            string.length = parsed.edges[number + 1] - parsed.edges[number]
            folded = hash_folded(string.text, string.length)
            string.word = <i32>(folded >> (64 - WORD_BITS) << 1)
            classes[number] = self.classes[self.index.find(folded)] | shape_of(string)
        self.text = Text(parsed.doc, classes, parsed.opens_sentence, is_english, True)
        cdef i32 token, lead = 0
        for token in range(parsed.doc.n_tokens):
            if is_tagged(&self.text, token, PROPER_TAG):
                lead += is_word(&self.text, token, CAPITAL) - is_word(&self.text, token, LOWER_CASE)
        self.text.is_cased = lead >= 0
        return 0

    cdef inline i32 type_of(self, i32 mention) noexcept:
        cdef i32 own = self.text.doc.type[mention]
        return self.types[own] if 0 <= own < self.types.shape[0] else -1

    cdef inline Record* record(self, i32 entity) noexcept:
        return <Record*>PyByteArray_AS_STRING(self.records) + self.record_of[entity]

    cdef Use* add_use(self, i32 document, i32 entity, i32 name) except NULL:
        cdef Record record = Record(document, -1, 0, 0, 0, 0, 0, name, 0, [0, 0, 0])
        if self.record_of[entity] < 0:
            self.record_of[entity] = self.n_records
            self.n_records += 1
            append(self.records, &record, sizeof(Record))
        cdef Use use = Use(self.record_of[entity], name, 0, -1)
        return <Use*>append(self.uses, &use, sizeof(Use))

    cdef int add_names(self, i32 document) except -1:
        cdef const Text* text = &self.text
        cdef const Doc* doc = &text.doc
        # The Boyer-Moore majority vote on each entity's type.
        cdef i32* lead = <i32*>self.scratch.filled(doc.n_mentions * sizeof(i32), 0)
        # For each token, 1 + the use whose name ends before it, and whether it heads a name.
        cdef Py_ssize_t* ending = <Py_ssize_t*>self.scratch.filled(
            (doc.n_tokens + 1) * sizeof(Py_ssize_t), 0)
        cdef u8* is_taken = <u8*>self.scratch.filled(doc.n_tokens, 0)
        cdef i32 mention, entity, own_type, name, before
        cdef Use* use
        cdef Use* uses
        cdef Record* record
        cdef Span span
        for mention in range(doc.n_mentions):
            allow_interrupt(mention)
            own_type = self.type_of(mention)
            if own_type & KIND_MASK == NUMERIC:
                continue
            span = name_span(text, mention, own_type & KIND_MASK == PERSON)
            if span.start == span.end or is_taken[doc.head[mention]]:
                continue
            name = self.add_name(span)
            if not name:
                continue
            is_taken[doc.head[mention]] = True
            entity = doc.entity[mention]
            use = self.add_use(document, entity, name)
            uses = <Use*>PyByteArray_AS_STRING(self.uses)
            before = self.name_before(span.start, ending)
            if before >= 0:
                use.beside = uses[ending[before] - 1].record
                if before == span.start - 1 and self.is_mark(before, c",") and (
                        not self.goes_on_listing(span.end)):
                    uses[ending[before] - 1].next_name = name
            ending[span.end] = use - uses + 1
            record = self.record(entity)
            if not lead[entity]:
                record.type = own_type
            lead[entity] += 1 if record.type == own_type else -1
            record.n_plural += is_tagged(text, doc.head[mention], PLURAL_TAG)
            record.n_definite += span.start > 0 and is_word(text, span.start - 1, ARTICLE)
            record.born = record.born or self.year_of_birth(span.end)
            self.add_role_before(record, mention, span)
        return 0

    cdef i32 name_before(self, i32 start, const Py_ssize_t* ending) noexcept:
        # The token after the last name, if no sentence or quotation begins or ends in between.
        cdef i32 token
        for token in range(start, max(start - MAX_NAME_GAP, 0), -1):
            if self.text.opens[token] or is_word(&self.text, token, QUOTATION_MARK):
                break
            if ending[token]:
                return token
        return -1

    cdef inline bint goes_on_listing(self, i32 token) noexcept:
        # As after "Spain" in "Malta, Spain and Italy".
        if token + 2 >= self.text.doc.n_tokens:
            return False
        token += self.is_mark(token, c",")
        return is_word(&self.text, token, CONJUNCTION)

    cdef i32 add_name(self, Span span) except -1:
        # Its tokens on one line, or 0 if they are too long.
        cdef const Doc* doc = &self.text.doc
        cdef u8[MAX_NAME_BYTES + 1] spelling
        cdef Py_ssize_t size = 0
        cdef const String* spelled
        cdef i32 token
        for token in range(span.start, span.end):
            spelled = &self.strings[doc.form[token]]
            if size + spelled.length >= MAX_NAME_BYTES:
                return 0
            spelling[size] = c" "
            size += token > span.start and doc.start_char[token] > doc.end_char[token - 1]
            memcpy(spelling + size, spelled.text, spelled.length)
            size += spelled.length
        return self.names.intern(spelling, size)

    cdef inline bint is_mark(self, i32 token, u8 mark) noexcept:
        cdef const String* spelled = &self.strings[self.text.doc.form[token]]
        return spelled.length == 1 and spelled.text[0] == mark

    cdef i32 year_of_birth(self, i32 after) noexcept:
        # From "(born 3 May 1950)" or "(1815-1852)" after a name.
        cdef i32 token, year, first = 0
        cdef bint is_said = False
        cdef const String* spelled
        cdef Py_ssize_t position
        if after == self.text.doc.n_tokens or not self.is_mark(after, c"("):
            return 0
        for token in range(after + 1, min(after + MAX_DATE_TOKENS, self.text.doc.n_tokens)):
            if self.is_mark(token, c")"):
                break
            is_said |= is_word(&self.text, token, BORN)
            spelled = &self.strings[self.text.doc.form[token]]
            if spelled.length != 4 or not is_word(&self.text, token, DIGITS):
                continue
            year = 0
            for position in range(4):
                year = 10 * year + spelled.text[position] - c"0"
            if is_said or first and year >= first + MIN_LIFE:
                return first or year
            first = first or year
        return 0

    cdef void add_role_before(self, Record* record, i32 mention, Span span) noexcept:
        # As in "the plumber Tom Ray" and "Senator Ray".
        cdef i32 token = span.start - 1
        if not self.text.opens[span.start] and (
                is_tagged(&self.text, token, NOUN_TAG) or is_word(&self.text, token, ROLE)):
            self.add_role(record, token)
        for token in range(span.start, self.text.doc.head[mention]):
            if is_word(&self.text, token, ROLE) and is_word(&self.text, token, TITLE):
                self.add_role(record, token)

    cdef void add_role(self, Record* record, i32 token) noexcept:
        cdef i32 place, string = self.text.doc.lemma[token] or self.text.doc.form[token]
        cdef i32 role = self.strings[string].word
        for place in range(0 if self.text.classes[string] & VAGUE else MAX_ROLES):
            if record.roles[place] == 0 or record.roles[place] == role:
                record.roles[place] = role
                return

    cdef int add_mentions(self) except -1:
        cdef const Text* text = &self.text
        cdef const Doc* doc = &text.doc
        cdef i32 mention, head
        cdef Record* record
        cdef MentionSpan span
        for mention in range(doc.n_mentions):
            span.record = self.record_of[doc.entity[mention]]
            if span.record < 0:
                continue
            span.start_char = doc.start_char[doc.start[mention]]
            span.end_char = doc.end_char[doc.end[mention] - 1]
            append(self.spans, &span, sizeof(MentionSpan))
            record = self.record(doc.entity[mention])
            record.n_mentions += 1
            if record.type < 0:
                record.type = self.type_of(mention)
            head = doc.head[mention]
            if head < 0:
                continue
            record.n_he += is_word(text, head, HE)
            record.n_she += is_word(text, head, SHE)
            if is_tagged(text, head, NOUN_TAG):
                self.add_role(record, head)
        return 0

    cdef int add_words(self, i32 document) except -1:
        # The commonest nouns and words of names. Names count double, and the earlier win ties.
        cdef const Text* text = &self.text
        cdef const Doc* doc = &text.doc
        cdef i32 token, string, slot, place, count = 0
        cdef i32* counts = <i32*>self.scratch.filled(2 * self.n_strings * sizeof(i32), 0)
        cdef i32* slots = <i32*>self.scratch.take(2 * self.n_strings * sizeof(i32))
        cdef bint is_name
        for token in range(doc.n_tokens):
            is_name = is_tagged(text, token, PROPER_TAG)
            if not is_name and not is_tagged(text, token, NOUN_TAG):
                continue
            string = doc.form[token] if is_name else doc.lemma[token] or doc.form[token]
            if text.classes[string] & (VAGUE | MARK | DIGITS | (TITLE if is_name else 0)):
                continue
            slot = 2 * string + is_name
            if not counts[slot]:
                slots[count] = slot
                count += 1
            counts[slot] += 1
        cdef u64* ranked = <u64*>self.scratch.take((count + 1) * sizeof(u64))
        for place in range(count):
            ranked[place] = <u64>~<u32>(counts[slots[place]] << (slots[place] & 1)) << 32 | place
        if count > MAX_WORDS:
            sort_keys(ranked, count)
        cdef WordCount row
        for place in range(min(count, <i32>MAX_WORDS)):
            slot = slots[<u32>ranked[place]]
            row = WordCount(document, self.strings[slot >> 1].word | slot & 1, counts[slot])
            append(self.words, &row, sizeof(WordCount))
        return 0
