"""Arc-hybrid beam parsing, and learning to parse."""

cimport cython
from libc.math cimport INFINITY
from libc.string cimport memset

from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.types cimport i32, u32
from corefx._core.text.classifier cimport MAX_FEATURES, NARROW, Linear, View, bucket, within
from corefx._core.text.words cimport UPOS, Tokens

# The places and measures of its views, in the order in which they are filled.
PARSER_VIEW = ("s0 s1 s2 b0 b1 b2 s0l s0l2 s0r s0r2 s1l s1r b0l b0l2 s0e s1e b0e s0re s0p s0n"
               " b0p", "d01 d0b s0lk s0rk s1lk s1rk b0lk")

cdef enum Move:
    SHIFT
    LEFT
    RIGHT

cdef enum:
    MAX_WIDTH = 16
    MAX_PIECE = 300  # longer sentences are parsed in pieces, to bound the memory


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


cdef inline Phrase leaf(i32 token) noexcept nogil:
    return Phrase(token, -1, -1, -1, -1, token, -1, 0, 0)


@cython.final
cdef class Beam:
    """One thread's search: at most `width` states, none more than `gap` behind the best."""

    cdef Linear model
    cdef Tokens tokens
    cdef State* states
    cdef i32 n_states, width, start, end
    cdef float gap
    cdef Choice[MAX_WIDTH + 1] choices    # the best first
    cdef i32 n_choices

    def __cinit__(self, Linear model not None, Tokens tokens not None, i32 width, float gap):
        self.model, self.tokens, self.gap = model, tokens, max(0, gap)
        self.width = max(1, min(width, MAX_WIDTH))

    def parse(self, const i32[::1] sentences, const i32[::1] gold=None, i32 patience=0):
        """Set each token's parent, or learn from the `gold` parents."""
        cdef i32 index, first, last, root
        with nogil:
            self.tokens.batch.scratch.reset()
            self.states = <State*>self.tokens.batch.scratch.take(
                2 * MAX_PIECE * (self.width + 2) * sizeof(State))
            for index in range(sentences.shape[0]):
                allow_interrupt(index)
                first = self.tokens._starts[sentences[index]]
                last, root = self.tokens._starts[sentences[index] + 1], -1
                self.end = first
                while self.end < last:
                    self.start, self.end = self.end, min(last, self.end + MAX_PIECE)
                    self.begin()
                    if gold is None:
                        root = self.attach(self.search(), root)
                    else:
                        self.learn(gold, patience)

    cdef void begin(self) noexcept nogil:
        cdef State* state = &self.states[0]
        state.top, state.front = leaf(-1), leaf(self.start)
        state.below, state.previous, state.move, state.score = 0, -1, SHIFT, 0
        self.n_states = 1

    cdef inline bint is_legal(self, const State* state, Move move) noexcept nogil:
        if move == RIGHT:
            return self.states[state.below].top.head >= 0
        return state.front.head < self.end and (move == SHIFT or state.top.head >= 0)

    cdef i32 apply(self, Choice choice) noexcept nogil:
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

    cdef void extract(self, i32 index, i32* runs) noexcept nogil:
        cdef const State* state = &self.states[index]
        cdef const State* under = &self.states[state.below]
        cdef const Phrase* s0 = &state.top
        cdef const Phrase* s1 = &under.top
        cdef const Phrase* b0 = &state.front
        cdef i32 start = self.start, end = self.end
        cdef View view
        memset(&view, 0, sizeof(view))
        view.place[:21] = [
            s0.head, s1.head, self.states[under.below].top.head, within(b0.head, start, end),
            within(b0.head + 1, start, end), within(b0.head + 2, start, end),
            s0.left, s0.left2, s0.right, s0.right2, s1.left, s1.right, b0.left, b0.left2,
            s0.edge, s1.edge, within(b0.edge, start, end), s0.right_edge,
            within(s0.edge - 1, start, end), within(s0.head + 1, start, end),
            within(b0.edge - 1, start, end)]
        view.measure[:7] = [
            bucket(s0.head - s1.head) if s1.head >= 0 else 0, bucket(b0.head - max(s0.head, start)),
            s0.left_kinds, s0.right_kinds, s1.left_kinds, s1.right_kinds, b0.left_kinds]
        self.model.extract(self.tokens, &view, runs)

    cdef void score(self, i32 index, const i32* runs, float* scores) noexcept nogil:
        cdef i32 move
        self.model.score(runs, scores)
        for move in range(NARROW):
            scores[move] += self.states[index].score

    cdef void offer(self, i32 index, const float* scores) noexcept nogil:
        # Keeps one choice more than the width, so that learning always finds a rival.
        cdef i32 move, place
        for move in range(NARROW):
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

    cdef i32 search(self) noexcept nogil:
        cdef i32 index, first = 0
        cdef float[NARROW] scores = [0, 0, 0]
        cdef i32[MAX_WIDTH][MAX_FEATURES] runs
        cdef bint is_forced
        for _ in range(2 * (self.end - self.start) - 1):
            # A lone state with an empty stack can only shift, whatever the score.
            is_forced = self.n_states - first == 1 and self.states[first].top.head < 0
            # All states ask for their weights before any waits for them.
            for index in range(first + is_forced, self.n_states):
                self.extract(index, runs[index - first])
            for index in range(first, self.n_states):
                if not is_forced:
                    self.score(index, runs[index - first], scores)
                self.offer(index, scores)
            first = self.n_states
            self.advance()
        return first

    cdef i32 attach(self, i32 index, i32 root) noexcept nogil:
        # Writes the arcs that led to a final state. Later pieces hang on the first one's root.
        cdef const State* state = &self.states[index]
        cdef i32 head = state.top.head
        self.tokens._parent[head] = root
        while state.previous >= 0:
            if state.move == LEFT:
                self.tokens._parent[state.front.left] = state.front.head
            elif state.move == RIGHT:
                self.tokens._parent[state.top.right] = state.top.head
            state = &self.states[state.previous]
        return head if root < 0 else root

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
