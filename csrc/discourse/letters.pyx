"""E-mail, memos and letters: headers, greetings, signatures and quoted replies.

The lines are first dealt to messages, which nest by their ">" marks. Each message's sender then
becomes the speaker of its lines.
"""

from libc.string cimport memset

from corefx._core.base.types cimport i32, u32
from corefx._core.discourse.cast cimport Name, add_name, find_party, is_short_for
from corefx._core.discourse.cues cimport (
    CLOSING, COPY_KEY, COURTESY, DATE, DAY_PART, FIELD, GREETING, GROUP, HEADER_KEY, PERSONAL,
    RECIPIENT_KEY, SENDER_KEY, TALK, word_hash
)
from corefx._core.discourse.page cimport Line, Span
from corefx._core.document.flags cimport AUTHOR, COPIED, GREETED, MARKUP, RECIPIENT


cdef enum:
    MAX_DEPTH = 15
    MAX_BLOCK = 12          # lines of headers, of an address or under a signature
    MAX_SHORT_LINE = 14     # tokens
    MAX_CLOSING = 6
    MAX_LETTER = 3000       # tokens, without headers: more may be a book that holds a letter
    MAX_POSTSCRIPT = 300

cdef u32 WROTE = word_hash("wrote"), WRITES = word_hash("writes"), AND = word_hash("and")


cdef struct Message:
    i32 first               # of its lines, which `following` chains; -1 if it has none
    i32 last
    i32 outer               # the message that quotes it, or -1
    bint has_header
    bint is_greeted
    Span sender             # empty if unknown
    Span recipient          # the first one


cdef struct Greeting:
    Span names
    i32 end                 # 0 if the line is no greeting
    bint is_sure            # it has a word such as "Dear", and the line to itself


cdef struct Signature:
    i32 line                # -1 if there is none
    i32 closing             # the line with a phrase such as "Best wishes", or -1
    Span name


cdef int find_letters(Page page, Arena scratch) except -1 nogil:
    cdef Message* messages = <Message*>scratch.take((page.n_lines + 1) * sizeof(Message))
    cdef i32* following = <i32*>scratch.filled(page.n_lines * sizeof(i32), 0xFF)
    cdef i32 index, count = deal_lines(page, messages, following)
    cdef bint is_mail = False
    for index in range(count):
        is_mail |= messages[index].has_header
    for index in range(count):
        # A quotation in Markdown is no message.
        if messages[index].first >= 0 and (is_mail or messages[index].outer < 0):
            read_message(page, messages, index, following, is_mail)
            is_mail |= messages[index].sender.end > 0
    return 0


cdef i32 deal_lines(Page page, Message* messages, i32* following) noexcept nogil:
    # Returns the number of messages. Each line opens at most one.
    cdef i32[MAX_DEPTH + 1] current
    cdef i32 index, count = 0, header_end = 0, depth, deeper
    cdef Message* message
    cdef Line* line
    cdef Span sender
    cdef bint opens, is_greeting
    memset(current, 0xFF, sizeof(current))
    for index in range(page.n_lines):
        line = &page.lines[index]
        depth = min(line.depth, MAX_DEPTH)
        opens = False
        sender = Span(0, 0)
        if index >= header_end and not line.is_taken:
            header_end = find_header_end(page, index)
            sender = quoted_sender(page, index)
            opens = header_end > index or sender.end > 0
        if header_end > index > 0 and opens and is_separator(page, line - 1):
            (line - 1).is_taken = True
            page.mark_label((line - 1).start, (line - 1).end, Span(0, 0), MARKUP)
        if sender.end:
            depth = min(line[1].depth, MAX_DEPTH)
        is_greeting = current[depth] >= 0 and (
            messages[current[depth]].is_greeted or index < MAX_BLOCK
        ) and read_greeting(page, line).is_sure
        if opens or current[depth] < 0 or is_greeting and messages[current[depth]].is_greeted:
            messages[count] = Message(-1, -1, -1, opens, False, sender, Span(0, 0))
            if depth:
                messages[count].outer = max(current[depth - 1], 0)
            current[depth] = count
            count += 1
            if opens:
                for deeper in range(depth + 1, MAX_DEPTH + 1):
                    current[deeper] = -1
            is_greeting = read_greeting(page, line).is_sure
        message = &messages[current[depth]]
        message.is_greeted |= is_greeting
        if message.first < 0:
            message.first = index
        else:
            following[message.last] = index
        message.last = index
        if sender.end:
            line.is_taken = True
            page.mark_label(line.start, line.end, sender, AUTHOR)
        elif index < header_end:
            read_header(page, line, message)
    return count


