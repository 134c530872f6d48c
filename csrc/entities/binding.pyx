"""Binding theory on a dependency parse: a reflexive is bound in its clause, and nothing else is.

A clause without a subject takes that of its controller, or of the verb that it is coordinated with.
"""

from corefx._core.entities.lists cimport (
    FREE_PREPOSITION, EQUATES, RELATIVE_PRONOUN, SUBJECT_CONTROL
)
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport Token

from corefx._core.document.lexicon import string_hash

cdef enum:
    MAX_CLIMBS = 5
    MAX_DEPTH = 32  # of mentions within mentions


cdef unsigned int relation(str name):
    return string_hash(name) & 0xFFFFFFFF


cdef unsigned int XCOMP = relation("xcomp"), ADVCL = relation("advcl"), ACL = relation("acl")
cdef unsigned int RELATIVE = relation("acl:relcl")


cdef int bind(Mention* mentions, i32 count, TokenFacts facts, EntityWords words,
              Arena scratch) except -1 nogil:
    # The ordinals of the widest and of the narrowest mention that each token heads, or 0.
    cdef i32* widest = <i32*>scratch.filled((facts.size + 1) * sizeof(i32), 0) + 1
    cdef i32* narrowest = <i32*>scratch.filled((facts.size + 1) * sizeof(i32), 0) + 1
    cdef i32[MAX_DEPTH] open_mentions
    cdef i32 index, depth = 0
    cdef Mention* mention
    for index in range(count):
        widest[mentions[index].head] = widest[mentions[index].head] or index + 1
        narrowest[mentions[index].head] = index + 1
    for index in range(count):
        mention = &mentions[index]
        while depth and mentions[open_mentions[depth - 1]].end < mention.end:
            depth -= 1
        if depth and is_proper_part(mention, &mentions[open_mentions[depth - 1]]):
            mention.identity.container = open_mentions[depth - 1] + 1
        depth = min(depth, MAX_DEPTH - 1)
        open_mentions[depth] = index
        depth += 1
        if mention.is_reflexive:
            if c.HE <= mention.form <= c.THEY:
                mention.identity.binder_at = find_binder(mention, facts, words) + 1
        elif mention.role == c.CONJUNCT and narrowest[mention.governor]:
            part_conjuncts(mention, &mentions[narrowest[mention.governor] - 1])
        elif widest[mention.head] == index + 1 and is_object(mention, facts, words):
            part_arguments(mention, facts, words, widest)
        if widest[mention.head] == index + 1 and not mention.identity.coargument:
            mention.identity.coargument = widest[commanding_subject(mention, facts, words)]
    return 0


cdef inline bint is_proper_part(const Mention* inner, const Mention* outer) noexcept nogil:
    # A pronoun may be its container ("a man with his dog") unless it owns it or is a conjunct.
    if inner.head == outer.head:
        return outer.is_coordinated and not inner.is_coordinated
    if inner.role == c.APPOSITION or inner.role == c.FLAT or outer.kind == c.NAME_KIND:
        return inner.role == c.POSSESSOR and inner.governor == outer.head
    if inner.governor != outer.head:
        return False
    return inner.role == c.POSSESSOR or inner.role == c.CONJUNCT or (
        not inner.pronoun and inner.role == c.NOUN_MODIFIER and inner.kind != c.NAME_KIND)


cdef inline void part_conjuncts(Mention* later, const Mention* first) noexcept nogil:
    # "A poet and painter" is one person.
    if not first.is_coordinated and not first.described_at and not first.apposed_at and (
            later.key != first.key or later.kind == c.NOUN_KIND) and (
            later.form <= c.THEY or later.form == c.NAME or later.determiner or later.possessor):
        later.identity.conjunct = first.ordinal


cdef inline bint is_object(const Mention* mention, TokenFacts facts,
                           EntityWords words) noexcept nogil:
    if mention.kind == c.OTHER_KIND or facts.tokens[mention.governor].word_class == c.NOUN:
        return False
    if mention.role == c.OBJECT:
        return True
    cdef i32 preposition = facts.tokens[mention.head].children[<int>c.CASE]
    return mention.role == c.OBLIQUE and preposition >= 0 and not (
        words.of_word(facts, preposition).usage & FREE_PREPOSITION)


