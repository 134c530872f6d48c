"""Finding the name in a resolved mention: the run of name words around its head.

It reads only a result's columns. A run stays within one sentence and MAX_TOKENS of the head.
"""

cdef enum:
    MAX_TOKENS = 12     # on each side of the head
    MAX_NESTED = 8      # following mentions that are searched for one within
    MAX_LIST = 40       # tokens that are searched for a conjunct


cdef Span name_span(const Text* text, i32 mention, bint is_person) noexcept nogil:
    cdef i32 head = name_head(text, mention)
    cdef Span span = Span(head, head)
    if head < 0 or is_list(text, mention):
        return span
    span.start = first_token(text, mention, head, is_person)
    span.end = last_token(text, mention, Span(span.start, head + 1), is_person) + 1
    if is_person:
        span.start = after_role(text, span)
    # "A Methodist" may be anyone.
    if span.start > text.doc.start[mention] and is_word(text, text.doc.start[mention], INDEFINITE):
        span.end = span.start
    return span


cdef i32 name_head(const Text* text, i32 mention) noexcept nogil:
    # A word of its name, or -1.
    cdef const Doc* doc = &text.doc
    cdef i32 token, head = doc.head[mention]
    if not is_name_word(text, head) or is_word(text, head, DIGITS):
        return -1
    if text.is_cased and is_word(text, head, LOWER_CASE):
        # "Alice aloud" or "al-Razi" may be parsed as one name, with this head.
        for token in range(max(head - 1, doc.start[mention]), min(head + 3, doc.end[mention])):
            if is_word(text, token, CAPITAL) and is_tagged(text, token, PROPER_TAG):
                return token
        return -1
    # "Women" and "Children" head many a column.
    if doc.end[mention] == doc.start[mention] + 1 and text.classes[doc.lemma[head]] & VAGUE and (
            is_tagged(text, head, NOUN_TAG | PLURAL_TAG)):
        return -1
    return head


cdef inline i32 after_role(const Text* text, Span name) noexcept nogil:
    # "Ann Lee" of "Texas Governor Ann Lee". A single name keeps its title.
    cdef i32 token
    for token in range(name.end - 3, name.start - 1, -1):
        if is_word(text, token, ROLE) and is_word(text, token + 1, CAPITAL):
            return token + 1
    return name.start


cdef inline bint follows_word(const Text* text, i32 token) noexcept nogil:
    return not text.opens[token] and (
        is_word(text, token - 1, PARTICLE) or not is_word(text, token - 1, MARK))


cdef inline bint is_name_word(const Text* text, i32 token) noexcept nogil:
    if is_tagged(text, token, PROPER_TAG):
        return not is_word(text, token, MARK)
    # A capital says nothing at the start of a sentence or a quotation.
    return has_capital(text, token) and follows_word(text, token)


cdef inline bint extends_name(const Text* text, i32 token, i32 head, i32 end,
                              bint is_person) noexcept nogil:
    # A tagger takes many a strange word beside a name for a part of it.
    if text.is_cased and is_word(text, token, LOWER_CASE):
        return False
    if is_person and token < head and is_word(text, token, VAGUE) and not is_title(text, token):
        return False
    return is_name_word(text, token) or token > head and is_word(text, token, ROMAN_ONE) and (
        is_word(text, token - 1, CAPITAL) and token + 1 == end)


cdef inline bint has_capital(const Text* text, i32 token) noexcept nogil:
    return (text.is_english and is_word(text, token, CAPITAL)
            and is_tagged(text, token, NOUN_TAG | OPEN_TAG))


cdef inline bint is_title(const Text* text, i32 token) noexcept nogil:
    return is_word(text, token, TITLE) and is_word(text, token, CAPITAL)


cdef bint is_list(const Text* text, i32 mention) noexcept nogil:
    # "Ada and Tom", in which "Ada" is a mention too.
    cdef const Doc* doc = &text.doc
    cdef i32 inner, token, head = doc.head[mention]
    cdef bint has_conjunction = False
    for inner in range(mention + 1, min(mention + MAX_NESTED, doc.n_mentions)):
        if doc.head[inner] == head and doc.end[inner] < doc.end[mention]:
            break
    else:
        return False
    for token in range(head + 1, min(doc.end[mention], head + MAX_LIST)):
        has_conjunction |= is_word(text, token, CONJUNCTION | MARK) and not is_word(
            text, token, PARTICLE)
        if (has_conjunction and doc.parent[token] == head
                and text.classes[doc.deprel[token]] & CONJUNCT):
            return True
    return False


cdef i32 first_token(const Text* text, i32 mention, i32 head, bint is_person) noexcept nogil:
    cdef const Doc* doc = &text.doc
    cdef i32 edge = head, token = edge - 1
    cdef i32 limit = max(doc.start[mention], edge - MAX_TOKENS)
    while token >= limit and not text.opens[token + 1]:
        if is_person and token == edge - 1 and ends_modifier(text, mention, token):
            break
        if extends_name(text, token, head, doc.end[mention], is_person) or (
                not is_person and token == edge - 1
                and (has_capital(text, token) or is_word(text, token, DIGITS))):
            edge = token
        elif token < edge - 2 or not is_word(
                text, token, PARTICLE if is_person else PARTICLE | POSSESSIVE):
            break
        token -= 1
    # "De Gaulle". In other languages such a word may be an article.
    if (is_person and text.is_english and edge > doc.start[mention]
            and is_word(text, edge - 1, PARTICLE) and not is_word(text, edge - 1, MARK)):
        edge -= 1
    # An opening "Miss" is often tagged as a word, and may even be left out of the mention.
    return edge - (not text.opens[edge] and is_title(text, edge - 1))


cdef inline bint ends_modifier(const Text* text, i32 mention, i32 token) noexcept nogil:
    # As "Liberal MP" does before "Ann Lee": a mention of something else, or a trade.
    cdef const Doc* doc = &text.doc
    cdef i32 inner
    if is_title(text, token) or token + 2 >= doc.end[mention] or not is_name_word(text, token + 2):
        return False
    for inner in range(mention + 1, min(mention + MAX_NESTED, doc.n_mentions)):
        if doc.end[inner] == token + 1 and doc.type[inner] != doc.type[mention]:
            return True
    return is_word(text, token, ROLE) or is_tagged(text, token, PLURAL_TAG)


cdef i32 last_token(const Text* text, i32 mention, Span to_head, bint is_person) noexcept nogil:
    cdef const Doc* doc = &text.doc
    cdef i32 head = to_head.end - 1, edge = head, token = edge + 1
    cdef i32 limit = min(doc.end[mention], edge + MAX_TOKENS + 1), joiners
    while token < limit and not text.opens[token]:
        joiners = PARTICLE | (ARTICLE if token > edge + 1 else 0)
        if not is_person:
            joiners |= OF | FOR | CONJUNCTION
        elif edge == to_head.start:
            # "Joan of Arc" and "Alfred the Great", but not "Ann Lee of Leeds".
            joiners |= OF | ARTICLE
        if extends_name(text, token, head, doc.end[mention], is_person) or (
                not is_person and token == edge + 1 and is_word(text, token, DIGITS)):
            edge = token
        elif token > edge + 2 or not is_word(text, token, joiners):
            break
        token += 1
    return edge
