"""Tokens by rule. Each character is looked at a bounded number of times."""

cimport cython
from libc.stdint cimport uint16_t
from libc.string cimport memcmp, memcpy

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32, u8, u32
from corefx._core.document.batch cimport Batch, Doc
from corefx._core.document.lexicon cimport Entry, Lexicon, write_utf8
from corefx._core.text.passage cimport (
    ABBREVIATION, ALPHANUMERIC, BLANK, CLITIC, DIGIT, LETTER, LOWER, MARK, MAX_LISTED_LENGTH,
    MAX_PARTS, NUMBERED, PREFIX, SPACE, SYMBOL, TITLE, UPPER, Passage, TokenLists
)
from corefx._core.text.sentences cimport Splitter


cdef enum:
    ESCAPE = 0x1B
    JOINER = 0x200D


cdef inline bint is_flag_half(u32 point) noexcept nogil:
    return 0x1F1E6 <= point <= 0x1F1FF


def tokenize_batch(Batch batch not None, TokenLists lists not None, i32 max_sentence):
    """Give each text of a batch its tokens, offsets, sentences and flags."""
    cdef Tokenizer tokenizer = Tokenizer(lists)
    cdef Splitter splitter = Splitter(lists)
    cdef Doc* doc
    cdef i32 index
    with nogil:
        for index in range(batch.n_docs):
            doc = &batch.docs[index]
            if doc.wants_tokens:
                batch.scratch.reset()
                tokenizer.read(batch, doc)
                splitter.text = tokenizer.text
                splitter.size = tokenizer.size
                splitter.split(doc, max_sentence, batch.scratch)
                doc.wants_tokens = False


cdef const u32* code_points(const Doc* doc, Arena scratch) except NULL nogil:
    cdef Py_ssize_t position
    if doc.character_size == 4:
        return <const u32*>doc.characters
    cdef u32* points = <u32*>scratch.take(doc.n_characters * sizeof(u32))
    if doc.character_size == 1:
        for position in range(doc.n_characters):
            points[position] = (<const u8*>doc.characters)[position]
    else:
        for position in range(doc.n_characters):
            points[position] = (<const uint16_t*>doc.characters)[position]
    return points