cdef inline bint is_separator(Page page, const Line* line) noexcept nogil:
    # Such as "--- Original message ---".
    return page.first(line.start) in "-_=" and page.first(line.end - 1) == page.first(line.start)


cdef i32 value_start(Page page, const Line* line) noexcept nogil:
    # Of a header such as "To:" or "Message-ID:"; 0 for another line.
    cdef i32 token = page.skip_emphasis(line.start, line.end)
    if token == line.end or not page.is_word(token):
        return 0
    while token + 2 < line.end and page.first(token + 1) == "-" and page.touches_next(token):
        token += 2
    token = page.skip_emphasis(token + 1, line.end)
    if token == line.end or page.first(token) != ":":
        return 0
    return page.skip_emphasis(token + 1, line.end)


cdef inline u32 key_of(Page page, const Line* line) noexcept nogil:
    cdef i32 token = page.skip_emphasis(line.start, line.end)
    if not value_start(page, line) or page.first(token + 1) == "-":
        return 0
    return page.cues(token) & HEADER_KEY


cdef i32 find_header_end(Page page, i32 first) noexcept nogil:
    # The line after a block of headers that starts here, or else `first`.
    cdef i32 index = first, token
    cdef u32 keys = 0, key
    cdef const Line* line
    while index < min(page.n_lines, first + MAX_BLOCK):
        line = &page.lines[index]
        key = key_of(page, line)
        if line.depth != page.lines[first].depth or key & keys & SENDER_KEY:
            break
        if not key and (index == first or line.follows_blank or not is_other_header(page, line)):
            break
        keys |= key
        index += 1
    if not keys & (SENDER_KEY | RECIPIENT_KEY):
        return first
    # A journey also has a "From" and a "To", but no address, and nobody talks below it.
    for token in range(page.lines[first].start,
                       min(page.doc.n_tokens, page.lines[index - 1].end + MAX_POSTSCRIPT)):
        if page.cues(token) & (PERSONAL | TALK | GREETING | CLOSING) or page.holds(token, c"@"):
            return index
    return first


cdef bint is_other_header(Page page, const Line* line) noexcept nogil:
    return value_start(page, line) and (
        page.first(line.start + 1) == "-" or page.cues(line.start) & FIELD)


cdef void read_header(Page page, Line* line, Message* message) noexcept nogil:
    cdef i32 start = value_start(page, line), end, token
    cdef u32 key = key_of(page, line)
    cdef Py_UCS4 separator = ","
    cdef bint is_quoted = False
    cdef Span name
    line.is_taken = True
    page.mark_label(line.start, start, Span(0, 0), MARKUP)
    page.starts_sentence[line.end] = True
    if not key:
        page.mark_label(line.start, line.end, Span(0, 0), MARKUP)
    if not key & (SENDER_KEY | RECIPIENT_KEY | COPY_KEY):
        return
    for token in range(start, line.end):
        if page.first(token) == ";" or key & SENDER_KEY:
            separator = ";"
    while start < line.end:
        end = start
        while end < line.end and (is_quoted or not (
                page.first(end) == separator or page.word(end) == AND)):
            is_quoted ^= page.first(end) == '"'
            end += 1
        name = mailbox_name(page, start, end)
        end = min(end + 1, line.end)
        page.mark_label(start, end, name, AUTHOR if key & SENDER_KEY
                        else RECIPIENT if key & RECIPIENT_KEY else COPIED)
        if key & SENDER_KEY:
            message.sender = name
            page.mark(end, line.end, MARKUP)
            break
        if key & RECIPIENT_KEY and not message.recipient.end:
            message.recipient = name
        start = end


