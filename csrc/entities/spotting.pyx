"""Finding names that the front end cannot know: the user's, and those that a document repeats.

Listed names are matched leftmost and longest first. A match without a mention gets one, and a
capitalised word that the tagger took for something else becomes a proper noun.
"""

from libc.string cimport memcpy

from corefx._core.base.arena cimport Arena
from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.types cimport i32, u8, u32, u64
from corefx._core.discourse.cues cimport word_hash
from corefx._core.discourse.tagging cimport tag_as_proper_noun
from corefx._core.document.batch cimport Batch, Doc
from corefx._core.document.characters cimport Py_UNICODE_ISALPHA, Py_UNICODE_ISUPPER
from corefx._core.document.flags cimport MARKUP, NO_SPACE_AFTER, STARTS_PARAGRAPH, layout_of
from corefx._core.document.lexicon cimport Entry, Lexicon, read_utf8
from corefx._core.entities.listed cimport (
    ALL_CAPITALS, ANY_CASE, SOME_THING, Gazetteer, Match, Matches, extend_key
)
from corefx._core.entities.lists cimport LEGAL_FORM, MALE_TITLE, TITLE, UNMARRIED_TITLE, EntityWords
from corefx._core.entities.numerals cimport include_numerals
from corefx._core.entities.senses cimport is_month
from corefx._core.text cimport categories as c
from corefx._core.text.tokenfacts cimport LOWER, UPPER, Token, TokenFacts, WordLists

cdef enum:
    MIN_REPEATS = 4     # as a proper noun, before a word's other uses are doubted

cdef enum Edge:
    STARTS_MENTION = 1
    ENDS_MENTION = 2

cdef u32 HYPHEN = word_hash("-")


def repair_names(Batch batch not None, EntityWords words not None):
    """Where English syntax and mentions were both predicted, mend three mistakes about names.

    A lone word that is mostly a name in its document is one, a name has its title, and the "I" of
    "World War I" is no pronoun.
    """
    cdef Doc* doc
    cdef i32 index
    with nogil:
        for index in range(batch.n_docs):
            doc = &batch.docs[index]
            if not (doc.wants_mentions and doc.wants_syntax):
                continue
            batch.scratch.reset()
            include_titles(doc, words)
            include_numerals(doc)
            if doc.n_mentions > MIN_REPEATS:
                add_repeated(batch, doc, batch.scratch)


def find_listed_names(Batch batch not None, Gazetteer gazetteer not None, WordLists lists not None,
                      EntityWords words not None):
    """Set each document's `listed`. Heads must be set, and must be found again afterwards."""
    cdef TokenFacts facts = TokenFacts(lists)
    cdef Matches found
    cdef Doc* doc
    cdef i32 index
    for index in range(batch.n_docs):
        doc = &batch.docs[index]
        found = Matches(gazetteer, doc.n_tokens)
        batch.kept.append(found)
        doc.listed = <void*>found
        with nogil:
            batch.scratch.reset()
            add_listed(batch, doc, found, facts, words, batch.scratch)


cdef inline Py_UCS4 first_letter(const Doc* doc, i32 string) noexcept nogil:
    cdef Py_ssize_t position = (<Lexicon>doc.lexicon).entries[string].offset
    return read_utf8((<Lexicon>doc.lexicon).text, &position) if string else 0


cdef inline bint is_capitalized(const Doc* doc, i32 token) noexcept nogil:
    return 0 <= token < doc.n_tokens and Py_UNICODE_ISUPPER(first_letter(doc, doc.form[token]))


cdef inline bint is_miss(const Doc* doc, i32 token, EntityWords words) noexcept nogil:
    # At the start of a sentence, it looks like a verb or a noun of its own.
    if not (is_capitalized(doc, token) and is_capitalized(doc, token + 1)):
        return False
    cdef u64 word = (<Lexicon>doc.lexicon).entries[doc.form[token]].folded_hash
    return words.rows[words.index.find(word)].name_word == UNMARRIED_TITLE and (
        not layout_of(doc.flags[token]))


cdef int include_titles(Doc* doc, EntityWords words) except -1 nogil:
    cdef i32 mention, start, end, root, n_kept = 0, last_start = -1
    for mention in range(doc.n_mentions):
        start = doc.start[mention]
        end = doc.end[mention]
        if end == start + 1 and is_miss(doc, start, words):
            continue
        if start - 1 > last_start and is_miss(doc, start - 1, words):
            root = start
            while root < doc.parent[root] < end:
                root = doc.parent[root]
            start -= 1
            attach_title(doc, start, root)
        else:
            last_start = start
        doc.start[n_kept] = start
        doc.end[n_kept] = doc.head_end[n_kept] = end
        n_kept += 1
    doc.n_mentions = n_kept
    return 0


