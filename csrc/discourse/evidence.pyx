"""The candidates for a speech's speaker and listener, and the features of each.

Candidates are entities: those of the tag, the beats and the vocatives, and then the nearest people
of the narration. Each speech reads a bounded window, so the cost is linear.
"""

from libc.math cimport log1pf
from libc.stdlib cimport abs
from libc.string cimport memset

from corefx._core.discourse.cues cimport (
    CONTINUING_VERB, REPLYING_VERB, SECOND_PERSON, THINKING_VERB
)
from corefx._core.discourse.people cimport (
    IS_CALLED, IS_PRONOUN, IS_SUBJECT, IS_TAG, Appearance, Person, gender_fit, personal_share
)
from corefx._core.discourse.speeches cimport N_BEATS, Speech
from corefx._core.discourse.voices cimport MAX_REPLY
from corefx._core.document.batch cimport Doc
from corefx._core.text cimport categories as c


cdef enum:
    LOOK_BACK = 240     # appearances
    LOOK_AHEAD = 60
    MAX_TIME = 3000
    REPORT_REACH = 10   # speeches
    MAX_CHAIN = 30      # pronouns
    AHEAD_SLOTS = 2     # that are kept for people who appear only later


cpdef enum Feature:
    # Weights are stored under these names.
    UNKNOWN
    UNKNOWN_TO_YOU
    UNKNOWN_TO_QUESTION
    UNKNOWN_THINKING
    UNKNOWN_IN_REPORT
    UNKNOWN_ALONE
    NAMED
    NAMED_OFTEN
    NARRATOR
    DESCRIBED
    PERSONAL_SHARE
    FREQUENCY
    TAGGED_ELSEWHERE
    ACTIVE_SHARE        # of its mentions, against those by which others talk of it
    PROMINENCE          # in the whole text, against the most prominent candidate
    LOCAL_PROMINENCE
    LEADS_GENDER        # no candidate of its gender is more prominent here
    ON_STAGE            # the narration has named it lately, or someone has called it
    TAG
    TAG_OFF_STAGE
    TAG_FROM_QUOTATION  # the resolver's chain of pronouns starts in a quotation
    TAG_FROM_NEAR       # or at a name or noun just before
    TAG_IN_REPORT
    TAG_NAMED
    TAG_INDEFINITE
    TAG_REPEATED
    TAG_CONFIDENCE
    TAG_AGREES
    TAG_CLASHES
    TAG_UNSURE          # nothing shows the gender of this other candidate
    TAG_OWNER
    CALLED_BY_NAME
    CALLED_BY_NOUN
    CALLED_CLASHES
    ADDRESSEE
    ADDRESSEE_CLASHES
    TALKED_OF
    TALKED_OF_BEFORE
    TALKED_OF_AFTER
    IN_PARAGRAPH
    LAST_SUBJECT
    LAST_SUBJECT_OF_GENDER
    LAST_OF_GENDER
    # Each of these kinds of appearance has three: the nearest before, the nearest after, and all.
    TAG_BEFORE
    TAG_AFTER
    TAG_AROUND
    CALLED_BEFORE
    CALLED_AFTER
    CALLED_AROUND
    SUBJECT_BEFORE
    SUBJECT_AFTER
    SUBJECT_AROUND
    OTHER_BEFORE
    OTHER_AFTER
    OTHER_AROUND
    PRONOUN_BEFORE
    PRONOUN_AFTER
    PRONOUN_AROUND
    # Each Beat has three: its actor by a name or noun, by a pronoun, and a clash of genders.
    LEADS_IN
    LEADS_IN_PRONOUN
    LEADS_IN_CLASHES
    ACTS_BEFORE
    ACTS_BEFORE_PRONOUN
    ACTS_BEFORE_CLASHES
    ACTS_AFTER
    ACTS_AFTER_PRONOUN
    ACTS_AFTER_CLASHES
    PARAGRAPH_BEFORE
    PARAGRAPH_BEFORE_PRONOUN
    PARAGRAPH_BEFORE_CLASHES
    PARAGRAPH_AFTER
    PARAGRAPH_AFTER_PRONOUN
    PARAGRAPH_AFTER_CLASHES
    SOMEWHERE_BEFORE
    SOMEWHERE_BEFORE_PRONOUN
    SOMEWHERE_BEFORE_CLASHES
    SOMEWHERE_AFTER
    SOMEWHERE_AFTER_PRONOUN
    SOMEWHERE_AFTER_CLASHES


