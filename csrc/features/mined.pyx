"""The attributes that come from mined word knowledge.

Semantic classes are inferred by naive Bayes: the weights of a mention's usages add up to log-odds.
"""

cimport cython
from libc.math cimport sqrtf
from libc.string cimport memcpy

from corefx._core.base.hashing cimport hash_bytes, scramble
from corefx._core.base.prefetch cimport prefetch
from corefx._core.base.types cimport i32, u32
from corefx._core.document.lexicon cimport Entry, Lexicon
from corefx._core.features.mined_descriptions cimport add_described
from corefx._core.features.mined_usages cimport (
    MAX_CONTEXT_KEYS, MAX_NAME_KEYS, context_keys, is_common_noun, name_keys, name_start
)
from corefx._core.features.records cimport plain_referent
from corefx._core.features.shapes cimport DIMENSIONS, Vector
from corefx._core.knowledge cimport semantics as s
from corefx._core.knowledge.semantics cimport CLASS_ROOM, joined
from corefx._core.text cimport categories as c

import numpy as np


cdef enum:
    # One bit of evidence, in the steps of WordKnowledge.traits.
    GENDER_MARGIN = 24
    # Surnames lean to "he" in mined text, though less than men's first names do.
    SURNAME_MARGIN = 45
    # How many mentions back a short name looks for its full form.
    NAME_REACH = 24
    MAX_STEPS = 255
    # The axis of a class with a probability of 0.6.
    SURE_ROOT = 98
    # In bytes, of the parts of a compound noun.
    MIN_MODIFIER = 3
    MIN_COMPOUND_HEAD = 5
    MAX_COMPOUND = 24

cdef enum Fact:
    GENDER
    GIVENNESS
    NAMING

cdef enum PersonLevel:
    SURE_THING = 1
    LIKELY_THING
    LIKELY_PERSON = 5
    SURE_PERSON = 7

cdef float[6] PERSON_EDGES = [0.01, 0.08, 0.3, 0.6, 0.85, 0.96]
# The root of the odds of a class that is so many steps behind the best.
cdef float[MAX_STEPS + 1] ROOTS
ROOTS[:] = [2.0 ** (-steps / 16) for steps in range(MAX_STEPS + 1)]


@cython.final
cdef class KnownWords:
    """A WordKnowledge, indexed for the kernels."""

    def __init__(self, words):
        self.index = KeyIndex(words.hashes)
        self.vectors = words.vectors
        self.traits = words.traits
        self.classes = words.classes
        if self.vectors.shape[1] != DIMENSIONS:
            raise ValueError(f"word vectors must have {DIMENSIONS} dimensions")
        self.has_semantics = words.semantics is not None
        if self.has_semantics:
            self.usages = scrambled_index(words.semantics.keys)
            self.descriptions = scrambled_index(words.semantics.descriptions)
            self.nicknames = scrambled_index(words.semantics.nicknames)
            self.weights = words.semantics.weights
            self.facts = words.semantics.facts

    cdef bint is_nickname(self, u64 nickname, u64 given_name) noexcept nogil:
        cdef u64 key = scramble(joined(<u32>nickname, <u32>given_name))
        return self.has_semantics and self.nicknames.find(key) != 0

    cdef bint is_given_name(self, u64 word) noexcept nogil:
        return self.has_semantics and first_word_fact(self, <u32>word, GIVENNESS) != 0

    cdef int given_name_gender(self, u64 word) noexcept nogil:
        return first_word_fact(self, <u32>word, GENDER) if self.has_semantics else 0


cdef KeyIndex scrambled_index(const u64[::1] keys):
    cdef u64[::1] scrambled = np.empty(keys.shape[0], dtype=np.uint64)
    cdef Py_ssize_t row
    for row in range(keys.shape[0]):
        scrambled[row] = scramble(keys[row])
    return KeyIndex(scrambled)


cdef inline i32 usage_row(KnownWords known, u64 key) noexcept nogil:
    return known.usages.find(scramble(key))


