"""Markdown's headings, tables, links and fenced code."""

from corefx._core.base.types cimport i32
from corefx._core.discourse.cues cimport FIELD
from corefx._core.discourse.page cimport Line, Span
from corefx._core.document.flags cimport HEADING, MARKUP
from corefx._core.document.lexicon cimport Lexicon


cdef enum:
    MAX_LEVEL = 6
    MAX_HEADING = 24        # tokens
    MAX_BOLD_HEADING = 10
    MAX_LINK = 30


cdef void find_markdown(Page page) noexcept nogil:
    cdef bint is_code = False, has_links = (<Lexicon>page.doc.lexicon).look_up(b"]", 1) > 0
    cdef Line* line
    cdef i32 index
    cdef int level
    for index in range(page.n_lines):
        line = &page.lines[index]
        if is_fence(page, line):
            is_code = not is_code
            line.is_taken = True
        elif is_code:
            line.is_taken = True
        elif is_rule(page, line):
            line.ends_turn = True
        elif page.first(line.start) == "|" or (
                index and page.lines[index - 1].is_taken and has_bar(page, line)
                or heads_table(page, index)):
            mark_row(page, line, heads_table(page, index) or is_table_rule(page, line))
        else:
            level = heading_level(page, index)
            if level:
                mark_heading(page, line, level)
        if has_links and not is_code:
            hide_links(page, line)


cdef bint is_fence(Page page, const Line* line) noexcept nogil:
    return (page.first(line.start) in "`~" and page.length(line.start) >= 3
            and (line.end == line.start + 1 or page.first(line.end - 1) not in "`~"))


cdef bint is_rule(Page page, const Line* line) noexcept nogil:
    return (line.end == line.start + 1 and page.first(line.start) in "-=*_"
            and page.length(line.start) >= 3)


cdef bint has_bar(Page page, const Line* line) noexcept nogil:
    cdef i32 token
    for token in range(line.start, line.end):
        if page.first(token) == "|":
            return True
    return False


cdef bint is_table_rule(Page page, const Line* line) noexcept nogil:
    cdef i32 token
    for token in range(line.start, line.end):
        if page.first(token) not in "|-:":
            return False
    return line.end > line.start + 2 and has_bar(page, line)


cdef inline bint heads_table(Page page, i32 index) noexcept nogil:
    return index + 1 < page.n_lines and is_table_rule(page, &page.lines[index + 1])


cdef void mark_row(Page page, Line* line, bint is_markup) noexcept nogil:
    # Each cell is parsed alone. The names of columns are field names.
    cdef i32 token
    line.is_taken = True
    if is_markup:
        page.mark(line.start, line.end, MARKUP)
        page.set_apart(line.start, line.end)
        return
    for token in range(line.start, line.end):
        if page.first(token) == "|":
            page.mark(token, token + 1, MARKUP)
            page.starts_sentence[token] = token == line.start
            page.starts_sentence[token + 1] = token > line.start
    page.edit()
    page.starts_sentence[line.start] = True
    page.starts_sentence[line.end] = True


cdef int heading_level(Page page, i32 index) noexcept nogil:
    # From 1, or 0 for another line.
    cdef const Line* line = &page.lines[index]
    cdef const Line* below = line + 1
    cdef i32 size = line.end - line.start, token
    cdef Py_UCS4 mark = page.first(line.start)
    if size > MAX_HEADING:
        return 0
    if mark == "#" or mark == "=" and page.first(line.end - 1) == "=":
        if size == 1 or page.length(line.start) > MAX_LEVEL or (
                page.text(line.start)[page.length(line.start) - 1] != <int>mark):
            return 0
        return 0 if mark == "#" and page.touches_next(line.start) else page.length(line.start)
    if not line.follows_blank or page.first(line.end - 1) in ".,;:":
        return 0
    if index + 1 < page.n_lines and not below.follows_blank and is_rule(page, below):
        return 1 if page.first(below.start) == "=" else 2
    if mark != "*" or page.length(line.start) != 2 or not 2 < size <= MAX_BOLD_HEADING:
        return 0
    for token in range(line.start + 1, line.end - 1):
        if page.first(token) in "*:.!":
            return 0
    return MAX_LEVEL if page.first(line.end - 1) == "*" else 0


cdef void mark_heading(Page page, Line* line, int level) noexcept nogil:
    # Of "Subject: Ada Li" and "Ada Li: a life", the heading proper is the name.
    cdef Span core = Span(line.start, line.end)
    cdef i32 token, end = line.end
    while core.start < core.end and (not page.is_word(core.start) or is_numbering(page, core)):
        core.start += 1
    while core.end > core.start and page.first(core.end - 1) in "#=*_`:":
        core.end -= 1
    for token in range(core.start + 1, core.end - 1):
        if page.first(token) == ":" and token - core.start <= 2 and (
                page.cues(core.start) & FIELD or page.name_end(token + 1, core.end) == core.end):
            core.start = token + 1
            break
        if page.first(token) in ":(–—" or page.first(token) == "-" and not page.touches_next(token):
            core.end = token
            end = token + 1
            break
    line.is_taken = True
    line.ends_turn = True
    page.mark_label(line.start, end, core, HEADING + level - 1)
    page.starts_sentence[line.end] = True


cdef inline bint is_numbering(Page page, Span span) noexcept nogil:
    return page.is_number(span.start) and span.end > span.start + 1 and (
        page.holds(span.start, c".") or page.first(span.start + 1) in ".)")


cdef void hide_links(Page page, const Line* line) noexcept nogil:
    # All of [text](target) but the text.
    cdef i32 token, closing, opening = -1
    for token in range(line.start, line.end - 1):
        if page.first(token) == "[":
            opening = token
        elif page.first(token) == "]" and opening >= 0:
            if page.touches_next(token) and page.first(token + 1) == "(":
                for closing in range(token + 2, min(line.end, token + MAX_LINK)):
                    if page.first(closing) == ")":
                        page.mark(opening, opening + 1, MARKUP)
                        page.mark(token, closing + 1, MARKUP)
                        break
            opening = -1
