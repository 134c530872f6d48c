"""Matching the forms of a name among the few people who take part in a talk."""

from libc.string cimport memcmp, memset

from corefx._core.base.types cimport u8
from corefx._core.discourse.cues cimport FEMALE_TITLE, MALE_TITLE, TITLE, cues_of
from corefx._core.document.lexicon cimport hash_folded


cdef inline bint is_alphanumeric(u8 byte) noexcept nogil:
    return byte >= 0x80 or c"a" <= (byte | 32) <= c"z" or c"0" <= byte <= c"9"


cdef inline bint starts_word(const u8* text, Py_ssize_t at, Py_ssize_t length) noexcept nogil:
    cdef bint touches_lower_case = text[at - 1] > c"Z" or (at + 1 < length and text[at + 1] > c"Z")
    return c"A" <= text[at] <= c"Z" and touches_lower_case


cdef void extend_name(Name* name, Lexicon lexicon, i32 string) noexcept nogil:
    # "Ada Li", "Ada_Li", "AdaLi" and "ada.li@example.org" all have the same two words.
    cdef const u8* text = lexicon.text + lexicon.entries[string].offset
    cdef Py_ssize_t length = lexicon.entries[string].length, start = 0, end
    cdef u32 word
    while start < length and not (start and text[start] == c"@"):
        end = start + 1
        if is_alphanumeric(text[start]):
            while (end < length and is_alphanumeric(text[end])
                   and not starts_word(text, end, length)):
                end += 1
            word = <u32>hash_folded(text + start, end - start)
            name.cues |= cues_of(word)
            if cues_of(word) & TITLE and not name.size:
                name.title = word
            elif name.size < MAX_NAME_WORDS:
                name.words[name.size] = word
                name.size += 1
        start = end


cdef Name name_of(Lexicon lexicon, i32 string) noexcept nogil:
    cdef Name name
    memset(&name, 0, sizeof(Name))
    extend_name(&name, lexicon, string)
    return name


cdef bint is_short_for(const Name* part, const Name* whole) noexcept nogil:
    cdef i32 index, other
    if not part.size:
        return part.title != 0 and part.title == whole.title
    if (part.cues | whole.cues) & MALE_TITLE and (part.cues | whole.cues) & FEMALE_TITLE:
        return False
    for index in range(part.size):
        for other in range(whole.size):
            if part.words[index] == whole.words[other]:
                break
        else:
            return False
    return True


cdef u32 find_party(const Cast* cast, const Name* name, bint may_be_longer) noexcept nogil:
    cdef i32 index
    cdef u32 found = 0
    cdef bint is_ambiguous = False
    for index in range(cast.size):
        if name.size == cast.names[index].size and name.title == cast.names[index].title and (
                is_short_for(name, &cast.names[index])):
            return cast.parties[index]
        if is_short_for(name, &cast.names[index]) or (
                may_be_longer and cast.names[index].size
                and is_short_for(&cast.names[index], name)):
            is_ambiguous |= found != 0 and found != cast.parties[index]
            found = cast.parties[index]
    return 0 if is_ambiguous else found


cdef void add_name(Cast* cast, const Name* name, u32 party) noexcept nogil:
    cdef i32 index
    if cast.size == MAX_CAST:
        return
    for index in range(cast.size):
        if cast.parties[index] == party and not memcmp(name, &cast.names[index], sizeof(Name)):
            return
    cast.names[cast.size] = name[0]
    cast.parties[cast.size] = party
    cast.size += 1
