"""Tagging and arc labelling, by linear models that decide a sentence's words from left to right.

A block of sentences advances together, by one decision each. Learning takes one at a time.
"""

cimport cython
from libc.math cimport INFINITY
from libc.string cimport memset

from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.document.batch cimport Doc
from corefx._core.document.lexicon cimport Lexicon
from corefx._core.text.classifier cimport (
    BLOCK, MAX_CLASSES, MAX_FEATURES, NARROW, View, best_of, bucket, within
)
from corefx._core.text.words cimport LABEL, RIVAL, SURE, TAG, UPOS, USUAL, Node

# The places and measures of each stage's views, in the order in which they are filled.
TAGGER_VIEW = ("p2 p1 w n1 n2 last", "is_first verb verbs")
LABELLER_VIEW = ("w head grand after first second last older younger edge head_last"
                 " head_last_edge head_tail head_tail_edge",
                 "distance children siblings")

cdef float CLOSE_CALL = 1.0
cdef float SAFE_MARGIN = 4.0


cdef struct Cursor:
    # A sentence in hand.
    i32 start
    i32 end
    i32 word            # the next to decide
    i32 verb            # the class of the latest verb, or -1
    i32 next_verb       # no word from `word` up to this one is usually a verb
    const Doc* given    # its document, if words must agree with their own tags


cdef inline Cursor enter(Tokens tokens, i32 sentence) noexcept nogil:
    cdef i32 start = tokens._starts[sentence]
    return Cursor(start, tokens._starts[sentence + 1], start, -1, start, NULL)


cdef inline i32 row_size(Linear model) noexcept nogil:
    return NARROW if model.n_classes <= NARROW else MAX_CLASSES


cdef void teach(Linear model, Tokens tokens, const View* view, float* scores,
                i32 gold) noexcept nogil:
    # Writes the scores from before the lesson. A `gold` of -1 teaches nothing.
    cdef i32[MAX_FEATURES] runs
    model.extract(tokens, view, runs)
    model.score(runs, scores)
    if gold < 0:
        return
    cdef float wanted = scores[gold]
    scores[gold] = -INFINITY
    cdef i32 rival = best_of(scores, model.n_classes)
    if rival != gold and wanted - scores[rival] < SAFE_MARGIN:
        model.add(runs, gold, 1)
        model.add(runs, rival, -1)
        model.step(wanted - scores[rival])
    scores[gold] = wanted


@cython.final
cdef class Tagger:
    """Greedy tagging from left to right. A tag is a class plus one.

    Each class has an entry in `upos_of_tag` and `is_verb`, and a row of `hashes`: those of its
    universal and of its fine tag.
    """

    def __init__(self, Linear model not None, upos_of_tag, is_verb, hashes):
        self.model = model
        self.upos_of_tag = upos_of_tag
        self.is_verb = is_verb
        self.hashes = hashes

    def tag(self, Tokens tokens not None, const i32[::1] sentences, const i32[::1] gold=None):
        """Set the tag, rival and upos of each word of some sentences, learning from any `gold`."""
        cdef const i32* answers = NULL if gold is None else &gold[0]
        self.model.check_mode(gold is not None)
        if sentences.shape[0]:
            with nogil:
                self.tag_all(tokens, &sentences[0], sentences.shape[0], answers, NULL)

    cdef int tag_all(self, Tokens tokens, const i32* sentences, i32 count, const i32* gold,
                     const u8* is_given) except -1 nogil:
        cdef Cursor[BLOCK] cursors
        cdef View[BLOCK] views
        cdef float[BLOCK * MAX_CLASSES] scores
        cdef i32 width = BLOCK if gold == NULL else 1, n_live = 0, n_entered = 0, lane, document
        memset(views, 0, sizeof(views))
        while n_live or n_entered < count:
            while n_live < width and n_entered < count:
                allow_interrupt(n_entered)
                cursors[n_live] = enter(tokens, sentences[n_entered])
                document = tokens.document[sentences[n_entered]]
                if is_given != NULL and is_given[document]:
                    cursors[n_live].given = &tokens.batch.docs[document]
                n_entered += 1
                n_live += find_doubtful(self, tokens, &cursors[n_live])
            for lane in range(n_live):
                view_word(self, tokens, &cursors[lane], &views[lane])
            if gold == NULL:
                self.model.score_block(tokens, views, n_live, scores)
            elif n_live:
                teach(self.model, tokens, views, scores, gold[cursors[0].word])
            for lane in range(n_live - 1, -1, -1):
                choose_tag(self, tokens, &cursors[lane], &scores[lane * row_size(self.model)])
                if not find_doubtful(self, tokens, &cursors[lane]):
                    n_live -= 1
                    cursors[lane] = cursors[n_live]
        return 0


