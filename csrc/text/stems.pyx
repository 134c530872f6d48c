"""Stem matching by suffix stripping: the forms of a name in one document get one lemma.

A word's stems are itself, and what each listed ending leaves of it. `stems[mask + 1]` is an open
hash table, at most half full, from a stem to the lemma of the first name that had it.
"""

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32, u8, u64
from corefx._core.document.batch cimport Batch, Doc
from corefx._core.document.characters cimport Py_UNICODE_ISUPPER
from corefx._core.document.lexicon cimport Entry, Lexicon, hash_folded, read_utf8

cdef enum:
    MAX_ENDING = 3  # in letters
    MIN_STEM = 3


cdef struct Stem:
    u64 hash
    i32 lemma   # 0 in a free slot


def documents_without_lemmas(Batch batch not None):
    """Those that want syntax and were given no lemma."""
    cdef const Doc* doc
    cdef i32 index, token, given
    found = []
    for index in range(batch.n_docs):
        doc = &batch.docs[index]
        given = not doc.wants_syntax
        for token in range(doc.n_tokens):
            given |= doc.lemma[token]
        if not given:
            found.append(index)
    return found


def match_names(Batch batch not None, documents, Lexicon endings not None):
    """Change the predicted lemmas of these documents' capitalised nouns and adjectives."""
    cdef Doc* doc
    for index in documents:
        doc = batch.checked(index)
        with nogil:
            batch.scratch.reset()
            match_document(doc, <Lexicon>doc.lexicon, endings, batch.scratch)


cdef int match_document(Doc* doc, Lexicon lexicon, Lexicon endings, Arena scratch) except -1 nogil:
    cdef i32 name = lexicon.look_up(b"PROPN", 5)
    cdef i32 noun = lexicon.look_up(b"NOUN", 4)
    cdef i32 adjective = lexicon.look_up(b"ADJ", 3)
    cdef i32* lemma_of = <i32*>scratch.filled(lexicon.size * sizeof(i32), 0)
    cdef size_t size = 1
    cdef i32 token, form
    while size < 2 * (MAX_ENDING + 1) * <size_t>lexicon.size:
        size *= 2
    cdef Stem* stems = <Stem*>scratch.filled(size * sizeof(Stem), 0)
    for token in range(doc.n_tokens):
        form = doc.form[token]
        if doc.upos[token] in (name, noun, adjective) and is_capitalised(lexicon, form):
            if not lemma_of[form]:
                lemma_of[form] = shared_lemma(
                    lexicon, form, doc.lemma[token], endings, stems, size - 1)
            doc.lemma[token] = lemma_of[form]
    return 0


cdef inline bint is_capitalised(Lexicon lexicon, i32 form) noexcept nogil:
    cdef Py_ssize_t position = 0
    return lexicon.entries[form].length and Py_UNICODE_ISUPPER(
        read_utf8(lexicon.text + lexicon.entries[form].offset, &position))


cdef i32 shared_lemma(Lexicon lexicon, i32 form, i32 own, Lexicon endings, Stem* stems,
                      size_t mask) noexcept nogil:
    # That of the longest stem that is known, or else `own`. The new stems are given it.
    cdef Entry entry = lexicon.entries[form]
    cdef const u8* text = lexicon.text + entry.offset
    cdef u64[MAX_ENDING + 1] hashes
    cdef Py_ssize_t end, n_letters = 0, n_cut = 0, count = 1, index
    cdef i32 lemma = 0
    cdef Stem* stem
    for end in range(entry.length):
        n_letters += text[end] & 0xC0 != 0x80
    hashes[0] = entry.folded_hash
    end = entry.length
    while n_cut < min(MAX_ENDING, n_letters - MIN_STEM):
        end -= 1
        if text[end] & 0xC0 != 0x80:
            n_cut += 1
            if endings.look_up(text + end, entry.length - end) > 0:
                hashes[count] = hash_folded(text, end)
                count += 1
    for index in range(count):
        lemma = lemma or slot_of(hashes[index], stems, mask).lemma
    lemma = lemma or own
    for index in range(count):
        stem = slot_of(hashes[index], stems, mask)
        stem.hash = hashes[index]
        stem.lemma = stem.lemma or lemma
    return lemma


cdef inline Stem* slot_of(u64 hash, Stem* stems, size_t mask) noexcept nogil:
    cdef size_t slot = hash & mask
    while stems[slot].lemma and stems[slot].hash != hash:
        slot = (slot + 1) & mask
    return &stems[slot]
