"""The lines of one document in a column format, turned into arrays of interned ids."""

from cpython.exc cimport PyErr_CheckSignals

from corefx._core.base.types cimport i32
from corefx._core.document.flags cimport EMPTY_NODE
from corefx._core.document.lexicon cimport Lexicon
from corefx._core.formats.slices cimport (
    Text, after, contains, equals, is_blank, take, to_number, trim
)

import numpy as np

from corefx._core.formats.lines import count_byte
from corefx.base.errors import InputError


cdef enum:
    MAX_TOKENS = 20_000_000
    MAX_OPEN = 1000
    LINES_BETWEEN_SIGNALS = 1 << 16


cdef class Scanner:
    """What the formats share: lines, fields, sentences and the brackets around mentions."""

    def scan(self, bytes data not None, i32 first_line):
        """Read valid UTF-8. Returns token rows, flags, sentence starts and mention rows."""
        cdef Py_ssize_t room = min(count_byte(data, b"\n") + 1, MAX_TOKENS)
        tokens, flags = np.zeros((TOKEN_ROWS, room), np.int32), np.zeros(room, np.uint8)
        spans = np.empty((SPAN_ROWS, min(count_byte(data, b"(") + 1, MAX_TOKENS)), np.int32)
        starts = np.empty(room + 2, np.int32)
        self.tokens, self.flags, self.spans, self.starts = tokens, flags, spans, starts
        self.token_of_word, self.visited = np.zeros((2, room + 1), np.int32)
        self.open_spans = np.empty(MAX_OPEN, np.int32)
        self.lexicon, self.entity_names, self.type_names = Lexicon(), Lexicon(), Lexicon()
        self.n_tokens = self.n_spans = self.n_sentences = self.n_words = self.n_open = 0
        self.line, self.follows_blank, self.starts[0] = first_line, True, 0
        cdef Text rest = Text(data, len(data))
        while rest.size > 0:
            with nogil:
                self._scan_lines(&rest)
            PyErr_CheckSignals()
        self._end_sentence()
        if self.n_open:
            self.line = self.tokens[LINE, self.spans[START, self.open_spans[0]]]
            name = self.entity_names[self.spans[ENTITY, self.open_spans[0]]]
            raise InputError(f"a mention of entity {name!r:.60} is never closed", None, self.line)
        return (tokens[:, :self.n_tokens], flags[:self.n_tokens],
                starts[:self.n_sentences + 1].copy(), spans[:, :self.n_spans])

    cdef int _scan_lines(self, Text* rest) except -1 nogil:
        cdef Text line
        for _ in range(LINES_BETWEEN_SIGNALS):
            if rest.size <= 0:
                break
            line = take(rest, b"\n")
            if line.size and line.data[line.size - 1] == b"\r":
                line.size -= 1
            if trim(line).size == 0:
                self.is_irregular |= line.size > 0
                self.follows_blank = True
            else:
                self.is_irregular |= is_blank(line.data[0])
                while is_blank(line.data[0]):
                    line = after(line, 1)
                self._read_line(line)
            self.line += 1
        return 0

    cdef int _read_line(self, Text line) except -1 nogil:
        raise NotImplementedError

    cdef int _fail(self, const char* cause, Text text) except -1 with gil:
        # `cause` may have a {} for the text at fault.
        shown = (<const char*>text.data)[:min(text.size, 60)].decode("utf-8", "ignore")
        raise InputError(cause.decode().format(repr(shown)), None, self.line)

    cdef int _split_at_tabs(self, Text line) except -1 nogil:
        cdef Py_ssize_t[MAX_FIELDS + 1] ends
        cdef Py_ssize_t place, count = 0, start = 0
        cdef Text field
        # Fields are too short for `memchr`, and their lengths too varied for a branch.
        for place in range(line.size):
            ends[count] = place
            count += line.data[place] == b"\t"
            if count == MAX_FIELDS:
                self._fail("the line has more than 1,000 columns", after(line, place + 1))
        ends[count] = line.size
        self.n_fields = count + 1
        for place in range(count + 1):
            field = Text(line.data + start, ends[place] - start)
            self.fields[place] = trim(field)
            self.is_irregular |= self.fields[place].size < field.size
            start = ends[place] + 1
        return 0

    cdef int _split_at_blanks(self, Text line) except -1 nogil:
        cdef Py_ssize_t size
        self.n_fields, self.is_irregular, line = 0, True, trim(line)
        while line.size:
            if self.n_fields == MAX_FIELDS:
                self._fail("the line has more than 1,000 columns", line)
            size = 0
            while size < line.size and not is_blank(line.data[size]):
                size += 1
            self.fields[self.n_fields] = Text(line.data, size)
            self.n_fields += 1
            line = trim(after(line, size))
        return 0

    cdef i32 _add_token(self, Text form, bint is_word) except -1 nogil:
        cdef i32 token = self.n_tokens
        if token == self.tokens.shape[1]:
            self._fail("it has more than 20,000,000 tokens", form)
        if form.size == 0:
            self._fail("the word column is empty", form)
        self.tokens[FORM, token] = self.lexicon.intern(form.data, form.size)
        self.tokens[LINE, token] = self.line
        self.n_tokens += 1
        if is_word:
            self.n_words += 1
            self.token_of_word[self.n_words] = token
        return token

    cdef int _annotate(self, int row, Text value) except -1 nogil:
        if not equals(value, "_"):
            self.tokens[row, self.n_tokens - 1] = self.lexicon.intern(value.data, value.size)
        return 0

    cdef int _attach(self, Text head) except -1 nogil:
        # PARENT holds the word's number until the sentence ends.
        cdef i32 word = 0 if equals(head, "_") else to_number(head)
        if word == ABSENT:
            self._fail("HEAD must be the number of a word, not {}", head)
        self.tokens[PARENT, self.n_tokens - 1] = word
        return 0

    cdef int _end_sentence(self) except -1 nogil:
        cdef i32 token, word, ancestor, first = self.starts[self.n_sentences]
        for token in range(first, self.n_tokens):
            word = self.tokens[PARENT, token]
            if word > self.n_words and not self.flags[token] & EMPTY_NODE:
                self.line = self.tokens[LINE, token]
                self._fail("HEAD points past the end of the sentence", self.fields[0])
            self.tokens[PARENT, token] = (
                self.token_of_word[word] if 0 < word <= self.n_words else ABSENT)
        for token in range(first, self.n_tokens):
            ancestor = token
            while ancestor != ABSENT and not self.visited[ancestor]:
                self.visited[ancestor] = token + 1
                ancestor = self.tokens[PARENT, ancestor]
            if ancestor != ABSENT and self.visited[ancestor] == token + 1:
                self.line = self.tokens[LINE, ancestor]
                self._fail("the HEAD column has a cycle through this word", self.fields[0])
        if first < self.n_tokens:
            self.n_sentences += 1
            self.starts[self.n_sentences] = self.n_tokens
        self.n_words = 0
        return 0

    cdef int _read_brackets(self, Text cell) except -1 nogil:
        cdef Text rest = cell
        cdef Py_ssize_t size
        cdef bint opens, closes
        while rest.size:
            if rest.data[0] == b"|":
                rest = after(rest, 1)
                continue
            opens = rest.data[0] == b"("
            rest, size = after(rest, opens), 0
            while size < rest.size and rest.data[size] not in b"()|":
                size += 1
            closes = size < rest.size and rest.data[size] == b")"
            if size == 0 or not (opens or closes):
                self._fail("expected coreference brackets such as (7 or 7), not {}", cell)
            if opens:
                self._open(Text(rest.data, size), closes)
            else:
                self._close(self._entity_of(Text(rest.data, size)))
            rest = after(rest, size + closes)
        return 0

    cdef int _open(self, Text bracket, bint closes) except -1 nogil:
        cdef i32 span = self.n_spans
        cdef Text entity = self._entity_of(bracket)
        if span == self.spans.shape[1]:
            self._fail("it has more than 20,000,000 mentions", bracket)
        if entity.size == 0:
            self._fail("the bracket {} names no entity", bracket)
        self.spans[START, span], self.spans[END, span] = self.n_tokens - 1, self.n_tokens
        self.spans[ENTITY, span] = self.entity_names.intern(entity.data, entity.size)
        self.spans[TYPE, span] = self.spans[HEAD, span] = 0
        self.has_pieces |= entity.data[entity.size - 1] == b"]"
        self._describe(span, bracket)
        self.n_spans += 1
        if not closes:
            if self.n_open == MAX_OPEN:
                self._fail("more than 1,000 mentions are open at once", bracket)
            self.open_spans[self.n_open] = span
            self.n_open += 1
        return 0

    cdef int _close(self, Text name) except -1 nogil:
        cdef i32 entity = self.entity_names.intern(name.data, name.size)
        cdef i32 later, depth = self.n_open - 1
        while depth >= 0 and self.spans[ENTITY, self.open_spans[depth]] != entity:
            depth -= 1
        if depth < 0:
            self._fail("a mention of entity {} is closed but was never opened", name)
        self.spans[END, self.open_spans[depth]] = self.n_tokens
        self.n_open -= 1
        for later in range(depth, self.n_open):
            self.open_spans[later] = self.open_spans[later + 1]
        return 0

    cdef Text _entity_of(self, Text bracket) noexcept nogil:
        return bracket

    cdef int _describe(self, i32 span, Text bracket) except -1 nogil:
        # Reads what an opening bracket says beside its entity.
        if contains(bracket, b"*"):
            self._fail("the last column must hold coreference, not {}", bracket)
        return 0
