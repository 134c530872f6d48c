"""What the mention detector sees of a word that may head a mention, and of its possible edges."""

cimport cython

from corefx._core.text.classifier cimport Linear, bucket, within
from corefx._core.text.words cimport EARLIER, LABEL, LATER, UPOS, WORD, Node

import numpy as np

from corefx._core.document.lexicon import string_hash

HEAD_VIEW = ("w head p1 n1 n2 last last_edge head_last head_last_edge"
             " earlier later later_p1 determiner pronoun",
             "children siblings back ahead size pair to_pronoun")
EDGE_VIEW = ("w edge inner out out2 kept kept_edge cut cut_head",
             "distance reach cut_from strays marks joins children verbs")

cdef enum:
    MAX_BEYOND = 3      # candidate edges right of the head's subtree; on the left each counts twice
    MAX_CLIMBS = 12
    MAX_CHILDREN = 12
    SIBLINGS = 1        # places among the measures of HEAD_VIEW
    TO_PRONOUN = 6
    PRONOUN = 13        # among its places


cdef u32 key(str name):
    return string_hash(name) & 0xFFFFFFFF


cdef u32 PUNCT = key("PUNCT"), PRON = key("PRON"), VERB = key("VERB"), AUX = key("AUX")
cdef u32 ADP = key("ADP"), CCONJ = key("CCONJ"), SCONJ = key("SCONJ"), PART = key("PART")
cdef u32 CONJ = key("conj"), APPOS = key("appos"), DET = key("det"), POSS = key("nmod:poss")
cdef u32 COMMA = key(","), OPEN = key("("), CLOSE = key(")"), QUOTE = key('"')
cdef u32 OPEN_QUOTE = key("“"), CLOSE_QUOTE = key("”")
cdef u32 BAR = key("|"), HASH = key("#"), GREATER = key(">"), HYPHEN = key("-")
cdef u32 PLUS = key("+"), BULLET = key("•"), FLAT = key("flat")


def assign_slots(Tokens tokens not None, const i32[::1] head, const i32[::1] start,
                 const i32[::1] end):
    """The first and last token of the mention in each token's two slots, or -1.

    Mentions come in their usual order. Of three with one head, the middle one is left out.
    """
    cdef i32[:, :, ::1] slots = np.full((tokens.size, 2, 2), -1, dtype=np.int32)
    cdef i32 mention, token, word, slot
    for mention in range(head.shape[0]):
        word, slot = head[mention], 0
        for token in range(word + 1, end[mention]):
            if tokens._parent[token] == word and tokens._atoms[token][LABEL] == CONJ:
                slot = 1
        if slots[word, 1, 0] >= 0:
            slot = 0
        elif slots[word, 0, 0] >= 0:
            slots[word, 1, 0], slots[word, 1, 1], slot = slots[word, 0, 0], slots[word, 0, 1], 0
        slots[word, slot, 0], slots[word, slot, 1] = start[mention], end[mention] - 1
    return slots.base


