"""Tokens and sentences by rule. Each character is looked at a bounded number of times."""

cimport cython

from corefx._core.characters cimport folded
from corefx._core.hashing cimport hash_bytes
from corefx._core.lexicon cimport Lexicon, write_utf8
from corefx._core.types cimport i32, u8, u32

import unicodedata

import numpy as np


cdef enum:  # kinds of character
    SPACE = 1
    NEWLINE = 2
    LOWER = 4
    UPPER = 8
    CASELESS = 16
    DIGIT = 32
    MARK = 64  # belongs to the character before it
    SYMBOL = 128
    BLANK = SPACE | NEWLINE
    LETTER = LOWER | UPPER | CASELESS
    ALPHANUMERIC = LETTER | DIGIT

cdef enum:  # roles of a listed word
    TITLE = 1
    ABBREVIATION = 2
    NUMBERED = 4
    OPENER = 8
    PREFIX = 16
    CLITIC = 32
    SAYING = 64

cdef enum Break:
    NO_BREAK
    SENTENCE
    PARAGRAPH

cdef enum:
    LONGEST_LISTED = 10
    WIDEST_WRAP = 160  # a longer line is a paragraph
    MOST_CLOSERS = 8
    ESCAPE = 0x1B
    JOINER = 0x200D

# Filled as characters are met: classifying all of Unicode would take longer than start-up.
cdef u8[0x110000] kinds


cdef u8 classify(Py_UCS4 character) noexcept with gil:
    cdef str category = unicodedata.category(character)
    if character in "\n\r\v\f\x85\u2028\u2029":
        return NEWLINE
    if category in ("Zs", "Cc") or character in "\u200b\ufeff":
        return SPACE
    if category[0] == "M" or category == "Cf" or 0x1F3FB <= <u32>character <= 0x1F3FF:
        return MARK
    if category[0] == "L":
        return LOWER if category == "Ll" else UPPER if category in ("Lu", "Lt") else CASELESS
    return DIGIT if category[0] == "N" else SYMBOL


cdef inline u8 kind_of(u32 point) noexcept nogil:
    if point > 0x10FFFF:
        return SYMBOL
    if not kinds[point]:
        kinds[point] = classify(<Py_UCS4>point)
    return kinds[point]


cdef inline bint is_terminal(Py_UCS4 character) noexcept nogil:
    return character in ".!?…。！？।؟"


cdef inline bint is_flag_half(u32 point) noexcept nogil:
    return 0x1F1E6 <= point <= 0x1F1FF


@cython.final
cdef class WordLists:
    """A language's exceptions: short, lower-case ASCII words."""

    cdef Lexicon words
    cdef u8[::1] roles
    cdef u8[::1] first_part  # the length of a fused word's first part

    def __cinit__(self, *, titles, abbreviations, numbered, openers, prefixes, clitics, sayings,
                  fused):
        cdef i32 index
        listed = {TITLE: titles, ABBREVIATION: abbreviations, NUMBERED: numbered,
                  OPENER: openers, PREFIX: prefixes, CLITIC: clitics, SAYING: sayings}
        size = 1 + len(fused) + sum(map(len, listed.values()))
        self.words = Lexicon()
        self.roles, self.first_part = np.zeros((2, size), dtype=np.uint8)
        for role, words in listed.items():
            for word in words:
                index = self.words.add(word)
                self.roles[index] |= role
        for first, second in fused:
            index = self.words.add(first + second)
            self.first_part[index] = len(first)


