"""Where a text may be cut, and which entities a range of it names or fails to name.

One pass over the mentions of a range. An entity is open until a proper name of it is met; while it
is, each mention with a sure way to a name outside the range is put forward for rewriting.
"""

from corefx._core.base.types cimport i32
from corefx._core.document.batch cimport Doc
from corefx._core.document.flags cimport (
    AUTHOR, FIELD_NAME, HEADING, MARKUP, STARTS_PARAGRAPH, layout_of
)
from corefx._core.entities.display cimport Name
from corefx._core.entities.namer cimport Namer
from corefx._core.entities.parsed cimport ParsedText
from corefx._core.results.chains cimport Candidate, Chains

from corefx.text.english import discourse

cdef enum:
    WELL_KNOWN = 10     # times that an entity is named

cdef frozenset PARTIES = frozenset(f"{discourse.FIRST_PERSON} {discourse.SECOND_PERSON}".split())


def find_breaks(ParsedText parsed not None):
    """The fields of `Breaks`."""
    cdef Doc* doc = &parsed.doc
    cdef i32 sentence, token, last
    cdef list paragraphs = [], sentences = [], all_sentences = []
    for sentence in range(1, doc.n_sentences):
        token = doc.sentence_starts[sentence]
        last = token - 1
        while last > doc.sentence_starts[sentence - 1] and layout_of(doc.flags[last]) == MARKUP:
            last -= 1
        position = doc.start_char[token]
        all_sentences.append(position)
        if layout_of(doc.flags[last]) < HEADING and not is_label(doc, last, token):
            sentences.append(position)
            if doc.flags[token] & STARTS_PARAGRAPH:
                paragraphs.append(position)
    for breaks in paragraphs, sentences, all_sentences:
        breaks.append(len(parsed.text))
    return paragraphs, sentences, all_sentences


cdef bint is_label(const Doc* doc, i32 last, i32 following) noexcept:
    # "Tom:" belongs with what Tom says, but a signature ends its letter.
    return layout_of(doc.flags[last]) == FIELD_NAME or (
        layout_of(doc.flags[last]) == AUTHOR and doc.speaker[last] == doc.speaker[following])


def scan(Chains chains not None, i32 start, i32 end, double threshold, dict given not None):
    """Look at a range of characters. The entities in `given` have names from outside the text,
    and it holds the spellings, in lower case, that count as theirs though they are not proper.

    Returns the first mention that names each named entity, by entity; and the mentions that might
    be given a name, in order.
    """
    cdef Namer namer = chains.namer
    cdef ParsedText parsed = namer.parsed
    cdef Doc* doc = &parsed.doc
    cdef i32 mention, entity, first = first_mention_from(doc, start)
    cdef dict named = {}
    cdef list wanting = []
    cdef Name noun, own = None, outer = None
    for mention in range(first, first_mention_from(doc, end)):
        entity = doc.entity[mention]
        if own is not None and (outer is None or own.stop > outer.stop):
            outer = own
        own = namer.proper_name(mention)
        if doc.end_char[doc.head[mention]] > end or entity in named:
            continue
        if own is None and given and given.get(entity):
            noun = namer.of_mention(mention)
            if noun is not None and noun.text.lower().removeprefix("the ") in given[entity]:
                named[entity] = mention
                wanting.append(mention)
                continue
        if own is not None or layout_of(doc.flags[doc.head[mention]]) == AUTHOR:
            if own is not None and entity not in given and (
                    is_part(parsed, own, outer) or is_list(parsed, own)):
                continue
            named[entity] = mention
            if own is not None and (entity in given or is_short(namer, own, start, end)):
                wanting.append(mention)
        elif entity in given or is_nameable(chains, mention, first, start, end, threshold):
            wanting.append(mention)
    return named, wanting


def prominences(Namer namer not None):
    """By entity, from 0 to 1: how often it is named, against the most for one of its type."""
    cdef Doc* doc = &namer.parsed.doc
    cdef i32 mention, entity, count
    cdef list counts = [0] * doc.n_mentions, kinds = [None] * doc.n_mentions
    cdef dict most = {}
    for mention in range(doc.n_mentions):
        entity = doc.entity[mention]
        kinds[entity] = doc.type[namer.first_mention[entity]]
        if namer.proper_name(mention) is not None:
            count = counts[entity] = min(<i32>counts[entity] + 1, WELL_KNOWN)
            most[kinds[entity]] = max(count, <i32>most.get(kinds[entity], 0))
    return [(1.0 + <i32>counts[entity]) / (1.0 + <i32>most.get(kinds[entity], 0))
            for entity in range(doc.n_mentions)]


cdef bint is_part(ParsedText parsed, Name own, Name outer) except -1:
    # "Nobel" in "the Nobel Prize".
    return (outer is not None and outer.start <= own.start < outer.stop
            and parsed.relation(parsed.doc.head[own.mention]) in ("compound", "flat"))


cdef bint is_list(ParsedText parsed, Name own) except -1:
    # "Ada and Tom", each of whom is an entity too.
    if not own.is_plural or " and " not in own.text:
        return False
    return parsed.type(own.mention) != "organization"


cdef bint is_short(Namer namer, Name own, i32 start, i32 end) except -1:
    # Whether the entity has a longer name, outside the range.
    cdef Name best = namer.best_proper(namer.parsed.doc.entity[own.mention])
    return (best is not None and len(best.text) > len(own.text)
            and not lies_in(&namer.parsed.doc, best, start, end))


cdef bint is_nameable(Chains chains, i32 mention, i32 first, i32 start, i32 end,
                      double threshold) except -1:
    cdef ParsedText parsed = chains.namer.parsed
    cdef Doc* doc = &parsed.doc
    cdef Candidate candidate
    cdef i32 before = doc.antecedent[mention]
    # No way back is surer than its first link.
    if before >= 0 and doc.confidence[mention] < threshold:
        return False
    cdef bint is_pronoun = parsed.tag(doc.head[mention]) == "PRON"
    cdef bint is_party = is_pronoun and parsed.word(doc.head[mention]) in PARTIES
    if chains.namer.first_mention[doc.entity[mention]] >= first and not is_party:
        return False
    # A pronoun that is linked to a noun in the range needs no other noun.
    cdef bint needs_noun = is_pronoun and not is_party and (
        not first <= before < mention or parsed.tag(doc.head[before]) == "PRON")
    for candidate in chains.candidates(mention) if needs_noun else [chains.proper(mention)]:
        if (candidate is not None and candidate.confidence >= threshold
                and not lies_in(doc, candidate.source, start, end)):
            return True
    return False


cdef inline bint lies_in(const Doc* doc, Name name, i32 start, i32 end) noexcept:
    return start <= doc.start_char[doc.head[name.mention]] < end


cdef i32 first_mention_from(const Doc* doc, i32 position) noexcept:
    # By binary search.
    cdef i32 middle, low = 0, high = doc.n_mentions
    while low < high:
        middle = (low + high) // 2
        if doc.start_char[doc.start[middle]] < position:
            low = middle + 1
        else:
            high = middle
    return low