cdef inline int first_word_fact(KnownWords known, u32 word, Fact fact) noexcept nogil:
    return known.facts[usage_row(known, joined(s.AS_FIRST_WORD, word)), <int>fact]


cdef inline i32 word_row(KnownWords known, TokenFacts facts, i32 token) noexcept nogil:
    return known.index.find(facts.strings[facts.tokens[token].form_id].folded)


cdef void prefetch_knowledge(const Mention* mention, TokenFacts facts, KnownWords known,
                             bint has_slots) noexcept nogil:
    cdef u64[MAX_CONTEXT_KEYS + MAX_NAME_KEYS] keys
    cdef i32[3] tokens = [mention.head, mention.core, mention.governor]
    cdef i32 place, row, count = 0
    cdef u64 key
    for place in range(3):
        key = facts.strings[facts.tokens[tokens[place]].form_id].folded
        if not has_slots:
            prefetch(known.index.home(key))
            continue
        row = known.index.home(key).row
        prefetch(&known.classes[row, 0])
        if place == 0:
            prefetch(&known.traits[row, 0])
        elif place == 1:
            prefetch(&known.vectors[row, 0])
            prefetch(&known.vectors[row, DIMENSIONS - 1])
    if known.has_semantics:
        count = context_keys(mention, keys)
        keys[count] = joined(s.AS_NOUN, mention.core_lemma)
        count += name_keys(mention, facts, &keys[count]) if mention.form == c.NAME else 1
    for place in range(count):
        key = scramble(keys[place])
        if has_slots:
            row = known.usages.home(key).row
            prefetch(&known.weights[row, 0])
            prefetch(&known.facts[row, 0])
        else:
            prefetch(known.usages.home(key))


cdef void add_knowledge(Mention* mention, TokenFacts facts, KnownWords known) noexcept nogil:
    cdef i32 head = word_row(known, facts, mention.head)
    cdef i32 core = word_row(known, facts, mention.core)
    cdef i32 governor = word_row(known, facts, mention.governor)
    # The head of "Ada Lovelace" is the first name, which tells the gender.
    cdef int he = known.traits[head, 0], she = known.traits[head, 1], it = known.traits[head, 2]
    mention.mined.coarse_class = known.classes[core, 0]
    mention.mined.middle_class = known.classes[core, 1]
    mention.mined.fine_class = known.classes[core, 2]
    mention.mined.head_class = known.classes[head, 1]
    mention.mined.governor_class = known.classes[governor, 1]
    memcpy(&mention.mined.core_vector, &known.vectors[core, 0], sizeof(Vector))
    if known.has_semantics:
        add_semantics(mention, facts, known)
        if not (mention.likely_gender or mention.is_pronoun):
            # Most people in mined text are men, which says nothing of this surname or trade.
            he = she = (he + she) // 2
    else:
        add_referent_by_traits(mention, head != 0, he, she, it)
    mention.mined.he_level = (he + 128) >> 4
    mention.mined.she_level = (she + 128) >> 4
    mention.mined.it_level = (it + 128) >> 4
    mention.mined.they_level = (known.traits[head, 3] + 128) >> 4


cdef void add_referent_by_traits(Mention* mention, bint is_known, int he, int she,
                                 int it) noexcept nogil:
    if mention.form == c.NAME and not mention.gender:
        mention.likely_gender = (c.MALE if he > max(she, it) + GENDER_MARGIN
                                 else c.FEMALE if she > max(he, it) + GENDER_MARGIN else 0)
    if is_known and plain_referent(mention) == c.UNKNOWN_NAME:
        mention.referent = (c.NAMED_THING if it > max(he, she)
                            else c.WOMAN if she > he + GENDER_MARGIN
                            else c.MAN if he > she + SURNAME_MARGIN else c.NAMED_PERSON)
    elif plain_referent(mention) == c.THING and max(he, she) > it:
        mention.referent = c.PERSON


