"""Mention detection: whether a token heads a mention, and where that mention starts and ends.

A head has two slots: its own phrase, and a wide one for the coordination, apposition or clause
that it also heads. All three decisions are log-linear, so a span has a probability.
All heads are judged first, then all left edges and then all right ones, a block at a time.
"""

cimport cython
from libc.math cimport INFINITY, expf, logf
from libc.string cimport memcpy

from corefx._core.base.arena cimport Arena
from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.sorting cimport sort_keys
from corefx._core.base.types cimport i32, u32, u64
from corefx._core.document.batch cimport Batch, Doc
from corefx._core.text.classifier cimport (
    BLOCK, MAX_FEATURES, NARROW, Linear, View, bucket, within
)
from corefx._core.text.words cimport EARLIER, LABEL, LATER, UPOS, WORD, Node, Tokens

import numpy as np

from corefx._core.document.lexicon import string_hash

HEAD_VIEW = ("w head p1 n1 n2 last last_edge head_last head_last_edge"
             " earlier later later_p1 determiner pronoun",
             "children siblings back ahead size pair to_pronoun")
EDGE_VIEW = ("w edge inner out out2 kept kept_edge cut cut_head",
             "distance reach cut_from strays marks joins children verbs")

cdef enum:
    MAX_EDGES = 70
    MAX_BEYOND = 3     # candidate edges right of the head's subtree; on the left each counts twice
    MAX_CLIMBS = 12
    MAX_CHILDREN = 12
    MAX_WAITING = 2 * BLOCK + MAX_EDGES
    SIBLINGS = 1        # places among the measures of HEAD_VIEW
    TO_PRONOUN = 6
    PRONOUN = 13        # among its places

# So likely a head keeps this share however doubtful its edges: a link needs some span to go to.
cdef float SURE_HEAD = 0.9
cdef float MIN_EDGE_SHARE = 0.4
cdef float NEGLIGIBLE = 0.01    # a gradient that is not worth a step


cdef inline float logistic(float score) noexcept nogil:
    return 1 / (1 + expf(-score))


cdef u32 atom(str name):
    return string_hash(name) & 0xFFFFFFFF


cdef u32 PUNCT = atom("PUNCT"), PRON = atom("PRON"), VERB = atom("VERB"), AUX = atom("AUX")
cdef u32 ADP = atom("ADP"), CCONJ = atom("CCONJ"), SCONJ = atom("SCONJ"), PART = atom("PART")
cdef u32 CONJ = atom("conj"), APPOS = atom("appos"), DET = atom("det"), POSS = atom("nmod:poss")
cdef u32 COMMA = atom(","), OPEN = atom("("), CLOSE = atom(")"), QUOTE = atom('"')
cdef u32 OPEN_QUOTE = atom("“"), CLOSE_QUOTE = atom("”")
cdef u32 BAR = atom("|"), HASH = atom("#"), GREATER = atom(">"), HYPHEN = atom("-")
cdef u32 PLUS = atom("+"), BULLET = atom("•"), FLAT = atom("flat")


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


cdef struct Span:
    i32 first   # word
    i32 last
    float probability


cdef struct Head:
    # A word that may head a mention in one of its slots.
    i32 word
    i32 sentence
    u32 children        # a hash of their labels
    i32 n_edges         # its candidates on the side in hand
    float least         # the first slot's chance stays this high, however doubtful its edges
    float[2] chances
    i32[2][2] edges     # by slot and side


cdef i32 drop_clashes(Span* spans, i32 count, i32 start, i32 end, Arena scratch) except -1 nogil:
    # Keeps the spans of a sentence that neither cross nor repeat a likelier one, by start and
    # longest first, and returns their number.
    cdef u64* order = <u64*>scratch.take(count * sizeof(u64))
    cdef u64* kept = <u64*>scratch.take(count * sizeof(u64))
    cdef i32* farthest_last = <i32*>scratch.filled((end - start) * sizeof(i32), 0xFF)
    cdef i32* earliest_first = <i32*>scratch.filled((end - start) * sizeof(i32), 0x7F)
    cdef i32 rank, first, last, word, n_kept = 0
    cdef u32 bits
    cdef bint clashes
    for rank in range(count):
        # Positive floats rise with their bits.
        memcpy(&bits, &spans[rank].probability, sizeof(bits))
        order[rank] = <u64>~bits << 32 | <u32>rank
    sort_keys(order, count)
    for rank in range(count):
        first = spans[<u32>order[rank]].first - start
        last = spans[<u32>order[rank]].last - start
        clashes = False
        for word in range(first, last):
            clashes |= farthest_last[word + 1] > last or earliest_first[word] < first
        if not clashes:
            kept[n_kept] = <u64>first << 32 | ~<u32>last
            n_kept += 1
            farthest_last[first] = max(farthest_last[first], last)
            earliest_first[last] = min(earliest_first[last], first)
    sort_keys(kept, n_kept)
    count = 0
    for rank in range(n_kept):
        spans[count].first = start + <i32>(kept[rank] >> 32)
        spans[count].last = start + <i32>~<u32>kept[rank]
        count += rank == 0 or kept[rank] != kept[rank - 1]
    return count


