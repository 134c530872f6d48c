"""Tagging and arc labelling, by linear models that decide one word at a time."""

cimport cython
from libc.math cimport INFINITY
from libc.string cimport memset

from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.document.lexicon cimport Lexicon
from corefx._core.text.classifier cimport MAX_CLASSES, MAX_FEATURES, View, bucket, within
from corefx._core.text.words cimport LABEL, RIVAL, SURE, TAG, UPOS, USUAL, Node

# The places and measures of each stage's views, in the order in which they are filled.
TAGGER_VIEW = ("p3 p2 p1 w n1 n2 n3 last", "is_first verb verbs")
LABELLER_VIEW = ("w head grand before after first second last older younger edge head_last"
                 " head_last_edge head_first head_tail head_tail_edge",
                 "distance children siblings")

cdef float CLOSE_CALL = 1.0
cdef float SAFE_MARGIN = 4.0


cdef inline i32 best_of(const float* scores, i32 count) noexcept nogil:
    cdef i32 label, best = 0
    cdef float top = scores[0]
    for label in range(1, count):
        if scores[label] > top:
            best, top = label, scores[label]
    return best


cdef void teach(Linear model, const i32* runs, float* scores, i32 gold) noexcept nogil:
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
        cdef i32 index
        with nogil:
            for index in range(sentences.shape[0]):
                allow_interrupt(index)
                self.tag_sentence(tokens, sentences[index], answers, NULL)

    cdef void tag_sentence(self, Tokens tokens, i32 sentence, const i32* gold,
                           const Doc* given) noexcept nogil:
        cdef View view
        cdef i32[MAX_FEATURES] runs
        cdef float[MAX_CLASSES] scores
        cdef u8[MAX_CLASSES] allowed
        cdef i32 start = tokens._starts[sentence], end = tokens._starts[sentence + 1]
        cdef i32 word, place, best, rival, verb = -1, n_classes = self.model.n_classes
        cdef i32 next_verb = start
        cdef float top
        memset(&view, 0, sizeof(view))
        view.place[7] = end - 1
        for word in range(start, end):
            best = <i32>tokens._atoms[word][SURE] - 1
            rival = -1
            if given != NULL:
                find_allowed(self, given, tokens._token[word], allowed)
            if best < 0 or given != NULL and not allowed[best]:
                for place in range(7):
                    view.place[place] = within(word + place - 3, start, end)
                view.measure[0] = word == start
                view.measure[1] = verb + 1
                next_verb = find_verb(self, tokens, max(next_verb, word + 1), end)
                view.measure[2] = (verb >= 0) + 2 * (next_verb < end)
                self.model.extract(tokens, &view, runs)
                self.model.score(runs, scores)
                if gold != NULL:
                    teach(self.model, runs, scores, gold[word])
                for place in range(n_classes if given != NULL else 0):
                    if not allowed[place]:
                        scores[place] = -INFINITY
                best = best_of(scores, n_classes)
                top = scores[best]
                scores[best] = -INFINITY
                rival = best_of(scores, n_classes)
                if not top - scores[rival] < CLOSE_CALL:
                    rival = -1
            tokens._atoms[word][TAG] = best + 1
            tokens._atoms[word][RIVAL] = rival + 1
            tokens._atoms[word][UPOS] = self.upos_of_tag[best]
            if self.is_verb[best]:
                verb = best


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
        cdef const i32* answers = NULL if gold is None else &gold[0]
        cdef i32 index
        with nogil:
            for index in range(sentences.shape[0]):
                allow_interrupt(index)
                self.label_sentence(tokens, sentences[index], answers)

    cdef void label_sentence(self, Tokens tokens, i32 sentence, const i32* gold) noexcept nogil:
        cdef View view
        cdef i32[MAX_FEATURES] runs
        cdef float[MAX_CLASSES] scores
        cdef i32 start = tokens._starts[sentence], end = tokens._starts[sentence + 1], word, head
        memset(&view, 0, sizeof(view))
        tokens.link(start, end)
        for word in range(start, end):
            tokens._atoms[word][LABEL] = 0
        for word in range(start, end):
            head = tokens.tree[word].parent
            if head < 0:
                continue
            tokens._atoms[word][LABEL] = self.obvious[
                tokens._atoms[word][TAG], tokens._atoms[head][TAG], <int>(head < word)]
            if tokens._atoms[word][LABEL]:
                continue
            view_arc(tokens, word, start, end, &view)
            self.model.extract(tokens, &view, runs)
            self.model.score(runs, scores)
            if gold != NULL and gold[word] >= 0:
                teach(self.model, runs, scores, gold[word])
            tokens._atoms[word][LABEL] = best_of(scores, self.model.n_classes) + 1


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
    view.place[:16] = [
        token, node.parent, head.parent, within(token - 1, start, end),
        within(token + 1, start, end), node.first_child, second, node.last_child,
        node.previous_sibling, node.next_sibling, within(node.left_edge - 1, start, end),
        head.last_child, tokens.tree[head.last_child].left_edge, head.first_child,
        tail, -1 if tail < 0 else tokens.tree[tail].left_edge]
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
