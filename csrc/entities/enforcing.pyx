"""Holding any resolver's answer to the user's entities.

Each listed name goes to its entity. Every other mention follows its antecedent, so a cluster that
held two entities is cut at the links between them.
"""

from libc.stdlib cimport abs

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32
from corefx._core.document.batch cimport Batch, Doc
from corefx._core.entities.counters cimport Counters, cell_of, find_cell, open_counters
from corefx._core.entities.listed cimport MAX_WEIGHED, Gazetteer, Matches

cdef enum:
    LOOK_BACK = 32      # names


cdef struct Stage:
    # Entities are numbered from 1.
    Counters named_at       # by entity: its last name so far or else its first, as a mention from 1
    Counters last_bearer    # by row, for a name with many; -1 if none is named
    i32* named              # the entities of the names so far that are not shared
    i32 n_named


def enforce_listed(Batch batch not None, Py_ssize_t index):
    """Revise a resolved document. Returns the number of the listed entity that each cluster is."""
    cdef Doc* doc = batch.checked(index)
    cdef i32* owner
    cdef i32 mention
    if doc.listed == NULL:
        return {}
    with nogil:
        batch.scratch.reset()
        owner = find_owners(doc, <Matches>doc.listed, batch.scratch)
        renumber(doc, owner, batch.scratch)
    return {doc.entity[mention]: owner[mention] - 1
            for mention in range(doc.n_mentions) if owner[mention] and doc.antecedent[mention] < 0}


cdef i32* find_owners(Doc* doc, Matches found, Arena scratch) except NULL nogil:
    # By mention: a listed entity from 1, or 0.
    cdef i32* owner = <i32*>scratch.filled(doc.n_mentions * sizeof(i32), 0)
    cdef i32* first_owner = <i32*>scratch.filled(doc.n_mentions * sizeof(i32), 0)
    cdef Stage stage = Stage(open_counters(doc.n_mentions, scratch),
                             open_counters(doc.n_mentions, scratch),
                             <i32*>scratch.take(doc.n_mentions * sizeof(i32)), 0)
    cdef i32 mention, row, link
    for mention in range(doc.n_mentions - 1, -1, -1):
        row = found.row_of(doc, mention)
        if row and found.gazetteer.n_bearers(row) == 1:
            owner[mention] = 1 + found.gazetteer.bearer(row, 0)
            first_owner[doc.entity[mention]] = owner[mention]
            cell_of(&stage.named_at, owner[mention])[0] = mention + 1
            doc.confidence[mention] = 1
    for mention in range(doc.n_mentions):
        link = doc.antecedent[mention]
        if owner[mention]:
            cell_of(&stage.named_at, owner[mention])[0] = mention + 1
            stage.named[stage.n_named] = owner[mention]
            stage.n_named += 1
        elif row := found.row_of(doc, mention):
            owner[mention] = found.match_of(doc, mention).bearer or (
                settle(found.gazetteer, row, mention, &stage))
        else:
            owner[mention] = owner[link] if link >= 0 else first_owner[doc.entity[mention]]
    return owner


cdef i32 settle(Gazetteer gazetteer, i32 row, i32 mention, Stage* stage) noexcept nogil:
    # The bearer who is named nearest, or else the one whose own name it is.
    cdef i32 place
    cdef i32* last
    if gazetteer.n_bearers(row) <= MAX_WEIGHED:
        return nearest_bearer(gazetteer, row, mention, stage) or gazetteer.owners[row]
    # Many bearers are read only once a document.
    last = cell_of(&stage.last_bearer, row)
    last[0] = last[0] or nearest_bearer(gazetteer, row, mention, stage) or -1
    for place in range(stage.n_named - 1, max(stage.n_named - LOOK_BACK, 0) - 1, -1):
        if bears(gazetteer, row, stage.named[place] - 1):
            last[0] = stage.named[place]
            break
    return last[0] if last[0] > 0 else gazetteer.owners[row]


cdef i32 nearest_bearer(Gazetteer gazetteer, i32 row, i32 mention,
                        const Stage* stage) noexcept nogil:
    cdef i32 place, bearer, at, best = 0, nearest = 0
    for place in range(gazetteer.n_bearers(row)):
        bearer = 1 + gazetteer.bearer(row, place)
        at = find_cell(&stage.named_at, bearer)
        if at and (not best or abs(mention + 1 - at) < nearest):
            best = bearer
            nearest = abs(mention + 1 - at)
    return best


cdef inline bint bears(Gazetteer gazetteer, i32 row, i32 entity) noexcept nogil:
    # Binary search: a row's bearers rise.
    cdef i32 low = 0, high = gazetteer.n_bearers(row) - 1, middle
    while low < high:
        middle = low + (high - low) // 2
        if gazetteer.bearer(row, middle) < entity:
            low = middle + 1
        else:
            high = middle
    return gazetteer.bearer(row, low) == entity


cdef int renumber(Doc* doc, const i32* owner, Arena scratch) except -1 nogil:
    cdef Counters numbers = open_counters(doc.n_mentions, scratch)
    cdef i32* latest = <i32*>scratch.filled(doc.n_mentions * sizeof(i32), 0xFF)
    cdef i32 mention, entity, link, n_entities = 0
    cdef i32* number
    for mention in range(doc.n_mentions):
        number = cell_of(&numbers, 2ULL * owner[mention] or 2ULL * doc.entity[mention] + 1)
        if not number[0]:
            n_entities += 1
            number[0] = n_entities
        entity = number[0] - 1
        link = doc.antecedent[mention]
        doc.entity[mention] = entity
        if link < 0 or doc.entity[link] != entity:
            doc.antecedent[mention] = latest[entity]
        latest[entity] = mention
    return 0
