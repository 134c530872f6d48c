"""Which recent name or noun a definite description such as "the company" takes up.

Luce's choice rule: each candidate's weight is its semantic fit times its salience, and "something
new" has a weight too. The weights are set, on GUM's training set, which has too few such links
to learn them from.
"""

from corefx._core.base.hashing cimport scramble
from corefx._core.base.types cimport i8, i32
from corefx._core.features.shapes cimport DIMENSIONS
from corefx._core.knowledge cimport semantics as s
from corefx._core.knowledge.semantics cimport CLASS_ROOM, joined
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport Token


cdef enum:
    MAYBE_PERSON = 5    # a person_level
    MAX_MENTIONS_BACK = 32
    MAX_SENTENCES_BACK = 3
    # How far after a description the rest of its clause is read.
    MAX_TOKENS_AHEAD = 12

cdef float UNIT = 127 * 127
cdef float[MAX_SENTENCES_BACK + 1] BY_SENTENCE_GAP = [0.5, 1, 0.5, 0.25]
# The weight of "something new", by how often the noun describes names.
cdef float[4] THING_NOVELTY = [4.0, 2.5, 0.35, 0.1]
cdef float[4] PERSON_NOVELTY = [4.0, 1.8, 0.6, 0.25]


cdef void add_described(Mention* mention, TokenFacts facts, KeyIndex descriptions) noexcept nogil:
    cdef const Mention* earlier
    cdef const Mention* best = NULL
    cdef float weight, best_weight = 0, rival_weight = 0, share
    cdef i32 back
    if not is_description(mention) or has_own_name(mention, facts):
        return
    for back in range(1, min(mention.index, <i32>MAX_MENTIONS_BACK) + 1):
        earlier = mention - back
        if mention.sentence - earlier.sentence > MAX_SENTENCES_BACK:
            break
        if earlier.noun == mention.noun and earlier.kind == c.NOUN_KIND:
            # A repeated noun is the better antecedent, and needs no knowledge.
            return
        if not is_candidate(earlier, mention):
            continue
        weight = fit(earlier, mention, descriptions) * salience(earlier, mention)
        if weight <= rival_weight or is_named_again(earlier, mention, facts):
            continue
        if best != NULL and best.noun != earlier.noun:
            rival_weight = min(weight, best_weight)
        if weight > best_weight:
            best = earlier
            best_weight = weight
    share = best_weight / (best_weight + rival_weight / 2 + novelty(mention, facts))
    if best != NULL and is_guessed_trade(best, mention, descriptions):
        share = min(share, 0.5)
    mention.mined.description_level = (share > 0.15) + (share > 0.3) + (share > 0.5)
    if mention.mined.description_level:
        mention.mined.described = best.ordinal
    if mention.mined.description_level == 3:
        mention.mined.surely_described = best.ordinal
    if mention.mined.semantic_class == s.HUMAN and mention.form == c.DEFINITE:
        if mention.mined.description_level < 2:
            mention.mined.excluded_kind = c.NAME_KIND
        else:
            mention.mined.described_person = best.ordinal


cdef inline bint is_guessed_trade(const Mention* earlier, const Mention* later,
                                  KeyIndex descriptions) noexcept nogil:
    # Any person fits "the driver", who is as likely someone new.
    return earlier.mined.semantic_class == later.mined.semantic_class == s.HUMAN and (
        later.mined.naming_level < 3 and fit(earlier, later, descriptions) <= 1)


cdef inline bint has_own_name(const Mention* mention, TokenFacts facts) noexcept nogil:
    # "The Paper division" is not just any division.
    cdef const Token* before = &facts.tokens[mention.head - 1]
    return (mention.form == c.DEFINITE and mention.head > mention.start + 1
            and before.word_class != c.ADJ and facts.strings[before.form_id].initial != 0)


cdef inline bint is_description(const Mention* mention) noexcept nogil:
    # "The mayor of Leeds" and "her mayor" say by themselves who is meant.
    cdef bint has_tail = mention.end > mention.core + 1 + (mention.role == c.POSSESSOR)
    return (mention.form in (c.DEFINITE, c.NAME) and mention.number != c.PLURAL
            and mention.mined.semantic_class
            and not (has_tail or mention.possessor or mention.apposed_at or mention.has_copula))