cdef int attach_title(Doc* doc, i32 title, i32 root) except -1 nogil:
    cdef i32 ancestor = doc.parent[root]
    tag_as_name(doc, title)
    if ancestor == title:
        doc.parent[root] = doc.parent[title]
        doc.deprel[root] = doc.deprel[title]
    else:
        # A title that is higher up stays there, or the tree would get a cycle.
        for _ in range(doc.n_tokens):
            if ancestor < 0:
                break
            if ancestor == title:
                return 0
            ancestor = doc.parent[ancestor]
    doc.parent[title] = root
    doc.deprel[title] = (<Lexicon>doc.lexicon).intern(b"nmod:desc", 9)
    return 0


cdef int add_repeated(Batch batch, Doc* doc, Arena scratch) except -1 nogil:
    cdef i32 proper = (<Lexicon>doc.lexicon).look_up(b"PROPN", 5)
    cdef i32 pronoun = (<Lexicon>doc.lexicon).look_up(b"PRON", 4)
    cdef i32 verb = (<Lexicon>doc.lexicon).look_up(b"VERB", 4)
    cdef i32 compound = (<Lexicon>doc.lexicon).look_up(b"compound", 8)
    cdef i32* lead = <i32*>scratch.filled((<Lexicon>doc.lexicon).size * sizeof(i32), 0)
    cdef i32* added = <i32*>scratch.filled(doc.n_tokens * sizeof(i32), 0)
    cdef u8* edges = mention_edges(doc, scratch)
    cdef i32 token, n_added = 0
    for token in range(doc.n_tokens):
        lead[doc.form[token]] += (1 if doc.upos[token] == proper
                                  else -1 if doc.upos[token] == pronoun
                                  else 2 if stands_by_verb(doc, token, verb) else -1)
    for token in range(doc.n_tokens):
        if lead[doc.form[token]] < MIN_REPEATS or not is_capitalized(doc, token):
            continue
        if layout_of(doc.flags[token]) or doc.deprel[token] == compound or (
                is_capitalized(doc, token - 1) or is_capitalized(doc, token + 1)):
            continue
        if not (is_set_off(doc, token) or stands_by_verb(doc, token, verb)):
            continue
        tag_as_name(doc, token)
        if not edges[token]:
            added[token] = token + 1
            n_added += 1
    return add_mentions(batch, doc, added, n_added, scratch)


cdef inline bint stands_by_verb(const Doc* doc, i32 token, i32 verb) noexcept nogil:
    # With a capital inside a sentence, as in "said Hope," and "when Hope came".
    if not (0 < token < doc.n_tokens - 1 and (doc.upos[token - 1] == verb) != (
            doc.upos[token + 1] == verb) and is_capitalized(doc, token)):
        return False
    if not Py_UNICODE_ISALPHA(first_letter(doc, doc.form[token - 1])):
        return False
    return doc.upos[token + 1] == verb and doc.parent[token - 1] != token or (
        doc.parent[token] == token - 1 and is_set_off(doc, token))


cdef inline bint is_set_off(const Doc* doc, i32 token) noexcept nogil:
    # By a mark that ends a phrase, so that it modifies nothing.
    if token + 1 == doc.n_tokens:
        return True
    cdef Py_UCS4 after = first_letter(doc, doc.form[token + 1])
    return after in u",.!?;:" or not Py_UNICODE_ISALPHA(after) and after in u"”’\"—"


cdef u8* mention_edges(const Doc* doc, Arena scratch) except NULL nogil:
    cdef u8* edges = <u8*>scratch.filled(doc.n_tokens + 1, 0)
    cdef i32 mention
    for mention in range(doc.n_mentions):
        edges[doc.start[mention]] |= STARTS_MENTION
        edges[doc.end[mention] - 1] |= ENDS_MENTION
    return edges


cdef int tag_as_name(Doc* doc, i32 token) except -1 nogil:
    if doc.upos[token] == (<Lexicon>doc.lexicon).intern(b"PROPN", 5):
        return 0
    return tag_as_proper_noun(doc, token)


