"""Hearst patterns, appositions, copulas and pronouns: what an article says that its phrases are.

The result has a row for each observation: a Usage or a Relation, a word, and a label. A label is
a noun's lemma or a Label. Words are the low halves of folded hashes. A label that one mention of
a name gets holds for all mentions of that name in the article.
"""

cimport cython
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy

from corefx._core.base.arena cimport Arena
from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.types cimport i32, u8, u32, u64
from corefx._core.document.batch cimport Batch
from corefx._core.features.mined_usages cimport (
    MAX_CONTEXT_KEYS, MAX_NAME_KEYS, context_keys, is_common_noun, name_keys, name_start
)
from corefx._core.features.records cimport Mention
from corefx._core.knowledge cimport semantics as s
from corefx._core.mining.numbering cimport Numbering
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport Token, TokenFacts, WordLists

import numpy as np

from corefx._core.document.lexicon import string_hash


cpdef enum Relation:
    # Numbered apart from Usage.
    DESCRIBES_NAME = 32     # the word is a noun that describes some name
    HYPERNYM                # the label is said of the word, a noun or a thing's last name
    RESUMED                 # the label is a definite description that follows the word
    NICKNAME                # the word is given as a nickname of the label
    SAME_SURNAME            # the word stands before the surname of the article's subject
    TITLE                   # the word stands before a given name and a surname

cpdef enum Label:
    SEEN = 0
    SAID_HE
    SAID_SHE
    SAID_WHO
    SAID_IT

cdef enum:
    MAX_LABELS = 4
    # In mentions, from a subject to the pronoun or description that takes it up.
    REACH = 8

cdef struct Labels:
    i32 count
    u32[MAX_LABELS] labels

cdef u32 SUCH = <u32><u64>string_hash("such")
cdef u32 INCLUDING = <u32><u64>string_hash("including")
cdef u32 OTHER = <u32><u64>string_hash("other")
cdef u32 WHO = <u32><u64>string_hash("who")
cdef u32 WHICH = <u32><u64>string_hash("which")
cdef u32 KNOWN = <u32><u64>string_hash("known")
cdef u32 AS = <u32><u64>string_hash("as")
cdef u32 DIRECT_OBJECT = <u32><u64>string_hash("obj")
cdef u32 COMMA = <u32><u64>string_hash(",")


def observe(Batch batch not None, WordLists lists not None, const u8[:, ::1] records not None):
    """Each document's observations, with repeats. `records` are the batch's mention records."""
    cdef Observer observer = Observer(TokenFacts(lists))
    cdef Py_ssize_t index, first = 0
    if records.shape[0] != batch.n_mentions or records.shape[1] != sizeof(Mention):
        raise ValueError("the records are not those of this batch")
    cdef Py_ssize_t[::1] starts = np.zeros(batch.n_docs + 1, dtype=np.intp)
    with nogil:
        for index in range(batch.n_docs):
            if batch.docs[index].n_mentions:
                batch.scratch.reset()
                observer.facts.fill(&batch.docs[index], batch.scratch)
                observer.read(<const Mention*>&records[first, 0], batch.docs[index].n_mentions,
                              batch.scratch)
                first += batch.docs[index].n_mentions
            starts[index + 1] = observer.n_found
    found = np.empty((observer.n_found, 3), dtype=np.uint32)
    cdef u32[:, ::1] rows = found
    if observer.n_found:
        memcpy(&rows[0, 0], observer.found, observer.n_found * 3 * sizeof(u32))
    return [found[starts[index]:starts[index + 1]] for index in range(batch.n_docs)]