cdef inline bint is_candidate(const Mention* earlier, const Mention* later) noexcept nogil:
    if earlier.kind != c.NAME_KIND and (earlier.kind != c.NOUN_KIND or earlier.number == c.PLURAL):
        return False
    if earlier.is_coordinated or earlier.end > later.start:
        return False
    if earlier.likely_gender and later.likely_gender not in (0, earlier.likely_gender):
        return False
    # Two phrases of one clause are two things.
    return earlier.governor != later.governor and earlier.head_at != later.clause_subject_at


cdef inline float fit(const Mention* earlier, const Mention* later,
                      KeyIndex descriptions) noexcept nogil:
    cdef const i8* first = earlier.mined.class_vector.axes
    cdef const i8* second = later.mined.class_vector.axes
    cdef float overlap = cosine(first, second, CLASS_ROOM)
    cdef float likeness = max(
        cosine(earlier.mined.core_vector.axes, later.mined.core_vector.axes, DIMENSIONS) - 0.3, 0)
    cdef bint is_person = later.mined.semantic_class == s.HUMAN
    cdef bint is_attested = descriptions.find(
        scramble(joined(earlier.core_lemma, later.core_lemma))) != 0
    if later.mined.semantic_class == s.OTHER_CLASS:
        # So wide a class says nothing.
        return is_attested and earlier.kind == c.NAME_KIND
    if earlier.mined.semantic_class == s.HUMAN and later.mined.person_level <= MAYBE_PERSON:
        # Many a noun for a person also names a thing.
        return 0
    if later.mined.animacy != s.ANIMATE:
        # A "maker" or an "operator" is often a company.
        overlap += first[<int>s.ORGANIZATION] * second[<int>s.HUMAN] / (2 * UNIT)
    overlap *= overlap
    if earlier.kind == c.NOUN_KIND:
        return overlap * (1 if is_attested else 0.1 if is_person else 0.05 + likeness / 2)
    if later.core_lemma in (earlier.core_lemma, earlier.compound):
        return 5
    if is_attested:
        return 2.5 * max(overlap, 0.4)
    if later.mined.animacy == s.ANIMATE and earlier.mined.semantic_class != s.HUMAN:
        return 0.2 * overlap
    if is_person and not earlier.first_name and earlier.mined.semantic_class == s.HUMAN:
        # News says "the actor" of someone it has named in full; a story's "doctor" is new.
        return overlap * (0.5 if later.mined.naming_level == 3 else 0.2)
    return overlap if is_person else overlap + likeness * likeness


cdef inline float cosine(const i8* first, const i8* second, int size) noexcept nogil:
    cdef i32 dot = 0, axis
    for axis in range(size):
        dot += first[axis] * second[axis]
    return dot / UNIT


cdef inline float salience(const Mention* earlier, const Mention* later) noexcept nogil:
    cdef float by_role = (1.6 if earlier.role == c.SUBJECT
                          else 0.4 if earlier.role == c.COMPOUND else 0.8)
    return by_role * BY_SENTENCE_GAP[max(later.sentence - earlier.sentence, 0)]


cdef inline bint is_named_again(const Mention* earlier, const Mention* later,
                                TokenFacts facts) noexcept nogil:
    # "The judge fined Okafor": whoever the judge is, it is not Okafor.
    cdef const Token* token
    cdef i32 index
    for index in range(later.end, min(later.end + MAX_TOKENS_AHEAD, facts.size)):
        token = &facts.tokens[index]
        if token.sentence != later.sentence:
            break
        if token.word_class == c.PROPN and token.word in (earlier.core_word, earlier.head_word):
            return True
    return False


cdef inline float novelty(const Mention* mention, TokenFacts facts) noexcept nogil:
    cdef i32 patient = facts.tokens[mention.governor].children[<int>c.OBJECT]
    cdef int pronoun = facts.strings[facts.tokens[patient].form_id].listed.pronoun
    cdef bint is_person = mention.mined.semantic_class == s.HUMAN
    # Someone's age is given only once they are known: "the 30-year-old".
    cdef int level = 3 if is_person and mention.numbers else mention.mined.naming_level
    cdef float weight = PERSON_NOVELTY[level] if is_person else THING_NOVELTY[level]
    if mention.role != c.SUBJECT and mention.role != c.POSSESSOR:
        weight *= 6 if is_person else 2
    if (mention.compound or mention.modifier) and not mention.numbers:
        weight *= 2
    if mention.sentence > MAX_SENTENCES_BACK:
        # Its antecedent may lie further back than the search went.
        weight *= 2
    elif level > 1 or not is_person:
        weight /= 2
    if is_person and c.HE <= pronoun <= c.SHE:
        # "The judge fined him."
        weight *= 10
    return weight
