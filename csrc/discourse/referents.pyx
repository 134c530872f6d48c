"""Whom a quotation's "he" and "she" stand for: a log-linear ranker of entities.

Such a pronoun is neither the speaker nor the listener, and it tends to go on with the person whom
the talk is about, across the narration in between. The resolver's own link is one feature. Pronouns
are taken from left to right, and each reads a bounded window.
"""

from libc.math cimport expf, fabsf, log1pf
from libc.string cimport memset

from corefx._core.base.types cimport i32
from corefx._core.discourse.attribution cimport Roles, dot
from corefx._core.discourse.people cimport (
    IS_CALLED, IS_PRONOUN, IS_QUOTED, IS_SUBJECT, IS_TAG, Appearance, Person, gender_fit,
    personal_share
)
from corefx._core.discourse.speeches cimport Speeches
from corefx._core.document.batch cimport Doc
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport Token

import numpy as np


cdef enum:
    MAX_CANDIDATES = 10
    MAX_FEATURES = 32
    LOOK_BACK = 80      # appearances
    LOOK_AHEAD = 4


cpdef enum ReferentFeature:
    # Weights are stored under these names.
    UNLINKED
    LINKED
    LINK_CONFIDENCE
    LINKED_IN_SENTENCE
    LINKED_IN_SPEECH
    NAMED
    NAMED_OFTEN
    DESCRIBED
    PERSONAL_SHARE
    FREQUENCY
    PROMINENCE          # in the whole text, against the most prominent candidate
    AGREES
    CLASHES
    SPEAKER
    LISTENER
    SAME_CLAUSE
    LAST_QUOTED_PRONOUN
    LAST_QUOTED_NOUN
    LAST_QUOTED
    LAST_NARRATED
    IN_SENTENCE
    SUBJECT_IN_SPEECH
    AHEAD
    # Each of these kinds of appearance has two: the nearest, and all.
    QUOTED_PRONOUN_NEAR
    QUOTED_PRONOUN_OFTEN
    QUOTED_NOUN_NEAR
    QUOTED_NOUN_OFTEN
    NARRATED_NEAR
    NARRATED_OFTEN
    TALKING_NEAR
    TALKING_OFTEN


cdef struct Candidates:
    i32 size
    i32[MAX_CANDIDATES] entity      # the resolver's comes first
    float[MAX_CANDIDATES][MAX_FEATURES] features


cdef int resolve_quoted_pronouns(Attribution attribution) except -1 nogil:
    cdef const Doc* doc = attribution.speeches.doc
    cdef Candidates candidates
    cdef i32 at, mention, speech, link
    for at in range(attribution.people.n_all):
        mention = attribution.people.all[at].mention
        speech = attribution.speeches.speech_at(doc.head[mention])
        if speech < 0 or not attribution.people.all[at].kind & IS_PRONOUN:
            continue
        link = doc.antecedent[mention]
        if link >= 0 and attribution.speeches.speech_at(doc.head[link]) >= 0:
            doc.entity[mention] = doc.entity[link]
        if attribution.speeches.voices.facts.features(doc.head[mention]).is_reflexive and (
                link >= 0):
            continue
        describe(&candidates, attribution, attribution.speeches, at, speech)
        if attribution.is_traced:
            trace_pronoun(attribution, doc.head[mention], &candidates)
        choose(&candidates, attribution, mention)
    return 0


cdef void choose(const Candidates* candidates, Attribution attribution,
                 i32 mention) noexcept nogil:
    cdef float[MAX_CANDIDATES] scores
    cdef float total = 0
    cdef i32 slot, best = 0
    for slot in range(candidates.size):
        scores[slot] = dot(candidates.features[slot], &attribution.weights.referent[0],
                           attribution.weights.referent.shape[0])
        if scores[slot] > scores[best]:
            best = slot
    for slot in range(candidates.size):
        total += expf(scores[slot] - scores[best])
    if best:
        attribution.speeches.doc.entity[mention] = candidates.entity[best]
        attribution.speeches.doc.confidence[mention] = 1 / total


cdef i32 slot_of(Candidates* candidates, i32 entity) noexcept nogil:
    # Adds the entity if there is room; or else -1.
    cdef i32 slot
    for slot in range(candidates.size):
        if candidates.entity[slot] == entity:
            return slot
    if candidates.size == MAX_CANDIDATES:
        return -1
    candidates.entity[candidates.size] = entity
    candidates.size += 1
    return candidates.size - 1


cdef inline int feature_of(i32 kind) noexcept nogil:
    if kind & IS_QUOTED:
        return QUOTED_PRONOUN_NEAR if kind & IS_PRONOUN else QUOTED_NOUN_NEAR
    return TALKING_NEAR if kind & (IS_TAG | IS_CALLED) else NARRATED_NEAR


