"""Tagging and arc labelling.

Each stage takes the numbers of the sentences to work on. Given `gold`, it learns from them.
"""

from libc.math cimport INFINITY
from libc.string cimport memset

from corefx._core.base.types cimport i32, u8, u32
from corefx._core.text.classifier cimport MOST_CLASSES, MOST_FEATURES, Linear, View, bucket, within
from corefx._core.text.words cimport LABEL, RIVAL, SURE, TAG, UPOS, Node, Tokens

# The places and measures of each stage's views, in the order in which they are filled.
TAGGER_VIEW = ("p3 p2 p1 w n1 n2 n3", "is_first verb")
LABELLER_VIEW = ("w head grand before after first second last older younger edge head_last"
                 " head_last_edge head_first", "distance children siblings")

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


def tag(Linear model not None, Tokens tokens not None, const i32[::1] sentences,
        const u32[::1] upos_of_tag, const u8[::1] is_verb, const i32[::1] gold=None,
        const u8[:, ::1] allowed=None, const i32[::1] row_of_token=None):
    """Set each token's tag (a class plus one), its rival and its upos, from left to right.

    With `allowed`, a token gets a class that its row allows.
    """
    cdef View view
    cdef i32[MOST_FEATURES] runs
    cdef float[MOST_CLASSES] scores
    cdef i32 index, start, end, token, place, best, rival, verb
    cdef float top
    memset(&view, 0, sizeof(view))
    with nogil:
        for index in range(sentences.shape[0]):
            start, end = tokens._starts[sentences[index]], tokens._starts[sentences[index] + 1]
            verb = -1
            for token in range(start, end):
                best, rival = <i32>tokens._atoms[token, SURE] - 1, -1
                if best < 0 or allowed is not None and not allowed[row_of_token[token], best]:
                    for place in range(7):
                        view.place[place] = within(token + place - 3, start, end)
                    view.measure[0], view.measure[1] = token == start, verb + 1
                    model.extract(tokens, &view, runs)
                    model.score(runs, scores)
                    if gold is not None:
                        teach(model, runs, scores, gold[token])
                    if allowed is not None:
                        for place in range(model.n_classes):
                            if not allowed[row_of_token[token], place]:
                                scores[place] = -INFINITY
                    best = best_of(scores, model.n_classes)
                    top, scores[best] = scores[best], -INFINITY
                    rival = best_of(scores, model.n_classes)
                    if not top - scores[rival] < CLOSE_CALL:
                        rival = -1
                tokens._atoms[token, TAG], tokens._atoms[token, RIVAL] = best + 1, rival + 1
                tokens._atoms[token, UPOS] = upos_of_tag[best]
                if is_verb[best]:
                    verb = best


def label(Linear model not None, Tokens tokens not None, const i32[::1] sentences,
          const u8[:, :, ::1] obvious, const i32[::1] gold=None):
    """Set each token's label, a class plus one, from left to right; 0 for a root.

    `obvious` has the label, or 0, for each tag, head's tag, and whether the head comes first.
    A token whose `gold` is negative teaches nothing.
    """
    cdef View view
    cdef i32[MOST_FEATURES] runs
    cdef float[MOST_CLASSES] scores
    cdef i32 index, start, end, token, head
    memset(&view, 0, sizeof(view))
    with nogil:
        for index in range(sentences.shape[0]):
            start, end = tokens._starts[sentences[index]], tokens._starts[sentences[index] + 1]
            tokens.link(start, end)
            for token in range(start, end):
                tokens._atoms[token, LABEL] = 0
            for token in range(start, end):
                head = tokens.tree[token].parent
                if head < 0:
                    continue
                tokens._atoms[token, LABEL] = obvious[
                    tokens._atoms[token, TAG], tokens._atoms[head, TAG], <int>(head < token)]
                if tokens._atoms[token, LABEL]:
                    continue
                view_arc(tokens, token, start, end, &view)
                model.extract(tokens, &view, runs)
                model.score(runs, scores)
                if gold is not None and gold[token] >= 0:
                    teach(model, runs, scores, gold[token])
                tokens._atoms[token, LABEL] = best_of(scores, model.n_classes) + 1


cdef inline void view_arc(Tokens tokens, i32 token, i32 start, i32 end, View* view) noexcept nogil:
    cdef Node node = tokens.tree[token], head = tokens.tree[node.parent]
    cdef i32 second = -1 if node.first_child < 0 else tokens.tree[node.first_child].next_sibling
    cdef i32 other = node.first_child
    cdef u32 children = 0, siblings = 0
    view.place[:14] = [
        token, node.parent, head.parent, within(token - 1, start, end),
        within(token + 1, start, end), node.first_child, second, node.last_child,
        node.previous_sibling, node.next_sibling, within(node.left_edge - 1, start, end),
        head.last_child, tokens.tree[head.last_child].left_edge, head.first_child]
    while 0 <= other < token:
        children |= 1u << (tokens._atoms[other, LABEL] & 31)
        other = tokens.tree[other].next_sibling
    other = node.next_sibling
    for _ in range(4):
        if other >= 0:
            siblings |= 1u << ((tokens._atoms[other, UPOS] + 16 * (other > node.parent)) & 31)
            other = tokens.tree[other].next_sibling
    view.measure[0] = 16 * bucket(max(token - node.parent, 0)) + bucket(max(node.parent - token, 0))
    view.measure[1], view.measure[2] = children, siblings