@cython.final
cdef class SpanFinder:
    """One thread's pass over a table of words that has read its syntax."""

    cdef Linear heads, lefts, rights
    cdef Tokens tokens
    cdef i32 start, end                     # of the sentence in hand
    cdef i32 document_start, document_end
    cdef bint reads_siblings, reads_pronoun
    # The decisions that wait for their scores.
    cdef i32[MAX_WAITING] edges
    cdef View[MAX_WAITING + 8] views
    cdef float[MAX_WAITING + 8][NARROW] scores
    cdef float[MAX_EDGES] shares
    cdef i32[MAX_EDGES][MAX_FEATURES] runs  # in learning

    def __cinit__(self, Linear heads not None, Linear lefts not None, Linear rights not None,
                  Tokens tokens not None):
        self.heads = heads
        self.lefts = lefts
        self.rights = rights
        self.tokens = tokens
        self.reads_siblings = heads.measures >> SIBLINGS & 1
        self.reads_pronoun = (heads.measures >> TO_PRONOUN | heads.places >> PRONOUN) & 1

    def find(self, float threshold):
        """Give each document that wants mentions the spans that reach the threshold."""
        cdef Batch batch = self.tokens.batch
        cdef Arena for_sentence = Arena()
        cdef Head* heads
        cdef i32 index, count, done = 0
        for model in (self.heads, self.lefts, self.rights):
            (<Linear>model).check_mode(False)
        with nogil:
            batch.scratch.reset()
            heads = <Head*>batch.scratch.take(<size_t>self.tokens.size * sizeof(Head))
            count = self.find_heads(heads, threshold)
            self.find_edges(self.lefts, 0, heads, count, threshold)
            self.find_edges(self.rights, 1, heads, count, threshold)
            for index in range(batch.n_docs):
                done += self.store(batch, index, heads + done, count - done, threshold,
                                   for_sentence)

    def learn(self, const i32[::1] sentences, const i32[:, :, ::1] slots):
        """Learn from the result of `assign_slots`."""
        cdef i32 index, word
        for model in (self.heads, self.lefts, self.rights):
            (<Linear>model).check_mode(True)
        with nogil:
            for index in range(sentences.shape[0]):
                allow_interrupt(index)
                self.enter(sentences[index])
                self.tokens.link(self.start, self.end)
                for word in range(self.start, self.end):
                    if self.may_head(word):
                        self.learn_at(word, &slots[word, 0, 0])

    cdef i32 find_heads(self, Head* heads, float threshold) except -1 nogil:
        # The first `count` are kept, and those after them wait for their scores.
        cdef i32 sentence, word, count = 0, n_waiting = 0
        cdef Head* head
        for sentence in range(self.tokens.n_sentences):
            allow_interrupt(sentence)
            if not self.tokens.batch.docs[self.tokens.document[sentence]].wants_mentions:
                continue
            self.enter(sentence)
            self.tokens.link(self.start, self.end)
            for word in range(self.start, self.end):
                if not self.may_head(word):
                    continue
                head = &heads[count + n_waiting]
                head.word = word
                head.sentence = sentence
                head.children = self.view_head(word, &self.views[n_waiting])
                n_waiting += 1
                if n_waiting == BLOCK:
                    count += self.keep_likely(heads + count, n_waiting, threshold)
                    n_waiting = 0
        return count + self.keep_likely(heads + count, n_waiting, threshold)

    cdef i32 keep_likely(self, Head* heads, i32 count, float threshold) noexcept nogil:
        cdef i32 index, slot, n_kept = 0
        cdef Head* head
        # The logistic function is spared for scores far below the threshold.
        cdef float hopeless = logf(threshold) - 1, score
        self.heads.score_block(self.tokens, self.views, count, self.scores[0])
        for index in range(count):
            head = &heads[n_kept]
            head[0] = heads[index]
            for slot in range(2):
                score = self.scores[index][slot]
                head.chances[slot] = 0 if score < hopeless else logistic(score)
                head.edges[slot][0] = head.edges[slot][1] = head.word
            head.least = MIN_EDGE_SHARE * head.chances[0] * (head.chances[0] >= SURE_HEAD)
            n_kept += max(head.chances[0], head.chances[1]) >= threshold
        return n_kept

    cdef int find_edges(self, Linear model, i32 side, Head* heads, i32 count,
                        float threshold) except -1 nogil:
        cdef i32 index, first = 0, n_waiting = 0, done
        cdef Head* head
        for index in range(count):
            allow_interrupt(index)
            head = &heads[index]
            head.n_edges = 0
            if (max(head.chances[0], head.chances[1]) >= threshold
                    and not self.is_bare_pronoun(head.word)):
                self.enter(head.sentence)
                head.n_edges = self.view_edges(head.word, head.children, side, n_waiting)
                n_waiting += head.n_edges
            if n_waiting < 2 * BLOCK and index < count - 1:
                continue
            done = 0
            while done < n_waiting:
                model.score_block(self.tokens, &self.views[done], min(BLOCK, n_waiting - done),
                                  self.scores[done])
                done += BLOCK
            done = n_waiting = 0
            while first <= index:
                if heads[first].n_edges:
                    self.choose_edges(&heads[first], side, done, threshold)
                done += heads[first].n_edges
                first += 1
        return 0

    cdef inline void choose_edges(self, Head* head, i32 side, i32 first,
                                  float threshold) noexcept nogil:
        cdef i32 slot, best
        for slot in range(2):
            if head.chances[slot] >= threshold:
                best = self.share_out(slot, first, head.n_edges)
                head.edges[slot][side] = self.edges[first + best]
                head.chances[slot] *= self.shares[best]
        head.chances[0] = max(head.chances[0], head.least)

    cdef i32 store(self, Batch batch, i32 index, const Head* heads, i32 count, float threshold,
                   Arena for_sentence) except -1 nogil:
        # Gives a document the spans of its heads, which come first, and returns how many they are.
        cdef Doc* doc = &batch.docs[index]
        cdef i32 end = self.tokens._first_sentence[index + 1], done = 0, n_spans = 0
        cdef i32 sentence, first, slot, mention
        if not doc.wants_mentions:
            return 0
        cdef Span* spans = <Span*>batch.scratch.take((2 * <size_t>doc.n_tokens + 1) * sizeof(Span))
        while done < count and heads[done].sentence < end:
            sentence = heads[done].sentence
            first = n_spans
            while done < count and heads[done].sentence == sentence:
                for slot in range(2):
                    spans[n_spans] = Span(heads[done].edges[slot][0], heads[done].edges[slot][1],
                                          heads[done].chances[slot])
                    n_spans += heads[done].chances[slot] >= threshold
                done += 1
            for_sentence.reset()
            n_spans = first + drop_clashes(spans + first, n_spans - first,
                                           self.tokens._starts[sentence],
                                           self.tokens._starts[sentence + 1], for_sentence)
        batch.place_mentions(doc, n_spans)
        for mention in range(n_spans):
            doc.start[mention] = self.tokens._token[spans[mention].first]
            doc.end[mention] = self.tokens._token[spans[mention].last] + 1
            doc.head_end[mention] = doc.end[mention]
        return done

    cdef inline void enter(self, i32 sentence) noexcept nogil:
        self.start = self.tokens._starts[sentence]
        self.end = self.tokens._starts[sentence + 1]
        self.document_start = self.tokens.first_word(self.tokens.document[sentence])
        self.document_end = self.tokens.first_word(self.tokens.document[sentence] + 1)

    cdef inline u32 atom(self, i32 token, i32 attribute) noexcept nogil:
        return self.tokens._atoms[token][attribute]

    cdef inline i32 near(self, i32 token) noexcept nogil:
        return within(token, self.start, self.end)

    cdef inline bint is_markup(self, i32 word) noexcept nogil:
        # The bar between a table's cells, or the mark of a heading, quotation or list item.
        cdef u32 form = self.atom(word, WORD)
        return form == BAR or word == self.start and form in (HASH, GREATER, HYPHEN, PLUS, BULLET)

    cdef inline bint splits_name(self, i32 word, i32 last) noexcept nogil:
        return (last + 1 < self.end and self.tokens.tree[last + 1].parent == word
                and self.atom(last + 1, LABEL) == FLAT and not self.is_markup(last + 1))

    cdef inline bint may_head(self, i32 word) noexcept nogil:
        cdef u32 upos = self.atom(word, UPOS)
        if upos == PUNCT or self.is_markup(word):
            return False
        if self.tokens.tree[word].first_child >= 0:
            return True
        return upos not in (ADP, CCONJ, SCONJ, PART, AUX)

    cdef inline bint is_bare_pronoun(self, i32 word) noexcept nogil:
        return self.atom(word, UPOS) == PRON and self.tokens.tree[word].first_child < 0

    cdef void learn_at(self, i32 word, const i32* slots) noexcept nogil:
        cdef u32 children = self.view_head(word, self.views)
        cdef i32 slot
        cdef float error
        self.heads.extract(self.tokens, self.views, self.runs[0])
        self.heads.score(self.runs[0], self.scores[0])
        for slot in range(2):
            error = (slots[2 * slot] >= 0) - logistic(self.scores[0][slot])
            if abs(error) > NEGLIGIBLE:
                self.heads.add(self.runs[0], slot, error)
        self.heads.step(0)
        if slots[0] < 0 and slots[2] < 0 or self.is_bare_pronoun(word):
            return
        self.learn_edges(self.lefts, self.view_edges(word, children, 0, 0), slots)
        self.learn_edges(self.rights, self.view_edges(word, children, 1, 0), slots + 1)

    cdef void learn_edges(self, Linear model, i32 count, const i32* wanted) noexcept nogil:
        # The right edge of each slot is at twice its number in `wanted`.
        cdef i32 index, slot
        cdef float error
        for index in range(count):
            model.extract(self.tokens, &self.views[index], self.runs[index])
        for index in range(count):
            model.score(self.runs[index], self.scores[index])
        for slot in range(2):
            for index in range(count):
                if self.edges[index] == wanted[2 * slot]:
                    break
            else:
                continue
            self.share_out(slot, 0, count)
            for index in range(count):
                error = (self.edges[index] == wanted[2 * slot]) - self.shares[index]
                if abs(error) > NEGLIGIBLE:
                    model.add(self.runs[index], 0, error)
                    if slot:
                        model.add(self.runs[index], 1, error)
            model.step(0)

    cdef i32 share_out(self, i32 slot, i32 first, i32 count) noexcept nogil:
        # The softmax over some edges, and the likeliest. The wide slot adds weights of its own.
        cdef i32 index, best = 0
        cdef float top = -INFINITY, total = 0, score
        for index in range(count):
            score = self.scores[first + index][0] + slot * self.scores[first + index][1]
            self.shares[index] = score
            best = index if score > top else best
            top = max(top, score)
        for index in range(count):
            self.shares[index] = expf(self.shares[index] - top)
            total += self.shares[index]
        for index in range(count):
            self.shares[index] /= total
        return best

    cdef u32 hash_labels(self, i32 child, i32* determiner) noexcept nogil:
        # A set of the labels of a child and its later siblings.
        cdef u32 labels = 0, label
        for _ in range(MAX_CHILDREN):
            if child < 0:
                break
            label = self.atom(child, LABEL)
            if self.atom(child, UPOS) != PUNCT:
                labels |= 1u << (label & 31) | 1u << (label >> 5 & 31)
            if label == DET or label == POSS:
                determiner[0] = child
            child = self.tokens.tree[child].next_sibling
        return labels

    cdef u32 view_head(self, i32 word, View* view) noexcept nogil:
        # Returns the hash of its children's labels.
        cdef Node node = self.tokens.tree[word]
        cdef Node head = self.tokens.tree[word if node.parent < 0 else node.parent]
        cdef i32 back = self.atom(word, EARLIER), ahead = self.atom(word, LATER)
        cdef i32 determiner = -1, unused, pronoun = word + 1
        cdef i32 horizon = min(self.document_end, word + 25) if self.reads_pronoun else 0
        cdef u32 children = self.hash_labels(node.first_child, &determiner)
        while pronoun < horizon and self.atom(pronoun, UPOS) != PRON:
            pronoun += 1
        view.place[:14] = [
            word, node.parent, self.near(word - 1), self.near(word + 1), self.near(word + 2),
            node.last_child, self.left_edge(node.last_child), head.last_child,
            self.left_edge(head.last_child), word - back | -<i32>(back == 0),
            word + ahead | -<i32>(ahead == 0), word + ahead - 1 | -<i32>(ahead == 0), determiner,
            within(pronoun, 0, horizon)]
        view.measure[:7] = [
            children, self.hash_labels(node.next_sibling, &unused) if self.reads_siblings else 0,
            bucket((back + 3) // 4), bucket((ahead + 3) // 4),
            bucket(node.right_edge - node.left_edge),
            self.echoes(word, -back) + 4 * self.echoes(word, ahead), bucket(pronoun - word)]
        return children

    cdef inline i32 left_edge(self, i32 token) noexcept nogil:
        return -1 if token < 0 else self.tokens.tree[token].left_edge

    cdef u32 echoes(self, i32 word, i32 offset) noexcept nogil:
        # Which neighbours of the word recur beside its echo.
        if offset == 0 or word + min(offset, 0) <= self.document_start:
            return 0
        cdef bint has_next = word + max(offset, 0) + 1 < self.document_end
        return ((self.atom(word - 1, WORD) == self.atom(word + offset - 1, WORD)) + 2 * has_next
                * (self.atom(word + 1, WORD) == self.atom(word + offset + 1, WORD)))

    cdef i32 climb(self, i32 token, i32 word, i32 step) noexcept nogil:
        # The highest ancestor that is reached without passing `word`, going against `step`.
        cdef i32 parent
        for _ in range(MAX_CLIMBS):
            parent = self.tokens.tree[token].parent
            if parent < 0 or step * (parent - word) <= 0:
                break
            token = parent
        return token

    cdef i32 view_edges(self, i32 word, u32 children, i32 side, i32 first) noexcept nogil:
        # Walks away from the head. A few candidates lie beyond its subtree, which may be wrong.
        # Writes `edges` and `views` from `first` on, and returns how many.
        cdef i32 step = 2 * side - 1, edge = word, distance, parent, n_beyond = 0
        cdef i32 limit = (self.tokens.tree[word].right_edge if side
                          else self.tokens.tree[word].left_edge)
        cdef u32 strays = 0, commas = 0, brackets = 0, quotes = 0, joins = 0, verbs = 0, form
        cdef bint is_beyond, is_punctuation, hangs_outward
        cdef View* view
        cdef i32 count = 0
        for distance in range(MAX_EDGES):
            edge = self.near(word + step * distance)
            if edge < 0 or n_beyond >= MAX_BEYOND or step * (edge - limit) > 4 * MAX_BEYOND:
                break
            parent, form = self.tokens.tree[edge].parent, self.atom(edge, WORD)
            if self.is_markup(edge):
                break
            is_beyond, is_punctuation = step * (edge - limit) > 0, self.atom(edge, UPOS) == PUNCT
            if distance:
                commas += form == COMMA
                brackets ^= form in (OPEN, CLOSE)
                quotes ^= form in (QUOTE, OPEN_QUOTE, CLOSE_QUOTE)
                verbs += self.atom(edge, UPOS) in (VERB, AUX)
                strays += not is_punctuation and (parent < 0 or step * (parent - word) < 0)
                if parent == word:
                    joins |= self.atom(edge, LABEL) == CONJ
                    joins |= 2 * (self.atom(edge, LABEL) == APPOS)
            hangs_outward = side and parent > edge and not is_punctuation
            if distance > 1 and (hangs_outward or form == COMMA or is_beyond and is_punctuation):
                continue
            if side and distance == 0 and self.splits_name(word, edge):
                continue
            n_beyond += is_beyond * (2 - side)
            view = &self.views[first + count]
            view.measure[:8] = [
                bucket(distance), 3 + max(-3, min(2, step * (edge - limit))), 0, min(strays, 2u),
                min(commas, 2u) + 4 * brackets + 8 * quotes, joins, children, min(verbs, 2u)]
            self.view_edge(word, edge, step, view)
            self.edges[first + count] = edge
            count += 1
        return count

    cdef void view_edge(self, i32 word, i32 edge, i32 step, View* view) noexcept nogil:
        # `kept` is the last branch that the span takes in, and `cut` the first that it leaves out.
        cdef i32 outside = self.near(edge + step), cut = outside, cut_head = -1
        cdef i32 kept = -1 if edge == word else self.climb(edge, word, step)
        if cut >= 0 and self.atom(cut, UPOS) == PUNCT and self.near(cut + step) >= 0:
            cut += step
        if cut >= 0:
            cut = self.climb(cut, edge, step)
            cut_head = self.tokens.tree[cut].parent
        view.place[:9] = [
            word, edge, self.near(edge - step), outside, self.near(edge + 2 * step), kept,
            self.left_edge(kept), cut, cut_head]
        view.measure[2] = (0 if cut_head < 0 else 1 if cut_head == word
                           else 2 if step * (cut_head - word) > 0 else 3)
