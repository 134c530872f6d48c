"""The "I" of "World War I" and "Charles I", which the tagger takes for a pronoun."""

from corefx._core.base.types cimport i32, u32
from corefx._core.discourse.cues cimport word_hash
from corefx._core.document.flags cimport layout_of
from corefx._core.document.lexicon cimport Lexicon


cdef enum:
    SPEAKER_REACH = 150     # tokens

cdef u32 WAR = word_hash("war"), ONE = word_hash("i"), ME = word_hash("me"), MY = word_hash("my")


cdef int include_numerals(Doc* doc) except -1 nogil:
    # Each becomes part of the name before it, in the mentions and in the parse.
    cdef i32 one = string(doc, b"I", 1), mention, token, start, end, n_kept = 0
    if one < 0:
        return 0
    for mention in range(doc.n_mentions):
        start = doc.start[mention]
        end = doc.end[mention]
        end += end < doc.n_tokens and doc.form[end] == one and is_numeral(doc, end)
        if doc.form[start] == one and is_numeral(doc, start) or (
                n_kept and doc.start[n_kept - 1] == start and doc.end[n_kept - 1] == end):
            continue
        doc.start[n_kept] = start
        doc.end[n_kept] = doc.head_end[n_kept] = end
        n_kept += 1
    doc.n_mentions = n_kept
    for token in range(doc.n_tokens):
        if doc.form[token] == one and is_numeral(doc, token):
            doc.parent[token] = name_head(doc, token - 1)
            doc.deprel[token] = (<Lexicon>doc.lexicon).intern(b"nummod", 6)
            doc.upos[token] = (<Lexicon>doc.lexicon).intern(b"NUM", 3)
            doc.xpos[token] = (<Lexicon>doc.lexicon).intern(b"CD", 2)
            doc.feats[token] = 0
    return 0


cdef inline i32 string(const Doc* doc, const unsigned char* text, int length) noexcept nogil:
    return (<Lexicon>doc.lexicon).look_up(text, length)


cdef inline u32 word(const Doc* doc, i32 token) noexcept nogil:
    return <u32>(<Lexicon>doc.lexicon).entries[doc.form[token]].folded_hash


cdef inline bint follows_name(const Doc* doc, i32 token) noexcept nogil:
    return token > 0 and doc.upos[token - 1] == string(doc, b"PROPN", 5)


cdef inline bint is_subject(const Doc* doc, i32 token) noexcept nogil:
    return doc.deprel[token] in (string(doc, b"nsubj", 5), string(doc, b"nsubj:pass", 10))


cdef inline i32 name_head(const Doc* doc, i32 token) noexcept nogil:
    cdef bint is_flat = doc.deprel[token] == string(doc, b"flat", 4)
    return doc.parent[token] if is_flat and 0 <= doc.parent[token] < token else token


cdef bint is_numeral(const Doc* doc, i32 token) noexcept nogil:
    if not follows_name(doc, token) or doc.upos[token] != string(doc, b"PRON", 4):
        return False
    cdef i32 name = name_head(doc, token - 1)
    if doc.parent[name] == token or layout_of(doc.flags[token - 1]) != layout_of(doc.flags[token]):
        return False
    if doc.parent[token] == name:
        return True
    if not (doc.parent[token] == doc.parent[name] > token
            and is_subject(doc, token) and is_subject(doc, name)):
        return False
    # "Charles I ruled" is parsed just as "Last Sunday I went" is.
    return doc.xpos[token + 1] == string(doc, b"VBZ", 3) or (
        doc.xpos[token + 1] == string(doc, b"VBD", 3)
        and (word(doc, token - 1) == WAR or not has_speaker(doc, token)))


cdef bint has_speaker(const Doc* doc, i32 token) noexcept nogil:
    # Whether anyone clearly speaks of themselves nearby.
    cdef i32 other
    for other in range(max(token - SPEAKER_REACH, 0), min(token + SPEAKER_REACH, doc.n_tokens)):
        if word(doc, other) in (ME, MY) or word(doc, other) == ONE and not follows_name(doc, other):
            return True
    return False
