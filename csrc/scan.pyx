"""The lines of one document in a column format, turned into arrays of interned ids."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals

from corefx._core.lexicon cimport Lexicon
from corefx._core.slices cimport (
    Text, after, contains, equals, is_blank, starts_with, take, to_number, trim)
from corefx._core.types cimport i32, u8

import numpy as np

from corefx._core.lines import count_byte
from corefx.errors import InputError


cdef enum:
    MOST_TOKENS = 20_000_000
    MOST_OPEN = 1000
    MOST_FIELDS = 1000
    LINES_BETWEEN_SIGNALS = 1 << 16
    ABSENT = -1

cdef enum:  # The rows of Scanner.tokens.
    FORM, LEMMA, UPOS, XPOS, FEATS, DEPREL, SPEAKER, PARENT, LINE, TOKEN_ROWS

cdef enum:  # The rows of Scanner.spans.
    START, END, ENTITY, TYPE, HEAD, SPAN_ROWS

cdef enum:  # The bits of Document.flags.
    NO_SPACE_AFTER = 1
    STARTS_PARAGRAPH = 2
    EMPTY_NODE = 4


cdef Text attribute(Text bracket, int position) noexcept nogil:
    # One of a bracket's hyphen-separated attributes; empty if it has fewer.
    cdef Text value = Text(bracket.data, 0)
    for _ in range(position + 1):
        if bracket.size < 0:
            return Text(bracket.data, 0)
        value = take(&bracket, b"-")
    return value


cdef class Scanner:
    """What the formats share: lines, fields, sentences and the brackets around mentions."""

    cdef readonly Lexicon lexicon, entity_names, type_names
    cdef readonly bint is_irregular     # readable, but not as the format's standard has it
    cdef readonly bint has_pieces       # some entity's name ends like e7[1/2]
    cdef i32[:, ::1] tokens, spans
    cdef u8[::1] flags
    cdef i32[::1] starts, token_of_word, visited, open_spans
    cdef i32 line, n_tokens, n_spans, n_sentences, n_words, n_open, n_fields
    cdef bint follows_blank
    cdef Text[MOST_FIELDS] fields

    def scan(self, bytes data not None, i32 first_line):
        """Read valid UTF-8. Returns token rows, flags, sentence starts and mention rows."""
        cdef Py_ssize_t room = min(count_byte(data, b"\n") + 1, MOST_TOKENS)
        tokens, flags = np.zeros((TOKEN_ROWS, room), np.int32), np.zeros(room, np.uint8)
        spans = np.empty((SPAN_ROWS, min(count_byte(data, b"(") + 1, MOST_TOKENS)), np.int32)
        starts = np.empty(room + 2, np.int32)
        self.tokens, self.flags, self.spans, self.starts = tokens, flags, spans, starts
        self.token_of_word, self.visited = np.zeros((2, room + 1), np.int32)
        self.open_spans = np.empty(MOST_OPEN, np.int32)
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
        cdef Text field
        self.n_fields = 0
        while line.size >= 0:
            if self.n_fields == MOST_FIELDS:
                self._fail("the line has more than 1,000 columns", line)
            field = take(&line, b"\t")
            self.fields[self.n_fields] = trim(field)
            self.is_irregular |= self.fields[self.n_fields].size < field.size
            self.n_fields += 1
        return 0

    cdef int _split_at_blanks(self, Text line) except -1 nogil:
        cdef Py_ssize_t size
        self.n_fields, self.is_irregular, line = 0, True, trim(line)
        while line.size:
            if self.n_fields == MOST_FIELDS:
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
            if self.n_open == MOST_OPEN:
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


@cython.final
cdef class ColumnScanner(Scanner):
    """CoNLL-2012 and SemEval-2010: chosen columns, with coreference in the last one."""

    cdef int[PARENT + 1] columns
    cdef int highest

    def __cinit__(self, columns):
        # The column of each token row up to the parent, or -1.
        self.columns, self.highest = columns, max(columns)
        if self.columns[FORM] < 0:
            raise ValueError("the words need a column")

    cdef int _read_line(self, Text line) except -1 nogil:
        cdef int row
        cdef Text value
        self._split_at_tabs(line)
        if (self.n_fields < self.highest + 2 or self.fields[self.columns[FORM]].size == 0
                or contains(self.fields[0], b" ") and self.columns[FORM] > 0):
            self._split_at_blanks(line)
        if line.data[0] == b"#" and not self._is_token():
            return 0
        if self.n_fields < self.highest + 2:
            self._fail("{} has fewer columns than the document's first line", line)
        if self.follows_blank:
            self._end_sentence()
        self.follows_blank = False
        self._add_token(self.fields[self.columns[FORM]], True)
        for row in range(LEMMA, PARENT + 1):
            if self.columns[row] >= 0 and not equals(self.fields[self.columns[row]], "-"):
                value = self.fields[self.columns[row]]
                if row == PARENT:
                    self._attach(value)
                else:
                    self._annotate(row, value)
        return self._read_brackets(self._coreference())

    cdef bint _is_token(self) noexcept nogil:
        # Only where the word comes first can a token's line start with "#".
        return self.columns[FORM] == 0 and self.n_fields == 2 and (
            equals(self.fields[1], "-") or equals(self.fields[1], "_")
            or self._is_numbered(self.fields[1]))

    cdef Text _coreference(self) noexcept nogil:
        # An empty last column is LitBank's "no mention", unless a stray tab follows the brackets.
        cdef int last = self.n_fields - 1
        while last > self.highest + 1 and self.fields[last].size == 0:
            last -= 1
        cdef Text cell = self.fields[last]
        if equals(cell, "-") or equals(cell, "_") or (
                last < self.n_fields - 1 and not self._is_numbered(cell)):
            cell.size = 0
        return cell

    cdef bint _is_numbered(self, Text cell) noexcept nogil:
        cdef Py_ssize_t index
        for index in range(cell.size):
            if cell.data[index] not in b"0123456789()|":
                return False
        return contains(cell, b"(") or contains(cell, b")")


@cython.final
cdef class ConlluScanner(Scanner):
    """CoNLL-U with CorefUD's Entity attribute. Word numbers, not blank lines, end sentences."""

    cdef int entity_position, type_position, head_position
    cdef bint is_declared
    cdef i32 speaker, next_speaker, last_of_range
    cdef u8 next_flags, range_flags

    def __cinit__(self, int entity, int type, int head, bint is_declared):
        # Each attribute's position in a bracket, or -1; and whether a header gave them.
        self.entity_position, self.type_position, self.head_position = entity, type, head
        self.is_declared = is_declared

    cdef int _read_line(self, Text line) except -1 nogil:
        if line.data[0] == b"#":
            return self._read_comment(trim(after(line, 1)))
        self._split(line)
        cdef Text tail = self.fields[0]
        cdef bint is_range = contains(tail, b"-"), is_empty = contains(tail, b".")
        cdef i32 word = to_number(take(&tail, b"-"[0] if is_range else b"."[0]))
        if word == ABSENT or tail.size >= 0 and to_number(tail) == ABSENT:
            self._fail("ID must be a number, a range or a decimal, not {}", self.fields[0])
        self._place(word + is_empty)
        if is_range:
            self.last_of_range = to_number(tail)
            self.range_flags = self._read_misc(self.fields[9], False)
        else:
            self._read_node(is_empty)
        return 0

    cdef int _split(self, Text line) except -1 nogil:
        self._split_at_tabs(line)
        while self.n_fields > 10 and self.fields[self.n_fields - 1].size == 0:
            self.n_fields -= 1
            self.is_irregular = True
        if self.n_fields == 10:
            return 0
        self._split_at_blanks(line)
        if self.n_fields > 10 and contains(self.fields[9], b"=") and not contains(line, b"\t"):
            self.fields[9] = trim(after(line, self.fields[9].data - line.data))
        elif self.n_fields != 10:
            self._fail("expected 10 tab-separated columns in {}", line)
        return 0

    cdef int _place(self, i32 next_word) except -1 nogil:
        cdef bint is_first = self.n_tokens == 0 and self.last_of_range == 0
        if next_word == 1 and (self.n_words or is_first):
            self.is_irregular |= not self.follows_blank
            self._end_sentence()
            self.speaker, self.next_speaker, self.last_of_range = self.next_speaker, 0, 0
        elif next_word != self.n_words + 1:
            self._fail("the ID {} is out of sequence: is a line missing?", self.fields[0])
        else:
            self.is_irregular |= self.follows_blank
        self.follows_blank = False
        return 0

    cdef int _read_node(self, bint is_empty) except -1 nogil:
        cdef i32 token = self._add_token(self.fields[1], not is_empty)
        cdef Text relations = self.fields[8], relation
        cdef int row
        for row in range(LEMMA, FEATS + 1):
            self._annotate(row, self.fields[row + 1])
        self.tokens[SPEAKER, token] = self.speaker
        self.flags[token] = self.next_flags | self._read_misc(self.fields[9], True)
        self.next_flags = 0
        if is_empty:
            self.flags[token] |= EMPTY_NODE
            relation = take(&relations, b"|")
            self.tokens[PARENT, token] = to_number(take(&relation, b":"))
            return self._annotate(DEPREL, relation) if relation.size > 0 else 0
        if self.n_words <= self.last_of_range:
            self.flags[token] |= (
                self.range_flags if self.n_words == self.last_of_range else NO_SPACE_AFTER)
        self._attach(self.fields[6])
        return self._annotate(DEPREL, self.fields[7])

    cdef int _read_misc(self, Text misc, bint is_node) except -1 nogil:
        # Returns the flags that it sets.
        cdef Text item
        cdef int flags = 0
        cdef bint follows_entity = False
        while misc.size > 0:
            item = take(&misc, b"|")
            if follows_entity and starts_with(item, "("):
                self._fail("Entity joins its brackets without |, so {} is not part of it", item)
            follows_entity = starts_with(item, "Entity=")
            if follows_entity and not is_node:
                self._fail("Entity belongs on the words of a multiword token, not its range", item)
            elif follows_entity:
                self._read_brackets(after(item, 7))
            elif equals(item, "SpaceAfter=No"):
                flags = NO_SPACE_AFTER
        return flags

    cdef int _read_comment(self, Text comment) except -1 nogil:
        cdef Text key = trim(take(&comment, b"="))
        if equals(key, "newpar") or equals(key, "newpar id"):
            self.next_flags = STARTS_PARAGRAPH
        elif comment.size > 0 and (equals(key, "speaker") or equals(key, "speaker_id")):
            comment = trim(comment)
            self.next_speaker = self.lexicon.intern(comment.data, comment.size)
        return 0

    cdef Text _entity_of(self, Text bracket) noexcept nogil:
        return attribute(bracket, self.entity_position) if contains(bracket, b"-") else bracket

    cdef int _describe(self, i32 span, Text bracket) except -1 nogil:
        cdef Text type = attribute(bracket, self.type_position)
        cdef Text head = attribute(bracket, self.head_position)
        self.spans[TYPE, span] = self.type_names.intern(type.data, type.size)
        self.spans[HEAD, span] = max(to_number(head), 0)
        if head.size and self.spans[HEAD, span] == 0 and self.is_declared:
            self._fail("a mention's head must be a word number from 1, not {}", head)
        return 0
