"""Sentences and paragraphs by rule, from layout and punctuation."""

cimport cython

from corefx._core.base.types cimport i32, u8, u32
from corefx._core.document.flags cimport NO_SPACE_AFTER, STARTS_PARAGRAPH
from corefx._core.text.passage cimport (
    BLANK, DIGIT, LOWER, OPENER, SAYING, TITLE, UPPER, Passage, is_terminal
)


cdef enum Break:
    NO_BREAK
    SENTENCE
    PARAGRAPH

cdef enum:
    WIDEST_WRAP = 160  # a longer line is a paragraph
    MAX_CLOSERS = 8


@cython.final
cdef class Splitter(Passage):
    cdef int split(self, Doc* doc, Py_ssize_t max_sentence, Arena scratch) except -1 nogil:
        # breaks[token] says what begins at that token.
        cdef u8* breaks = <u8*>scratch.filled(doc.n_tokens + 1, 0)
        cdef i32 token
        self.start_char = doc.start_char
        self.end_char = doc.end_char
        self.n_tokens = doc.n_tokens
        break_at_layout(self, breaks)
        break_at_punctuation(self, breaks)
        break_long_runs(self, breaks, max(max_sentence, 2))
        for token in range(doc.n_tokens):
            doc.flags[token] = (NO_SPACE_AFTER * touches_previous(self, token + 1)
                                * (length(self, token) > 0)
                                | STARTS_PARAGRAPH * (breaks[token] == PARAGRAPH))
            doc.sentence_starts[doc.n_sentences] = token
            doc.n_sentences += breaks[token] != NO_BREAK
        doc.sentence_starts[doc.n_sentences] = doc.n_tokens
        return 0


cdef inline Py_UCS4 first(Splitter text, Py_ssize_t token) noexcept nogil:
    return text.at(text.start_char[token] if 0 <= token < text.n_tokens else -1)


cdef inline u8 first_kind(Splitter text, Py_ssize_t token) noexcept nogil:
    return text.kind_of(<u32>first(text, token))


cdef inline Py_ssize_t length(Splitter text, Py_ssize_t token) noexcept nogil:
    return text.end_char[token] - text.start_char[token]


cdef inline bint touches_previous(Splitter text, Py_ssize_t token) noexcept nogil:
    return 0 < token < text.n_tokens and text.end_char[token - 1] == text.start_char[token]


cdef inline Py_ssize_t lines_before(Splitter text, Py_ssize_t token) noexcept nogil:
    return text.count_lines(text.end_char[token - 1], text.start_char[token])


cdef Py_ssize_t line_end(Splitter text, Py_ssize_t token) noexcept nogil:
    token += 1
    while token < text.n_tokens and not lines_before(text, token):
        token += 1
    return min(token, text.n_tokens)