cdef Span mailbox_name(Page page, i32 start, i32 end) noexcept nogil:
    # The name in `"Li, Ada" <ada@example.org>` or `Ada Li, Treasurer`, or else the address.
    while start < end and not page.is_word(start):
        start += 1
    cdef i32 stop = page.name_end(start, end)
    if stop == start + 1 and page.first(stop) == ",":
        stop = max(page.name_end(stop + 1, end), stop + 1)
        stop -= page.first(stop - 1) == ","
    if stop == start:
        while stop < min(end, start + MAX_CLOSING) and page.is_word(stop):
            stop += 1
    if page.cues_in(start, stop) & GROUP:
        return Span(0, 0)
    return Span(start, stop) if stop > start else Span(0, 0)


cdef Span quoted_sender(Page page, i32 index) noexcept nogil:
    # The name in "On Monday at 10:02, Ada Li <ada@example.org> wrote:".
    cdef const Line* line = &page.lines[index]
    cdef i32 end = line.end - 2, start, token
    if end <= line.start or index + 1 == page.n_lines or page.first(end + 1) != ":" or (
            page.word(end) != WROTE and page.word(end) != WRITES):
        return Span(0, 0)
    cdef bint is_mail = line[1].depth > line.depth
    for token in range(line.start, end):
        is_mail |= page.is_clock(token) or page.holds(token, c"@")
    if not is_mail:
        return Span(0, 0)
    cdef Span address = Span(0, 0)
    for token in range(end - 1, line.start - 1, -1):
        if page.holds(token, c"@"):
            address = Span(token, token + 1)
            end = token
    while end > line.start and not page.is_word(end - 1):
        end -= 1
    start = end
    for token in range(end - 1, max(line.start, end - MAX_CLOSING) - 1, -1):
        if page.cues(token) & (DATE | DAY_PART):
            break
        if page.name_end(token, end) == end:
            start = token
    return Span(start, end) if start < end else address


cdef Greeting read_greeting(Page page, const Line* line) noexcept nogil:
    cdef Greeting greeting = Greeting(Span(0, 0), 0, False)
    cdef i32 token = line.start, end
    cdef bint greets = False
    while token < line.end and page.cues(token) & (GREETING | COURTESY):
        greets |= page.cues(token) & GREETING != 0
        token += 1
    token = token + (page.first(token) == ",") if greets else line.start
    end = min(page.name_end(token, line.end), line.end)
    if greets and end == token and token < line.end and page.is_word(token) and (
            token + 2 >= line.end):
        end += 1
    while token < end < line.end - 1 and end - token < MAX_SHORT_LINE and (
            page.word(end) == AND or page.first(end) in "&/,"
    ) and page.name_end(end + 1, line.end) > end + 1 and greets and (
            page.first(end) != "," or page.name_end(end + 1, line.end) + 3 >= line.end):
        end = page.name_end(end + 1, line.end)
    cdef bint has_stop = end < line.end and page.first(end) in ",:!-–—"
    if greets and (has_stop or end == line.end) or end > token and has_stop and (
            end + 1 == line.end):
        greeting.end = end + has_stop
        greeting.is_sure = greets and greeting.end == line.end
        if not page.cues_in(token, end) & (GROUP | FIELD):
            greeting.names = Span(token, end)
    return greeting


cdef i32 closing_end(Page page, const Line* line) noexcept nogil:
    # Of a phrase such as "Kind regards," that opens the line, or else the line's start.
    cdef i32 token = line.start
    while token < line.end and page.cues(token) & (CLOSING | COURTESY):
        token += 1
    if not page.cues_in(line.start, token) & CLOSING:
        return line.start
    return token + (token < line.end and page.first(token) in ",!.")


