"""A quick look for documents that may be in another language than a vocabulary.

It counts known and unknown words in an evenly spaced sample of each document's tokens. `facts`
has a row for each word of the vocabulary. The batch is only read.
"""

from corefx._core.base.types cimport i32, u8, u32
from corefx._core.document.batch cimport Batch, Doc
from corefx._core.document.characters cimport Py_UNICODE_ISALPHA, Py_UNICODE_ISUPPER
from corefx._core.document.lexicon cimport Entry, Lexicon, read_utf8
from corefx._core.text.words cimport Lookup

cdef enum:
    SAMPLE_SIZE = 128
    # A mined word this long is a rare one of the language. A shorter one may be "der" or "une".
    MIN_RARE_WORD = 6


def doubtful_documents(Batch batch not None, Lookup vocabulary not None, const u32[:, ::1] facts,
                       bint only_unparsed):
    """Those in which many words without a capital are ones that the treebank did not teach.

    The first of a word's `facts` says whether it did.
    """
    cdef const Doc* doc
    cdef i32 index
    cdef list found = []
    with nogil:
        for index in range(batch.n_docs):
            doc = &batch.docs[index]
            if (doc.wants_syntax or not only_unparsed) and is_doubtful(doc, vocabulary, facts):
                with gil:
                    found.append(index)
    return found


cdef bint is_doubtful(const Doc* doc, Lookup vocabulary, const u32[:, ::1] facts) noexcept nogil:
    cdef const u8* text = (<Lexicon>doc.lexicon).text
    cdef const Entry* entry
    cdef Py_UCS4 first
    cdef Py_ssize_t position
    cdef i32 token = 0, row, known = 0, unknown = 0
    while token < doc.n_tokens:
        entry = &(<Lexicon>doc.lexicon).entries[doc.form[token]]
        token += 1 + doc.n_tokens // SAMPLE_SIZE
        position = entry.offset
        first = read_utf8(text, &position) if entry.length else " "
        if Py_UNICODE_ISALPHA(first) and not Py_UNICODE_ISUPPER(first):
            row = vocabulary.find(<u32>entry.folded_hash)
            if row >= 0 and facts[row, 0]:
                known += 1
            elif row < 0 or entry.length < MIN_RARE_WORD:
                # Chinese and Thai have no spaces, so one token may be many words.
                unknown += 1 + (entry.length // 12 if <u32>first >= 0x800 else 0)
    # Half the words of Spanish or Italian look English, so a fifth that do not is enough. A few
    # words prove less, and need a higher share.
    return unknown >= max(2, min(known, 3 + known // 4))