cdef int add_mentions(Batch batch, Doc* doc, const i32* added, i32 n_added,
                      Arena scratch) except -1 nogil:
    # `added` has, by token, the end of a new mention that starts there, or 0.
    if not n_added:
        return 0
    cdef i32 n_old = doc.n_mentions, old = 0, count = 0, token, end
    cdef i32* starts = <i32*>scratch.take(n_old * sizeof(i32))
    cdef i32* ends = <i32*>scratch.take(n_old * sizeof(i32))
    memcpy(starts, doc.start, n_old * sizeof(i32))
    memcpy(ends, doc.end, n_old * sizeof(i32))
    batch.place_mentions(doc, n_old + n_added)
    for token in range(doc.n_tokens):
        end = added[token]
        while end or old < n_old and starts[old] == token:
            doc.start[count] = token
            if old < n_old and starts[old] == token and ends[old] > end:
                doc.end[count] = ends[old]
                old += 1
            else:
                doc.end[count] = end
                end = 0
            doc.head_end[count] = doc.end[count]
            count += 1
    return 0


cdef int add_listed(Batch batch, Doc* doc, Matches found, TokenFacts facts, EntityWords words,
                    Arena scratch) except -1 nogil:
    cdef i32* first_row = <i32*>scratch.filled((<Lexicon>doc.lexicon).size * sizeof(i32), 0xFF)
    cdef i32 token = 0, inner, n_matches = 0
    cdef u8* edges = NULL
    cdef Match match
    while token < doc.n_tokens:
        allow_interrupt(token)
        if first_row[doc.form[token]] < 0:
            first_row[doc.form[token]] = found.gazetteer.index.find(with_token(0, doc, token))
        match = Match(token, token, token, doc.n_tokens, 0, 0)
        if first_row[doc.form[token]]:
            find_longest(doc, found.gazetteer, &match)
        if match.row and edges == NULL:
            facts.fill(doc, scratch)
            edges = mention_edges(doc, scratch)
        if not match.row or not is_naming(&match, found.gazetteer, facts, words, edges):
            token += 1
            continue
        n_matches += 1
        found.matches[n_matches] = match
        for inner in range(match.start, match.end):
            found.match_at[inner] = n_matches
        token = match.end
    return add_missing(batch, doc, found, n_matches, scratch) if n_matches else 0


cdef int add_missing(Batch batch, Doc* doc, Matches found, i32 n_matches,
                     Arena scratch) except -1 nogil:
    cdef u8* has_mention = <u8*>scratch.filled(n_matches + 1, 0)
    cdef i32* added = <i32*>scratch.filled(doc.n_tokens * sizeof(i32), 0)
    cdef i32 index, n_added = 0
    cdef const Match* match
    if not doc.wants_mentions:
        return 0
    for index in range(doc.n_mentions):
        if found.row_of(doc, index):
            has_mention[found.match_at[doc.head[index]]] = True
    for index in range(1, n_matches + 1):
        match = &found.matches[index]
        if doc.wants_syntax and match.end == match.start + 1 and is_capitalized(doc, match.start):
            tag_as_name(doc, match.start)
        if not has_mention[index]:
            added[match.start] = match.end
            n_added += 1
    return add_mentions(batch, doc, added, n_added, scratch)


cdef inline u64 with_token(u64 key, const Doc* doc, i32 token) noexcept nogil:
    cdef Entry entry = (<Lexicon>doc.lexicon).entries[doc.form[token]]
    return extend_key(key, (<Lexicon>doc.lexicon).text + entry.offset, entry.length)


cdef void find_longest(const Doc* doc, Gazetteer gazetteer, Match* match) noexcept nogil:
    cdef u64 key = 0, longer
    cdef i32 token, row, n_idle = 0
    for token in range(match.start, doc.n_tokens):
        longer = with_token(key, doc, token)
        n_idle = n_idle + 1 if longer == key else 0
        row = gazetteer.index.find(longer)
        if not row or n_idle > 1 or layout_of(doc.flags[token]) == MARKUP or (
                token > match.start and doc.flags[token] & STARTS_PARAGRAPH):
            break
        if gazetteer.n_bearers(row) and not n_idle:
            match.end = token + 1
            match.row = row
        key = longer


cdef inline bint has_capital(TokenFacts facts, i32 token) noexcept nogil:
    return facts.strings[facts.tokens[token].form_id].initial != 0


cdef inline bint opens_speech(const Token* tokens, i32 token) noexcept nogil:
    # Where any word has a capital.
    return tokens[token - 1].sentence != tokens[token].sentence or tokens[token - 1].mark


