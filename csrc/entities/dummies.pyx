"""Pleonastic "it": of weather, time and distance, and for a clause that is put off.

A parser labels some as expletives. The patterns find more, by words where the parse may be wrong.
"""

from corefx._core.base.types cimport i32, u32
from corefx._core.entities.lists cimport (
    CLAUSE_OPENER, CLAUSE_VERB, INFINITIVE_MARK, INFINITIVE_VERB, MEASURE, OBJECT_VERB,
    WEATHER_OR_TIME, WEATHER_VERB
)
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport Token

from corefx._core.document.lexicon import string_hash

cdef enum:
    REACH = 6   # tokens

cdef u32 EXPLETIVE = string_hash("expl") & 0xFFFFFFFF


cdef bint is_dummy(const Mention* mention, TokenFacts facts, EntityWords words) noexcept nogil:
    if mention.form != c.IT or mention.is_possessive or mention.is_reflexive:
        return False
    if mention.governor < 0:
        return False
    # In "how tall is it?", the pronoun is what ends the clause.
    cdef i32 last = max(mention.governor, mention.end - 1)
    if mention.deprel == EXPLETIVE and not is_plain_predicate(mention.governor, last, facts, words):
        return True
    cdef const Token* predicate = &facts.tokens[mention.governor]
    cdef i32 usage = words.of_lemma(facts, mention.governor).usage
    cdef i32 complement = predicate.children[<int>c.COMPLEMENT]
    if mention.role == c.OBJECT:
        return (usage & OBJECT_VERB and facts.tokens[mention.end].word_class == c.ADJ
                and opens_clause(facts, words, mention.end + 1, CLAUSE_OPENER | INFINITIVE_MARK))
    if mention.role != c.SUBJECT and mention.deprel != EXPLETIVE:
        return False
    if usage & WEATHER_VERB or words.of_lemma(facts, complement).usage & WEATHER_VERB:
        return True
    if predicate.children[<int>c.COPULA] < 0:
        if usage & CLAUSE_VERB and opens_clause(facts, words, mention.governor + 1, CLAUSE_OPENER):
            return True
        return usage & INFINITIVE_VERB and has_infinitive(facts, words, mention.governor)
    if usage & WEATHER_OR_TIME and predicate.children[<int>c.CASE] < 0:
        return True
    return predicate.word_class == c.ADJ and opens_clause(
        facts, words, mention.governor + 1, CLAUSE_OPENER) or usage & MEASURE and (
            words.of_word(facts, mention.governor + 1).usage & (WEATHER_OR_TIME | INFINITIVE_MARK))


cdef inline bint is_plain_predicate(i32 token, i32 last, TokenFacts facts,
                                    EntityWords words) noexcept nogil:
    # "It is too tight": an adjective that ends its clause, where a parser's guess is often wrong.
    cdef const Token* after = &facts.tokens[last + 1]
    return facts.tokens[token].word_class == c.ADJ and after.word_class == c.PUNCT and not (
        words.of_lemma(facts, token).usage & (WEATHER_OR_TIME | MEASURE))


cdef inline bint opens_clause(TokenFacts facts, EntityWords words, i32 token,
                              i32 usage) noexcept nogil:
    # At this token, or after a particle: "turns out that".
    if token < facts.size and facts.tokens[token].parent == token - 1 and (
            not facts.tokens[token].word_class):
        token += not words.of_word(facts, token).usage & usage
    return token < facts.size and words.of_word(facts, token).usage & usage


cdef inline bint has_infinitive(TokenFacts facts, EntityWords words, i32 verb) noexcept nogil:
    cdef i32 token
    for token in range(verb + 2, min(verb + REACH, facts.size - 1)):
        if words.of_word(facts, token).usage & INFINITIVE_MARK:
            return facts.tokens[token + 1].word_class == c.VERB
    return False
