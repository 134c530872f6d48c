from enum import IntEnum

__pyx_capi__: dict[str, object]

class WordClass(IntEnum):
    PROPER_TAG = 1
    NOUN_TAG = 2
    OPEN_TAG = 4
    PLURAL_TAG = 8
    CONJUNCT = 16
    TITLE = 32
    PARTICLE = 64
    OF = 128
    ARTICLE = 256
    CONJUNCTION = 512
    POSSESSIVE = 1024
    HE = 2048
    SHE = 4096
    VAGUE = 8192
    BORN = 16384
    ROLE = 32768
    INDEFINITE = 65536
    FOR = 131072
    QUOTATION_MARK = 262144
    ROMAN_ONE = 524288
    LOWER_CASE = 1048576
    DIGITS = 2097152
    MARK = 4194304
    CAPITAL = 8388608