cdef Span signed_name(Page page, i32 start, i32 end, bint is_expected) noexcept nogil:
    # A name that has the rest of a line to itself, or to itself and a job title.
    start = page.skip_emphasis(start, end)
    cdef i32 stop = page.name_end(start, end)
    if stop == start and is_expected and end == start + 1 and page.is_word(start):
        stop = end
    cdef i32 after = page.skip_emphasis(stop, end)
    if stop == start or page.cues_in(start, stop) & (CLOSING | FIELD | TALK):
        return Span(0, 0)
    if after == end or end - start <= MAX_SHORT_LINE and page.first(after) in "|,(<–—-" and (
            page.first(end - 1) not in ".!?,") or is_expected and after + 1 == end:
        return Span(start, stop)
    return Span(0, 0)


cdef bint ends_message(Page page, i32 index, const i32* following) noexcept nogil:
    # Whether only a few short lines follow, such as an address, up to any postscript.
    cdef const Line* line
    for _ in range(MAX_BLOCK):
        index = following[index]
        if index < 0:
            return True
        line = &page.lines[index]
        if line.is_taken:
            continue
        if page.first(line.start) == "P" and page.length(line.start) <= 4 and (
                page.holds(line.start, c"S")):
            return True
        if line.end - line.start > MAX_SHORT_LINE or page.first(line.end - 1) in "?!" or (
                page.first(line.end - 1) == "." or page.first(line.start) in "-*•"):
            return False
    return False


cdef Signature find_signature(Page page, const Message* message, i32 body, const i32* following,
                              bint is_letter) noexcept nogil:
    # Without a closing phrase, a name signs only what is known to be a letter.
    cdef i32 index = body, previous = -1, start
    cdef const Line* line
    cdef Span name
    cdef bint is_closed = False
    while index >= 0:
        line = &page.lines[index]
        start = closing_end(page, line)
        if is_closed and not line.is_taken:
            start = line.start + (page.first(line.start) in "-–—~")
            name = signed_name(page, start, line.end, closing_end(page, line - 1) == (line - 1).end)
            if name.end and (is_letter or closing_end(page, line - 1) > (line - 1).start):
                return Signature(index, previous, name)
        if is_letter and previous >= 0 and not line.is_taken:
            if start == line.start:
                start += page.first(start) in "-–—~" and page.first((line - 1).start) not in "-–—"
            name = signed_name(page, start, line.end, False)
            if name.end and (start > line.start or line.follows_blank
                             or page.first((line - 1).end - 1) in ".!?") and (
                    page.first((line - 1).end - 1) != ":" and ends_message(page, index, following)
                    and not is_named(page, name, message.recipient)):
                if start > line.start or not message.sender.end or (
                        is_named(page, name, message.sender) or following[index] < 0):
                    return Signature(index, -1, name)
        is_closed = previous >= 0 and line.end - line.start <= MAX_CLOSING and (
            closing_end(page, line) == line.end or page.first(line.end - 1) == ","
            or line.end == line.start + 1 and page.first(line.start) == "-")
        previous = index
        index = following[index]
    name = closing_name(page, &page.lines[previous])
    if is_letter and name.end and not is_named(page, name, message.recipient):
        return Signature(previous, -1, name)
    return Signature(-1, -1, Span(0, 0))


cdef Span closing_name(Page page, const Line* line) noexcept nogil:
    # The name that ends a line such as "See you there. Thanks, Ada".
    cdef Line tail = line[0]
    cdef i32 token
    for token in range(line.end - 2, max(line.start, line.end - 2 * MAX_CLOSING), -1):
        if page.first(token - 1) in ".!?":
            tail.start = token
            tail.start = closing_end(page, &tail) + (page.first(tail.start) in "-–—")
            if page.first(tail.start - 1) in ",-–—" and tail.start < line.end:
                return signed_name(page, tail.start, line.end, False)
            break
    return Span(0, 0)


cdef bint is_named(Page page, Span one, Span other) noexcept nogil:
    cdef Name first = page.name(one), second = page.name(other)
    return is_short_for(&first, &second) or is_short_for(&second, &first)


