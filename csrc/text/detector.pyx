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
from corefx._core.text.classifier cimport BLOCK, MAX_FEATURES, NARROW, Linear, View
from corefx._core.text.span_views cimport MAX_EDGES, SpanViewer
from corefx._core.text.words cimport Tokens

cdef enum:
    MAX_WAITING = 2 * BLOCK + MAX_EDGES

# So likely a head keeps this share however doubtful its edges: a link needs some span to go to.
cdef float SURE_HEAD = 0.9
cdef float MIN_EDGE_SHARE = 0.4
cdef float NEGLIGIBLE = 0.01    # a gradient that is not worth a step


cdef inline float logistic(float score) noexcept nogil:
    return 1 / (1 + expf(-score))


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
    cdef SpanViewer viewer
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
        self.viewer = SpanViewer(tokens, heads)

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
                self.viewer.enter(sentences[index])
                self.tokens.link(self.viewer.start, self.viewer.end)
                for word in range(self.viewer.start, self.viewer.end):
                    if self.viewer.may_head(word):
                        self.learn_at(word, &slots[word, 0, 0])

    cdef i32 find_heads(self, Head* heads, float threshold) except -1 nogil:
        # The first `count` are kept, and those after them wait for their scores.
        cdef i32 sentence, word, count = 0, n_waiting = 0
        cdef Head* head
        for sentence in range(self.tokens.n_sentences):
            allow_interrupt(sentence)
            if not self.tokens.batch.docs[self.tokens.document[sentence]].wants_mentions:
                continue
            self.viewer.enter(sentence)
            self.tokens.link(self.viewer.start, self.viewer.end)
            for word in range(self.viewer.start, self.viewer.end):
                if not self.viewer.may_head(word):
                    continue
                head = &heads[count + n_waiting]
                head.word = word
                head.sentence = sentence
                head.children = self.viewer.view_head(word, &self.views[n_waiting])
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
                    and not self.viewer.is_bare_pronoun(head.word)):
                self.viewer.enter(head.sentence)
                head.n_edges = self.viewer.view_edges(
                    head.word, head.children, side, &self.edges[n_waiting], &self.views[n_waiting])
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

    cdef void learn_at(self, i32 word, const i32* slots) noexcept nogil:
        cdef u32 children = self.viewer.view_head(word, self.views)
        cdef i32 slot, count
        cdef float error
        self.heads.extract(self.tokens, self.views, self.runs[0])
        self.heads.score(self.runs[0], self.scores[0])
        for slot in range(2):
            error = (slots[2 * slot] >= 0) - logistic(self.scores[0][slot])
            if abs(error) > NEGLIGIBLE:
                self.heads.add(self.runs[0], slot, error)
        self.heads.step(0)
        if slots[0] < 0 and slots[2] < 0 or self.viewer.is_bare_pronoun(word):
            return
        count = self.viewer.view_edges(word, children, 0, self.edges, self.views)
        self.learn_edges(self.lefts, count, slots)
        count = self.viewer.view_edges(word, children, 1, self.edges, self.views)
        self.learn_edges(self.rights, count, slots + 1)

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