@cython.final
cdef class Scanner:
    """One text: `scan` until it is used up, then ask for its `tokens` and `sentences`."""

    cdef const u32[::1] text
    cdef WordLists lists
    cdef Lexicon lexicon
    cdef Py_ssize_t size, position, n_tokens
    # Room for the worst case, of which only the pages that are used cost memory.
    cdef i32[::1] form
    cdef i32[:, ::1] span
    cdef u8[::1] encoded

    def __cinit__(self, const u32[::1] text not None, WordLists lists not None,
                  Lexicon lexicon not None):
        self.text, self.lists, self.lexicon, self.size = text, lists, lexicon, text.shape[0]
        self.form = np.empty(self.size, dtype=np.int32)
        self.span = np.empty((self.size, 2), dtype=np.int32)
        self.encoded = np.empty(4 * self.size, dtype=np.uint8)

    def scan(self, Py_ssize_t n_characters):
        """Read about so many more characters, and say whether any are left."""
        cdef Py_ssize_t stop = self.position + min(self.size - self.position, n_characters)
        with nogil:
            while self.position < stop:
                if self.kind(self.position) & BLANK:
                    self.position = self.blank_end(self.position)
                else:
                    self.position = self.read_token(self.position)
        return self.position < self.size

    def tokens(self):
        """The id of each token's string, and its offsets."""
        return self.form.base[:self.n_tokens].copy(), self.span.base[:self.n_tokens].copy()

    def sentences(self, Py_ssize_t longest, u8 no_space_after, u8 starts_paragraph):
        """The sentence starts, and each token's flags made of the two given bits."""
        cdef u8[::1] breaks = np.zeros(self.n_tokens + 1, dtype=np.uint8)
        cdef u8[::1] flags = np.zeros(self.n_tokens, dtype=np.uint8)
        cdef Py_ssize_t token
        with nogil:
            self.break_at_layout(breaks)
            self.break_at_punctuation(breaks)
            self.break_long_runs(breaks, max(longest, 2))
            for token in range(self.n_tokens):
                flags[token] = (no_space_after * self.touches_previous(token + 1)
                                | starts_paragraph * (breaks[token] == PARAGRAPH))
        return breaks.base.nonzero()[0].astype(np.int32), flags.base

    # Characters. Outside the text there are line ends.

    cdef inline Py_UCS4 at(self, Py_ssize_t position) noexcept nogil:
        return <Py_UCS4>(self.text[position] if 0 <= position < self.size else 10)

    cdef inline u8 kind(self, Py_ssize_t position) noexcept nogil:
        return kind_of(<u32>self.at(position))

    cdef inline Py_ssize_t skip(self, Py_ssize_t position, u8 wanted) noexcept nogil:
        while position < self.size and kind_of(self.text[position]) & wanted:
            position += 1
        return position

    cdef bint reads(self, Py_ssize_t position, const char* expected) noexcept nogil:
        while expected[0] and folded(<u32>self.at(position)) == <u32>expected[0]:
            position += 1
            expected += 1
        return not expected[0]

    cdef i32 listed(self, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
        # The id in the word lists, or 0.
        cdef u8[LONGEST_LISTED] word
        cdef Py_ssize_t index
        if end - start > LONGEST_LISTED:
            return 0
        for index in range(end - start):
            word[index] = min(folded(<u32>self.at(start + index)), 0x7Fu)
        index = self.lists.words._slot(hash_bytes(word, end - start), word, end - start)
        return max(0, self.lists.words.slots[index])

    cdef inline u8 role(self, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
        return self.lists.roles[self.listed(start, end)]

    # Tokens.

    cdef inline Py_ssize_t blank_end(self, Py_ssize_t start) noexcept nogil:
        # A terminal's colour code, such as ESC [ 32 m, is as invisible as its first character.
        cdef Py_ssize_t end = start + 2
        if self.text[start] != ESCAPE or self.at(start + 1) != "[":
            return start + 1
        while self.at(end) in "0123456789;":
            end += 1
        return end + 1 if self.at(end) == "m" else start + 1

    cdef int emit(self, Py_ssize_t start, Py_ssize_t end) except -1 nogil:
        cdef Py_ssize_t position, length = 0
        for position in range(start, end):
            length += write_utf8(<Py_UCS4>self.text[position], &self.encoded[length])
        self.form[self.n_tokens] = self.lexicon.intern(&self.encoded[0], length)
        self.span[self.n_tokens, 0], self.span[self.n_tokens, 1] = start, end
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
            self.emit_word(start, end, 3)
            return end
        self.emit(start, end)
        return end

    cdef int emit_word(self, Py_ssize_t start, Py_ssize_t end, int most_clitics) except -1 nogil:
        cdef Py_ssize_t cut = start + self.lists.first_part[self.listed(start, end)]
        cdef Py_ssize_t length
        if most_clitics and (self.at(end - 2) in "'’" or self.at(end - 3) in "'’"):
            for length in range(2, 4):
                if end - length > start and self.role(end - length, end) & CLITIC:
                    cut = end - length
        if cut > start:
            self.emit_word(start, cut, max(most_clitics - 1, 0))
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
            return before == DIGIT and self.skip(end + 1, DIGIT) == end + 4
        if symbol in ":/":
            return before == DIGIT and after == DIGIT
        if symbol in "-‐‑":
            return after != DIGIT and self.role(piece, end) & PREFIX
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
            return precedes_number or role & TITLE
        if role & NUMBERED:
            return precedes_number
        # "MS" and "CA" are acronyms, but "MR. HOLMES" is a heading.
        return role & (TITLE | ABBREVIATION) and (
            self.kind(end - 1) != UPPER or role & TITLE and self.kind(end + 3) == UPPER)

    cdef bint numbers_an_item(self, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
        # "2." at the start of a line, unless a wrapped sentence ends with it.
        cdef Py_ssize_t previous = self.span[self.n_tokens - 1, 1] if self.n_tokens else 0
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

    # Sentences. breaks[token] says what begins at that token.

    cdef inline Py_UCS4 first(self, Py_ssize_t token) noexcept nogil:
        return self.at(self.span[token, 0] if 0 <= token < self.n_tokens else -1)

    cdef inline u8 first_kind(self, Py_ssize_t token) noexcept nogil:
        return kind_of(<u32>self.first(token))

    cdef inline Py_ssize_t length(self, Py_ssize_t token) noexcept nogil:
        return self.span[token, 1] - self.span[token, 0]

    cdef inline bint touches_previous(self, Py_ssize_t token) noexcept nogil:
        return 0 < token < self.n_tokens and self.span[token - 1, 1] == self.span[token, 0]

    cdef Py_ssize_t count_lines(self, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
        cdef Py_ssize_t position, count = 0
        for position in range(start, end):
            if self.kind(position) == NEWLINE and not self.reads(position, b"\r\n"):
                count += 1 + (self.at(position) in "\f\u2029")
        return count

    cdef inline Py_ssize_t lines_before(self, Py_ssize_t token) noexcept nogil:
        return self.count_lines(self.span[token - 1, 1], self.span[token, 0])

    cdef Py_ssize_t line_end(self, Py_ssize_t token) noexcept nogil:
        token += 1
        while token < self.n_tokens and not self.lines_before(token):
            token += 1
        return min(token, self.n_tokens)

    cdef inline Py_ssize_t width(self, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
        return self.span[end - 1, 1] - self.span[start, 0]

    cdef void break_at_layout(self, u8[::1] breaks) noexcept nogil:
        cdef Py_ssize_t line = 0, token = self.line_end(0), following, widest = 0
        breaks[0] = breaks[self.n_tokens] = PARAGRAPH
        while token < self.n_tokens:
            following = self.line_end(token)
            widest = max(widest, self.width(line, token), self.width(token, following))
            if (self.lines_before(token) > 1 or self.starts_block(token)
                    or self.first(line) in "#|=" and self.starts_block(line)
                    or self.is_deliberate(line, token, widest)):
                breaks[token], widest = PARAGRAPH, 0
            line, token = token, following

    cdef bint starts_block(self, Py_ssize_t token) noexcept nogil:
        # A heading, list item, table row, rule, code fence, or a speaker's name and a colon.
        cdef Py_ssize_t end = self.span[token, 1]
        if self.first(token) in "#*+•|=`-" and self.first_kind(token) == self.kind(end - 1):
            return self.kind(end) & BLANK and not (self.first(token) == "-" and
                                                   self.length(token) == 2)
        if self.first_kind(token) == DIGIT:
            return self.at(end - 1) == "."
        return self.first_kind(token) == UPPER and self.reads(end, b": ")

    cdef bint is_deliberate(self, Py_ssize_t line, Py_ssize_t token,
                            Py_ssize_t widest) noexcept nogil:
        # Wrapping would not have ended the line here: the next word had room.
        if self.first_kind(token) == LOWER or self.first(token - 1) in ",;-":
            return False
        return (widest > WIDEST_WRAP
                or 3 * (self.width(line, token) + self.length(token)) < 2 * widest)

    cdef void break_at_punctuation(self, u8[::1] breaks) noexcept nogil:
        cdef Py_ssize_t token, following, start = 0
        for token in range(self.n_tokens):
            if breaks[token]:
                start = token
            if is_terminal(self.at(self.span[token, 1] - 1)):
                following = self.skip_closers(token + 1)
                if not breaks[following] and self.ends_sentence(start, token, following):
                    breaks[following] = SENTENCE

    cdef Py_ssize_t skip_closers(self, Py_ssize_t token) noexcept nogil:
        for _ in range(MOST_CLOSERS):
            if self.first(token) in "”»)]" or (
                    self.touches_previous(token) and self.first(token) in "\"'’*_`」"):
                token += 1
            elif (self.first(token) == "[" and self.first_kind(token + 1) == DIGIT
                  and self.first(token + 2) == "]"):
                token += 3
            else:
                break
        return token

    cdef bint ends_sentence(self, Py_ssize_t start, Py_ssize_t token,
                            Py_ssize_t following) noexcept nogil:
        cdef Py_UCS4 mark = self.first(token)
        if is_terminal(self.first(following)) or self.first(following) in ",;:":
            return False
        if not is_terminal(mark):
            return token > start and self.abbreviation_ends_sentence(token, following)
        if token == start or self.first(token - 1) in "([":
            return False
        cdef bint is_ellipsis = mark == "…" or mark == "." and self.length(token) > 1
        if self.first_kind(following) == LOWER:
            # An unlisted abbreviation is short; a writer who uses no capitals began without one.
            return following == token + 1 and not is_ellipsis and (
                self.first_kind(start) == LOWER or mark == "." and self.length(token - 1) > 3)
        if following > token + 1 and mark != "." and self.is_reporting_clause(following):
            return False
        if is_ellipsis:
            return self.first_kind(following) == UPPER or following > token + 1
        return not (self.touches_previous(following) and self.first_kind(following) == DIGIT)

    cdef bint is_reporting_clause(self, Py_ssize_t start) noexcept nogil:
        # As in: "Stop!" Mary Ann said.
        cdef Py_ssize_t token
        for token in range(start + 1, min(start + 4, self.n_tokens)):
            if self.first_kind(token - 1) != UPPER:
                break
            if self.role(self.span[token, 0], self.span[token, 1]) & SAYING:
                return True
        return False

    cdef bint abbreviation_ends_sentence(self, Py_ssize_t token,
                                         Py_ssize_t following) noexcept nogil:
        if self.role(self.span[token, 0], self.span[token, 1] - 1) & TITLE:
            return False
        following += self.first(following) in "\"“‘"
        return self.first_kind(following) == UPPER and (
            self.role(self.span[following, 0], self.span[following, 1]) & OPENER)

    cdef void break_long_runs(self, u8[::1] breaks, Py_ssize_t longest) noexcept nogil:
        cdef Py_ssize_t token, start = 0
        for token in range(self.n_tokens):
            if breaks[token]:
                start = token
            elif token - start == longest:
                start = self.best_cut(start + longest // 2, token)
                breaks[start] = SENTENCE

    cdef Py_ssize_t best_cut(self, Py_ssize_t earliest, Py_ssize_t latest) noexcept nogil:
        cdef Py_ssize_t token, best = latest
        cdef int merit, best_merit = 0
        for token in range(earliest, latest + 1):
            merit = (4 * (self.first(token - 1) in ";:") + 3 * (self.first(token - 1) == ",")
                     + 2 * (self.role(self.span[token, 0], self.span[token, 1]) & OPENER > 0)
                     + (self.lines_before(token) > 0))
            if merit >= best_merit:
                best, best_merit = token, merit
        return best
