"""Arc-hybrid beam parsing, and learning to parse.

Sentences of like length are parsed in step, so that a block of their states is scored at once.
"""

cimport cython
from libc.math cimport INFINITY
from libc.string cimport memset

from corefx._core.base.arena cimport Arena
from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.types cimport i32, i64, u32
from corefx._core.text.classifier cimport (
    BLOCK, MAX_FEATURES, NARROW, Linear, View, bucket, within
)
from corefx._core.text.words cimport UPOS, Tokens

# The places and measures of its views, in the order in which they are filled.
PARSER_VIEW = ("s0 s1 s2 b0 b1 b2 s0l s0r s0r2 b0l b0l2 s0e b0e s0re s0p",
               "d01 d0b s0lk s0rk s1lk s1rk b0lk")

cdef enum Move:
    SHIFT
    LEFT
    RIGHT

cdef enum:
    N_MOVES = 3
    MAX_WIDTH = 16
    MAX_GROUP = 1500    # words that are parsed in step
    MAX_PIECE = 300  # longer sentences are parsed in pieces, to bound the memory

cdef float[2] PENALTY = [-INFINITY, 0]  # by whether a move is legal


cdef struct Phrase:
    # A token with its two outermost children on each side, or -1.
    i32 head, left, left2, right, right2
    i32 edge, right_edge            # the first tokens of the phrase and of its last child
    u32 left_kinds, right_kinds     # a bit for each upos among the children


cdef struct State:
    Phrase top, front   # of the stack and of the buffer
    i32 below           # a state whose top is the next phrase on the stack
    i32 previous
    Move move           # from the previous state
    float score


cdef struct Choice:
    i32 state
    Move move
    float score


cdef struct Piece:
    # A sentence, or a part of a long one.
    i32 start
    i32 end
    i32 sentence_start
    i32 first       # its beam is the states from here, the best first
    i32 size
    i32 steps_left


cdef inline Phrase leaf(i32 token) noexcept nogil:
    return Phrase(token, -1, -1, -1, -1, token, -1, 0, 0)


