"""The two stages for the layout of raw text: one before the parser, one after the detector."""

from libc.string cimport memchr

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32, u8, u32
from corefx._core.discourse.cues cimport ROLE, TITLE, cues_of, word_hash
from corefx._core.discourse.letters cimport find_letters
from corefx._core.discourse.markdown cimport find_markdown
from corefx._core.discourse.page cimport Page, Span
from corefx._core.discourse.tagging cimport tag_as_proper_noun
from corefx._core.discourse.transcripts cimport find_labels
from corefx._core.document.batch cimport Batch, Doc
from corefx._core.document.flags cimport (
    AUTHOR, FIELD_NAME, HEADING, LAYOUT_SHIFT, MARKUP, STARTS_PARAGRAPH, layout_of, names_party
)
from corefx._core.document.lexicon cimport Entry, Lexicon

LAYOUT_FLAGS = 15 << LAYOUT_SHIFT
AUTHOR_FLAGS = AUTHOR << LAYOUT_SHIFT

cdef u32 THE = word_hash("the")


def find_layout(Batch batch not None, bint finds_speakers):
    """Set the layout flags, sentence starts and speakers of the texts that are not yet parsed.

    A document that has speakers keeps them.
    """
    cdef Page page = Page()
    cdef Doc* doc
    cdef i32 index, token
    cdef bint lacks_speakers
    with nogil:
        for index in range(batch.n_docs):
            doc = &batch.docs[index]
            if doc.characters == NULL or doc.has_layout or not doc.n_tokens:
                continue
            lacks_speakers = finds_speakers
            for token in range(doc.n_tokens):
                lacks_speakers &= doc.speaker[token] == 0
            batch.scratch.reset()
            page.read(doc, batch.scratch)
            find_spoken_lines(page)
            find_markdown(page)
            if lacks_speakers:
                find_letters(page, batch.scratch)
            find_labels(page, lacks_speakers, batch.scratch)
            page.store_sentences()


cdef void find_spoken_lines(Page page) noexcept nogil:
    # Where no blank lines part the paragraphs, a line of dialogue is one.
    cdef i32 index, start, n_blanks = 0
    cdef bint is_spoken
    for index in range(1, page.n_lines):
        n_blanks += page.lines[index].follows_blank
    for index in range(1, page.n_lines if 10 * n_blanks < page.n_lines else 0):
        start = page.lines[index].start
        is_spoken = page.first(start) in "\"'“‘" or page.is_capitalized(start) and (
            page.first(page.lines[index - 1].start) in "\"“‘"
            or page.first(start - 1) in "\"”’" and page.first(start - 2) in ".!?")
        if is_spoken and page.first(start - 1) in ".!?\"'”’":
            page.edit()
            page.starts_sentence[start] = True
            page.doc.flags[start] |= STARTS_PARAGRAPH


def add_label_mentions(Batch batch not None):
    """Make each name of a party and each heading one mention, and leave none in markup."""
    cdef i32 index
    with nogil:
        for index in range(batch.n_docs):
            if batch.docs[index].has_layout and batch.docs[index].wants_mentions:
                batch.scratch.reset()
                revise_mentions(batch, &batch.docs[index], batch.scratch)


cdef int revise_mentions(Batch batch, Doc* doc, Arena scratch) except -1 nogil:
    cdef Span* spans = <Span*>scratch.take((<size_t>doc.n_mentions + doc.n_tokens) * sizeof(Span))
    cdef i32 count = 0, mention = 0, sentence = 0, token
    cdef Span label = Span(0, 0), span
    cdef bint is_wanted = False
    for token in range(doc.n_tokens):
        sentence += token == doc.sentence_starts[sentence + 1]
        if token >= label.end and layout_of(doc.flags[token]) > MARKUP:
            label = Span(token, label_end(doc, token, doc.sentence_starts[sentence + 1]))
            is_wanted = names_party(doc.flags[token]) or (
                layout_of(doc.flags[token]) >= HEADING and is_noun_phrase(doc, label))
            if names_party(doc.flags[token]):
                tag_as_name(doc, label)
        while mention < doc.n_mentions and doc.start[mention] == token:
            span = Span(token, doc.end[mention])
            mention += 1
            if is_wanted and span.end <= label.end:
                spans[count] = label
                count += 1
                is_wanted = False
            if is_kept(doc, span, label) and not (
                    count and spans[count - 1].start == token and spans[count - 1].end == span.end):
                spans[count] = span
                count += 1
        if is_wanted:
            spans[count] = label
            count += 1
            is_wanted = False
    batch.place_mentions(doc, count)
    for mention in range(count):
        doc.start[mention] = spans[mention].start
        doc.end[mention] = spans[mention].end
        doc.head_end[mention] = spans[mention].end
    return 0