cpdef enum GapFeature:
    ALWAYS
    SAME_PARAGRAPH
    NEXT_PARAGRAPH
    NEXT_AND_BARE       # the paragraph opens with a speech that has no tag
    TOUCHING            # only marks, or a tag, lie between
    TOUCHING_AND_BARE
    NO_PARAGRAPHS
    NEARNESS
    DISTANCE
    QUESTION
    SAID_YOU
    REPLIES
    CONTINUES
    IMPERSONAL
    REPORT


cdef void describe_speech(Evidence* evidence, Speeches speeches, const People* people, i32 index,
                          i32* cursor) noexcept nogil:
    cdef const Speech* speech = &speeches.items[index]
    cdef float report = report_share(speeches, index)
    cdef i32 slot
    while cursor[0] < people.n_present and (
            speeches.doc.start[people.present[cursor[0]].mention] < speech.start):
        cursor[0] += 1
    memset(evidence, 0, sizeof(Evidence))
    choose_candidates(evidence, speeches, people, speech, cursor[0])
    evidence.tag_kind = kind_of_tag(speeches, speech.tag)
    for slot in range(N_UNKNOWN):
        describe_unknown(evidence.features[slot], speeches, index, report)
    for slot in range(N_UNKNOWN, evidence.size):
        describe_person(evidence.features[slot], speeches, people, speech, evidence.entity[slot])
    add_appearances(evidence, speeches, people, index, cursor[0])
    add_prominence(evidence, people)
    if speech.tag >= 0:
        describe_link(evidence.features[<int>N_UNKNOWN], speeches, speech.tag, report)
    add_talked_of(evidence, speeches, index, TALKED_OF)
    if index:
        add_talked_of(evidence, speeches, index - 1, TALKED_OF_BEFORE)
        describe_gap(evidence.gap, speeches, speech)
        evidence.gap[<int>REPORT] = report * (speech.tag >= 0)
    if index + 1 < speeches.size:
        add_talked_of(evidence, speeches, index + 1, TALKED_OF_AFTER)


cdef float report_share(Speeches speeches, i32 index) noexcept nogil:
    # Near 1 among long speeches that ask nothing and call nobody, as in the news.
    cdef i32 other, length = 0
    cdef i32 first = max(index - REPORT_REACH, 0)
    cdef i32 end = min(index + REPORT_REACH + 1, speeches.size)
    cdef float size = end - first, talk = 0
    for other in range(first, end):
        length += speeches.items[other].end - speeches.items[other].start
        talk += speeches.items[other].asks or speeches.items[other].called >= 0
    return max(1 - 4 * talk / size, 0) * min(max(length / size - 10, 0), 10) / 10


cdef void describe_unknown(float* features, Speeches speeches, i32 index,
                           float report) noexcept nogil:
    cdef const Speech* speech = &speeches.items[index]
    cdef bint says_you = speech.cues & SECOND_PERSON != 0
    cdef bint is_direct = speech.asks or speech.end - speech.start < MAX_REPLY
    cdef int beat
    cdef bint follows = index and speech.start - (speech - 1).end < 2 * MAX_REPLY
    cdef bint is_followed = index + 1 < speeches.size and (
        (speech + 1).start - speech.end < 2 * MAX_REPLY)
    features[<int>UNKNOWN] = 1
    features[<int>UNKNOWN_TO_YOU] = says_you and not is_direct
    features[<int>UNKNOWN_TO_QUESTION] = says_you and is_direct
    features[<int>UNKNOWN_THINKING] = speech.verb_cues & THINKING_VERB != 0
    features[<int>UNKNOWN_IN_REPORT] = report
    features[<int>UNKNOWN_ALONE] = not (follows or is_followed or says_you)
    for beat in range(<int>N_BEATS):
        if speech.actor[beat] >= 0:
            features[<int>UNKNOWN_ALONE] = 0


cdef TagKind kind_of_tag(Speeches speeches, i32 tag) noexcept nogil:
    if tag < 0:
        return UNTAGGED
    if speeches.is_he_or_she(tag):
        return PRONOUN_TAG
    if speeches.doc.listed != NULL and speeches.doc.confidence[tag] == 1:
        # It is one of the user's names.
        return FIXED_TAG
    if speeches.pronoun(tag) or speeches.is_name(tag) or not speeches.is_person(tag):
        return FIXED_TAG
    # "the researcher Ada Li"
    if speeches.tokens[speeches.head(tag).children[<int>c.APPOSITION]].word_class == c.PROPN:
        return FIXED_TAG
    return DESCRIPTION_TAG


cdef inline i32 slot_of(const Evidence* evidence, i32 entity) noexcept nogil:
    # Or 0, which is no entity's.
    cdef i32 slot
    for slot in range(N_UNKNOWN, evidence.size):
        if evidence.entity[slot] == entity:
            return slot
    return 0