cdef int read_message(Page page, Message* messages, i32 number, const i32* following,
                      bint is_mail) except -1 nogil:
    cdef Message* message = &messages[number]
    cdef i32 body = message.first, index, end = page.lines[message.last].end
    cdef Greeting greeting = Greeting(Span(0, 0), 0, False)
    while body >= 0 and page.lines[body].is_taken:
        body = following[body]
    # An address and a date may stand above the greeting.
    index = body
    for _ in range(MAX_BLOCK):
        if index < 0:
            break
        greeting = read_greeting(page, &page.lines[index])
        if greeting.is_sure or index == body and greeting.end and not message.is_greeted:
            body = index
            break
        greeting.end = 0
        if page.lines[index].end - page.lines[index].start > MAX_SHORT_LINE:
            break
        index = following[index]
    if body < 0:
        return set_speaker(page, message, following, end)
    if not (is_mail or greeting.end) and end - page.lines[body].start > MAX_LETTER:
        return 0
    if greeting.end and not message.recipient.end:
        message.recipient = greeting.names
    cdef bint is_letter = is_mail or greeting.end and (
        greeting.is_sure or page.first(greeting.end - 1) != ":")
    # So is a short note from an "I" to a "you".
    if end - page.lines[body].start < MAX_POSTSCRIPT and page.lines[message.last].follows_blank:
        is_letter |= page.cues_in(page.lines[body].start, end) & PERSONAL == PERSONAL
    cdef Signature signature = find_signature(page, message, body, following, is_letter)
    if not message.has_header and signature.line >= 0:
        if signature.name.start - page.lines[body].start > MAX_LETTER:
            signature.line = -1
        elif end - signature.name.end > MAX_POSTSCRIPT:
            if not greeting.end:
                return 0
            end = page.lines[signature.line].end
    if greeting.end and (greeting.is_sure or is_mail or signature.line >= 0):
        mark_greeting(page, &page.lines[body], greeting)
    if signature.line >= 0:
        mark_signature(page, signature)
        if not message.sender.end or page.holds(message.sender.start, c"@"):
            message.sender = signature.name
    if not message.sender.end and message.outer >= 0:
        message.sender = messages[message.outer].recipient
    return set_speaker(page, message, following, end)


cdef void mark_greeting(Page page, Line* line, Greeting greeting) noexcept nogil:
    cdef i32 token
    line.is_taken = True
    page.mark_label(line.start, greeting.end, greeting.names, GREETED)
    for token in range(greeting.names.start, greeting.names.end):
        if page.word(token) == AND or page.first(token) in "&/,":
            page.mark(token, token + 1, 0)


cdef void mark_signature(Page page, Signature signature) noexcept nogil:
    cdef Line* line = &page.lines[signature.line]
    cdef i32 start = signature.name.start
    while start > line.start and not (
            page.first(start - 1) in ".!?" and start < signature.name.start):
        start -= 1
    line.is_taken = True
    page.mark_label(start, min(signature.name.end + 1, line.end), signature.name, AUTHOR)
    page.starts_sentence[line.end] = True
    if signature.closing < 0:
        return
    line = &page.lines[signature.closing]
    page.starts_sentence[line.start] = True
    if closing_end(page, line) == line.end and not page.cues_in(line.start, line.start + 2) & (
            TALK) or line.end == line.start + 1:
        page.mark(line.start, line.end, MARKUP)


cdef int set_speaker(Page page, const Message* message, const i32* following,
                     i32 end) except -1 nogil:
    if not message.sender.end:
        return 0
    cdef Name name = page.name(message.sender)
    cdef i32 speaker = <i32>find_party(&page.cast, &name, True) or page.intern(message.sender)
    cdef i32 index = message.first, token
    add_name(&page.cast, &name, speaker)
    while index >= 0 and page.lines[index].start < end:
        # The ">" marks go with their line.
        for token in range(page.lines[index - 1].end if index else 0, page.lines[index].end):
            page.doc.speaker[token] = speaker
        index = following[index]
    return 0