@cython.final
cdef class SpanViewer:
    """Leaves out the costly parts of a head's view that the model `heads` does not read."""

    def __cinit__(self, Tokens tokens not None, Linear heads not None):
        self.tokens = tokens
        self.reads_siblings = heads.measures >> SIBLINGS & 1
        self.reads_pronoun = (heads.measures >> TO_PRONOUN | heads.places >> PRONOUN) & 1

    cdef void enter(self, i32 sentence) noexcept nogil:
        self.start = self.tokens._starts[sentence]
        self.end = self.tokens._starts[sentence + 1]
        self.document_start = self.tokens.first_word(self.tokens.document[sentence])
        self.document_end = self.tokens.first_word(self.tokens.document[sentence] + 1)

    cdef bint may_head(self, i32 word) noexcept nogil:
        cdef u32 upos = atom(self, word, UPOS)
        if upos == PUNCT or is_markup(self, word):
            return False
        if self.tokens.tree[word].first_child >= 0:
            return True
        return upos not in (ADP, CCONJ, SCONJ, PART, AUX)

    cdef bint is_bare_pronoun(self, i32 word) noexcept nogil:
        return atom(self, word, UPOS) == PRON and self.tokens.tree[word].first_child < 0

    cdef u32 view_head(self, i32 word, View* view) noexcept nogil:
        cdef Node node = self.tokens.tree[word]
        cdef Node head = self.tokens.tree[word if node.parent < 0 else node.parent]
        cdef i32 back = atom(self, word, EARLIER), ahead = atom(self, word, LATER)
        cdef i32 determiner = -1, unused, pronoun = word + 1
        cdef i32 horizon = min(self.document_end, word + 25) if self.reads_pronoun else 0
        cdef u32 children = hash_labels(self, node.first_child, &determiner)
        while pronoun < horizon and atom(self, pronoun, UPOS) != PRON:
            pronoun += 1
        view.place[:14] = [
            word, node.parent, near(self, word - 1), near(self, word + 1), near(self, word + 2),
            node.last_child, left_edge(self, node.last_child), head.last_child,
            left_edge(self, head.last_child), word - back | -<i32>(back == 0),
            word + ahead | -<i32>(ahead == 0), word + ahead - 1 | -<i32>(ahead == 0), determiner,
            within(pronoun, 0, horizon)]
        view.measure[:7] = [
            children, hash_labels(self, node.next_sibling, &unused) if self.reads_siblings else 0,
            bucket((back + 3) // 4), bucket((ahead + 3) // 4),
            bucket(node.right_edge - node.left_edge),
            echoes(self, word, -back) + 4 * echoes(self, word, ahead), bucket(pronoun - word)]
        return children

    cdef i32 view_edges(self, i32 word, u32 children, i32 side, i32* edges,
                        View* views) noexcept nogil:
        # Walks away from the head. A few candidates lie beyond its subtree, which may be wrong.
        cdef i32 step = 2 * side - 1, edge = word, distance, parent, n_beyond = 0
        cdef i32 limit = (self.tokens.tree[word].right_edge if side
                          else self.tokens.tree[word].left_edge)
        cdef u32 strays = 0, commas = 0, brackets = 0, quotes = 0, joins = 0, verbs = 0, form
        cdef bint is_beyond, is_punctuation, hangs_outward
        cdef View* view
        cdef i32 count = 0
        for distance in range(MAX_EDGES):
            edge = near(self, word + step * distance)
            if edge < 0 or n_beyond >= MAX_BEYOND or step * (edge - limit) > 4 * MAX_BEYOND:
                break
            parent, form = self.tokens.tree[edge].parent, atom(self, edge, WORD)
            if is_markup(self, edge):
                break
            is_beyond, is_punctuation = step * (edge - limit) > 0, atom(self, edge, UPOS) == PUNCT
            if distance:
                commas += form == COMMA
                brackets ^= form in (OPEN, CLOSE)
                quotes ^= form in (QUOTE, OPEN_QUOTE, CLOSE_QUOTE)
                verbs += atom(self, edge, UPOS) in (VERB, AUX)
                strays += not is_punctuation and (parent < 0 or step * (parent - word) < 0)
                if parent == word:
                    joins |= atom(self, edge, LABEL) == CONJ
                    joins |= 2 * (atom(self, edge, LABEL) == APPOS)
            hangs_outward = side and parent > edge and not is_punctuation
            if distance > 1 and (hangs_outward or form == COMMA or is_beyond and is_punctuation):
                continue
            if side and distance == 0 and splits_name(self, word, edge):
                continue
            n_beyond += is_beyond * (2 - side)
            view = &views[count]
            view.measure[:8] = [
                bucket(distance), 3 + max(-3, min(2, step * (edge - limit))), 0, min(strays, 2u),
                min(commas, 2u) + 4 * brackets + 8 * quotes, joins, children, min(verbs, 2u)]
            view_edge(self, word, edge, step, view)
            edges[count] = edge
            count += 1
        return count


cdef inline u32 atom(SpanViewer self, i32 token, i32 attribute) noexcept nogil:
    return self.tokens._atoms[token][attribute]


cdef inline i32 near(SpanViewer self, i32 token) noexcept nogil:
    return within(token, self.start, self.end)


cdef inline bint is_markup(SpanViewer self, i32 word) noexcept nogil:
    # The bar between a table's cells, or the mark of a heading, quotation or list item.
    cdef u32 form = atom(self, word, WORD)
    return form == BAR or word == self.start and form in (HASH, GREATER, HYPHEN, PLUS, BULLET)


cdef inline bint splits_name(SpanViewer self, i32 word, i32 last) noexcept nogil:
    return (last + 1 < self.end and self.tokens.tree[last + 1].parent == word
            and atom(self, last + 1, LABEL) == FLAT and not is_markup(self, last + 1))


cdef u32 hash_labels(SpanViewer self, i32 child, i32* determiner) noexcept nogil:
    # A set of the labels of a child and its later siblings.
    cdef u32 labels = 0, label
    for _ in range(MAX_CHILDREN):
        if child < 0:
            break
        label = atom(self, child, LABEL)
        if atom(self, child, UPOS) != PUNCT:
            labels |= 1u << (label & 31) | 1u << (label >> 5 & 31)
        if label == DET or label == POSS:
            determiner[0] = child
        child = self.tokens.tree[child].next_sibling
    return labels


cdef inline i32 left_edge(SpanViewer self, i32 token) noexcept nogil:
    return -1 if token < 0 else self.tokens.tree[token].left_edge


cdef u32 echoes(SpanViewer self, i32 word, i32 offset) noexcept nogil:
    # Which neighbours of the word recur beside its echo.
    if offset == 0 or word + min(offset, 0) <= self.document_start:
        return 0
    cdef bint has_next = word + max(offset, 0) + 1 < self.document_end
    return ((atom(self, word - 1, WORD) == atom(self, word + offset - 1, WORD)) + 2 * has_next
            * (atom(self, word + 1, WORD) == atom(self, word + offset + 1, WORD)))


cdef i32 climb(SpanViewer self, i32 token, i32 word, i32 step) noexcept nogil:
    # The highest ancestor that is reached without passing `word`, going against `step`.
    cdef i32 parent
    for _ in range(MAX_CLIMBS):
        parent = self.tokens.tree[token].parent
        if parent < 0 or step * (parent - word) <= 0:
            break
        token = parent
    return token


cdef void view_edge(SpanViewer self, i32 word, i32 edge, i32 step, View* view) noexcept nogil:
    # `kept` is the last branch that the span takes in, and `cut` the first that it leaves out.
    cdef i32 outside = near(self, edge + step), cut = outside, cut_head = -1
    cdef i32 kept = -1 if edge == word else climb(self, edge, word, step)
    if cut >= 0 and atom(self, cut, UPOS) == PUNCT and near(self, cut + step) >= 0:
        cut += step
    if cut >= 0:
        cut = climb(self, cut, edge, step)
        cut_head = self.tokens.tree[cut].parent
    view.place[:9] = [
        word, edge, near(self, edge - step), outside, near(self, edge + 2 * step), kept,
        left_edge(self, kept), cut, cut_head]
    view.measure[2] = (0 if cut_head < 0 else 1 if cut_head == word
                       else 2 if step * (cut_head - word) > 0 else 3)