cdef inline void add(Evidence* evidence, const Doc* doc, i32 mention, i32 limit) noexcept nogil:
    if mention >= 0 and evidence.size < limit and not slot_of(evidence, doc.entity[mention]):
        evidence.entity[evidence.size] = doc.entity[mention]
        evidence.size += 1


cdef void choose_candidates(Evidence* evidence, Speeches speeches, const People* people,
                            const Speech* speech, i32 cursor) noexcept nogil:
    cdef const Doc* doc = speeches.doc
    cdef i32 at, time = people.time_of[speech - speeches.items]
    cdef i32 first = max(cursor - LOOK_BACK, 0), end = min(cursor + LOOK_AHEAD, people.n_present)
    memset(evidence.entity, 0xFF, sizeof(evidence.entity))
    for at in range(N_UNKNOWN):
        evidence.entity[at] = -2 - at
    evidence.size = N_UNKNOWN
    add(evidence, doc, speech.tag, N_SLOTS)
    add(evidence, doc, speech.called, N_SLOTS)
    add(evidence, doc, speech.addressee, N_SLOTS)
    for at in range(<int>N_BEATS):
        add(evidence, doc, speech.actor[at], N_SLOTS)
    for at in range(cursor - 1, first - 1, -1):
        if is_candidate(doc, people, &people.present[at], time):
            add(evidence, doc, people.present[at].mention, N_SLOTS - AHEAD_SLOTS)
    for at in range(cursor, end):
        if is_candidate(doc, people, &people.present[at], time):
            add(evidence, doc, people.present[at].mention, N_SLOTS)


cdef inline bint is_candidate(const Doc* doc, const People* people, const Appearance* appearance,
                              i32 time) noexcept nogil:
    # Someone without a name must be near, or must speak.
    cdef const Person* person = &people.persons[doc.entity[appearance.mention]]
    cdef i32 distance = abs(appearance.time - time)
    if person.n_tags or person.is_narrator or person.n_names > 1:
        return distance < MAX_TIME
    if appearance.kind & IS_CALLED and not person.n_names:
        return False
    return distance < (200 if appearance.kind & (IS_SUBJECT | IS_CALLED) else 40)


cdef inline float clash(Speeches speeches, const Person* person, i32 mention) noexcept nogil:
    if mention < 0:
        return 0
    if person.is_narrator and speeches.is_he_or_she(mention):
        return 1
    return max(-gender_fit(person, speeches.gender_of(mention)), 0)


cdef void describe_person(float* features, Speeches speeches, const People* people,
                          const Speech* speech, i32 entity) noexcept nogil:
    cdef const Doc* doc = speeches.doc
    cdef const Person* person = &people.persons[entity]
    cdef i32 beat, actor, owner, tag = speech.tag
    cdef bint is_tag = tag >= 0 and doc.entity[tag] == entity
    features[<int>NAMED] = person.n_names > 0
    features[<int>NAMED_OFTEN] = min(person.n_names, 4) / 4.0
    features[<int>NARRATOR] = person.is_narrator
    features[<int>DESCRIBED] = not (person.n_names or person.is_narrator) and person.n_nouns > 0
    features[<int>PERSONAL_SHARE] = personal_share(person)
    features[<int>FREQUENCY] = log1pf(min(person.n_mentions, 30)) / 2
    features[<int>TAGGED_ELSEWHERE] = person.n_tags > (is_tag and not speeches.is_he_or_she(tag))
    features[<int>ACTIVE_SHARE] = person.n_acts / (person.n_acts + person.n_quoted + 1.0)
    if is_tag:
        features[<int>TAG] = 1
        features[<int>TAG_NAMED] = person.n_names > 0
        features[<int>TAG_INDEFINITE] = is_indefinite(speeches, tag)
        features[<int>TAG_REPEATED] = person.n_mentions > 1
        features[<int>TAG_CONFIDENCE] = doc.confidence[tag] if doc.antecedent[tag] >= 0 else 0
    if tag >= 0:
        features[<int>TAG_AGREES] = max(gender_fit(person, speeches.gender_of(tag)), 0)
        features[<int>TAG_CLASHES] = 1 if person.is_narrator and not is_tag else (
            clash(speeches, person, tag))
        features[<int>TAG_UNSURE] = not is_tag and speeches.gender_of(tag) != 0 and (
            person.male == person.female)
        owner = speeches.mention_at[speeches.head(tag).children[<int>c.POSSESSOR]]
        features[<int>TAG_OWNER] = owner >= 0 and owner != tag and doc.entity[owner] == entity
    if speech.called >= 0 and doc.entity[speech.called] == entity:
        features[<int>(CALLED_BY_NAME if speeches.is_name(speech.called) else CALLED_BY_NOUN)] = 1
    features[<int>CALLED_CLASHES] = clash(speeches, person, speech.called)
    features[<int>ADDRESSEE] = speech.addressee >= 0 and doc.entity[speech.addressee] == entity
    features[<int>ADDRESSEE_CLASHES] = clash(speeches, person, speech.addressee)
    for beat in range(<int>N_BEATS):
        actor = speech.actor[beat]
        if actor >= 0 and doc.entity[actor] == entity:
            features[<int>LEADS_IN + 3 * beat + speeches.is_he_or_she(actor)] = 1
        features[<int>LEADS_IN + 3 * beat + 2] = clash(speeches, person, actor)


