"""The "I" and "you" of quotations, which follow from who speaks and are not ranked.

A tag often comes after its quotation, where a resolver that reads from left to right cannot use
it, and a wrong "I" would join two people. So these pronouns are set aside while the other mentions
are resolved, and then given to the entities of the speaker and the listener. The "she" of "she
said" joins the speaker too, and a quotation's "he" and "she" are chosen again. The "I" of a
quotation within a quotation joins the subject of its own tag.
"""

from libc.string cimport memcpy

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32, u8, u32
from corefx._core.discourse.attribution cimport Attribution, Roles
from corefx._core.discourse.cues cimport FIRST_PERSON, PERSONAL, cues_of
from corefx._core.discourse.people cimport join_narrator
from corefx._core.discourse.referents cimport resolve_quoted_pronouns
from corefx._core.discourse.speeches cimport Speeches
from corefx._core.discourse.voices cimport Turn
from corefx._core.document.batch cimport N_MENTION_COLUMNS, Batch, Doc, mention_columns
from corefx._core.document.lexicon cimport Lexicon
from corefx._core.text.categories cimport HE, PRON, SHE, SUBJECT
from corefx._core.text.tokenfacts cimport Token

cdef enum:
    # In tokens.
    MAX_INNER = 100
    INNER_TAG_BEFORE = 10
    INNER_TAG_AFTER = 2

cdef float INNER_CONFIDENCE = 0.8
cdef float UNKNOWN_CONFIDENCE = 0.6  # that two pronouns of someone unknown are one person's


def set_aside_pronouns(Batch batch not None, Attribution attribution not None):
    """Move the detected ones behind each document's `n_mentions`. Heads need not be set."""
    cdef Doc* doc
    cdef i32 index
    cdef u8[::1] is_deferred = bytearray(batch.n_docs)
    with nogil:
        for index in range(batch.n_docs):
            doc = &batch.docs[index]
            if doc.wants_mentions and has_quotation_mark(doc):
                batch.scratch.reset()
                attribution.speeches.read(doc, batch.scratch)
                set_aside(doc, attribution.speeches, batch.scratch)
                is_deferred[index] = doc.n_set_aside or has_he_or_she(attribution.speeches)
    attribution.deferred = [index for index in range(batch.n_docs) if is_deferred[index]]


def restore_pronouns(Batch batch not None, Attribution attribution not None):
    """Put them back among the resolved mentions, and revise each "he" and "she" of a speech or tag.

    Returns, by the index of each such document, what `Attribution.quotations` would.
    """
    cdef Doc* doc
    cdef const i32* mention_of
    cdef i32 index
    quotations = {}
    for index in attribution.deferred:
        doc = batch.checked(index)
        with nogil:
            batch.scratch.reset()
            attribution.speeches.read(doc, batch.scratch)
            attribution.speeches.find(batch.scratch)
            join_narrator(attribution.speeches, batch.scratch)
            attribution.attribute(True, batch.scratch)
            move_tags(doc, attribution, attribution.speeches, batch.scratch)
            resolve_quoted_pronouns(attribution)
            mention_of = restore(doc, attribution, batch.scratch)
        quotations[index] = attribution.rows(mention_of)
    return quotations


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


cdef bint has_he_or_she(Speeches speeches) noexcept nogil:
    # In a speech, or as its tag.
    cdef const Turn* turn
    cdef i32 number, token
    for number in range(speeches.voices.n_turns):
        turn = &speeches.voices.turns[number]
        if not turn.is_speech:
            continue
        if is_he_or_she(speeches, turn.reporter):
            return True
        for token in range(turn.start, turn.end):
            if is_he_or_she(speeches, token):
                return True
    return False


cdef inline bint is_he_or_she(Speeches speeches, i32 token) noexcept nogil:
    return speeches.voices.facts.strings[speeches.tokens[token].form_id].listed.pronoun in (HE, SHE)


cdef i32 inner_reporter(Speeches speeches, i32 token) noexcept nogil:
    # Tom, for a token of the inner quotation of “Tom told me, ‘I am ill.’” Or -1.
    cdef const u8* is_nested = speeches.voices.is_nested
    cdef const Token* tokens = speeches.tokens
    cdef const Turn* outer = speeches.voices.at(token)
    cdef i32 start = token, end = token, verb, subject
    while is_nested[start - 1] and token - start < MAX_INNER:
        start -= 1
    while is_nested[end] and end - token < MAX_INNER:
        end += 1
    for verb in range(end + 1, min(end + 1 + INNER_TAG_AFTER, outer.end)):
        if is_nested[verb] or tokens[verb].sentence != tokens[end - 1].sentence:
            break
        if tokens[verb].is_speech_verb:
            return verb + 1 if verb == end + 1 else verb - 1
    for verb in range(start - 1, max(start - INNER_TAG_BEFORE, outer.start), -1):
        if is_nested[verb] or tokens[verb].sentence != tokens[start - 1].sentence:
            break
        subject = tokens[verb].children[<int>SUBJECT]
        if tokens[verb].is_speech_verb and outer.start < subject < start:
            return subject
    return -1


cdef inline bint is_deictic(const Doc* doc, Speeches speeches, i32 token) noexcept nogil:
    if not (speeches.voices.at(token).is_speech and speeches.tokens[token].word_class == PRON):
        return False
    if speeches.voices.is_nested[token]:
        return person_of(doc, token) == FIRST_PERSON and inner_reporter(speeches, token) >= 0
    return person_of(doc, token) != 0


