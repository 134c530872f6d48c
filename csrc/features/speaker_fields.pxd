from corefx._core.base.types cimport i32, u8, u32
from corefx._core.features.shapes cimport Bag


cdef struct Speech:
    # The attributes that come from speakers, quotations and structure: see records.pxd.
    u32 voice               # who says it
    u32 given_voice         # the same, for an unquoted "I" whose speaker is known
    u32 participant         # whom "I", "you" or a vocative stands for
    u32 voiced_pronoun      # a pronoun with, for "I", "we" and "you", the voice that says it
    i32 reporter_at         # the subject of the verb that reports its quotation
    i32 actor_at            # the subject of the narration before its quotation
    i32 addresser_at        # reporter_at, for "you"
    i32 addressable_at      # head_at, for a man or a woman in the third person
    i32 exchange            # the number of quoted turns so far
    u32 party               # the same person on "I", "you" and their names, where that is sure
    u32 said_by             # the party who speaks, for a third person that is no party
    u32 said_to             # the party who surely listens, for the same
    i32 section             # rises at each heading
    i32 home_section        # the same, but 0 for a heading that has subsections
    i32 confined_to         # its section, for an anaphor that should not look beyond it
    u32 topic               # its text, for a heading that names a topic
    i32 topic_at            # the heading's head_at, for the pronoun that opens a section
    i32 likely_topic_at     # the same, for a description such as "the firm"
    i32 turn_taken          # its quotation's `exchange`, for a reporter or an actor
    i32 turn_answered       # the one before, if that seems to be another's
    u8 is_party             # it has a `party`, in written turns
    u8 is_outsider          # it has none there
    u8 part
    u8 side                 # 1 or 2 for a quoted "I" or "you", if two people speak in turn
    u8 is_quoted
    u8 has_speaker
    u8 is_heading           # it is all, or the core, of a heading
    Bag participant_names