cdef Piece* cut_pieces(Tokens tokens, const i32[::1] sentences, i32* count,
                       Arena scratch) except NULL nogil:
    cdef Piece* pieces = <Piece*>scratch.take(
        (sentences.shape[0] + tokens.size // MAX_PIECE) * sizeof(Piece))
    cdef i32 index, first, last, start
    count[0] = 0
    for index in range(sentences.shape[0]):
        first = tokens._starts[sentences[index]]
        last = tokens._starts[sentences[index] + 1]
        start = first
        while start < last:
            pieces[count[0]] = Piece(start, min(last, start + MAX_PIECE), first, 0, 0, 0)
            count[0] += 1
            start += MAX_PIECE
    return pieces


cdef Piece* longest_first(const Piece* pieces, i32 count, Arena scratch) except NULL nogil:
    # A stable counting sort, so a sentence's first piece stays before its others.
    cdef Piece* ordered = <Piece*>scratch.take(count * sizeof(Piece))
    cdef i32[MAX_PIECE + 1] starts
    cdef i32 index, shortfall
    memset(starts, 0, sizeof(starts))
    for index in range(count):
        starts[MAX_PIECE - (pieces[index].end - pieces[index].start) + 1] += 1
    for shortfall in range(MAX_PIECE):
        starts[shortfall + 1] += starts[shortfall]
    for index in range(count):
        shortfall = MAX_PIECE - (pieces[index].end - pieces[index].start)
        ordered[starts[shortfall]] = pieces[index]
        starts[shortfall] += 1
    return ordered


@cython.final
cdef class Beam:
    """One thread's search: at most `width` states, none more than `gap` behind the best."""

    cdef Linear model
    cdef Tokens tokens
    cdef State* states
    cdef i32 n_states, width
    cdef i32 start, end                   # of the piece in hand
    cdef float gap
    cdef Choice[MAX_WIDTH + 1] choices    # the best first
    cdef i32 n_choices
    cdef readonly i64 n_scored            # the states so far, for benchmarks
    cdef View[BLOCK] views
    cdef float[BLOCK * (MAX_WIDTH + 1)][NARROW] scores

    def __cinit__(self, Linear model not None, Tokens tokens not None, i32 width, float gap):
        self.model, self.tokens, self.gap = model, tokens, min(max(0, gap), 1e6)
        self.width = max(1, min(width, MAX_WIDTH))

    def parse(self, const i32[::1] sentences, const i32[::1] gold=None, i32 patience=0):
        """Set each token's parent, or learn from the `gold` parents."""
        cdef Arena scratch = self.tokens.batch.scratch
        cdef Piece* pieces
        cdef i32 count, first = 0, last, n_words
        self.model.check_mode(gold is not None)
        with nogil:
            scratch.reset()
            self.states = <State*>scratch.take(
                2 * min(MAX_GROUP, self.tokens.size) * (self.width + 2) * sizeof(State))
            pieces = cut_pieces(self.tokens, sentences, &count, scratch)
            if gold is not None:
                for first in range(count):
                    allow_interrupt(first)
                    self.n_states = 0
                    self.begin(&pieces[first])
                    self.learn(gold, patience)
            else:
                pieces = longest_first(pieces, count, scratch)
            while gold is None and first < count:
                last = first
                n_words = 0
                while (last < min(count, first + BLOCK)
                       and n_words + pieces[last].end - pieces[last].start <= MAX_GROUP):
                    allow_interrupt(last)
                    n_words += pieces[last].end - pieces[last].start
                    last += 1
                self.search(pieces + first, last - first)
                first = last

    cdef void begin(self, Piece* piece) noexcept nogil:
        self.start = piece.start
        self.end = piece.end
        piece.first = self.n_states
        piece.size = 1
        piece.steps_left = 2 * (piece.end - piece.start) - 1
        self.states[piece.first] = State(leaf(-1), leaf(piece.start), piece.first, -1, SHIFT, 0)
        self.n_states += 1

    cdef inline bint is_legal(self, const State* state, Move move) noexcept nogil:
        if move == RIGHT:
            return self.states[state.below].top.head >= 0
        return (state.front.head < self.end) & ((move == SHIFT) | (state.top.head >= 0))

    cdef inline i32 apply(self, Choice choice) noexcept nogil:
        cdef const State* old = &self.states[choice.state]
        cdef State* new = &self.states[self.n_states]
        cdef u32 kind
        new.previous, new.move, new.score = choice.state, choice.move, choice.score
        self.n_states += 1
        if choice.move == SHIFT:
            new.top, new.front, new.below = old.front, leaf(old.front.head + 1), choice.state
            return self.n_states - 1
        new.top, new.front = self.states[old.below].top, old.front
        new.below = self.states[old.below].below
        kind = 1u << (self.tokens._atoms[old.top.head][UPOS] & 31)
        if choice.move == LEFT:
            new.front.left2, new.front.left = new.front.left, old.top.head
            new.front.edge = old.top.edge
            new.front.left_kinds |= kind
        else:
            new.top.right2, new.top.right = new.top.right, old.top.head
            new.top.right_edge = old.top.edge
            new.top.right_kinds |= kind
        return self.n_states - 1

    cdef inline void view(self, i32 index, View* view) noexcept nogil:
        cdef const State* state = &self.states[index]
        cdef const State* under = &self.states[state.below]
        cdef const Phrase* s0 = &state.top
        cdef const Phrase* s1 = &under.top
        cdef const Phrase* b0 = &state.front
        cdef i32 start = self.start, end = self.end
        view.place[:15] = [
            s0.head, s1.head, self.states[under.below].top.head, within(b0.head, start, end),
            within(b0.head + 1, start, end), within(b0.head + 2, start, end),
            s0.left, s0.right, s0.right2, b0.left, b0.left2,
            s0.edge, within(b0.edge, start, end), s0.right_edge, within(s0.edge - 1, start, end)]
        view.measure[:7] = [
            bucket(s0.head - s1.head) * (s1.head >= 0), bucket(b0.head - max(s0.head, start)),
            s0.left_kinds, s0.right_kinds, s1.left_kinds, s1.right_kinds, b0.left_kinds]

    cdef void search(self, Piece* pieces, i32 count) noexcept nogil:
        cdef i32[BLOCK] live
        cdef Piece* piece
        cdef i32 lane, n_live = 0, n_waiting, n_scored, index
        self.n_states = 0
        for lane in range(count):
            self.begin(&pieces[lane])
            live[n_live] = lane
            n_live += self.goes_on(&pieces[lane])
        while n_live:
            n_waiting = n_scored = 0
            for lane in range(n_live):
                piece = &pieces[live[lane]]
                self.start = piece.start
                self.end = piece.end
                for index in range(piece.first, piece.first + piece.size):
                    self.view(index, &self.views[n_waiting])
                    n_waiting += 1
                    if n_waiting == BLOCK:
                        self.model.score_block(self.tokens, self.views, BLOCK,
                                               self.scores[n_scored])
                        n_scored += BLOCK
                        n_waiting = 0
            if n_waiting:
                self.model.score_block(self.tokens, self.views, n_waiting, self.scores[n_scored])
            n_waiting = n_live
            n_live = n_scored = 0
            for lane in range(n_waiting):
                piece = &pieces[live[lane]]
                live[n_live] = live[lane]
                n_scored += piece.size
                self.step(piece, self.scores[n_scored - piece.size])
                n_live += self.goes_on(piece)
            self.n_scored += n_scored
        for lane in range(count):
            self.attach(&pieces[lane])

    cdef inline bint goes_on(self, Piece* piece) noexcept nogil:
        # A lone state with an empty stack can only shift, and needs no score.
        cdef const State* state = &self.states[piece.first]
        if (state.top.head < 0) & (piece.size == 1):
            piece.first = self.apply(Choice(piece.first, SHIFT, state.score))
            piece.steps_left -= 1
        return piece.steps_left > 0

    cdef inline void step(self, Piece* piece, const float* scores) noexcept nogil:
        # `scores` has a row for each state. Most steps keep one choice, found without a branch.
        cdef Choice[N_MOVES * MAX_WIDTH] choices
        cdef Choice choice
        cdef const State* state
        cdef float top = -INFINITY
        cdef i32 index, move, place, count = 0, n_kept = 0
        self.end = piece.end
        for index in range(piece.first, piece.first + piece.size):
            state = &self.states[index]
            for move in range(N_MOVES):
                choices[count] = Choice(index, <Move>move, state.score + scores[move]
                                        + PENALTY[self.is_legal(state, <Move>move)])
                top = max(top, choices[count].score)
                count += 1
            scores += NARROW
        for index in range(count):
            choice = choices[n_kept] = choices[index]
            n_kept += choice.score >= top - self.gap
        for index in range(1, n_kept):
            choice = choices[index]
            place = index
            while place and choices[place - 1].score < choice.score:
                choices[place] = choices[place - 1]
                place -= 1
            choices[place] = choice
        piece.first = self.n_states
        piece.size = min(n_kept, self.width)
        piece.steps_left -= 1
        for index in range(piece.size):
            self.apply(choices[index])

    cdef void attach(self, const Piece* piece) noexcept nogil:
        # Writes the arcs that led to the best state. Later pieces hang on the first one's root.
        cdef const State* last = &self.states[piece.first]
        cdef const State* state = last
        cdef i32[N_MOVES] dependents, heads
        cdef i32* parent = self.tokens._parent
        cdef i32 root = -1
        if piece.start != piece.sentence_start:
            root = piece.sentence_start
            while parent[root] >= 0:
                root = parent[root]
        while state.previous >= 0:
            # Without a branch: a shift writes the root's arc again.
            dependents = [last.top.head, state.front.left, state.top.right]
            heads = [root, state.front.head, state.top.head]
            parent[dependents[<int>state.move]] = heads[<int>state.move]
            state = &self.states[state.previous]

    cdef void extract(self, i32 index, i32* runs) noexcept nogil:
        self.view(index, self.views)
        self.model.extract(self.tokens, self.views, runs)

    cdef void score(self, i32 index, const i32* runs, float* scores) noexcept nogil:
        cdef i32 move
        self.model.score(runs, scores)
        for move in range(N_MOVES):
            scores[move] += self.states[index].score

    cdef void offer(self, i32 index, const float* scores) noexcept nogil:
        # Keeps one choice more than the width, so that learning always finds a rival.
        cdef i32 move, place
        for move in range(N_MOVES):
            if not self.is_legal(&self.states[index], <Move>move):
                continue
            place = self.n_choices
            self.n_choices = min(place + 1, self.width + 1)
            while place > 0 and self.choices[place - 1].score < scores[move]:
                if place <= self.width:
                    self.choices[place] = self.choices[place - 1]
                place -= 1
            if place <= self.width:
                self.choices[place] = Choice(index, <Move>move, scores[move])

    cdef void advance(self) noexcept nogil:
        cdef i32 place
        for place in range(min(self.n_choices, self.width)):
            if place == 0 or self.choices[place].score >= self.choices[0].score - self.gap:
                self.apply(self.choices[place])
        self.n_choices = 0

    cdef Move oracle(self, const State* state, const i32[::1] gold) noexcept nogil:
        # Arcs that cross cannot be built, and are given up as they are met.
        cdef i32 token, top = state.top.head, front = state.front.head
        if front == self.end:
            return RIGHT
        if top >= 0 and gold[top] == front:
            return LEFT
        if not self.is_legal(state, RIGHT) or gold[top] > front:
            return SHIFT
        for token in range(front, self.end):
            if gold[token] == top:
                return SHIFT
        return RIGHT

    cdef void learn(self, const i32[::1] gold, i32 patience) noexcept nogil:
        # Updates where the best wrong state leads the right one most (Huang et al., 2012). Once
        # the right one has been out of the beam for `patience` steps, starts again from it.
        cdef i32 step, index, first = 0, last = 1, right = 0, lost_for = 0
        cdef i32 n_steps = 2 * (self.end - self.start) - 1
        cdef float[NARROW] scores
        cdef i32[MAX_FEATURES] runs
        cdef float margin = INFINITY
        cdef Choice wanted, rival, better, worse
        for step in range(n_steps):
            wanted.state, wanted.move = right, self.oracle(&self.states[right], gold)
            for index in range(first, self.n_states):
                self.extract(index, runs)
                self.score(index, runs, scores)
                if index < last:
                    self.offer(index, scores)
                if index == right:
                    wanted.score = scores[<int>wanted.move]
            index = self.choices[0].state == right and self.choices[0].move == wanted.move
            rival = self.choices[index]
            if index < self.n_choices and wanted.score - rival.score < margin:
                margin, better, worse = wanted.score - rival.score, wanted, rival
            first = self.n_states
            self.advance()
            last, right = self.n_states, -1
            for index in range(first, last):
                if (self.states[index].previous == wanted.state
                        and self.states[index].move == wanted.move):
                    right = index
            if right < 0:
                right, lost_for = self.apply(wanted), lost_for + 1
            if margin < INFINITY and (lost_for > patience or step == n_steps - 1):
                self.update(better, worse, margin)
                first, last, self.n_states = right, right + 1, right + 1
                margin, lost_for = INFINITY, 0

    cdef void update(self, Choice better, Choice worse, float margin) noexcept nogil:
        cdef i32[MAX_FEATURES] runs
        while True:
            self.extract(better.state, runs)
            self.model.add(runs, better.move, 1)
            self.extract(worse.state, runs)
            self.model.add(runs, worse.move, -1)
            if better.state == worse.state:
                break
            better = Choice(self.states[better.state].previous, self.states[better.state].move, 0)
            worse = Choice(self.states[worse.state].previous, self.states[worse.state].move, 0)
        self.model.step(margin)
