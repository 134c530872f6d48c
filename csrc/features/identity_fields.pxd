from corefx._core.base.types cimport i32, u8, u32
from corefx._core.features.shapes cimport Bag


cdef struct Identity:
    # The attributes that come from the entity table: see records.pxd. They are 0 without it.

    # Names
    Bag full_names          # the document's fullest names that its own is a form of
    u32 full_name           # that one, if there is only one
    u32 short_for           # the same, if its own is a nickname, acronym, alias or name part
    u32 outer_name          # full_name, unless it is only a part of a longer name's words
    u32 person_name         # outer_name, if it is a person's
    u32 name_suffix         # "Jr.", "III"
    u32 own_name            # its own words, without title, suffix and legal form
    u32 title               # the word before its name: "mayor" in "Mayor Ann Lee"
    u32 bare_noun           # the noun of a definite phrase that has nothing after it: "the mayor"
    u32 label               # a noun and the number after it: "Room 12"

    i32 last_naming         # the ordinal of the last name of its character or listed entity

    # Ordinals of the mentions that it cannot corefer with
    i32 coargument          # the subject of the verb whose object it is
    i32 other_object        # "her" in "gave her the keys"
    i32 container           # the phrase that it is a part of
    i32 conjunct            # the one before it in a coordination
    i32 contrast            # "the left wing" for "the right wing"
    i32 second_contrast

    i32 binder_at           # the subject that binds a reflexive; -1 for a dummy "it"
    i32 pronoun_class       # "he", "she", "it", people or things; a dummy "it" has its own
    i32 nearest_agreeing    # for a pronoun, the ordinal of the last mention that it may refer to
    i32 agreeing_subject    # and of the last such subject
    i32 topic               # that subject, if nothing nearer agrees; or the only plural

    u8 stated_gender        # by a pronoun, a title or a noun such as "aunt"
    u8 marital_title        # 1 for "Mrs.", 2 for "Miss"
    u8 entity_class         # an EntityClass
    u8 is_name_part         # "Acme" in "Acme Tools", where it is nothing of its own
    u8 is_dummy
    u8 rivals               # for a pronoun, the things nearby that it may refer to, plus one
