# The keys under which a mention is looked up in mined semantics. Mining counts the same keys.

from corefx._core.base.hashing cimport hash_bytes
from corefx._core.base.types cimport i32, u8, u32, u64
from corefx._core.features.records cimport Mention
from corefx._core.features.shapes cimport mixed
from corefx._core.knowledge cimport semantics as s
from corefx._core.knowledge.semantics cimport joined
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport Token, TokenFacts


cdef enum:
    MAX_NAME_KEYS = 4
    MAX_CONTEXT_KEYS = 2


cdef inline i32 name_start(const Mention* mention, const Token* tokens) noexcept nogil:
    # The first of the proper nouns that run up to the head.
    cdef i32 start = mention.head
    while start > mention.start and tokens[start - 1].word_class == c.PROPN:
        start -= 1
    return start


cdef inline bint is_common_noun(const Mention* mention) noexcept nogil:
    return c.DEFINITE <= mention.form <= c.BARE


cdef inline int name_keys(const Mention* mention, TokenFacts facts, u64* keys) noexcept nogil:
    # Its shape, and then its words, in order.
    cdef const Token* tokens = facts.tokens
    cdef i32 start = name_start(mention, tokens)
    cdef i32 complement = tokens[mention.head].children[<int>c.NOUN_MODIFIER]
    cdef bint has_complement = mention.core < complement < mention.end
    cdef u32 shape = (1 + min(mention.core - start, 2)
                      | (mention.core > mention.head) << 2
                      | (mention.determiner != 0) << 3
                      | (mention.acronym != 0) << 4
                      | (mention.number == c.PLURAL and not mention.is_coordinated) << 5
                      | (tokens[start - 1].mark != 0 and tokens[mention.core + 1].mark != 0) << 6)
    keys[0] = joined(s.AS_SHAPE, shape)
    if start == mention.core:
        # "Bank of Kenya" is what "Kenya Bank" is.
        keys[1] = joined(s.AS_LAST_WORD if has_complement else s.AS_NAME, mention.core_word)
        return 2
    keys[1] = joined(s.AS_FIRST_WORD, tokens[start].word)
    if start < mention.head < mention.core:
        keys[2] = joined(s.AS_FIRST_WORD, mention.head_word)
        keys[3] = joined(s.AS_LAST_WORD, mention.core_word)
        return 4
    keys[2] = joined(s.AS_LAST_WORD, mention.core_word)
    return 3


cdef inline int context_keys(const Mention* mention, u64* keys) noexcept nogil:
    cdef bint is_passive = mention.deprel == <u32>hash_bytes(<const u8*>b"nsubj:pass", 10)
    if mention.role == c.OBJECT or is_passive:
        keys[0] = joined(s.AS_VERB_OF_OBJECT, mention.governor_lemma)
    elif mention.role == c.SUBJECT:
        keys[0] = joined(s.AS_VERB_OF_SUBJECT, mention.governor_lemma)
    elif mention.role == c.POSSESSOR:
        keys[0] = joined(s.AS_POSSESSION, mention.governor_lemma)
    elif mention.form == c.NAME and mention.preposition:
        keys[0] = joined(s.AS_PREPOSITION, mention.preposition)
        keys[1] = joined(s.AS_PREPOSITION, mention.preposition + mixed(mention.governor_lemma))
        return 2
    else:
        return 0
    return 1