cdef bint is_indefinite(Speeches speeches, i32 mention) noexcept nogil:
    cdef i32 determiner = speeches.head(mention).children[<int>c.DETERMINER]
    if determiner < 0:
        return not speeches.pronoun(mention) and (
            speeches.head(mention).children[<int>c.POSSESSOR] < 0)
    return not speeches.voices.facts.features(determiner).is_definite


cdef inline int feature_of(const Appearance* appearance) noexcept nogil:
    if appearance.kind & IS_PRONOUN:
        return PRONOUN_BEFORE
    if appearance.kind & IS_TAG:
        return TAG_BEFORE
    if appearance.kind & IS_CALLED:
        return CALLED_BEFORE
    return SUBJECT_BEFORE if appearance.kind & IS_SUBJECT else OTHER_BEFORE


cdef void add_appearances(Evidence* evidence, Speeches speeches, const People* people, i32 index,
                          i32 cursor) noexcept nogil:
    cdef const Doc* doc = speeches.doc
    cdef const Speech* speech = &speeches.items[index]
    cdef const Appearance* appearance
    cdef float* features
    cdef i32 at, slot, feature, nearest, last_subject = 0
    cdef i32[3] last_of_gender = [0, 0, 0], last_subject_of_gender = [0, 0, 0]
    cdef int gender
    cdef float distance, fit
    for at in range(max(cursor - LOOK_BACK, 0), min(cursor + LOOK_AHEAD, people.n_present)):
        appearance = &people.present[at]
        slot = slot_of(evidence, doc.entity[appearance.mention])
        if not slot or appearance.mention == speech.tag or appearance.mention == speech.called:
            continue
        features = evidence.features[slot]
        feature = feature_of(appearance)
        distance = abs(appearance.time - people.time_of[index])
        nearest = feature + (at >= cursor)
        features[nearest] = max(features[nearest], 1 / (1 + distance / 40))
        features[feature + 2] += 1 / (1 + distance * distance / (150 * 150))
        if not appearance.kind & IS_PRONOUN:
            if at < cursor or appearance.kind & (IS_TAG | IS_CALLED):
                features[<int>ON_STAGE] = max(features[<int>ON_STAGE], 1 / (1 + distance / 400))
            if appearance.kind & (IS_SUBJECT | IS_CALLED):
                features[<int>LOCAL_PROMINENCE] += 1 / (1 + distance / 400)
        if appearance.kind & IS_CALLED:
            continue
        if speeches.has_paragraphs and distance < 60 and (
                speeches.paragraph_of[doc.start[appearance.mention]]
                == speeches.paragraph_of[speech.start]):
            features[<int>IN_PARAGRAPH] = 1
        if at < cursor and not appearance.kind & IS_PRONOUN:
            fit = gender_fit(&people.persons[evidence.entity[slot]], c.MALE)
            gender = c.MALE if fit > 0 else c.FEMALE if fit < 0 else 0
            last_of_gender[gender] = slot
            if appearance.kind & IS_SUBJECT:
                last_subject = slot
                last_subject_of_gender[gender] = slot
    for slot in range(N_UNKNOWN, evidence.size):
        features = evidence.features[slot]
        for feature in range(<int>TAG_AROUND, <int>LEADS_IN, 3):
            features[feature] = log1pf(features[feature]) if features[feature] else 0
        features[<int>LAST_SUBJECT] = slot == last_subject
        for gender in range(1, 3):
            features[<int>LAST_OF_GENDER] += slot == last_of_gender[gender]
            features[<int>LAST_SUBJECT_OF_GENDER] += slot == last_subject_of_gender[gender]


