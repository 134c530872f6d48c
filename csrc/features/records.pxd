# Mentions are a matrix of bytes, a row each, that starts with one Mention record. An attribute is
# an offset in the row, so kernels treat built-in and added attributes alike.
#
# Stored models name these fields. A better estimate keeps its name; a new meaning gets a new one.

from corefx._core.base.types cimport i32, u8, u32
from corefx._core.features.identity_fields cimport Identity
from corefx._core.features.mined_fields cimport Mined
from corefx._core.features.shapes cimport Bag, Vector
from corefx._core.features.speaker_fields cimport Speech
from corefx._core.text cimport categories as c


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

    # Recurrence
    u32 key                 # its noun, or else its voiced pronoun, or else its text
    u32 subject_key         # the key of its clause's subject
    u32 awaited_key         # the same, if that subject is still to come: "In her youth, Ada..."
    u32 owner_key           # the key of its possessor, or of the noun after "of"
    i32 key_previous        # the ordinal of the last mention with its key

    Speech speech           # their fields are attributes too
    Mined mined
    Identity identity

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
    u8 has_copula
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

    Bag words               # the lemmas of content words
    Bag stems
    Bag phrase_words        # those up to the core
    Bag modifier_words      # those before the head
    Bag name_words          # proper nouns up to the core
    Bag heads               # the lemmas of head and core

    Vector type_vector      # the roots of its types' probabilities


cdef inline i32 plain_referent(const Mention* mention) noexcept nogil:
    # What can be said without word knowledge.
    if mention.pronoun or mention.number == c.PLURAL:
        return mention.pronoun or c.SEVERAL
    if mention.gender == c.MALE or mention.gender == c.FEMALE:
        return c.MAN if mention.gender == c.MALE else c.WOMAN
    if mention.form == c.NAME:
        return c.UNKNOWN_NAME
    return c.THING if mention.kind == c.NOUN_KIND else 0
