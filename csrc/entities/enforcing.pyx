"""Holding any resolver's answer to the user's entities.

Each listed name goes to its entity. Every other mention follows its antecedent, so a cluster that
held two entities is cut at the links between them.
"""

from libc.stdlib cimport abs

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32
from corefx._core.document.batch cimport Batch, Doc
from corefx._core.entities.counters cimport Counters, cell_of, find_cell, open_counters
from corefx._core.entities.listed cimport Gazetteer, Matches

cdef enum:
    MAX_BEARERS = 64    # that are weighed for one use of a shared name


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
    cdef Counters named_at = open_counters(doc.n_mentions, scratch)
    cdef i32 mention, row, link
    for mention in range(doc.n_mentions - 1, -1, -1):
        row = found.row_of(doc, mention)
        if row and found.gazetteer.n_bearers(row) == 1:
            owner[mention] = 1 + found.gazetteer.bearer(row, 0)
            first_owner[doc.entity[mention]] = owner[mention]
            cell_of(&named_at, owner[mention])[0] = mention + 1
            doc.confidence[mention] = 1
    for mention in range(doc.n_mentions):
        link = doc.antecedent[mention]
        if not owner[mention]:
            owner[mention] = owner[link] if link >= 0 else first_owner[doc.entity[mention]]
            if row := found.row_of(doc, mention):
                owner[mention] = settle(found.gazetteer, row, owner[mention], mention, &named_at)
        elif owner[mention]:
            cell_of(&named_at, owner[mention])[0] = mention + 1
    return owner


cdef i32 settle(Gazetteer gazetteer, i32 row, i32 proposed, i32 mention,
                const Counters* named_at) noexcept nogil:
    # The resolver's choice if it bears the name; or else the bearer who is named nearest.
    cdef i32 place, bearer, at, best = 0, nearest = 0
    for place in range(min(gazetteer.n_bearers(row), <i32>MAX_BEARERS)):
        bearer = 1 + gazetteer.bearer(row, place)
        at = find_cell(named_at, bearer)
        if bearer == proposed:
            return bearer
        if at and (not best or abs(mention + 1 - at) < nearest):
            best = bearer
            nearest = abs(mention + 1 - at)
    return best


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
