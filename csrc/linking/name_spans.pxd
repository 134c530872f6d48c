from corefx._core.base.types cimport i32, u8
from corefx._core.document.batch cimport Doc


cpdef enum WordClass:
    # What a string is, as a tag, a relation or a listed word. Bits.
    PROPER_TAG = 1
    NOUN_TAG = 2
    OPEN_TAG = 4        # any other that a word of a name is taken for
    PLURAL_TAG = 8
    CONJUNCT = 16
    TITLE = 32
    PARTICLE = 64       # "van", or a hyphen
    OF = 128
    ARTICLE = 256
    CONJUNCTION = 512
    POSSESSIVE = 1024
    HE = 2048
    SHE = 4096
    VAGUE = 8192        # it tells no topic, trade or name
    BORN = 16384
    ROLE = 32768
    INDEFINITE = 65536
    FOR = 131072
    QUOTATION_MARK = 262144
    ROMAN_ONE = 524288
    # From the spelling.
    LOWER_CASE = 1048576
    DIGITS = 2097152
    MARK = 4194304
    CAPITAL = 8388608


cdef struct Text:
    Doc doc                 # as ParsedText has it
    const i32* classes      # WordClass bits for each string of the lexicon
    const u8* opens         # for each token, whether a sentence starts with it
    bint is_english         # so that a capital marks a name
    bint is_cased           # most of its proper nouns have a capital


cdef struct Span:
    i32 start
    i32 end


cdef inline bint is_word(const Text* text, i32 token, i32 classes) noexcept nogil:
    return text.classes[text.doc.form[token]] & classes != 0


cdef inline bint is_tagged(const Text* text, i32 token, i32 classes) noexcept nogil:
    return (text.classes[text.doc.upos[token]] | text.classes[text.doc.xpos[token]]) & classes != 0


# The tokens of a mention's name, with any title; empty if the mention is no name.
cdef Span name_span(const Text* text, i32 mention, bint is_person) noexcept nogil