cdef inline bint is_hyphenated(TokenFacts facts, i32 token, i32 step) noexcept nogil:
    # To another capitalised word, as in "Anne-Marie".
    cdef const Token* hyphen = &facts.tokens[token + step]
    return hyphen.word == HYPHEN and hyphen.flags & hyphen[-1].flags & NO_SPACE_AFTER and (
        has_capital(facts, token + 2 * step))


cdef bint is_naming(Match* match, Gazetteer gazetteer, TokenFacts facts, EntityWords words,
                    const u8* edges) noexcept nogil:
    # Whether the words are used as that name, and not as common words or in a longer name.
    cdef const Token* tokens = facts.tokens
    cdef i32 token, last = match.end - 1
    cdef bint is_capitalized = False
    cdef bint is_mention = edges[match.start] & STARTS_MENTION and edges[last] & ENDS_MENTION
    match.body += match.start < last and tokens[match.start].word_class == c.DET
    for token in range(match.start, match.end):
        is_capitalized |= has_capital(facts, token) and not opens_speech(tokens, token)
        is_capitalized |= tokens[token].word_class == c.PROPN
        if tokens[token].children[<int>c.CONJUNCT] >= match.end:
            match.limit = tokens[token].children[<int>c.CONJUNCT]
        if tokens[token].sentence != tokens[match.start].sentence and (
                tokens[token - 1].word_class == c.PUNCT and not words.of_word(
                    facts, match.start).name_word):
            return False
    if match.start == last and not is_lone_name(last, gazetteer.spellings[match.row], facts):
        return False
    if gazetteer.sorts[gazetteer.bearer(match.row, 0)] != SOME_THING and (
            match.start == last and is_month(tokens, last)
            or gazetteer.spellings[match.row] != ALL_CAPITALS and not is_mention and (
                is_hyphenated(facts, match.start, -1) or is_hyphenated(facts, last, 1))):
        return False
    if gazetteer.spellings[match.row] == ALL_CAPITALS and not is_mention and LOWER in (
            facts.strings[tokens[match.start].form_id].shape,
            facts.strings[tokens[last].form_id].shape) and match.start < last:
        # "Am I a fool?" does not name I.A.
        return False
    if match.start < last and not (
            is_capitalized or is_mention or gazetteer.spellings[match.row] == ANY_CASE):
        return False
    return not is_in_longer_name(match, gazetteer, facts, words, is_mention)


cdef bint is_lone_name(i32 token, int spelling, TokenFacts facts) noexcept nogil:
    cdef const Token* own = &facts.tokens[token]
    cdef const Token* after = own + 1
    if own.word_class == c.PROPN:
        return True
    if spelling == ALL_CAPITALS:
        return facts.strings[own.form_id].shape == UPPER
    if not has_capital(facts, token):
        return spelling == ANY_CASE and own.word_class in (c.NOUN, c.X)
    if not opens_speech(facts.tokens, token):
        return True
    # "May left" and "May, come here", but not "May I come?" or "Rose petals fell".
    return after.word_class in (c.VERB, c.PUNCT) or (
        own.word_class == c.NOUN and own.role != c.COMPOUND)


cdef bint is_in_longer_name(Match* match, Gazetteer gazetteer, TokenFacts facts, EntityWords words,
                            bint is_mention) noexcept nogil:
    # A title that fits becomes part of the match.
    cdef const Token* tokens = facts.tokens
    cdef i32 before = match.start - 1, after = match.end
    cdef int kind, sort = gazetteer.sorts[gazetteer.bearer(match.row, 0)]
    if (tokens[after].word_class == c.PROPN and has_capital(facts, after) and not is_mention
            and tokens[after].sentence == tokens[after - 1].sentence
            and words.of_word(facts, after).name_word != LEGAL_FORM):
        return True
    if not has_capital(facts, before):
        return False
    kind = words.of_word(facts, before).name_word
    if MALE_TITLE <= kind <= UNMARRIED_TITLE:
        # "Mrs. Darcy" is not Darcy, nor "Mrs. John Ray" John Ray.
        if after == match.start + 1 or sort != (c.MALE if kind == MALE_TITLE else c.FEMALE):
            return True
    elif kind != TITLE:
        return (tokens[before].word_class == c.PROPN and not is_mention
                and tokens[before].sentence == tokens[match.start].sentence
                and facts.strings[tokens[before].form_id].shape != UPPER)
    match.start -= tokens[match.start].parent == before
    return False
