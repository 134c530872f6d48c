from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32
from corefx._core.discourse.speeches cimport Speeches
from corefx._core.text cimport categories as c


cdef struct Person:
    # What the whole document says of an entity, as counts of its mentions.
    i32 n_mentions
    i32 n_names
    i32 n_nouns
    i32 n_personal      # names and nouns that seem to be of one person
    i32 n_narrating     # the "I" of the narration
    i32 n_acts          # names and nouns that are subjects in the narration
    i32 n_quoted        # names and nouns by which others talk of it
    i32 n_tags          # other than "he" and "she"
    float male          # votes
    float female
    bint is_narrator


cdef enum:  # What an appearance is, as bits.
    IS_PRONOUN = 1      # "he" or "she", whose entity is less sure
    IS_SUBJECT = 2
    IS_TAG = 4
    IS_CALLED = 8
    IS_QUOTED = 16      # and not called


cdef struct Appearance:
    i32 mention
    i32 time            # tokens of narration, with a fixed number for each speech
    i32 kind


cdef struct People:
    Person* persons     # by entity; the one after the resolver's last is for a narrator
    Appearance* all     # the mentions of people, in order
    i32 n_all
    Appearance* present     # those of them that are not quoted
    i32 n_present
    i32* time_of        # by speech


# Gives every "I" of the narration one entity, which is named if the others call it by a name.
cdef int join_narrator(Speeches speeches, Arena scratch) except -1 nogil
cdef int find_people(People* people, Speeches speeches, Arena scratch) except -1 nogil


cdef inline float personal_share(const Person* person) noexcept nogil:
    cdef i32 n_words = person.n_names + person.n_nouns
    return person.n_personal / <float>n_words if n_words else 1


cdef inline float gender_fit(const Person* person, int gender) noexcept nogil:
    # From -1, if the person surely has the other gender, to 1.
    cdef float lead = (person.male - person.female) / (person.male + person.female + 0.5)
    return lead if gender == c.MALE else -lead if gender == c.FEMALE else 0