cdef inline void set_tag(Tagger tagger, Tokens tokens, Cursor* cursor, i32 best,
                         i32 rival) noexcept nogil:
    cdef u32* atoms = tokens._atoms[cursor.word]
    atoms[TAG] = best + 1
    atoms[RIVAL] = rival + 1
    atoms[UPOS] = tagger.upos_of_tag[best]
    cursor.verb += (best - cursor.verb) * (tagger.is_verb[best] != 0)
    cursor.word += 1


cdef inline bint find_doubtful(Tagger tagger, Tokens tokens, Cursor* cursor) noexcept nogil:
    # Passes the words that the vocabulary is sure of. False at the sentence's end.
    cdef u8[MAX_CLASSES] allowed
    cdef i32 sure
    while cursor.word < cursor.end:
        sure = <i32>tokens._atoms[cursor.word][SURE] - 1
        if sure < 0:
            return True
        if cursor.given != NULL:
            find_allowed(tagger, cursor.given, tokens._token[cursor.word], allowed)
            if not allowed[sure]:
                return True
        set_tag(tagger, tokens, cursor, sure, -1)
    return False


cdef inline void view_word(Tagger tagger, Tokens tokens, Cursor* cursor, View* view) noexcept nogil:
    cdef i32 place
    for place in range(5):
        view.place[place] = within(cursor.word + place - 2, cursor.start, cursor.end)
    view.place[5] = cursor.end - 1
    cursor.next_verb = find_verb(tagger, tokens, max(cursor.next_verb, cursor.word + 1), cursor.end)
    view.measure[0] = cursor.word == cursor.start
    view.measure[1] = cursor.verb + 1
    view.measure[2] = (cursor.verb >= 0) + 2 * (cursor.next_verb < cursor.end)


cdef inline void choose_tag(Tagger tagger, Tokens tokens, Cursor* cursor,
                            float* scores) noexcept nogil:
    cdef u8[MAX_CLASSES] allowed
    cdef i32 label, n_classes = tagger.model.n_classes
    if cursor.given != NULL:
        find_allowed(tagger, cursor.given, tokens._token[cursor.word], allowed)
        for label in range(n_classes):
            if not allowed[label]:
                scores[label] = -INFINITY
    cdef i32 best = best_of(scores, n_classes)
    cdef float top = scores[best]
    scores[best] = -INFINITY
    cdef i32 rival = best_of(scores, n_classes)
    set_tag(tagger, tokens, cursor, best, rival if top - scores[rival] < CLOSE_CALL else -1)


cdef inline i32 find_verb(Tagger tagger, Tokens tokens, i32 word, i32 end) noexcept nogil:
    # The first word from `word` on whose usual tag is a verb's, or `end`.
    cdef u32 usual
    while word < end:
        usual = tokens._atoms[word][USUAL] - 1
        if usual < <u32>tagger.model.n_classes and tagger.is_verb[usual]:
            break
        word += 1
    return word


cdef void find_allowed(Tagger tagger, const Doc* doc, i32 token, u8* allowed) noexcept nogil:
    # The classes that agree best with a token's given tags, the universal one first.
    cdef u64 upos = (<Lexicon>doc.lexicon).entries[doc.upos[token]].hash
    cdef u64 fine = (<Lexicon>doc.lexicon).entries[doc.xpos[token]].hash
    cdef i32 label
    cdef u8 best = 0
    for label in range(tagger.model.n_classes):
        allowed[label] = 2 * (tagger.hashes[label, 0] == upos) + (tagger.hashes[label, 1] == fine)
        best = max(best, allowed[label])
    for label in range(tagger.model.n_classes):
        allowed[label] = allowed[label] == best


