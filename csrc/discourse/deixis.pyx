"""The "I" and "you" of quotations, which follow from who speaks and are not ranked.

A tag often comes after its quotation, where a resolver that reads from left to right cannot use
it, and a wrong "I" would join two people. So these pronouns are set aside while the other mentions
are resolved, and then given to the entities of the speaker and the listener.
"""

from libc.string cimport memcpy

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32, u32
from corefx._core.discourse.attribution cimport Attribution, Speech
from corefx._core.discourse.cues cimport FIRST_PERSON, PERSONAL, cues_of
from corefx._core.document.batch cimport N_MENTION_COLUMNS, Batch, Doc, mention_columns
from corefx._core.document.lexicon cimport Lexicon
from corefx._core.text.categories cimport PRON, PROPN


cdef enum:
    MIN_VOTES = 2


def set_aside_pronouns(Batch batch not None, Attribution attribution not None):
    """Move the detected ones behind each document's `n_mentions`. Heads need not be set."""
    cdef Doc* doc
    cdef i32 index
    with nogil:
        for index in range(batch.n_docs):
            doc = &batch.docs[index]
            if doc.wants_mentions and has_quotation_mark(doc) and has_pronoun(doc):
                batch.scratch.reset()
                attribution.read(doc, batch.scratch)
                set_aside(doc, attribution, batch.scratch)


def restore_pronouns(Batch batch not None, Attribution attribution not None):
    """Put them back among the resolved mentions."""
    cdef Doc* doc
    cdef i32 index
    with nogil:
        for index in range(batch.n_docs):
            doc = &batch.docs[index]
            if doc.n_set_aside:
                batch.scratch.reset()
                attribution.read(doc, batch.scratch)
                attribution.attribute(batch.scratch)
                name_narrator(doc, attribution, batch.scratch)
                restore(doc, attribution, batch.scratch)


cdef bint has_quotation_mark(const Doc* doc) noexcept nogil:
    cdef const char* mark
    cdef const char* marks = b"\" ' `` \xe2\x80\x9c \xe2\x80\x98 \xc2\xab \xe2\x80\x9e "
    while marks[0]:
        mark = marks
        while marks[0] != c" ":
            marks += 1
        if (<Lexicon>doc.lexicon).look_up(<const unsigned char*>mark, marks - mark) > 0:
            return True
        marks += 1
    return False


cdef inline u32 person_of(const Doc* doc, i32 token) noexcept nogil:
    return cues_of(<u32>(<Lexicon>doc.lexicon).entries[doc.form[token]].folded_hash) & PERSONAL


cdef bint has_pronoun(const Doc* doc) noexcept nogil:
    cdef i32 mention
    for mention in range(doc.n_mentions):
        if doc.end[mention] == doc.start[mention] + 1 and person_of(doc, doc.start[mention]):
            return True
    return False


cdef int set_aside(Doc* doc, Attribution attribution, Arena scratch) except -1 nogil:
    cdef i32* aside = <i32*>scratch.take(doc.n_mentions * sizeof(i32))
    cdef i32 mention, token, n_kept = 0
    for mention in range(doc.n_mentions):
        token = doc.start[mention]
        if (doc.end[mention] == token + 1 and attribution.voices.at(token).is_speech
                and attribution.tokens[token].word_class == PRON and person_of(doc, token)
                and not attribution.voices.is_nested[token]):
            aside[doc.n_set_aside] = token
            doc.n_set_aside += 1
            continue
        doc.start[n_kept] = token
        doc.end[n_kept] = doc.end[mention]
        doc.head_end[n_kept] = doc.head_end[mention]
        n_kept += 1
    doc.n_mentions = n_kept
    memcpy(doc.start + n_kept, aside, doc.n_set_aside * sizeof(i32))
    return 0


