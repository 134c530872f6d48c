"""The scanner of CoNLL-2012 and SemEval-2010."""

cimport cython

from corefx._core.formats.scan cimport FORM, LEMMA, PARENT, Scanner
from corefx._core.formats.slices cimport Text, contains, equals


@cython.final
cdef class ColumnScanner(Scanner):
    """Chosen columns, with coreference in the last one."""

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