cdef void add_semantics(Mention* mention, TokenFacts facts, KnownWords known) noexcept nogil:
    cdef i32[CLASS_ROOM] odds
    cdef u64[MAX_CONTEXT_KEYS] keys
    cdef int place, count = context_keys(mention, keys)
    for place in range(CLASS_ROOM):
        odds[place] = 0
    for place in range(count):
        add_weights(odds, known, usage_row(known, keys[place]))
    if mention.form == c.NAME:
        add_name(mention, facts, known, odds)
    elif is_common_noun(mention):
        add_noun(mention, facts, known, odds)
        add_described(mention, facts, known.descriptions)
    elif mention.is_pronoun:
        add_weights(odds, known, usage_row(known, joined(s.AS_SHAPE, 0)))
        add_classes(mention, odds)
        if mention.form in (c.I, c.YOU, c.HE, c.SHE, c.IT):
            mention.mined.pronoun_animacy = s.INANIMATE if mention.form == c.IT else s.ANIMATE


cdef inline void add_weights(i32* odds, KnownWords known, i32 row) noexcept nogil:
    cdef const i8* weights = &known.weights[row, 0]
    cdef int place
    for place in range(CLASS_ROOM):
        odds[place] += weights[place]


cdef void add_classes(Mention* mention, const i32* odds) noexcept nogil:
    # A softmax.
    cdef float[CLASS_ROOM] roots
    cdef float total = 0, scale
    cdef int each, best = s.HUMAN
    for each in range(s.HUMAN, s.OTHER_CLASS + 1):
        best = each if odds[each] > odds[best] else best
    for each in range(s.HUMAN, s.OTHER_CLASS + 1):
        roots[each] = ROOTS[min(odds[best] - odds[each], <int>MAX_STEPS)]
        total += roots[each] * roots[each]
    scale = 127 / sqrtf(total)
    for each in range(s.HUMAN, s.OTHER_CLASS + 1):
        mention.mined.class_vector.axes[each] = <i8>(scale * roots[each])
    mention.mined.semantic_class = best
    mention.mined.person_level = SURE_THING
    for each in range(6):
        mention.mined.person_level += (
            roots[<int>s.HUMAN] * roots[<int>s.HUMAN] > PERSON_EDGES[each] * total)


cdef inline int animacy(const Mention* mention, int doubt) noexcept nogil:
    # `doubt` is in person levels. An animal may be "he" or "it", and a named ship "she".
    cdef int kind = mention.mined.semantic_class
    cdef bint is_animal = (kind == s.ORGANISM
                           and mention.mined.class_vector.axes[kind] > SURE_ROOT * doubt)
    if mention.is_coordinated or is_animal:
        return 0
    if mention.mined.person_level >= SURE_PERSON - doubt:
        return s.ANIMATE
    if mention.mined.person_level <= SURE_THING + doubt and not mention.gender:
        return 0 if kind == s.VEHICLE and mention.form == c.NAME else s.INANIMATE
    return 0


cdef i32 compound_head(KnownWords known, TokenFacts facts, i32 token) noexcept nogil:
    # The row of the longest noun that a word ends in: a "lighthousekeeper" is a "housekeeper".
    cdef Entry entry = (<Lexicon>facts.lexicon).entries[facts.tokens[token].lemma_id]
    cdef const u8* text = (<Lexicon>facts.lexicon).text + entry.offset
    cdef Py_ssize_t length = entry.length, start
    cdef i32 row
    if length > MAX_COMPOUND:
        return 0
    for start in range(MIN_MODIFIER, length - MIN_COMPOUND_HEAD + 1):
        row = usage_row(known, joined(s.AS_NOUN, <u32>hash_bytes(text + start, length - start)))
        if row:
            return row
    return 0


