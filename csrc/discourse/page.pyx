"""A tokenised text as lines, for the finders of layout."""

cimport cython
from libc.stdint cimport uint16_t
from libc.string cimport memchr, memcpy, memset

from corefx._core.discourse.cast cimport extend_name
from corefx._core.discourse.cues cimport FUNCTION_WORD, PARTICLE, PERSONAL, TITLE
from corefx._core.document.characters cimport (
    Py_UNICODE_ISALPHA, Py_UNICODE_ISDIGIT, Py_UNICODE_ISUPPER
)
from corefx._core.document.flags cimport LAYOUT_SHIFT, MARKUP


cdef enum:
    MAX_NAME_TOKENS = 7
    MAX_NAME_BYTES = 200


cdef inline u32 character_at(const Doc* doc, i32 position) noexcept nogil:
    if doc.character_size == 1:
        return (<const u8*>doc.characters)[position]
    if doc.character_size == 2:
        return (<const uint16_t*>doc.characters)[position]
    return (<const u32*>doc.characters)[position]


cdef inline i32 line_ends_before(const Doc* doc, i32 token) noexcept nogil:
    cdef i32 position, count = 0
    cdef u32 point, previous = 0
    for position in range(max(doc.end_char[token - 1], 0),
                          min(doc.start_char[token], doc.n_characters)):
        point = character_at(doc, position)
        if point != 32:
            count += point in (11, 12, 13, 0x85, 0x2028, 0x2029) or point == 10 and previous != 13
        previous = point
    return count


@cython.final
cdef class Page:
    """One thread's view of one document after another."""

    cdef int read(self, Doc* doc, Arena scratch) except -1 nogil:
        cdef i32 token, start = 0, n_ends
        cdef Line line = Line(0, 0, 0, True, False, False)
        self.doc = doc
        self.lines = <Line*>scratch.take(doc.n_tokens * sizeof(Line))
        self.starts_sentence = <u8*>scratch.take(doc.n_tokens + 1)
        self.n_lines = 0
        self.cast.size = 0
        for token in range(1, doc.n_tokens + 1):
            n_ends = line_ends_before(doc, token) if token < doc.n_tokens else 1
            if not n_ends:
                continue
            line.start = start
            line.end = token
            line.depth = 0
            while line.start < token and self.first(line.start) == ">":
                line.depth += self.length(line.start)
                line.start += 1
            if line.depth:
                self.mark(start, line.start, MARKUP)
                if line.follows_blank or (
                        self.n_lines and self.lines[self.n_lines - 1].depth != line.depth):
                    self.starts_sentence[start] = True
            if line.start < token:
                self.lines[self.n_lines] = line
                self.n_lines += 1
            line.follows_blank = n_ends > 1 or line.start == token
            start = token
        return 0

    cdef void edit(self) noexcept nogil:
        # Plain prose never gets here.
        cdef i32 sentence
        if not self.doc.has_layout:
            self.doc.has_layout = True
            memset(self.starts_sentence, 0, self.doc.n_tokens + 1)
            for sentence in range(self.doc.n_sentences):
                self.starts_sentence[self.doc.sentence_starts[sentence]] = True

    cdef void store_sentences(self) noexcept nogil:
        cdef Doc* doc = self.doc
        cdef i32 token
        if not doc.has_layout:
            return
        doc.n_sentences = 0
        for token in range(doc.n_tokens):
            doc.sentence_starts[doc.n_sentences] = token
            doc.n_sentences += self.starts_sentence[token]
        doc.sentence_starts[doc.n_sentences] = doc.n_tokens

    cdef void mark(self, i32 start, i32 end, int layout) noexcept nogil:
        cdef i32 token
        self.edit()
        for token in range(start, end):
            self.doc.flags[token] %= 1 << LAYOUT_SHIFT
            self.doc.flags[token] |= layout << LAYOUT_SHIFT

    cdef void set_apart(self, i32 start, i32 end) noexcept nogil:
        self.edit()
        memset(self.starts_sentence + start, 0, end - start)
        self.starts_sentence[start] = True
        self.starts_sentence[end] = True

    cdef void mark_label(self, i32 start, i32 end, Span label, int layout) noexcept nogil:
        self.mark(start, end, MARKUP)
        self.mark(label.start, label.end, layout)
        self.set_apart(start, end)

    cdef i32 name_end(self, i32 start, i32 end) noexcept nogil:
        cdef i32 token, found = start
        for token in range(start, min(end, start + MAX_NAME_TOKENS)):
            if self.is_capitalized(token):
                if self.cues(token) & (FUNCTION_WORD | PERSONAL) and token == start:
                    break
                found = token + 1
            elif token == start:
                break
            elif self.first(token) == "." and self.length(token) == 1:
                if not self.cues(token - 1) & TITLE:
                    break
            elif not (self.cues(token) & PARTICLE or self.first(token) in "-‐"
                      and self.touches_next(token - 1) and self.touches_next(token)):
                break
        return found

    cdef Name name(self, Span span) noexcept nogil:
        cdef Name name
        cdef i32 token
        memset(&name, 0, sizeof(Name))
        for token in range(span.start, span.end):
            extend_name(&name, <Lexicon>self.doc.lexicon, self.doc.form[token])
        return name

    cdef i32 intern(self, Span span) except -1 nogil:
        cdef u8[MAX_NAME_BYTES] joined
        cdef i32 token, size = 0
        if span.end == span.start + 1:
            return self.doc.form[span.start]
        for token in range(span.start, span.end):
            if size + self.length(token) >= MAX_NAME_BYTES:
                break
            if token > span.start and not self.touches_next(token - 1):
                joined[size] = c" "
                size += 1
            memcpy(&joined[size], self.text(token), self.length(token))
            size += self.length(token)
        return (<Lexicon>self.doc.lexicon).intern(joined, size)

    cdef u32 cues_in(self, i32 start, i32 end) noexcept nogil:
        cdef i32 token
        cdef u32 cues = 0
        for token in range(start, end):
            cues |= self.cues(token)
        return cues

    cdef bint holds(self, i32 token, char byte) noexcept nogil:
        return memchr(self.text(token), byte, self.length(token)) != NULL

    cdef bint is_word(self, i32 token) noexcept nogil:
        return Py_UNICODE_ISALPHA(self.first(token)) or Py_UNICODE_ISDIGIT(self.first(token))

    cdef bint is_capitalized(self, i32 token) noexcept nogil:
        return Py_UNICODE_ISUPPER(self.first(token))

    cdef i32 skip_emphasis(self, i32 start, i32 end) noexcept nogil:
        while start < end and self.first(start) in "*_`":
            start += 1
        return start