@cython.final
cdef class Observer:
    cdef TokenFacts facts
    cdef const Token* tokens
    cdef const Mention* mentions
    cdef i32* mention_at        # by head token, with a place for -1; -1 for none
    cdef Numbering names        # by their words
    cdef Labels* labels         # of each name
    cdef Numbering name_words   # first names and surnames
    cdef i32* full_names        # of each of those
    cdef u32* found             # three numbers a row
    cdef Py_ssize_t n_found
    cdef Py_ssize_t capacity

    def __cinit__(self, TokenFacts facts):
        self.facts = facts
        self.names = Numbering()
        self.name_words = Numbering()

    def __dealloc__(self):
        free(self.found)

    cdef int read(self, const Mention* mentions, i32 count, Arena scratch) except -1 nogil:
        cdef i32 index
        self.mentions = mentions
        self.tokens = self.facts.tokens
        self.names.reset(count // 4)
        self.name_words.reset(count // 4)
        self.labels = <Labels*>scratch.filled(count * sizeof(Labels), 0)
        self.full_names = <i32*>scratch.take(2 * count * sizeof(i32))
        self.mention_at = <i32*>scratch.filled((self.facts.size + 1) * sizeof(i32), 0xFF) + 1
        for index in range(count):
            self.mention_at[mentions[index].head] = index
        for index in range(count):
            allow_interrupt(index)
            if mentions[index].form == c.NAME:
                self.read_name(&mentions[index])
            if mentions[index].form == c.NAME or is_common_noun(&mentions[index]):
                self.read_patterns(&mentions[index])
            self.read_anaphor(index)
        for index in range(count):
            self.add_usages(&mentions[index])
        self.read_subject(count)
        return 0

    cdef int add(self, u32 kind, u32 word, u32 label) except -1 nogil:
        if self.n_found == self.capacity:
            self.grow()
        self.found[3 * self.n_found] = kind
        self.found[3 * self.n_found + 1] = word
        self.found[3 * self.n_found + 2] = label
        self.n_found += 1
        return 0

    cdef int grow(self) except -1 nogil:
        cdef Py_ssize_t capacity = 2 * self.capacity + 1024
        cdef u32* found = <u32*>realloc(self.found, capacity * 3 * sizeof(u32))
        if found == NULL:
            with gil:
                raise MemoryError
        self.found = found
        self.capacity = capacity
        return 0

    cdef int add_keys(self, const u64* keys, int count, u32 label) except -1 nogil:
        cdef int place
        for place in range(count):
            self.add(keys[place] >> 32, <u32>keys[place], label)
        return 0

    cdef const Mention* headed_by(self, i32 token) noexcept nogil:
        return &self.mentions[self.mention_at[token]] if self.mention_at[token] >= 0 else NULL

    cdef i32 identity(self, const Mention* name) except -1 nogil:
        # Each mention adds at most one name.
        cdef i32 word
        cdef u64 first_word = 0
        if name_start(name, self.tokens) == name.core:
            word = self.name_words.slot_of(name.core_word).number
            if word >= 0:
                return self.full_names[word]
        else:
            first_word = name.first_name or name.compound or 1
        return self.names.number(first_word << 32 | name.core_word)

    cdef int shorten(self, const Mention* name, u32 word) except -1 nogil:
        # From now on, the word alone stands for this name.
        cdef i32 identity = self.identity(name)
        self.full_names[self.name_words.number(word)] = identity
        return 0

    cdef int label(self, const Mention* mention, u32 label) except -1 nogil:
        if mention == NULL:
            return 0
        if mention.form == c.NAME:
            add_label(&self.labels[self.identity(mention)], label)
        elif is_common_noun(mention):
            self.add(s.AS_NOUN, mention.core_lemma, label)
            if label > SAID_IT:
                self.add(HYPERNYM, mention.core_lemma, label)
        elif c.HE <= mention.form <= c.SHE and label > SAID_IT:
            self.add(s.AS_NOUN, label, SAID_HE + mention.form - c.HE)
        return 0

    cdef int describe(self, const Mention* mention, i32 noun) except -1 nogil:
        if self.tokens[noun].word_class == c.NOUN:
            self.label(mention, self.tokens[noun].lemma)
        return 0

    cdef int read_name(self, const Mention* name) except -1 nogil:
        cdef const Token* before = &self.tokens[name.head - 1]
        cdef i32 start = name_start(name, self.tokens)
        cdef int gender = self.facts.strings[before.lemma_id].listed.noun_gender
        if name.first_name:
            self.shorten(name, name.first_name)
            self.shorten(name, name.last_name)
            if gender:
                self.label(name, SAID_HE + gender - c.MALE)
            if start < name.head:
                self.add(TITLE, self.tokens[start].word, SEEN)
        # In "Vincent van Gogh", "van" describes nobody.
        if (self.tokens[start - 1].parent == name.head
                and self.tokens[max(start - 2, -1)].word_class != c.PROPN):
            self.describe(name, start - 1)
        self.read_nickname(name)
        return 0

    cdef int read_nickname(self, const Mention* name) except -1 nogil:
        # 'Edward John "Ted" Hughes', and 'Edward Hughes (born 1930), known as Ted'.
        cdef const Token* tokens = self.tokens
        cdef i32 at = name.head + 1
        while tokens[at].word_class == c.PROPN:
            at += 1
        if (at + 3 < self.facts.size and tokens[at].mark and tokens[at + 2].mark
                and tokens[at + 3].word_class == c.PROPN):
            self.add(NICKNAME, tokens[at + 1].word, name.head_word)
        if not name.first_name:
            return 0
        for at in range(name.core + 1, min(name.core + 30, self.facts.size - 3)):
            if tokens[at].word == KNOWN and tokens[at + 1].word == AS:
                at += 2 + (tokens[at + 2].mark != 0)
                if (tokens[at].word_class == c.PROPN and tokens[at].sentence == name.sentence
                        and not is_middle_name(tokens, name, tokens[at].word)):
                    self.add(NICKNAME, tokens[at].word, name.head_word)
                break
        return 0

    cdef int read_patterns(self, const Mention* mention) except -1 nogil:
        cdef const Token* tokens = self.tokens
        cdef const Mention* parent = self.headed_by(mention.governor)
        cdef const Mention* listed = parent if mention.role == c.CONJUNCT else mention
        cdef i32 after = mention.core + 1
        if mention.apposed_at and parent != NULL and parent.number == mention.number:
            if not is_lone_name_in_phrase(parent):
                self.describe(parent, mention.head)
            if mention.form == c.NAME:
                self.describe(mention, mention.governor)
        if mention.has_copula and not mention.preposition:
            self.describe(self.headed_by(mention.described_at - 1), mention.head)
        if listed != NULL and listed.role == c.NOUN_MODIFIER:
            if listed.preposition == SUCH or listed.preposition == INCLUDING:
                self.describe(mention, listed.governor)
        if mention.role == c.CONJUNCT and mention.first_word == OTHER:
            self.describe(parent, mention.head)
        after += tokens[after].word == COMMA
        if tokens[after].word == WHO and not is_lone_name_in_phrase(mention):
            self.label(mention, SAID_WHO)
        elif tokens[after].word == WHICH and tokens[tokens[after].parent].parent == mention.head:
            self.label(mention, SAID_IT)
        return 0

    cdef int read_anaphor(self, i32 index) except -1 nogil:
        # A subject or possessor takes up the last subject, if no rival stands between.
        cdef const Mention* later = &self.mentions[index]
        cdef const Mention* earlier
        cdef bint is_pronoun = c.HE <= later.form <= c.IT
        cdef i32 before
        if later.role != c.SUBJECT and later.role != c.POSSESSOR:
            return 0
        if not is_pronoun and not is_short_description(later):
            return 0
        for before in range(index - 1, max(index - REACH, 0) - 1, -1):
            earlier = &self.mentions[before]
            if later.sentence - earlier.sentence > 1 or c.HE <= earlier.form <= c.IT:
                break
            if earlier.role == c.SUBJECT and earlier.head < later.head:
                if earlier.number == c.PLURAL:
                    break
                if not is_pronoun:
                    self.add(RESUMED, earlier.core_lemma, later.core_lemma)
                elif earlier.form == c.NAME or (later.governor_deprel == DIRECT_OBJECT
                                                and later.grandparent == earlier.governor):
                    self.label(earlier, SAID_IT if later.form == c.IT
                               else SAID_HE + later.form - c.HE)
                break
            if earlier.form == c.NAME and not earlier.preposition or earlier.first_name:
                break
        return 0

    cdef int add_usages(self, const Mention* mention) except -1 nogil:
        cdef u64[MAX_NAME_KEYS + MAX_CONTEXT_KEYS] keys
        cdef int count = context_keys(mention, keys)
        cdef const Labels* known
        cdef u32 label
        cdef i32 place, other
        if c.HE <= mention.form <= c.SHE:
            self.add_keys(keys, count, SAID_WHO)
        elif is_common_noun(mention):
            self.add_keys(keys, count, mention.core_lemma)
            self.add(s.AS_NOUN, mention.core_lemma, SEEN)
            self.add(s.AS_ENDING, mention.ending, mention.core_lemma)
        elif mention.form == c.NAME:
            count += name_keys(mention, self.facts, &keys[count])
            known = &self.labels[self.identity(mention)]
            for place in range(known.count):
                label = known.labels[place]
                self.add_keys(keys, count, label)
                if label > SAID_IT:
                    self.add(DESCRIBES_NAME, label, SEEN)
                    self.add(HYPERNYM, mention.core_lemma, label)
                    for other in range(known.count):
                        self.add(s.AS_NOUN, label, known.labels[other])
        else:
            return 0
        self.add_keys(keys, count, SEEN)
        return 0

    cdef int read_subject(self, i32 count) except -1 nogil:
        # An article opens with its subject, which "the club" then stands for throughout.
        cdef const Mention* subject = &self.mentions[0]
        cdef const Mention* later
        cdef const Labels* known
        cdef i32 index, place
        if subject.form != c.NAME or subject.sentence:
            return 0
        known = &self.labels[self.identity(subject)]
        for index in range(1, count):
            later = &self.mentions[index]
            if later.role == c.SUBJECT and is_short_description(later):
                self.add(RESUMED, subject.core_lemma, later.core_lemma)
                for place in range(known.count):
                    self.add(RESUMED, known.labels[place], later.core_lemma)
            elif later.first_name and later.last_name == subject.last_name:
                self.add(SAME_SURNAME, later.first_name, subject.first_name)
        return 0


cdef void add_label(Labels* known, u32 label) noexcept nogil:
    cdef i32 place
    for place in range(known.count):
        if known.labels[place] == label:
            return
    if known.count < MAX_LABELS:
        known.labels[known.count] = label
        known.count += 1


cdef bint is_middle_name(const Token* tokens, const Mention* name, u32 word) noexcept nogil:
    cdef i32 at
    for at in range(name.head + 1, name.core + 1):
        if tokens[at].word == word:
            return True
    return False


cdef inline bint is_lone_name_in_phrase(const Mention* mention) noexcept nogil:
    # What follows is mostly about someone else: "born in Leeds, the son of a miner".
    return mention.form == c.NAME and mention.preposition and not mention.first_name


cdef inline bint is_short_description(const Mention* mention) noexcept nogil:
    return (mention.form == c.DEFINITE and mention.number == c.SINGULAR and not mention.possessor
            and mention.head == mention.start + 1 and mention.end <= mention.head + 2)