cdef void add_noun(Mention* mention, TokenFacts facts, KnownWords known, i32* odds) noexcept nogil:
    cdef i32 row = usage_row(known, joined(s.AS_NOUN, mention.core_lemma))
    # A word without a class is too rare for its own row to be trusted over its head's.
    cdef i32 prior = 0 if mention.mined.fine_class else compound_head(known, facts, mention.core)
    cdef bint is_own = row and not prior
    prior = prior or row or usage_row(known, joined(s.AS_ENDING, mention.ending))
    if not prior:
        return
    add_weights(odds, known, prior)
    add_classes(mention, odds)
    mention.mined.animacy = animacy(mention, 0) if is_own else 0
    # Many a noun for a person also names a tool, so a likely person is not enough.
    mention.mined.likely_animacy = animacy(mention, mention.mined.person_level < LIKELY_PERSON)
    mention.mined.naming_level = known.facts[row or prior, <int>NAMING]
    if mention.number != c.PLURAL:
        mention.likely_gender = mention.gender or known.facts[row, <int>GENDER]
    if plain_referent(mention) == c.THING and mention.mined.person_level >= LIKELY_PERSON:
        mention.referent = c.PERSON


cdef void add_name(Mention* mention, TokenFacts facts, KnownWords known, i32* odds) noexcept nogil:
    cdef u64[MAX_NAME_KEYS] keys
    cdef int place, count = name_keys(mention, facts, keys), level
    cdef i32 row, n_known = 0
    cdef const Mention* full = full_name(mention) if count == 2 else NULL
    if full != NULL:
        mention.mined.class_vector = full.mined.class_vector
        mention.mined.semantic_class = full.mined.semantic_class
        mention.mined.person_level = full.mined.person_level
        mention.mined.animacy = 0 if mention.is_coordinated else full.mined.animacy
        if mention.core_word == full.first_name:
            mention.mined.name_gender = full.mined.name_gender
    else:
        for place in range(count):
            row = usage_row(known, keys[place])
            n_known += place and row
            add_weights(odds, known, row)
        add_classes(mention, odds)
        mention.mined.animacy = animacy(mention, 0) if n_known else 0
        add_given_name(mention, facts, known)
    level = mention.mined.person_level
    mention.mined.likely_animacy = animacy(mention, 1)
    if count == 2 and mention.determiner and level >= LIKELY_PERSON:
        # "The Dane" and "the Bishop" describe someone, though they are spelled as names.
        row = usage_row(known, joined(s.AS_NOUN, mention.core_lemma))
        mention.mined.naming_level = max(known.facts[row, <int>NAMING], 2)
        add_described(mention, facts, known.descriptions)
    mention.likely_gender = mention.gender or mention.mined.name_gender
    if plain_referent(mention) == c.UNKNOWN_NAME:
        mention.referent = (c.MAN if mention.likely_gender == c.MALE
                            else c.WOMAN if mention.likely_gender == c.FEMALE
                            else c.NAMED_PERSON if level >= LIKELY_PERSON
                            else c.NAMED_THING if level <= LIKELY_THING else c.UNKNOWN_NAME)


cdef const Mention* full_name(const Mention* mention) noexcept nogil:
    # The nearest longer name that a name of one word may be short for.
    cdef const Mention* earlier
    cdef i32 back
    if mention.determiner:
        return NULL
    for back in range(1, min(mention.index, <i32>NAME_REACH) + 1):
        earlier = mention - back
        if earlier.form == c.NAME and earlier.mined.animacy == s.ANIMATE and earlier.first_name:
            if mention.core_word in (earlier.first_name, earlier.last_name):
                return earlier
    return NULL


cdef void add_given_name(Mention* mention, TokenFacts facts, KnownWords known) noexcept nogil:
    cdef i32 start = name_start(mention, facts.tokens)
    cdef i32 given = mention.head if mention.first_name else start
    cdef i32 row = usage_row(known, joined(s.AS_FIRST_WORD, facts.tokens[given].word))
    cdef int givenness = known.facts[row, <int>GIVENNESS]
    if givenness and mention.mined.animacy == s.INANIMATE and not mention.determiner:
        # "Florence" and "Alice Park" may be people, however seldom.
        mention.mined.animacy = 0
    # A name of one word may be a surname.
    if mention.mined.person_level > LIKELY_THING + 1 and not mention.is_coordinated:
        if given < mention.core or givenness == s.ONLY_GIVEN:
            mention.mined.name_gender = known.facts[row, <int>GENDER]