cdef void describe(Candidates* candidates, Attribution attribution, Speeches speeches, i32 at,
                   i32 speech) noexcept nogil:
    cdef const Doc* doc = speeches.doc
    cdef const Appearance* appearances = attribution.people.all
    cdef i32 pronoun = appearances[at].mention, link = doc.antecedent[pronoun]
    cdef const Roles* roles = &attribution.roles[speech]
    cdef int gender = speeches.gender_of(pronoun), feature
    cdef i32 other, mention, slot, kind, entity, seen = 0, most = 1
    cdef const Person* person
    cdef const Token* head = speeches.head(pronoun)
    cdef float* features
    cdef float distance
    memset(candidates, 0, sizeof(Candidates))
    features = candidates.features[slot_of(candidates, doc.entity[pronoun])]
    features[<int>(LINKED if link >= 0 else UNLINKED)] = 1
    if link >= 0:
        features[<int>LINK_CONFIDENCE] = doc.confidence[pronoun]
        features[<int>LINKED_IN_SENTENCE] = speeches.head(link).sentence == head.sentence
        features[<int>LINKED_IN_SPEECH] = speeches.speech_at(doc.head[link]) == speech
    for other in range(min(at + LOOK_AHEAD, attribution.people.n_all - 1),
                       max(at - LOOK_BACK, -1), -1):
        mention = appearances[other].mention
        kind = appearances[other].kind
        entity = doc.entity[mention]
        person = &attribution.people.persons[entity]
        distance = fabsf(doc.start[pronoun] - doc.start[mention])
        if other == at or person.is_narrator or speeches.gender_of(mention) not in (0, gender) or (
                gender_fit(person, gender) < -0.6 and entity != candidates.entity[0]
                or other > at and (kind & IS_PRONOUN or distance > 30)):
            continue
        slot = slot_of(candidates, entity)
        if slot < 0:
            continue
        features = candidates.features[slot]
        if other > at:
            features[<int>AHEAD] = not kind & (IS_TAG | IS_CALLED)
            continue
        feature = feature_of(kind)
        features[feature] = max(features[feature], 1 / (1 + distance / 40))
        features[feature + 1] += 1 / (1 + distance * distance / (300 * 300))
        if speeches.head(mention).sentence == head.sentence and kind & IS_QUOTED:
            features[<int>IN_SENTENCE] = 1
            if speeches.head(mention).parent == head.parent and head.role != c.POSSESSOR and (
                    kind & IS_SUBJECT and not speeches.head(mention).children[<int>c.COPULA] >= 0):
                features[<int>SAME_CLAUSE] = 1
        if kind & IS_SUBJECT and speeches.speech_at(doc.head[mention]) == speech:
            features[<int>SUBJECT_IN_SPEECH] = 1
        if entity == roles.speaker or entity == roles.listener or feature == TALKING_NEAR:
            continue
        if feature == NARRATED_NEAR:
            mark_first(features, LAST_NARRATED, &seen)
        else:
            mark_first(features, LAST_QUOTED, &seen)
            mark_first(features, LAST_QUOTED_PRONOUN if kind & IS_PRONOUN else LAST_QUOTED_NOUN,
                       &seen)
    for slot in range(candidates.size):
        most = max(most, attribution.people.persons[candidates.entity[slot]].n_names)
    for slot in range(candidates.size):
        candidates.features[slot][<int>PROMINENCE] = log1pf(
            attribution.people.persons[candidates.entity[slot]].n_names) / log1pf(most)
        describe_person(candidates.features[slot], attribution, candidates.entity[slot], gender,
                        roles)


cdef inline void mark_first(float* features, int feature, i32* seen) noexcept nogil:
    if not seen[0] & (1 << feature):
        features[feature] = 1
    seen[0] |= 1 << feature


cdef void describe_person(float* features, Attribution attribution, i32 entity, int gender,
                          const Roles* roles) noexcept nogil:
    cdef const Person* person = &attribution.people.persons[entity]
    cdef int feature
    features[<int>NAMED] = person.n_names > 0
    features[<int>NAMED_OFTEN] = min(person.n_names, 4) / 4.0
    features[<int>DESCRIBED] = not person.n_names and person.n_nouns > 0
    features[<int>PERSONAL_SHARE] = personal_share(person)
    features[<int>FREQUENCY] = log1pf(min(person.n_mentions, 30)) / 2
    features[<int>AGREES] = max(gender_fit(person, gender), 0)
    features[<int>CLASHES] = 1 if person.is_narrator else max(-gender_fit(person, gender), 0)
    features[<int>SPEAKER] = roles.confidence * (entity == roles.speaker)
    features[<int>LISTENER] = roles.listener_confidence * (entity == roles.listener)
    for feature in range(<int>QUOTED_PRONOUN_OFTEN, <int>TALKING_OFTEN + 1, 2):
        features[feature] = log1pf(features[feature])


cdef int trace_pronoun(Attribution attribution, i32 token,
                       Candidates* candidates) except -1 with gil:
    cdef i32 slot
    features = np.frombuffer((<char*>candidates.features)[:sizeof(candidates.features)], np.float32)
    attribution.trace.append((
        "pronoun", token, [candidates.entity[slot] for slot in range(candidates.size)],
        features.reshape(MAX_CANDIDATES, -1)[:candidates.size, :len(ReferentFeature)]))
    return 0
