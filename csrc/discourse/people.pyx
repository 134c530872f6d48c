"""The people of a resolved document: what is known of each, and where they appear."""

from corefx._core.discourse.speeches cimport Speech
from corefx._core.document.batch cimport Doc


cdef enum:
    SPEECH_TIME = 10    # so that a long speech does not make those present seem far away
    NOUN_VOTES = 4      # for a gender, against 1 for a pronoun, which may be linked wrongly
    MIN_VOTES = 2       # for a narrator's name
    MAX_TAGS_FOR_ONE = 50   # a rarer "I said" is an author's aside, or a quotation that was missed


cdef int find_people(People* people, Speeches speeches, Arena scratch) except -1 nogil:
    cdef const Doc* doc = speeches.doc
    cdef i32 index, mention, token, speech, quoted_tokens = 0, n_begun = 0
    cdef i32* kinds = <i32*>scratch.filled(doc.n_mentions * sizeof(i32), 0)
    cdef Appearance* appearance
    cdef Person* person
    people.persons = <Person*>scratch.filled((doc.n_mentions + 1) * sizeof(Person), 0)
    people.all = <Appearance*>scratch.take(doc.n_mentions * sizeof(Appearance))
    people.present = <Appearance*>scratch.take(doc.n_mentions * sizeof(Appearance))
    people.time_of = <i32*>scratch.take(speeches.size * sizeof(i32))
    people.n_all = 0
    people.n_present = 0
    for index in range(speeches.size):
        people.time_of[index] = speeches.items[index].start - quoted_tokens
        quoted_tokens += speeches.items[index].end - speeches.items[index].start - SPEECH_TIME
        if speeches.items[index].tag >= 0:
            kinds[speeches.items[index].tag] = IS_TAG | IS_SUBJECT
        if speeches.items[index].called >= 0:
            kinds[speeches.items[index].called] = IS_CALLED
    for mention in range(doc.n_mentions):
        count(&people.persons[doc.entity[mention]], speeches, mention, kinds[mention])
    for mention in range(doc.n_mentions):
        token = doc.start[mention]
        person = &people.persons[doc.entity[mention]]
        if not (kinds[mention] or speeches.is_person(mention)
                or speeches.is_name(mention) and personal_share(person) > 0.5):
            continue
        if speeches.pronoun(mention) == c.I and speeches.is_quoted(mention):
            continue
        while n_begun < speeches.size and speeches.items[n_begun].start <= token:
            n_begun += 1
        appearance = &people.all[people.n_all]
        people.n_all += 1
        appearance.mention = mention
        appearance.time = token
        if n_begun:
            speech = n_begun - 1
            appearance.time = people.time_of[speech] + (
                SPEECH_TIME + max(token - speeches.items[speech].end, 0))
        appearance.kind = kinds[mention] | IS_PRONOUN * speeches.is_he_or_she(mention) | (
            IS_SUBJECT * (speeches.head(mention).role == c.SUBJECT))
        if speeches.is_quoted(mention) and not kinds[mention]:
            appearance.kind |= IS_CALLED if speeches.is_called(mention) else IS_QUOTED
        if not appearance.kind & IS_QUOTED:
            people.present[people.n_present] = appearance[0]
            people.n_present += 1
    return 0


cdef void count(Person* person, Speeches speeches, i32 mention, i32 kind) noexcept nogil:
    cdef int gender = speeches.gender_of(mention)
    cdef bint is_pronoun = speeches.head(mention).word_class == c.PRON
    cdef float votes = 1 if is_pronoun else NOUN_VOTES
    person.n_mentions += 1
    person.n_names += speeches.is_name(mention)
    person.n_nouns += not is_pronoun and not speeches.is_name(mention)
    person.n_personal += not is_pronoun and speeches.is_person(mention)
    person.n_tags += kind & IS_TAG != 0 and not speeches.is_he_or_she(mention)
    if not is_pronoun or speeches.pronoun(mention) == c.I:
        if speeches.is_quoted(mention):
            person.n_quoted += not kind & IS_CALLED and not is_pronoun
        else:
            person.n_acts += kind & IS_TAG != 0 or speeches.head(mention).role == c.SUBJECT
    person.male += votes * (gender == c.MALE)
    person.female += votes * (gender == c.FEMALE)
    person.n_narrating += is_narrating(speeches, mention)
    # A stray "I" does not make a narrator of someone whom the narration names.
    person.is_narrator = 2 * person.n_narrating > person.n_acts


cdef inline bint is_narrating(Speeches speeches, i32 mention) noexcept nogil:
    # With a speaker's label, "I" is that speaker.
    return (speeches.pronoun(mention) == c.I and not speeches.is_quoted(mention)
            and not speeches.head(mention).speaker)


cdef enum:  # What an entity holds, as bits.
    HOLDS_NARRATOR = 1
    HOLDS_OTHER = 2     # a name, "he" or "she"


cdef int join_narrator(Speeches speeches, Arena scratch) except -1 nogil:
    # The name is the one that neighbouring speeches call most, and that the narration avoids.
    cdef const Doc* doc = speeches.doc
    cdef i32* votes = <i32*>scratch.filled(doc.n_mentions * sizeof(i32), 0)
    cdef i32* holds = <i32*>scratch.filled(doc.n_mentions * sizeof(i32), 0)
    cdef i32 index, other, entity, best = -1, n_tagged = 0, n_own = 0
    cdef const Speech* items = speeches.items
    for index in range(speeches.size):
        n_tagged += items[index].tag >= 0
        if items[index].tag < 0 or not is_narrating(speeches, items[index].tag):
            continue
        n_own += 1
        for other in range(max(index - 1, 0), min(index + 2, speeches.size)):
            if speeches.is_name(items[other].called):
                entity = doc.entity[items[other].called]
                votes[entity] += -2 if other == index else 1
    if n_own * MAX_TAGS_FOR_ONE <= n_tagged:
        return 0
    for index in range(doc.n_mentions):
        entity = doc.entity[index]
        if is_narrating(speeches, index):
            votes[entity] += MIN_VOTES * (not holds[entity] & HOLDS_NARRATOR)
            holds[entity] |= HOLDS_NARRATOR
        elif speeches.is_name(index) or speeches.is_he_or_she(index):
            holds[entity] |= HOLDS_OTHER
            if speeches.is_name(index) and not speeches.is_quoted(index):
                votes[entity] -= not is_near_narrator(speeches, index)
    for entity in range(doc.n_mentions):
        if holds[entity] & HOLDS_OTHER and (
                votes[entity] >= (votes[best] + 1 if best >= 0 else MIN_VOTES)):
            best = entity
    for index in range(doc.n_mentions):
        entity = doc.entity[index]
        if entity == best or holds[entity] == HOLDS_NARRATOR or is_narrating(speeches, index):
            doc.entity[index] = doc.n_mentions
    return 0


cdef inline bint is_near_narrator(Speeches speeches, i32 name) noexcept nogil:
    # "I am Ada", "my name is Ada", "call me Ada"
    cdef i32 mention
    for mention in range(speeches.first_from[max(speeches.doc.start[name] - 3, 0)], name):
        if is_narrating(speeches, mention) and (
                speeches.head(name).children[<int>c.COPULA] >= 0
                or speeches.head(name).role == c.COMPLEMENT):
            return True
    return False
