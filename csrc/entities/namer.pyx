"""The names of a document's mentions and entities, each read once and when it is first needed.

Entities are numbered below the count of mentions, so arrays by entity have that length too.
"""

from cpython.mem cimport PyMem_Calloc, PyMem_Free

from corefx._core.base.types cimport i32, u8
from corefx._core.entities.display cimport Name, best_name, read_conjuncts, read_name
from corefx._core.entities.parsed cimport ParsedText

cdef enum:
    # The best name is nearly always among the first mentions, and an entity may have thousands.
    MAX_CANDIDATES = 200

cdef const char* HE_OR_SHE[6]
HE_OR_SHE[:] = [b"he", b"him", b"his", b"she", b"her", b"hers"]


cdef class Namer:
    def __cinit__(self, ParsedText parsed not None, *_):
        cdef i32 mention, entity, head, size = parsed.doc.n_mentions
        cdef const char* word
        self.parsed = parsed
        self.mention_names = [False] * size
        self.best_propers = [False] * size
        self.entity_names = {}
        self.full_names = {}
        self.first_mention = <i32*>PyMem_Calloc(<size_t>size + 1, 2 * sizeof(i32) + sizeof(u8))
        if self.first_mention == NULL:
            raise MemoryError
        self.next_mention = self.first_mention + size
        self.is_person = <u8*>(self.next_mention + size)
        for entity in range(size):
            self.first_mention[entity] = -1
        for mention in range(size - 1, -1, -1):
            entity = parsed.checked(parsed.doc.entity[mention])
            self.next_mention[mention] = self.first_mention[entity]
            self.first_mention[entity] = mention
            head = parsed.doc.head[mention]
            if parsed.edges[parsed.doc.form[head] + 1] - parsed.edges[parsed.doc.form[head]] <= 4:
                for word in HE_OR_SHE:
                    self.is_person[entity] |= parsed.is_word(head, word)

    def __dealloc__(self):
        PyMem_Free(self.first_mention)

    cpdef Name of_mention(self, i32 mention):
        if self.mention_names[self.parsed.checked(mention)] is False:
            self.mention_names[mention] = read_name(
                self.parsed, mention, self.is_person[self.parsed.doc.entity[mention]])
        return <Name>self.mention_names[mention]

    cpdef Name proper_name(self, i32 mention):
        """A mention's name if that is proper. Most common nouns are turned away unread."""
        cdef ParsedText parsed = self.parsed
        cdef i32 token, head = parsed.doc.head[parsed.checked(mention)]
        if self.mention_names[mention] is None:
            return None
        cdef str tag = parsed.tag(head)
        cdef bint may_be_proper = tag == "PROPN"
        if tag == "NOUN":
            may_be_proper = not parsed.opens_in_lower_case(head)
            for token in range(head + 1, min(parsed.doc.end[mention], head + 5)):
                may_be_proper |= parsed.tag(token) == "PROPN"
        cdef Name name = self.of_mention(mention) if may_be_proper else None
        return name if name is not None and name.is_proper else None

    cpdef list of_entity(self, i32 entity):
        """The names in an entity's first mentions."""
        cdef list names = self.entity_names.get(entity)
        if names is not None:
            return names
        cdef i32 n_nouns = 0, mention = self.first_mention[self.parsed.checked(entity)]
        names = self.entity_names[entity] = []
        while mention >= 0 and n_nouns < MAX_CANDIDATES:
            if self.parsed.tag(self.parsed.doc.head[mention]) != "PRON":
                n_nouns += 1
                if self.of_mention(mention) is not None:
                    names.append(self.mention_names[mention])
            mention = self.next_mention[mention]
        return names

    cpdef Name best(self, i32 entity):
        """Its best proper name, or else its first noun."""
        return self.best_proper(entity) or best_name(self.of_entity(entity))

    cpdef Name best_proper(self, i32 entity):
        """An entity's best name if that is proper, without reading its common nouns."""
        if self.best_propers[self.parsed.checked(entity)] is not False:
            return <Name>self.best_propers[entity]
        cdef i32 n_nouns = 0, mention = self.first_mention[entity]
        cdef list names = []
        while mention >= 0 and n_nouns < MAX_CANDIDATES:
            n_nouns += self.parsed.tag(self.parsed.doc.head[mention]) != "PRON"
            if self.proper_name(mention) is not None:
                names.append(self.mention_names[mention])
            mention = self.next_mention[mention]
        self.best_propers[entity] = best_name(names)
        return <Name>self.best_propers[entity]

    cpdef Name full_name(self, Name own):
        """The entity's best form of this name. Two who were wrongly merged keep their own names."""
        cdef Name name
        cdef i32 entity = self.parsed.doc.entity[self.parsed.checked((<Name?>own).mention)]
        key = entity, own.text
        if key not in self.full_names:
            alike = [name for name in self.of_entity(entity)
                     if name.is_proper and name.resembles(own)]
            self.full_names[key] = best_name(alike) or own
        return <Name>self.full_names[key]

    def bearers_of(self, str word not None):
        """The entities' different names of several words that end in this one, in order."""
        cdef i32 entity
        cdef Name name
        if self.bearers is None:
            self.bearers = {}
            for entity in range(self.parsed.doc.n_mentions):
                name = self.best_proper(entity) if self.first_mention[entity] >= 0 else None
                if name is not None and name.stop - name.start > 1:
                    alike = self.bearers.setdefault(self.parsed.form(name.stop - 1), {})
                    alike.setdefault(name.text, name.start)
            for last, alike in self.bearers.items():
                self.bearers[last] = tuple(sorted(alike, key=alike.get))
        return self.bearers.get(word, ())

    def of_conjuncts(self, i32 mention):
        """The name of the list that a mention is one item of."""
        return read_conjuncts(self.parsed, self.parsed.checked(mention))

    def is_he_or_she(self, i32 entity):
        return self.is_person[self.parsed.checked(entity)] != 0

    def first(self, i32 entity):
        """An entity's first mention."""
        return self.first_mention[self.parsed.checked(entity)]
