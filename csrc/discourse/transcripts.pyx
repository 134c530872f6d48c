"""Lines that open with a label: the turns of a transcript or chat log, or a list of fields.

The two look alike line by line, so all of a document's labelled lines vote on which they are.
"""

from corefx._core.base.types cimport i32, u32
from corefx._core.discourse.cast cimport Name, add_name, find_party
from corefx._core.discourse.cues cimport (
    DATE, DAY_PART, FIELD, FUNCTION_WORD, GROUP, HEADER_KEY, PERSONAL, ROLE, TALK
)
from corefx._core.discourse.page cimport Line, Span
from corefx._core.document.flags cimport AUTHOR, FIELD_NAME, GREETED, MARKUP


cdef enum:
    MAX_LABEL = 4           # tokens, unless it is a name
    MAX_STAMP = 16
    MAX_MEAN_TURN = 400     # sparser labels are accidents of prose
    MAX_MEAN_REMARK = 60    # the same, if nobody speaks twice


cdef enum Kind:
    NO_LABEL
    KNOWN_FIELD
    PHRASE      # a field's name, if it stands in a list
    PERSON      # a speaker's name, if it stands in a dialogue; otherwise a phrase


cdef struct Label:
    Kind kind
    Span name
    i32 end             # where the turn or the value starts
    bint is_stamped     # it has a time, or is an IRC nickname
    bint is_bold


cdef int find_labels(Page page, bint finds_speakers, Arena scratch) except -1 nogil:
    cdef Label* labels = <Label*>scratch.filled((page.n_lines + 2) * sizeof(Label), 0) + 1
    cdef i32 index, count = 0
    for index in range(page.n_lines):
        if not page.lines[index].is_taken and (
                labels[index - 1].kind or not is_wrapped(page, index)):
            labels[index] = read_label(page, &page.lines[index])
            count += labels[index].kind != NO_LABEL
    if not count:
        return 0
    if is_dialogue(page, labels):
        mark_turns(page, labels, finds_speakers)
    for index in range(page.n_lines):
        if labels[index].kind == KNOWN_FIELD or labels[index].kind and (
                labels[index].is_bold or is_listed(page, labels, index)):
            page.mark_label(page.lines[index].start, labels[index].end, labels[index].name,
                            MARKUP if labels[index].kind == KNOWN_FIELD else FIELD_NAME)
    return 0


cdef bint is_wrapped(Page page, i32 index) noexcept nogil:
    # Whether a line seems to go on with the sentence of a long line above.
    cdef const Line* line = &page.lines[index]
    return not line.follows_blank and (line - 1).end - (line - 1).start > 8 and (
        page.is_word((line - 1).end - 1) or page.first((line - 1).end - 1) in ",;"
    ) and page.is_word(line.start) and not (
        page.is_capitalized(line.start) or page.is_number(line.start))


cdef inline bint is_listed(Page page, const Label* labels, i32 index) noexcept nogil:
    return (labels[index - 1].kind and not page.lines[index].follows_blank
            or labels[index + 1].kind and not page.lines[index + 1].follows_blank)


cdef i32 stamp_end(Page page, i32 start, i32 end) noexcept nogil:
    # The end of a time, with any date, brackets and dashes around it; `start` if there is none.
    cdef i32 token = start, depth = 0
    cdef bint has_clock = False
    while token < min(end, start + MAX_STAMP):
        depth += (page.first(token) in "[(") - (page.first(token) in "])")
        has_clock |= page.is_clock(token)
        if not (depth > 0 or page.is_number(token) or page.first(token) in "]),-–—/.|>"
                or page.cues(token) & (DAY_PART | DATE)):
            break
        token += 1
    return token if has_clock and depth <= 0 else start


cdef i32 remark_end(Page page, i32 start, i32 end) noexcept nogil:
    # The end of what may follow a speaker's name: "(host)", ", Treasurer" or "to Everyone".
    cdef i32 token
    if page.first(start) in "([":
        for token in range(start + 1, min(end, start + MAX_STAMP)):
            if page.first(token) in ")]":
                return token + 1
    elif page.first(start) == "," and page.name_end(start + 1, end) > start + 1:
        return page.name_end(start + 1, end)
    return start


