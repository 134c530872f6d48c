"""The scanner of CoNLL-U with CorefUD's Entity attribute."""

cimport cython

from corefx._core.base.types cimport i32, u8
from corefx._core.document.flags cimport EMPTY_NODE, NO_SPACE_AFTER, STARTS_PARAGRAPH
from corefx._core.formats.scan cimport (
    ABSENT, DEPREL, FEATS, HEAD, LEMMA, PARENT, SPEAKER, TYPE, Scanner
)
from corefx._core.formats.slices cimport (
    Text, after, contains, equals, starts_with, take, to_number, trim
)


cdef Text attribute(Text bracket, int position) noexcept nogil:
    # One of a bracket's hyphen-separated attributes; empty if it has fewer.
    cdef Text value = Text(bracket.data, 0)
    for _ in range(position + 1):
        if bracket.size < 0:
            return Text(bracket.data, 0)
        value = take(&bracket, b"-")
    return value


@cython.final
cdef class ConlluScanner(Scanner):
    """Word numbers, not blank lines, end sentences."""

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
        cdef i32 word = to_number(tail)
        if word != ABSENT:
            self._place(word)
            return self._read_node(False)
        cdef bint is_range = contains(tail, b"-"), is_empty = contains(tail, b".")
        word = to_number(take(&tail, b"-"[0] if is_range else b"."[0]))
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
