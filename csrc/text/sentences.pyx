"""Sentences and paragraphs by rule, from layout and punctuation."""

cimport cython

from corefx._core.base.types cimport i32, u8, u32
from corefx._core.document.flags cimport NO_SPACE_AFTER, STARTS_PARAGRAPH
from corefx._core.text.passage cimport (
    BLANK, DIGIT, LOWER, OPENER, SAYING, TITLE, UPPER, Passage, is_terminal
)

import numpy as np


cdef enum Break:
    NO_BREAK
    SENTENCE
    PARAGRAPH

cdef enum:
    WIDEST_WRAP = 160  # a longer line is a paragraph
    MOST_CLOSERS = 8


@cython.final
cdef class Splitter(Passage):
    """A text and the offsets of its tokens. `breaks[token]` says what begins at that token."""

    cdef const i32[:, ::1] span
    cdef Py_ssize_t n_tokens

    def __init__(self, text, lists, const i32[:, ::1] span not None):
        super().__init__(text, lists)
        self.span, self.n_tokens = span, span.shape[0]

    def sentences(self, Py_ssize_t longest):
        """The sentence starts, and each token's flags."""
        cdef u8[::1] breaks = np.zeros(self.n_tokens + 1, dtype=np.uint8)
        cdef u8[::1] flags = np.zeros(self.n_tokens, dtype=np.uint8)
        cdef Py_ssize_t token
        with nogil:
            self.break_at_layout(breaks)
            self.break_at_punctuation(breaks)
            self.break_long_runs(breaks, max(longest, 2))
            for token in range(self.n_tokens):
                flags[token] = (NO_SPACE_AFTER * self.touches_previous(token + 1)
                                | STARTS_PARAGRAPH * (breaks[token] == PARAGRAPH))
        return breaks.base.nonzero()[0].astype(np.int32), flags.base

    cdef inline Py_UCS4 first(self, Py_ssize_t token) noexcept nogil:
        return self.at(self.span[token, 0] if 0 <= token < self.n_tokens else -1)

    cdef inline u8 first_kind(self, Py_ssize_t token) noexcept nogil:
        return self.kind_of(<u32>self.first(token))

    cdef inline Py_ssize_t length(self, Py_ssize_t token) noexcept nogil:
        return self.span[token, 1] - self.span[token, 0]

    cdef inline bint touches_previous(self, Py_ssize_t token) noexcept nogil:
        return 0 < token < self.n_tokens and self.span[token - 1, 1] == self.span[token, 0]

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