cdef Label read_label(Page page, const Line* line) noexcept nogil:
    cdef Label label = Label(NO_LABEL, Span(0, 0), 0, False, False)
    cdef i32 end = line.end, token = line.start, stamped
    token += page.first(token) in "-•+" and not page.touches_next(token)
    token = page.skip_emphasis(token, end)
    stamped = stamp_end(page, token, end)
    label.is_stamped = stamped > token
    token = page.skip_emphasis(stamped, end)
    label.is_bold = token > line.start and page.first(token - 1) in "*_" and (
        page.touches_next(token - 1))
    if token < end and page.first(token) == "<":
        return read_nickname(page, line, token)
    token += page.first(token) == "["
    if token >= end or page.is_number(token) or not (
            page.is_word(token) or page.first(token) == "@"):
        return label
    label.name = Span(token, max(page.name_end(token, end), token + 1))
    if label.name.end < end and page.is_number(label.name.end) and (
            page.length(label.name.end) <= 2):
        label.name.end += 1
    token = page.skip_emphasis(label.name.end + (page.first(label.name.end) == "]"), end)
    stamped = stamp_end(page, token, end)
    label.is_stamped |= stamped > token
    label.kind = PERSON
    if stamped == end and stamped > token and page.is_capitalized(label.name.start):
        # A name and a time on a line of their own, above the message.
        label.end = end
        if page.cues_in(label.name.start, label.name.end) & (FIELD | FUNCTION_WORD | DATE):
            label.kind = NO_LABEL
        return label
    token = page.skip_emphasis(remark_end(page, stamped, end), end)
    if token >= end or page.first(token) != ":":
        label.kind = PHRASE
        token = label.name.start
        while token < min(end, label.name.start + MAX_LABEL) and page.is_word(token):
            token += 1
        label.name.end = token
        token = page.skip_emphasis(token, end)
    if token >= end or page.first(token) != ":":
        label.kind = NO_LABEL
        return label
    label.end = token + 1
    if label.end < end and page.touches_next(token) and page.first(label.end) in "*_":
        label.end += 1
    label.kind = kind_of(page, &label)
    return label


cdef Kind kind_of(Page page, const Label* label) noexcept nogil:
    cdef u32 cues = page.cues_in(label.name.start, label.name.end)
    if label.kind == PHRASE:
        # "He wrote this:" is a clause.
        if cues & PERSONAL or page.cues(label.name.start) & FUNCTION_WORD:
            return NO_LABEL
        return PHRASE
    if page.cues(label.name.start) & (FIELD | HEADER_KEY) or page.cues(label.name.end - 1) & FIELD:
        return KNOWN_FIELD
    return PHRASE if page.cues(label.name.start) & FUNCTION_WORD else PERSON


cdef Label read_nickname(Page page, const Line* line, i32 opening) noexcept nogil:
    # <ada>, or with a mark of rank, <@ada>. A line with a closing tag is HTML.
    cdef i32 start = opening + 1 + (page.first(opening + 1) in "@+"), end = start, token
    while end < min(line.end, start + MAX_LABEL) and page.first(end) != ">" and (
            page.touches_next(end)):
        end += 1
    cdef Label label = Label(NO_LABEL, Span(start, end), end + 1, True, False)
    if end == start or end + 1 >= line.end or page.first(end) != ">" or page.touches_next(end):
        return label
    for token in range(end, line.end):
        if page.first(token) == "<" and page.first(token + 1) == "/":
            return label
    if page.is_word(start) and page.length(start) > 2 and not page.cues(start) & FIELD:
        label.kind = PERSON
    return label


cdef Span first_words(Page page, const Label* labels, i32 index) noexcept nogil:
    # What follows a label on its line, or else on the next.
    if labels[index].end < page.lines[index].end:
        return Span(labels[index].end, page.lines[index].end)
    if index + 1 < page.n_lines and not labels[index + 1].kind:
        return Span(page.lines[index + 1].start, page.lines[index + 1].end)
    return Span(0, 0)


cdef bint is_talk(Page page, Span words) noexcept nogil:
    # Titles of works and "World War I" have such words too, but capitalised among capitals.
    cdef i32 token
    for token in range(words.start, words.end):
        if page.cues(token) & (PERSONAL | TALK) and not (
                page.is_capitalized(token) and (
                    token > words.start and page.is_capitalized(token - 1)
                    or token + 1 < words.end and page.is_capitalized(token + 1)
                    and not page.cues(token) & TALK)):
            return True
    return words.end > words.start and page.first(words.end - 1) == "?"