@cython.final
cdef class Tokenizer(Passage):
    cdef void* lexicon
    cdef Py_ssize_t n_tokens
    # Room for the worst case, of which only the pages that are used cost memory.
    cdef i32* form
    cdef i32* start_char
    cdef i32* end_char
    cdef u8* encoded

    cdef int read(self, Batch batch, Doc* doc) except -1 nogil:
        cdef Py_ssize_t position = 0
        self.text = code_points(doc, batch.scratch)
        self.size = doc.n_characters
        self.lexicon = doc.lexicon
        self.n_tokens = 0
        cdef size_t room = self.size * (MAX_PARTS if self.lists.contractions.size > 1 else 1)
        self.form = <i32*>batch.scratch.take(room * sizeof(i32))
        self.start_char = <i32*>batch.scratch.take(room * sizeof(i32))
        self.end_char = <i32*>batch.scratch.take(room * sizeof(i32))
        self.encoded = <u8*>batch.scratch.take(4 * self.size)
        while position < self.size:
            if self.kind(position) & BLANK:
                position = self.blank_end(position)
            else:
                position = self.read_token(position)
        batch.place_tokens(doc, <i32>self.n_tokens)
        memcpy(doc.form, self.form, self.n_tokens * sizeof(i32))
        memcpy(doc.start_char, self.start_char, self.n_tokens * sizeof(i32))
        memcpy(doc.end_char, self.end_char, self.n_tokens * sizeof(i32))
        return 0

    cdef inline Py_ssize_t blank_end(self, Py_ssize_t start) noexcept nogil:
        # A terminal's colour code, such as ESC [ 32 m, is as invisible as its first character.
        cdef Py_ssize_t end = start + 2
        if self.text[start] != ESCAPE or self.at(start + 1) != "[":
            return start + 1
        while self.at(end) in "0123456789;":
            end += 1
        return end + 1 if self.at(end) == "m" else start + 1

    cdef inline Py_ssize_t encode(self, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
        cdef Py_ssize_t position, length = 0
        for position in range(start, end):
            length += write_utf8(<Py_UCS4>self.text[position], &self.encoded[length])
        return length

    cdef int emit(self, Py_ssize_t start, Py_ssize_t end) except -1 nogil:
        cdef Py_ssize_t length = self.encode(start, end)
        return self.add((<Lexicon>self.lexicon).intern(self.encoded, length), start, end)

    cdef inline int add(self, i32 form, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
        self.form[self.n_tokens] = form
        self.start_char[self.n_tokens] = start
        self.end_char[self.n_tokens] = end
        self.n_tokens += 1
        return 0

    cdef Py_ssize_t read_token(self, Py_ssize_t start) except -1 nogil:
        cdef Py_ssize_t end = self.skip(start, ALPHANUMERIC | MARK)
        if not self.kind(start) & ALPHANUMERIC:
            end = self.symbol_end(start)
        elif self.reads(end, b"://") or end == start + 3 and self.reads(start, b"www."):
            end = self.url_end(end)
        else:
            end = self.word_end(start, end)
            if self.lists.contractions.size == 1 or not self.emit_contraction(start, end):
                self.emit_word(start, end, 3)
            return end
        self.emit(start, end)
        return end

    cdef int emit_contraction(self, Py_ssize_t start, Py_ssize_t end) except -1 nogil:
        # Whether the word is one. Unless its parts spell it, the last gets all its characters.
        cdef Py_ssize_t length = self.encode(start, end), position = 0, place, stop
        cdef i32 row = self.lists.contractions.look_up(self.encoded, length)
        cdef bint is_spelled = True
        cdef Entry part
        if row <= 0:
            return False
        cdef const i32* parts = &self.lists.parts[row, 0]
        for place in range(MAX_PARTS):
            part = self.lists.contracted.entries[parts[place]]
            is_spelled = is_spelled and position + part.length <= length and not memcmp(
                self.encoded + position, self.lists.contracted.text + part.offset, part.length)
            position += part.length
        is_spelled &= position == length
        while parts[0]:
            part = self.lists.contracted.entries[parts[0]]
            stop = start if parts[1] else end
            for position in range(part.length if is_spelled and parts[1] else 0):
                stop += self.lists.contracted.text[part.offset + position] & 0xC0 != 0x80
            self.add((<Lexicon>self.lexicon).adopt(self.lists.contracted, parts[0]), start, stop)
            start = stop
            parts += 1
        return True

    cdef Py_ssize_t enclitic_length(self, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
        cdef Py_ssize_t first, length
        for first in range(max(start + 1, end - MAX_LISTED_LENGTH), end):
            length = self.lists.last_part[self.listed(first, end)]
            if length:
                return length
        return 0

    cdef int emit_word(self, Py_ssize_t start, Py_ssize_t end, int max_clitics) except -1 nogil:
        cdef Py_ssize_t cut = start + self.lists.first_part[self.listed(start, end)]
        cdef Py_ssize_t length
        if max_clitics and (self.at(end - 2) in "'’" or self.at(end - 3) in "'’"):
            for length in range(2, 4):
                if end - length > start and self.role(end - length, end) & CLITIC:
                    cut = end - length
        if self.lists.has_enclitics and max_clitics and self.kind(start) == LOWER:
            length = self.enclitic_length(start, end)
            if length:
                cut = end - length
        if cut > start:
            self.emit_word(start, cut, max(max_clitics - 1, 0))
        return self.emit(cut, end)

    cdef Py_ssize_t url_end(self, Py_ssize_t end) noexcept nogil:
        cdef Py_ssize_t depth = 0, position = end
        cdef Py_UCS4 character
        while not self.kind(position) & BLANK:
            character = self.at(position)
            depth += (character in "([") - (character in ")]")
            if depth < 0 or character in '<>"“”`|—':
                break
            position += 1
            if self.kind(position - 1) != SYMBOL or character in "/)]=":
                end = position
        return end

    cdef Py_ssize_t word_end(self, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
        cdef Py_ssize_t piece = start
        cdef bint is_address = False
        while self.kind(end + 1) & ALPHANUMERIC and (
                self.joins(piece, end) or is_address and self.at(end) in "-."):
            is_address |= self.at(end) == "@"
            piece = end + 1
            end = self.skip(piece, ALPHANUMERIC | MARK)
        if self.at(end) == "." and self.at(end + 1) != "." and self.keeps_stop(start, piece, end):
            return end + 1
        return end

    cdef bint joins(self, Py_ssize_t piece, Py_ssize_t end) noexcept nogil:
        # Whether the symbol at `end`, between two letters or digits, is inside a word.
        cdef Py_UCS4 symbol = self.at(end)
        cdef u8 before = self.kind(end - 1), after = self.kind(end + 1)
        if symbol == ".":
            if before == DIGIT or after == DIGIT:
                return before == after or after == LOWER
            return after == LOWER or end - piece <= 2 and not self.kind(end + 2) & LOWER
        if symbol == ",":
            return before == DIGIT and (self.skip(end + 1, DIGIT) == end + 4
                                        or self.lists.has_decimal_comma and after == DIGIT)
        if symbol in ":/":
            return before == DIGIT and after == DIGIT
        if symbol in "-‐‑":
            return after != DIGIT and (self.lists.joins_hyphens or self.role(piece, end) & PREFIX)
        if symbol == "&":
            return before == UPPER and after == UPPER
        return symbol in "@_" or symbol in "'’" and after != DIGIT

    cdef bint keeps_stop(self, Py_ssize_t start, Py_ssize_t piece, Py_ssize_t end) noexcept nogil:
        cdef u8 role = self.role(start, end)
        cdef bint precedes_number = (self.kind(end + 1) | self.kind(end + 2)) & DIGIT
        if self.kind(piece) == DIGIT:
            return self.numbers_an_item(start, end)
        if end - piece == 1 and piece > start:
            return self.at(piece - 1) == "."
        if end - start == 1:
            if self.kind(start) == UPPER:
                return self.at(start) != "I" and self.at(start - 1) not in "°-/"
            return precedes_number or role & (TITLE | ABBREVIATION)
        if role & NUMBERED:
            return precedes_number
        # "MS" and "CA" are acronyms, but "MR. HOLMES" is a heading.
        return role & (TITLE | ABBREVIATION) and (
            self.kind(end - 1) != UPPER or role & TITLE and self.kind(end + 3) == UPPER)

    cdef bint numbers_an_item(self, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
        # "2." at the start of a line, unless a wrapped sentence ends with it.
        cdef Py_ssize_t previous = self.end_char[self.n_tokens - 1] if self.n_tokens else 0
        if end - start > 2 or self.kind(end + 1) != SPACE:
            return False
        cdef Py_ssize_t n_lines = self.count_lines(previous, start)
        if n_lines == 1 and self.kind(previous - 1) == LOWER:
            return end - start == 1
        return n_lines > 0 or previous == 0

    cdef Py_ssize_t symbol_end(self, Py_ssize_t start) noexcept nogil:
        cdef Py_UCS4 symbol = self.at(start)
        cdef Py_ssize_t end = start + 1
        cdef bint stands_apart = self.kind(start - 1) & BLANK
        if symbol in "#@" and stands_apart and self.kind(end) & LETTER:
            return self.skip(end, ALPHANUMERIC | MARK)
        if symbol in "'’":
            end = self.skip(end, ALPHANUMERIC | MARK)
            if self.role(start, end) & CLITIC and self.at(end) not in "'’":
                return end
            if stands_apart and end == start + 3 and self.skip(start + 1, DIGIT) == end:
                return end
            end = start + 1 + self.reads(start, b"''")
        elif symbol in ":;" and stands_apart:
            end += self.at(end) == "-"
            if self.at(end) in "()DP" and self.kind(end + 1) & BLANK:
                return end + 1
            end = start + 1
        elif symbol in "!?":
            while self.at(end) in "!?":
                end += 1
        elif symbol in ".-*_=#~`+>":
            while self.at(end) == symbol:
                end += 1
        elif is_flag_half(<u32>symbol) and is_flag_half(<u32>self.at(end)):
            end += 1
        end = self.skip(end, MARK)
        while <u32>self.at(end - 1) == JOINER and self.kind(end) == SYMBOL:
            end = self.skip(end + 1, MARK)
        return end
