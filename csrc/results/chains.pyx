"""The names that a mention's chain of antecedents leads to, and how sure each is.

A link's confidence is the belief that a mention belongs to its cluster. The pronouns of a run lean
on the same noun, so their errors are not independent, and the run is as sure as its weakest link.
Going on from a noun to another is a decision of its own, so there the confidences multiply.

Paths are memoised in an array of shape (mentions, goals), so each link is walked once for a goal.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free

from corefx._core.base.types cimport i32
from corefx._core.document.batch cimport Doc
from corefx._core.entities.display cimport Name
from corefx._core.entities.namer cimport Namer
from corefx._core.entities.parsed cimport ParsedText

from corefx.text.english import usage

cdef frozenset EMPTY_NOUNS = usage.EMPTY_NOUNS


@cython.final
cdef class Candidate:
    def __cinit__(self, Name name not None, double confidence, Name source not None):
        self.name = name
        self.confidence = confidence
        self.source = source


@cython.final
cdef class Chains:
    def __cinit__(self, Namer namer not None):
        cdef size_t size = namer.parsed.doc.n_mentions + 1
        self.namer = namer
        self.paths = <Path*>PyMem_Calloc(size, N_GOALS * sizeof(Path) + sizeof(i32))
        if self.paths == NULL:
            raise MemoryError
        self.waiting = <i32*>(self.paths + size * N_GOALS)

    def __dealloc__(self):
        PyMem_Free(self.paths)

    cpdef list candidates(self, i32 mention):
        """The names for a mention, the most telling first. None until the text has given a noun."""
        cdef Path* path = self.path(mention, NOUN)
        if path.mention < 0:
            return []
        cdef Candidate proper = self.proper(mention)
        cdef list found = [] if proper is None else [proper]
        cdef Name name
        cdef Goal goal
        for goal in ARGUMENT, NOUN:
            path = self.path(mention, goal)
            name = self.namer.of_mention(path.mention) if path.mention >= 0 else None
            if name is not None and not name.is_proper:
                found.append(Candidate(name, path.weakest * path.beyond, name))
        return found

    cpdef Candidate proper(self, i32 mention):
        """The nearest proper name among the antecedents, or else one through the first mention."""
        cdef Path* path = self.path(mention, PROPER_NAME)
        cdef Name own
        if path.mention >= 0:
            own = self.namer.of_mention(path.mention)
            return Candidate(self.namer.full_name(own), path.weakest * path.beyond, own)
        own = self.namer.best_proper(self.namer.parsed.doc.entity[mention])
        if own is None:
            return None
        confidence = self.to_first(mention) * self.to_first(own.mention)
        return Candidate(self.namer.full_name(own), confidence, own)

    cpdef double to_first(self, i32 mention) except -1:
        """The confidence of the way to the entity's first mention."""
        cdef Path* path = self.path(mention, FIRST_MENTION)
        return path.weakest * path.beyond if path.mention >= 0 else 1

    def link(self, i32 mention):
        """The confidence of a mention's own link."""
        return self.namer.parsed.doc.confidence[self.namer.parsed.checked(mention)]

    cpdef bint describes(self, i32 mention) except -1:
        """Whether a noun says what something is, as in "Ada, the cook" or "Ada is the cook"."""
        cdef ParsedText parsed = self.namer.parsed
        cdef i32 head = parsed.doc.head[parsed.checked(mention)]
        return parsed.relation(head) in ("appos", "xcomp") or bool(parsed.dependents(head, "cop"))

    cdef Path* path(self, i32 mention, Goal goal) except NULL:
        # The way to the nearest goal among a mention's antecedents.
        cdef ParsedText parsed = self.namer.parsed
        cdef Doc* doc = &parsed.doc
        cdef Path* paths = self.paths + <int>goal
        cdef i32 before, at = parsed.checked(mention), n_waiting = 0
        cdef Path rest
        while not paths[N_GOALS * at].is_known:
            before = doc.antecedent[at]
            if not 0 <= before < at:
                paths[N_GOALS * at] = Path(True, -1, 0, 0)
            elif self.is_goal(before, goal):
                paths[N_GOALS * at] = Path(True, before, doc.confidence[at], 1)
            else:
                self.waiting[n_waiting] = at
                n_waiting += 1
                at = before
        while n_waiting:
            n_waiting -= 1
            at = self.waiting[n_waiting]
            before = doc.antecedent[at]
            rest = paths[N_GOALS * before]
            if parsed.tag(doc.head[before]) == "PRON":
                rest.weakest = min(<double>doc.confidence[at], rest.weakest)
            else:
                rest.beyond *= rest.weakest
                rest.weakest = doc.confidence[at]
            paths[N_GOALS * at] = rest
        return &paths[N_GOALS * mention]

    cdef bint is_goal(self, i32 mention, Goal goal) except -1:
        cdef ParsedText parsed = self.namer.parsed
        if goal == FIRST_MENTION:
            return parsed.doc.antecedent[mention] < 0
        if goal == PROPER_NAME:
            return self.namer.proper_name(mention) is not None
        cdef Name name = self.namer.of_mention(mention)
        if name is None or not name.is_proper and parsed.word(
                parsed.doc.head[mention]) in EMPTY_NOUNS:
            return False
        return goal == NOUN or not self.describes(mention)
