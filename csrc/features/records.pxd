# A document's mentions are a matrix of int64, a row each, that starts with one Mention record.
# An attribute is an offset in the row, so kernels treat built-in and added attributes alike.

from corefx._core.base.hashing cimport scramble
from corefx._core.base.types cimport i8, i64, u32, u64


cdef enum:
    BAG_ROOM = 8
    DIMENSIONS = 48


cdef struct Bag:
    # A small set of words.
    u32[BAG_ROOM] words
    u64 signature       # one bit a word: bags with no common bit share no word
    i64 size


cdef struct Vector:
    i8[DIMENSIONS] axes     # of length 127, or all zero


cdef struct Mention:
    # 0 means "unknown" or "none". Words and tags are hashes of folded strings. Names that end
    # in _at hold a token index plus one. Counts and distances come in ever coarser buckets.
    i64 index, ordinal, start, end, head, head_at
    i64 core            # the head token, or the last word of a name
    i64 head_word, head_lemma, core_word, core_lemma, ending, shape, upos, xpos
    i64 first_word, first_tag, determiner, possessor, compound, modifier
    i64 first_name, last_name   # of a name with several words
    i64 name_shape      # its length, and whether a title or the like comes first
    i64 is_coordinated, length, tail_length
    i64 form, kind, is_pronoun, pronoun, number, gender, person, is_possessive, is_reflexive
    # Its place in the sentence and the parse
    i64 sentence, role, deprel, governor, governor_at, governor_lemma
    i64 governor_deprel, apposed_at, clause_subject_at, has_copula, preposition
    i64 described_at    # the subject or object that it is the predicate of
    i64 previous_word, next_word, next_tag
    i64 place_in_document, document_size, is_nested, subjects_so_far
    # Hashes of all its words, and of some of them
    i64 text, content, phrase, modifiers, names, numbers, initials, acronym, noun, noun_stem
    # Speakers
    i64 has_speaker, is_quoted, reporter_at, actor_at, exchange, voice
    i64 part            # in the talk: speaker, listener, the one addressed...; and whether quoted
    i64 side            # 1 or 2 for a quoted "I" or "you", if two people speak in turn
    i64 participant     # whom "I" or "you" stands for
    i64 voiced_pronoun  # a pronoun with, for "I", "we" and "you", the voice that says it
    # How its key (noun, voiced pronoun or text) recurs
    i64 key, key_last_seen, key_before, key_after, key_previous
    i64 subject_key     # the key of its clause's subject
    i64 awaited_key     # the same, if that subject is still to come: "In her youth, Ada..."
    i64 awaits_subject
    i64 owner_key       # the key of its possessor, or of the noun after "of"
    i64 times_subject   # of its key, so far
    # From word knowledge
    i64 coarse_class, middle_class, fine_class, head_class, governor_class, likely_gender
    i64 referent        # its pronoun, or what it seems to be: a man, someone, things...
    i64 sure_gender     # of a referent that is a man or a woman
    i64 noun_gender     # the likely gender of a noun or name
    i64 namesakes       # how many of those before it have its likely gender, plus one
    i64 he_level, she_level, it_level, they_level     # of affinity to each pronoun
    # From the entity-type classifier; sort is type and number together
    i64 type, sort, noun_sort
    Bag words, stems, phrase_words, modifier_words, name_words, heads, participant_names
    Vector core_vector, type_vector


cdef inline void put_in_bag(Bag* bag, i64 value) noexcept nogil:
    # Zero, a repeat and whatever does not fit are left out.
    cdef u32 word = <u32>scramble(value)
    cdef u64 bit = 1ULL << (word >> 26)
    cdef i64 place
    if value == 0 or bag.size == BAG_ROOM:
        return
    if bag.signature & bit:
        for place in range(bag.size):
            if bag.words[place] == word:
                return
    bag.words[bag.size] = word
    bag.signature |= bit
    bag.size += 1