cdef void add_prominence(Evidence* evidence, const People* people) noexcept nogil:
    # As shares, so that they mean the same in an excerpt and in a book.
    cdef float most = 1, most_here = 1
    cdef float[2] most_of_gender = [0, 0]
    cdef const Person* person
    cdef float* features
    cdef i32 slot
    cdef bint is_male
    for slot in range(N_UNKNOWN, evidence.size):
        person = &people.persons[evidence.entity[slot]]
        features = evidence.features[slot]
        most = max(most, person.n_acts)
        most_here = max(most_here, features[<int>LOCAL_PROMINENCE])
        if not person.is_narrator:
            is_male = person.male > person.female
            most_of_gender[is_male] = max(most_of_gender[is_male], features[<int>LOCAL_PROMINENCE])
    for slot in range(N_UNKNOWN, evidence.size):
        person = &people.persons[evidence.entity[slot]]
        features = evidence.features[slot]
        features[<int>LEADS_GENDER] = 0 < features[<int>LOCAL_PROMINENCE] >= (
            most_of_gender[person.male > person.female])
        features[<int>PROMINENCE] = person.n_acts / most
        features[<int>LOCAL_PROMINENCE] /= most_here


cdef void describe_link(float* features, Speeches speeches, i32 tag, float report) noexcept nogil:
    # How the resolver came to the tag's entity.
    cdef const Doc* doc = speeches.doc
    cdef i32 source = doc.antecedent[tag]
    for _ in range(MAX_CHAIN):
        if source < 0 or not speeches.is_he_or_she(source) or speeches.is_quoted(source):
            break
        source = doc.antecedent[source]
    features[<int>TAG_IN_REPORT] = report
    if source >= 0:
        features[<int>TAG_OFF_STAGE] = 1 - features[<int>ON_STAGE]
        if speeches.is_quoted(source):
            features[<int>TAG_FROM_QUOTATION] = not speeches.is_called(source)
        else:
            features[<int>TAG_FROM_NEAR] = 1 / (1 + (doc.start[tag] - doc.start[source]) / 50.0)


cdef void add_talked_of(Evidence* evidence, Speeches speeches, i32 index,
                        int feature) noexcept nogil:
    # People seldom speak of themselves, or of their listener, by name.
    cdef const Speech* speech = &speeches.items[index]
    cdef i32 mention, slot
    for mention in range(speeches.first_from[speech.start], speeches.first_from[speech.end]):
        if speeches.is_name(mention) and speeches.is_quoted(mention):
            slot = slot_of(evidence, speeches.doc.entity[mention])
            if slot and not speeches.is_called(mention) and (
                    speeches.head(mention).children[<int>c.COPULA] < 0):
                evidence.features[slot][feature] = 1


cdef void describe_gap(float* gap, Speeches speeches, const Speech* speech) noexcept nogil:
    cdef const Speech* previous = speech - 1
    cdef i32 pause = speech.start - previous.end, paragraph = speeches.paragraph_of[speech.start]
    cdef i32 ended_in = speeches.paragraph_of[previous.end - 1]
    cdef bint is_bare = speech.tag < 0, is_next = paragraph > 0 and (
        speeches.paragraph_of[paragraph - 1] == ended_in != paragraph)
    cdef bint is_touching = pause <= 1 or previous.tag >= 0 and (
        speeches.head(previous.tag).sentence == speeches.tokens[speech.start - 1].sentence)
    cdef float nearness = 1 / (1 + pause / 50.0)
    gap[<int>ALWAYS] = 1
    gap[<int>SAME_PARAGRAPH] = speeches.has_paragraphs and paragraph == ended_in and pause > 1
    gap[<int>NEXT_PARAGRAPH] = is_next
    gap[<int>NEXT_AND_BARE] = is_next and is_bare and paragraph == speech.start
    gap[<int>TOUCHING] = is_touching and not gap[<int>SAME_PARAGRAPH]
    gap[<int>TOUCHING_AND_BARE] = is_bare and gap[<int>TOUCHING]
    gap[<int>NO_PARAGRAPHS] = not speeches.has_paragraphs and not is_touching
    gap[<int>NEARNESS] = nearness
    gap[<int>DISTANCE] = min(pause, 400) / 400.0
    if not gap[<int>SAME_PARAGRAPH]:
        gap[<int>QUESTION] = previous.asks * nearness
        gap[<int>SAID_YOU] = (previous.cues & SECOND_PERSON != 0) * nearness
    gap[<int>REPLIES] = speech.verb_cues & REPLYING_VERB != 0
    gap[<int>CONTINUES] = speech.verb_cues & CONTINUING_VERB != 0
    gap[<int>IMPERSONAL] = not (previous.asks or speech.asks or previous.called >= 0
                                or speech.called >= 0
                                or (previous.cues | speech.cues) & SECOND_PERSON)