@cython.final
cdef class Labeller:
    """Greedy labelling of a parse's arcs from left to right. A label is a class plus one.

    `obvious` has the label, or 0, for each tag, head's tag, and whether the head comes first.
    """

    def __init__(self, Linear model not None, obvious):
        self.model = model
        self.obvious = obvious

    def label(self, Tokens tokens not None, const i32[::1] sentences, const i32[::1] gold=None):
        """Label each word of some sentences, a root with 0, learning from `gold` that is not -1."""
        cdef Cursor[BLOCK] cursors
        cdef View[BLOCK] views
        cdef float[BLOCK * MAX_CLASSES] scores
        cdef i32 width = BLOCK if gold is None else 1, n_live = 0, n_entered = 0, lane, word
        self.model.check_mode(gold is not None)
        with nogil:
            memset(views, 0, sizeof(views))
            while n_live or n_entered < sentences.shape[0]:
                while n_live < width and n_entered < sentences.shape[0]:
                    allow_interrupt(n_entered)
                    cursors[n_live] = enter(tokens, sentences[n_entered])
                    n_entered += 1
                    tokens.link(cursors[n_live].start, cursors[n_live].end)
                    for word in range(cursors[n_live].start, cursors[n_live].end):
                        tokens._atoms[word][LABEL] = 0
                    n_live += find_unobvious(self, tokens, &cursors[n_live])
                for lane in range(n_live):
                    view_arc(tokens, cursors[lane].word, cursors[lane].start, cursors[lane].end,
                             &views[lane])
                if gold is None:
                    self.model.score_block(tokens, views, n_live, scores)
                elif n_live:
                    teach(self.model, tokens, views, scores, gold[cursors[0].word])
                for lane in range(n_live - 1, -1, -1):
                    tokens._atoms[cursors[lane].word][LABEL] = 1 + best_of(
                        &scores[lane * row_size(self.model)], self.model.n_classes)
                    cursors[lane].word += 1
                    if not find_unobvious(self, tokens, &cursors[lane]):
                        n_live -= 1
                        cursors[lane] = cursors[n_live]


cdef inline bint find_unobvious(Labeller labeller, Tokens tokens, Cursor* cursor) noexcept nogil:
    # Passes roots, and the words whose tags give their label. False at the sentence's end.
    cdef i32 word, head
    for word in range(cursor.word, cursor.end):
        head = tokens.tree[word].parent
        if head < 0:
            continue
        tokens._atoms[word][LABEL] = labeller.obvious[
            tokens._atoms[word][TAG], tokens._atoms[head][TAG], <int>(head < word)]
        if not tokens._atoms[word][LABEL]:
            cursor.word = word
            return True
    return False


cdef inline void view_arc(Tokens tokens, i32 token, i32 start, i32 end, View* view) noexcept nogil:
    cdef Node node = tokens.tree[token], head = tokens.tree[node.parent]
    cdef i32 second = -1 if node.first_child < 0 else tokens.tree[node.first_child].next_sibling
    cdef i32 other = node.first_child
    cdef u32 children = 0, siblings = 0
    cdef i32 tail = head.last_child
    # A root's last child is its full stop, so the tail skips up to two that have no children.
    for _ in range(2):
        if tail >= 0 and tokens.tree[tail].first_child < 0:
            tail = tokens.tree[tail].previous_sibling
    if tail <= node.parent:
        tail = -1
    view.place[:14] = [
        token, node.parent, head.parent, within(token + 1, start, end), node.first_child, second,
        node.last_child, node.previous_sibling, node.next_sibling,
        within(node.left_edge - 1, start, end), head.last_child,
        tokens.tree[head.last_child].left_edge, tail,
        -1 if tail < 0 else tokens.tree[tail].left_edge]
    while 0 <= other < token:
        children |= 1u << (tokens._atoms[other][LABEL] & 31)
        other = tokens.tree[other].next_sibling
    other = node.next_sibling
    for _ in range(4):
        if other >= 0:
            siblings |= 1u << ((tokens._atoms[other][UPOS] + 16 * (other > node.parent)) & 31)
            other = tokens.tree[other].next_sibling
    view.measure[0] = 16 * bucket(max(token - node.parent, 0)) + bucket(max(node.parent - token, 0))
    view.measure[1], view.measure[2] = children, siblings