cdef int set_aside(Doc* doc, Speeches speeches, Arena scratch) except -1 nogil:
    cdef i32* aside = <i32*>scratch.take(doc.n_mentions * sizeof(i32))
    cdef i32 mention, token, n_kept = 0
    for mention in range(doc.n_mentions):
        token = doc.start[mention]
        if doc.end[mention] == token + 1 and is_deictic(doc, speeches, token):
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


cdef int move_tags(Doc* doc, Attribution attribution, Speeches speeches,
                   Arena scratch) except -1 nogil:
    # A tag joins its speaker, and takes along the narration's pronouns that were linked to it.
    cdef bint* has_moved = <bint*>scratch.filled((doc.n_mentions + 1) * sizeof(bint), 0) + 1
    cdef bint* is_tag = <bint*>scratch.filled(doc.n_mentions * sizeof(bint), 0)
    cdef i32 index, tag, mention, link
    for index in range(speeches.size):
        tag = speeches.items[index].tag
        if tag < 0:
            continue
        if is_tag[tag]:
            attribution.roles[index].speaker = doc.entity[tag]
        is_tag[tag] = True
        if doc.entity[tag] != attribution.roles[index].speaker:
            doc.entity[tag] = attribution.roles[index].speaker
            doc.confidence[tag] = attribution.roles[index].confidence
            has_moved[tag] = True
    for mention in range(doc.n_mentions):
        link = doc.antecedent[mention]
        if has_moved[link] and not is_tag[mention] and speeches.is_he_or_she(mention) and (
                not speeches.is_quoted(mention)):
            doc.entity[mention] = doc.entity[link]
            has_moved[mention] = True
    return 0


cdef const i32* restore(Doc* doc, Attribution attribution, Arena scratch) except NULL nogil:
    # Merges two sorted lists of mentions, numbers the entities anew, and mends the links of the
    # mentions that changed entity. Returns a mention, or -1, for each of the old numbers.
    cdef i32 n_kept = doc.n_mentions, total = n_kept + doc.n_set_aside
    cdef i32 first_spare = attribution.first_unknown + 2 * attribution.speeches.size
    cdef i32 n_old = first_spare + doc.n_set_aside
    cdef i32* latest = <i32*>scratch.filled(n_old * sizeof(i32), 0xFF)
    cdef i32* moved_to = <i32*>scratch.filled((n_kept + 1) * sizeof(i32), 0xFF) + 1
    cdef i32* type_of = <i32*>scratch.take(n_old * sizeof(i32))
    cdef i32 column, mention, token, entity, link, n_entities = 0
    cdef i32 kept = 0, aside = n_kept, source
    cdef const Roles* roles
    cdef Doc old
    for column in range(N_MENTION_COLUMNS):
        mention_columns(&old)[column] = <i32*>scratch.take(total * sizeof(i32))
        memcpy(mention_columns(&old)[column], mention_columns(doc)[column], total * sizeof(i32))
    for entity in range(n_old):
        type_of[entity] = attribution.speeches.person_type
    for mention in range(n_kept - 1, -1, -1):
        type_of[old.entity[mention]] = old.type[mention]
    for mention in range(total):
        link = -1
        if aside == total or kept < n_kept and old.start[kept] <= old.start[aside]:
            for column in range(N_MENTION_COLUMNS):
                mention_columns(doc)[column][mention] = mention_columns(&old)[column][kept]
            entity = old.entity[kept]
            if old.antecedent[kept] >= 0 and old.entity[old.antecedent[kept]] == entity:
                link = moved_to[old.antecedent[kept]]
            moved_to[kept] = mention
            kept += 1
        else:
            token = old.start[aside]
            aside += 1
            roles = &attribution.roles[attribution.speeches.speech_at(token)]
            source = token
            if attribution.speeches.voices.is_nested[token]:
                source = inner_reporter(attribution.speeches, token)
            if person_of(doc, source) == FIRST_PERSON:
                entity = roles.speaker
                doc.confidence[mention] = roles.confidence
            elif person_of(doc, source):
                entity = roles.listener
                doc.confidence[mention] = roles.listener_confidence
            else:
                source = attribution.speeches.mention_at[source]
                entity = old.entity[source] if source >= 0 else first_spare + aside - n_kept - 1
                doc.confidence[mention] = INNER_CONFIDENCE
            if entity >= attribution.first_unknown:
                doc.confidence[mention] = UNKNOWN_CONFIDENCE
            doc.start[mention] = token
            doc.head[mention] = token
            doc.end[mention] = token + 1
            doc.head_end[mention] = token + 1
            doc.type[mention] = type_of[entity]
        if latest[entity] < 0:
            doc.entity[mention] = n_entities
            n_entities += 1
        else:
            doc.entity[mention] = doc.entity[latest[entity]]
        doc.antecedent[mention] = link if link >= 0 else latest[entity]
        latest[entity] = mention
    doc.n_mentions = total
    doc.n_set_aside = 0
    # A name is the mention that the user's entities are least likely to move.
    for mention in range(n_kept):
        if attribution.speeches.is_name(moved_to[mention]):
            latest[old.entity[mention]] = moved_to[mention]
    return latest