cdef void part_arguments(Mention* mention, TokenFacts facts, EntityWords words,
                         const i32* widest) noexcept nogil:
    cdef const Token* verb = &facts.tokens[mention.governor]
    cdef i32 subject = logical_subject(mention.governor, facts, words, False)
    cdef i32 first_object = verb.children[<int>c.OBJECT]
    # "She became a judge" equates its arguments.
    if mention.role == c.OBJECT and not mention.pronoun and (
            words.of_lemma(facts, mention.governor).usage & EQUATES):
        return
    if subject != mention.head:
        mention.identity.coargument = widest[subject]
    if first_object != mention.head and facts.tokens[first_object].word != mention.head_word:
        mention.identity.other_object = widest[first_object]


cdef i32 commanding_subject(const Mention* mention, TokenFacts facts,
                            EntityWords words) noexcept nogil:
    # Principle C: a name or a description is never the subject that stands above it. Or -1.
    cdef i32 token = mention.head, subject
    cdef const Token* own
    if not c.NAME <= mention.form <= c.INDEFINITE or mention.speech.is_quoted:
        return -1
    own = &facts.tokens[token]
    if mention.has_copula and own.children[<int>c.CASE] >= 0 and not (
            words.of_word(facts, own.children[<int>c.CASE]).usage & EQUATES):
        # "Ada is with her daughter" says where she is, not who.
        subject = own.children[<int>c.SUBJECT]
        return subject if subject < mention.start else -1
    for _ in range(MAX_CLIMBS):
        own = &facts.tokens[token]
        if own.role not in (c.SUBJECT, c.OBJECT, c.OBLIQUE, c.COMPLEMENT, c.NOUN_MODIFIER) or (
                own.children[<int>c.COPULA] >= 0 or token == mention.head and mention.described_at
                or words.of_word(facts, own.children[<int>c.CASE]).usage & EQUATES
                or own.role != c.OBLIQUE and words.of_lemma(facts, own.parent).usage & EQUATES):
            break
        subject = logical_subject(own.parent, facts, words, False)
        if 0 <= subject < mention.start and subject != token:
            return subject if facts.tokens[own.parent].children[<int>c.COPULA] < 0 else -1
        token = own.parent
    return -1


cdef i32 find_binder(const Mention* mention, TokenFacts facts, EntityWords words) noexcept nogil:
    cdef i32 token = mention.governor, subject
    cdef const Token* governor = &facts.tokens[token]
    if token < 0:
        return -1
    # "The mayor herself".
    if 0 < mention.start - token <= 3 and not mention.preposition and (
            governor.word_class == c.PROPN or governor.word_class == c.PRON
            or governor.word_class == c.NOUN and governor.children[<int>c.SUBJECT] < 0):
        if governor.role == c.SUBJECT:
            return token
    for _ in range(MAX_CLIMBS):
        subject = logical_subject(token, facts, words, True)
        if subject >= 0 and subject != mention.head:
            return subject
        token = facts.tokens[token].parent
    return -1


cdef i32 logical_subject(i32 verb, TokenFacts facts, EntityWords words,
                         bint guesses) noexcept nogil:
    # Or -1. An adverbial clause's subject is usually the main clause's, but only usually.
    cdef const Token* own
    cdef const Token* above
    cdef i32 subject
    for _ in range(MAX_CLIMBS):
        own = &facts.tokens[verb]
        above = &facts.tokens[own.parent]
        subject = own.children[<int>c.SUBJECT]
        if subject >= 0:
            if own.deprel == RELATIVE and words.of_word(facts, subject).usage & RELATIVE_PRONOUN:
                return own.parent
            return subject
        if own.deprel == ACL and guesses:
            return own.parent
        if own.deprel == XCOMP and above.children[<int>c.OBJECT] >= 0 and not (
                words.of_lemma(facts, own.parent).usage & SUBJECT_CONTROL):
            return above.children[<int>c.OBJECT]
        if not (own.deprel == XCOMP or own.role == c.CONJUNCT or guesses and own.deprel == ADVCL):
            return -1
        verb = own.parent
    return -1
