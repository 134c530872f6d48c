# Mentions are a matrix of bytes, a row each, that starts with one Mention record. An attribute is
# an offset in the row, so kernels treat built-in and added attributes alike.
#
# Stored models name these fields. A better estimate keeps its name; a new meaning gets a new one.

from corefx._core.base.types cimport i8, i32, u8, u32


cdef enum:
    BAG_ROOM = 8
    DIMENSIONS = 48


cdef struct Bag:
    # A small set of words.
    u32[BAG_ROOM] words     # mixed, and 0 past `size`
    u32 signature           # one bit a word: bags with no common bit share no word
    i32 size


cdef struct Vector:
    i8[DIMENSIONS] axes     # of length 127, or all zero


cdef struct Field:
    # Where a column lies in a row.
    i32 offset
    i32 width               # 1 or 4 bytes


cdef struct Mention:
    # 0 means "unknown" or "none". A u32 is the low half of a folded string's hash, or a sum of
    # those. Positions count from the document's start, and those named *_at are a token plus one.
    # A "bucket" is a count on an ever coarser scale: see COUNT_EDGES.

    # Position
    i32 index
    i32 ordinal             # index + 1
    i32 start
    i32 end
    i32 sentence
    i32 head
    i32 governor            # the head's parent, or -1. The next two follow it in this order.
    i32 grandparent
    i32 great_grandparent
    i32 core                # the head, or the last word of a name
    i32 head_at
    i32 governor_at
    i32 apposed_at          # what it is in apposition to
    i32 clause_subject_at
    i32 described_at        # the subject or object that it is the predicate of
    i32 subjects_so_far

    # Single words and tags
    u32 head_word
    u32 head_lemma
    u32 core_word
    u32 core_lemma
    u32 ending              # the core's last three letters
    u32 upos
    u32 xpos
    u32 deprel
    u32 first_word
    u32 first_tag
    u32 determiner
    u32 possessor
    u32 compound
    u32 modifier
    u32 first_name          # of a name with several words
    u32 last_name
    u32 governor_lemma
    u32 governor_deprel
    u32 preposition
    u32 previous_word
    u32 next_word
    u32 next_tag

    # Sums over words, in any order
    u32 text                # all but punctuation
    u32 content             # the lemmas of content words
    u32 phrase              # those up to the core
    u32 modifiers           # those before the head
    u32 names               # proper nouns
    u32 numbers
    u32 initials            # the capitals that start its content words
    u32 acronym             # the letters of a core in capitals
    u32 noun                # the core's lemma, unless it is a pronoun
    u32 noun_stem

    # Speakers
    u32 voice               # who says it
    u32 given_voice         # the same, for an unquoted "I" whose speaker is known
    u32 participant         # whom "I", "you" or a vocative stands for
    u32 voiced_pronoun      # a pronoun with, for "I", "we" and "you", the voice that says it
    i32 reporter_at         # the subject of the verb that reports its quotation
    i32 actor_at            # the subject of the narration before its quotation
    i32 addresser_at        # reporter_at, for "you"
    i32 addressable_at      # head_at, for a man or a woman in the third person
    i32 exchange            # the number of quoted turns so far

    # Recurrence
    u32 key                 # its noun, or else its voiced pronoun, or else its text
    u32 subject_key         # the key of its clause's subject
    u32 awaited_key         # the same, if that subject is still to come: "In her youth, Ada..."
    u32 owner_key           # the key of its possessor, or of the noun after "of"
    i32 key_previous        # the ordinal of the last mention with its key

    # Mined word classes
    i32 coarse_class        # of the core
    i32 middle_class
    i32 fine_class
    i32 head_class
    i32 governor_class

    # Categories: see categories.pxd
    u8 form
    u8 kind
    u8 pronoun              # the form of a personal pronoun
    u8 number
    u8 gender               # by grammar and listed words
    u8 likely_gender        # ... and by mined words and earlier namesakes
    u8 noun_gender          # the likely gender of a noun or name
    u8 sure_gender          # of a referent that is a man or a woman
    u8 person
    u8 role
    u8 referent
    u8 part
    u8 side                 # 1 or 2 for a quoted "I" or "you", if two people speak in turn
    u8 shape                # of the core's spelling
    u8 name_shape           # a name's length, and whether a title or the like comes first
    u8 type                 # from the entity-type classifier, from 1
    u8 sort                 # type and number together
    u8 noun_sort            # the same, unless it is a pronoun

    # Flags
    u8 is_pronoun
    u8 is_possessive
    u8 is_reflexive
    u8 is_coordinated
    u8 is_nested
    u8 is_quoted
    u8 has_copula
    u8 has_speaker
    u8 awaits_subject

    # Small counts
    u8 length               # a bucket
    u8 tail_length          # a bucket of the tokens after the core
    u8 place_in_document    # a bucket of `sentence`
    u8 document_size        # a bucket of the number of mentions
    u8 key_last_seen        # a bucket of the mentions since its key
    u8 key_before           # a bucket of the earlier mentions with its key
    u8 key_after
    u8 times_subject        # of its key so far, up to 4
    u8 namesakes            # the earlier nouns of its likely gender, up to 4, plus one
    u8 he_level             # mined affinity to each pronoun, from 0 to 15
    u8 she_level
    u8 it_level
    u8 they_level

    Bag words               # the lemmas of content words
    Bag stems
    Bag phrase_words        # those up to the core
    Bag modifier_words      # those before the head
    Bag name_words          # proper nouns up to the core
    Bag heads               # the lemmas of head and core
    Bag participant_names

    Vector core_vector      # mined
    Vector type_vector      # the roots of its types' probabilities


cdef inline i32 value_of(const u8* row, Field field) noexcept nogil:
    return row[field.offset] if field.width == 1 else (<const i32*>(row + field.offset))[0]


cdef inline u32 mixed(u32 value) noexcept nogil:
    # One to one, and 0 only for 0.
    value *= 0x9E3779B1U
    return value ^ value >> 15


cdef inline void put_in_bag(Bag* bag, u32 value) noexcept nogil:
    # Zero, a repeat and whatever does not fit are left out.
    cdef u32 word = mixed(value), bit = 1U << (word >> 27)
    cdef i32 place
    if value == 0 or bag.size == BAG_ROOM:
        return
    if bag.signature & bit:
        for place in range(bag.size):
            if bag.words[place] == word:
                return
    bag.words[bag.size] = word
    bag.signature |= bit
    bag.size += 1