cdef i32 label_end(const Doc* doc, i32 start, i32 limit) noexcept nogil:
    cdef i32 end = start + 1
    while end < limit and layout_of(doc.flags[end]) == layout_of(doc.flags[start]):
        end += 1
    return end


cdef inline bint has_tag(const Doc* doc, i32 token, const char* tag) noexcept nogil:
    return <u32>(<Lexicon>doc.lexicon).entries[doc.upos[token]].folded_hash == word_hash(tag)


cdef i32 root_of(const Doc* doc, Span span) noexcept nogil:
    cdef i32 token
    for token in range(span.start, span.end):
        if not span.start <= doc.parent[token] < span.end:
            return token
    return span.start


cdef bint is_noun_phrase(const Doc* doc, Span span) noexcept nogil:
    cdef i32 token, root = root_of(doc, span)
    for token in range(span.start, span.end):
        if has_tag(doc, token, "aux") or has_tag(doc, token, "pron"):
            return False
    return span.end == span.start + 1 or has_tag(doc, root, "noun") or has_tag(doc, root, "propn")


cdef bint is_kept(const Doc* doc, Span span, Span label) noexcept nogil:
    # `label` is the last one that starts at or before the span.
    cdef u8 flags = doc.flags[span.start]
    if layout_of(flags) == MARKUP or layout_of(doc.flags[span.end - 1]) == MARKUP:
        return False
    if layout_of(flags) == FIELD_NAME:
        return has_tag(doc, root_of(doc, span), "propn")
    if names_party(flags):
        return span.start == label.start and span.end > label.end
    if layout_of(flags) >= HEADING and is_noun_phrase(doc, label):
        return root_of(doc, span) != root_of(doc, label)
    return True


cdef int tag_as_name(Doc* doc, Span name) except -1 nogil:
    # Out of context, the tagger takes "Will" and "bob" for other words.
    cdef i32 token, root = root_of(doc, name), head = name.start
    if word_at(doc, head) == THE or is_nameless(doc, name):
        # As proper nouns, a role or an address would clash with their bearer's name.
        for token in range(name.start, name.end):
            if has_tag(doc, token, "propn") or token == root:
                doc.upos[token] = (<Lexicon>doc.lexicon).intern(b"NOUN", 4)
                doc.xpos[token] = (<Lexicon>doc.lexicon).intern(b"NN", 2)
        return 0
    if has_tag(doc, root, "propn"):
        return 0
    while head + 1 < name.end and cues_of(word_at(doc, head)) & TITLE:
        head += 1
    doc.parent[head] = doc.parent[root]
    doc.deprel[head] = doc.deprel[root]
    for token in range(name.start, name.end):
        if token != head:
            doc.parent[token] = head
        if has_tag(doc, token, "punct") and token != head:
            continue
        if token < head:
            doc.deprel[token] = (<Lexicon>doc.lexicon).intern(b"compound", 8)
        elif token > head:
            doc.deprel[token] = (<Lexicon>doc.lexicon).intern(b"flat", 4)
        tag_as_proper_noun(doc, token)
    return 0


cdef bint is_nameless(const Doc* doc, Span label) noexcept nogil:
    # "Agent" and "Speaker 2", but not "Agent Li".
    cdef const Entry* entries = (<Lexicon>doc.lexicon).entries
    cdef const Entry* first = &entries[doc.form[label.start]]
    if memchr((<Lexicon>doc.lexicon).text + first.offset, c"@", first.length) != NULL:
        return True
    return cues_of(word_at(doc, label.start)) & ROLE and (
        label.end == label.start + 1 or entries[doc.form[label.end - 1]].length == 1)


cdef inline u32 word_at(const Doc* doc, i32 token) noexcept nogil:
    return <u32>(<Lexicon>doc.lexicon).entries[doc.form[token]].folded_hash
