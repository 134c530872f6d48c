"""The "I" of "World War I" and "Charles I", which the tagger takes for a pronoun."""

from corefx._core.base.types cimport i32, u32
from corefx._core.discourse.cues cimport word_hash
from corefx._core.document.flags cimport layout_of
from corefx._core.document.lexicon cimport Lexicon


cdef enum:
    SPEAKER_REACH = 150     # tokens
    PHRASE_REACH = 10
    MAX_DEPTH = 400         # a given parse may have a cycle

cdef u32 THE = word_hash("the"), WORLD = word_hash("world"), WAR = word_hash("war")
cdef u32 ONE = word_hash("i"), ME = word_hash("me"), MY = word_hash("my")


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
            attach(doc, token, name_head(doc, token - 1))
            doc.deprel[token] = (<Lexicon>doc.lexicon).intern(b"nummod", 6)
            doc.upos[token] = (<Lexicon>doc.lexicon).intern(b"NUM", 3)
            doc.xpos[token] = (<Lexicon>doc.lexicon).intern(b"CD", 2)
            doc.feats[token] = 0
    return 0


cdef void attach(Doc* doc, i32 numeral, i32 name) noexcept nogil:
    # Where the parser made the numeral the head, the name takes its place.
    cdef i32 other
    if climb(doc, name, numeral) == numeral:
        doc.parent[name] = doc.parent[numeral]
        doc.deprel[name] = doc.deprel[numeral]
    for other in range(max(numeral - PHRASE_REACH, 0), min(numeral + PHRASE_REACH, doc.n_tokens)):
        if doc.parent[other] == numeral:
            doc.parent[other] = name
    doc.parent[numeral] = name


cdef inline i32 climb(const Doc* doc, i32 token, i32 goal) noexcept nogil:
    # The goal if it lies above the token, and else the root of its sentence.
    for _ in range(MAX_DEPTH):
        if token == goal or doc.parent[token] < 0:
            break
        token = doc.parent[token]
    return token


cdef inline i32 string(const Doc* doc, const unsigned char* text, int length) noexcept nogil:
    return (<Lexicon>doc.lexicon).look_up(text, length)


cdef inline u32 word(const Doc* doc, i32 token) noexcept nogil:
    return <u32>(<Lexicon>doc.lexicon).entries[doc.form[token]].folded_hash


cdef inline bint follows_name(const Doc* doc, i32 token) noexcept nogil:
    return token > 0 and doc.upos[token - 1] == string(doc, b"PROPN", 5)


cdef inline bint is_subject(const Doc* doc, i32 token) noexcept nogil:
    return doc.deprel[token] in (string(doc, b"nsubj", 5), string(doc, b"nsubj:pass", 10))


cdef inline bint precedes_verb(const Doc* doc, i32 token) noexcept nogil:
    # As the pronoun nearly always does, or else an adverb.
    return token + 1 < doc.n_tokens and doc.upos[token + 1] in (
        string(doc, b"VERB", 4), string(doc, b"AUX", 3), string(doc, b"ADV", 3))


cdef inline bint ends_world_war_one(const Doc* doc, i32 token) noexcept nogil:
    # Not in "After the Second World War I left".
    cdef i32 other
    for other in range(max(token - 4, 0), token - 2):
        if word(doc, other) == THE:
            return False
    return token > 1 and word(doc, token - 1) == WAR and word(doc, token - 2) == WORLD


cdef inline i32 name_head(const Doc* doc, i32 token) noexcept nogil:
    cdef bint is_flat = doc.deprel[token] == string(doc, b"flat", 4)
    return doc.parent[token] if is_flat and 0 <= doc.parent[token] < token else token


cdef bint is_numeral(const Doc* doc, i32 token) noexcept nogil:
    if not follows_name(doc, token) or doc.upos[token] != string(doc, b"PRON", 4):
        return False
    cdef i32 name = name_head(doc, token - 1)
    if (climb(doc, name, -1) != climb(doc, token, -1)
            or layout_of(doc.flags[token - 1]) != layout_of(doc.flags[token])):
        return False
    if doc.parent[token] == name or ends_world_war_one(doc, token):
        return True
    if not precedes_verb(doc, token):
        return not (is_subject(doc, token) and has_speaker(doc, token))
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