cdef int name_narrator(Doc* doc, Attribution attribution, Arena scratch) except -1 nogil:
    # The "I" of "I said" is whoever its neighbours call by a name that the narration never uses.
    cdef i32* votes = <i32*>scratch.filled(doc.n_mentions * sizeof(i32), 0)
    cdef const Speech* speeches = attribution.speeches
    cdef i32 index, other, narrator = -1, best = -1, entity
    for index in range(attribution.n_speeches):
        if not (speeches[index].is_tagged
                and person_of(doc, doc.head[speeches[index].speaker]) == FIRST_PERSON):
            continue
        narrator = speeches[index].speaker
        if doc.speaker[doc.head[narrator]]:
            return 0
        for other in range(max(index - 1, 0), min(index + 2, attribution.n_speeches)):
            if speeches[other].called >= 0 and speeches[other].called == speeches[other].listener:
                votes[doc.entity[speeches[other].called]] += -2 if other == index else 1
    if narrator < 0:
        return 0
    for index in range(doc.n_mentions):
        if attribution.tokens[doc.head[index]].word_class == PROPN and not (
                attribution.voices.at(doc.head[index]).quotation):
            if doc.entity[index] == doc.entity[narrator]:
                return 0
            votes[doc.entity[index]] -= 1
    for entity in range(doc.n_mentions):
        if votes[entity] >= (votes[best] + 1 if best >= 0 else MIN_VOTES):
            best = entity
    entity = doc.entity[narrator]
    for index in range(doc.n_mentions):
        if doc.entity[index] == best:
            doc.entity[index] = entity
    return 0


cdef int restore(Doc* doc, Attribution attribution, Arena scratch) except -1 nogil:
    # Merges two sorted lists of mentions, and numbers the entities anew. An unknown speaker or
    # listener has an entity for each speech, after those of the resolver.
    cdef i32 n_kept = doc.n_mentions, total = n_kept + doc.n_set_aside
    cdef i32 n_old = n_kept + 2 * attribution.n_speeches
    cdef i32* number = <i32*>scratch.filled(n_old * sizeof(i32), 0xFF)
    cdef i32* latest = <i32*>scratch.filled(n_old * sizeof(i32), 0xFF)
    cdef i32* moved_to = <i32*>scratch.filled((n_kept + 1) * sizeof(i32), 0xFF) + 1
    cdef i32 column, mention, token, speech, source, entity, link, n_entities = 0
    cdef i32 kept = 0, aside = n_kept
    cdef bint is_speaker
    cdef const Speech* said
    cdef Doc old
    for column in range(N_MENTION_COLUMNS):
        mention_columns(&old)[column] = <i32*>scratch.take(total * sizeof(i32))
        memcpy(mention_columns(&old)[column], mention_columns(doc)[column], total * sizeof(i32))
    for mention in range(total):
        if aside == total or kept < n_kept and old.start[kept] <= old.start[aside]:
            for column in range(N_MENTION_COLUMNS):
                mention_columns(doc)[column][mention] = mention_columns(&old)[column][kept]
            entity = old.entity[kept]
            link = moved_to[old.antecedent[kept]]
            moved_to[kept] = mention
            kept += 1
        else:
            token = old.start[aside]
            aside += 1
            speech = attribution.speech_of[attribution.voices.turn_of[token]]
            said = &attribution.speeches[speech]
            is_speaker = person_of(doc, token) == FIRST_PERSON
            source = said.speaker if is_speaker else said.listener
            entity = old.entity[source] if source >= 0 else n_kept + 2 * speech + is_speaker
            link = moved_to[source]
            doc.start[mention] = token
            doc.head[mention] = token
            doc.end[mention] = token + 1
            doc.head_end[mention] = token + 1
            doc.type[mention] = old.type[source] if source >= 0 else attribution.person_type
            doc.confidence[mention] = said.confidence if source >= 0 and is_speaker else 0.6
        if number[entity] < 0:
            number[entity] = n_entities
            n_entities += 1
        doc.entity[mention] = number[entity]
        doc.antecedent[mention] = link if link >= 0 else latest[entity]
        latest[entity] = mention
    doc.n_mentions = total
    doc.n_set_aside = 0
    return 0