cdef bint is_dialogue(Page page, Label* labels) noexcept nogil:
    cdef i32 index, first = -1, n_turns = 0, n_fields = 0, n_talking = 0, n_sentences = 0
    cdef i32 n_stamped = 0, n_changes = 0, n_returns = 0
    cdef u32 who, previous = 0, before_that = 0
    cdef Span words
    for index in range(page.n_lines):
        n_fields += labels[index].kind == KNOWN_FIELD or labels[index].kind == PHRASE
        if labels[index].kind != PERSON:
            continue
        words = first_words(page, labels, index)
        if not n_turns and not labels[index].is_stamped and is_datum(page, words):
            # Such as the chair's name, above the minutes.
            labels[index].kind = PHRASE
            continue
        first = first if n_turns else page.lines[index].start
        n_turns += 1
        n_talking += is_talk(page, words)
        n_sentences += page.first(words.end - 1) in ".!?"
        n_stamped += labels[index].is_stamped and words.end > words.start
        who = page.word(labels[index].name.start) + 3 * page.word(labels[index].name.end - 1)
        if who != previous:
            n_changes += 1
            n_returns += who == before_that
            before_that = previous
            previous = who
    if not n_turns or (page.doc.n_tokens - first) // n_turns > MAX_MEAN_TURN:
        return False
    if not n_returns and first and (page.doc.n_tokens - first) // n_turns > MAX_MEAN_REMARK:
        return False
    if n_changes == 1:
        # One speaker alone: a single message, or a monologue.
        return first == 0 and not n_fields and 2 * n_talking > n_turns
    if n_stamped == n_turns and (n_talking or n_returns):
        return True
    if 2 * n_returns >= n_changes - 1 and 2 * n_sentences > n_turns > 2 * n_fields:
        return True
    return (6 if n_returns else 3) * n_talking >= n_turns and (
        n_returns or 2 * n_talking > n_fields or n_talking > 1)


cdef bint is_datum(Page page, Span words) noexcept nogil:
    # Names and figures alone.
    cdef i32 token
    for token in range(words.start, words.end):
        if page.first(token) in ".!?" or page.cues(token) & (PERSONAL | TALK) or (
                page.is_word(token) and not (page.is_capitalized(token) or page.is_number(token))):
            return False
    return True


cdef int mark_turns(Page page, Label* labels, bint finds_speakers) except -1 nogil:
    # A turn runs to the next label, heading or rule. Clears the labels that it has used.
    cdef i32 index, token, speaker = 0, previous = 0
    cdef const Line* line
    for index in range(page.n_lines):
        line = &page.lines[index]
        if labels[index].kind == PERSON:
            labels[index].kind = NO_LABEL
            page.mark_label(line.start, labels[index].end, labels[index].name,
                            AUTHOR if finds_speakers else FIELD_NAME)
            if finds_speakers:
                mark_addressee(page, labels[index].end, line.end)
                speaker = identify(page, labels[index].name, previous)
                previous = speaker
        elif line.ends_turn:
            speaker = 0
        elif stamp_end(page, line.start, line.end) == line.end:
            page.mark_label(line.start, line.end, Span(0, 0), MARKUP)
        if speaker:
            for token in range(line.start, line.end):
                page.doc.speaker[token] = speaker
    return 0


cdef void mark_addressee(Page page, i32 start, i32 end) noexcept nogil:
    # A message that opens with "@ada", or with "ada:" for someone who has spoken.
    cdef Name name
    if start + 1 >= end:
        return
    name = page.name(Span(start, start + 1))
    if page.first(start) == "@" and page.length(start) > 1 and not name.cues & GROUP or (
            page.first(start + 1) == ":" and find_party(&page.cast, &name, False)):
        page.mark_label(start, start + 1 + (page.first(start + 1) in ":,"), Span(start, start + 1),
                        GREETED)


cdef i32 identify(Page page, Span label, i32 previous) except -1 nogil:
    # "Li" is the "Ada Li" who spoke earlier, unless it answers her.
    cdef Name name = page.name(label)
    cdef i32 index, speaker = <i32>find_party(&page.cast, &name, False)
    if speaker and (speaker == previous or name.cues & ROLE or not name.size):
        for index in range(page.cast.size):
            if (page.cast.parties[index] == <u32>speaker
                    and page.cast.names[index].size == name.size):
                break
        else:
            speaker = 0
    speaker = speaker or page.intern(label)
    add_name(&page.cast, &name, speaker)
    return speaker