cdef inline Py_ssize_t width(Splitter text, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    return text.end_char[end - 1] - text.start_char[start]


cdef void break_at_layout(Splitter text, u8* breaks) noexcept nogil:
    cdef Py_ssize_t line = 0, token = line_end(text, 0), following, widest = 0
    breaks[0] = breaks[text.n_tokens] = PARAGRAPH
    while token < text.n_tokens:
        following = line_end(text, token)
        widest = max(widest, width(text, line, token), width(text, token, following))
        if (lines_before(text, token) > 1 or starts_block(text, token)
                or first(text, line) in "#|=" and starts_block(text, line)
                or is_deliberate(text, line, token, widest)):
            breaks[token] = PARAGRAPH
            widest = 0
        line = token
        token = following


cdef bint starts_block(Splitter text, Py_ssize_t token) noexcept nogil:
    # A heading, list item, table row, rule, code fence, or a speaker's name and a colon.
    cdef Py_ssize_t end = text.end_char[token]
    if first(text, token) in "#*+•|=`-" and first_kind(text, token) == text.kind(end - 1):
        return text.kind(end) & BLANK and not (first(text, token) == "-" and
                                               length(text, token) == 2)
    if first_kind(text, token) == DIGIT:
        return text.at(end - 1) == "."
    return first_kind(text, token) == UPPER and text.reads(end, b": ")


cdef bint is_deliberate(Splitter text, Py_ssize_t line, Py_ssize_t token,
                        Py_ssize_t widest) noexcept nogil:
    # Wrapping would not have ended the line here: the next word had room.
    if first_kind(text, token) == LOWER or first(text, token - 1) in ",;-":
        return False
    return (widest > WIDEST_WRAP
            or 3 * (width(text, line, token) + length(text, token)) < 2 * widest)


cdef void break_at_punctuation(Splitter text, u8* breaks) noexcept nogil:
    cdef Py_ssize_t token, following, start = 0
    for token in range(text.n_tokens):
        if breaks[token]:
            start = token
        if is_terminal(text.at(text.end_char[token] - 1)) and length(text, token):
            following = skip_closers(text, token + 1)
            if not breaks[following] and ends_sentence(text, start, token, following):
                breaks[following] = SENTENCE


cdef Py_ssize_t skip_closers(Splitter text, Py_ssize_t token) noexcept nogil:
    for _ in range(MAX_CLOSERS):
        if first(text, token) in "”»)]" or (
                touches_previous(text, token) and first(text, token) in "\"'’*_`」"):
            token += 1
        elif (first(text, token) == "[" and first_kind(text, token + 1) == DIGIT
              and first(text, token + 2) == "]"):
            token += 3
        else:
            break
    return token


cdef bint ends_sentence(Splitter text, Py_ssize_t start, Py_ssize_t token,
                        Py_ssize_t following) noexcept nogil:
    cdef Py_UCS4 mark = first(text, token)
    if is_terminal(first(text, following)) or first(text, following) in ",;:":
        return False
    if not is_terminal(mark):
        return token > start and abbreviation_ends_sentence(text, token, following)
    if token == start or first(text, token - 1) in "([":
        return False
    cdef bint is_ellipsis = mark == "…" or mark == "." and length(text, token) > 1
    if first_kind(text, following) == LOWER:
        # An unlisted abbreviation is short; a writer who uses no capitals began without one.
        return following == token + 1 and not is_ellipsis and (
            first_kind(text, start) == LOWER or mark == "." and length(text, token - 1) > 3)
    if following > token + 1 and mark != "." and is_reporting_clause(text, following):
        return False
    if is_ellipsis:
        return first_kind(text, following) == UPPER or following > token + 1
    return not (touches_previous(text, following) and first_kind(text, following) == DIGIT)


cdef bint is_reporting_clause(Splitter text, Py_ssize_t start) noexcept nogil:
    # As in: "Stop!" Mary Ann said.
    cdef Py_ssize_t token
    for token in range(start + 1, min(start + 4, text.n_tokens)):
        if first_kind(text, token - 1) != UPPER:
            break
        if text.role(text.start_char[token], text.end_char[token]) & SAYING:
            return True
    return False


cdef bint abbreviation_ends_sentence(Splitter text, Py_ssize_t token,
                                     Py_ssize_t following) noexcept nogil:
    if text.role(text.start_char[token], text.end_char[token] - 1) & TITLE:
        return False
    following += first(text, following) in "\"“‘"
    return first_kind(text, following) == UPPER and (
        text.role(text.start_char[following], text.end_char[following]) & OPENER)


cdef void break_long_runs(Splitter text, u8* breaks, Py_ssize_t longest) noexcept nogil:
    cdef Py_ssize_t token, start = 0
    for token in range(text.n_tokens):
        if breaks[token]:
            start = token
        elif token - start == longest:
            start = best_cut(text, start + longest // 2, token)
            breaks[start] = SENTENCE


cdef Py_ssize_t best_cut(Splitter text, Py_ssize_t earliest, Py_ssize_t latest) noexcept nogil:
    cdef Py_ssize_t token, best = latest
    cdef int merit, best_merit = 0
    for token in range(earliest, latest + 1):
        merit = (4 * (first(text, token - 1) in ";:") + 3 * (first(text, token - 1) == ",")
                 + 2 * (text.role(text.start_char[token], text.end_char[token]) & OPENER > 0)
                 + (lines_before(text, token) > 0))
        if merit >= best_merit:
            best = token
            best_merit = merit
    return best
