"""Training the type classifier and the link ranker: a whole document in one call without the GIL.

`slopes` adds a document's gradients and returns its loss; `step` then lets RMSProp apply them.
"""

cimport cython
from libc.math cimport exp, expf, fabs, log
from libc.string cimport memset

from corefx._core.base.prefetch cimport prefetch_span
from corefx._core.base.rng cimport Rng, next_bits, seeded
from corefx._core.base.types cimport i32, i64, u8, u64
from corefx._core.ranking.layers cimport ROOM, ROW_WIDTH, add_rows, find_nonzero, project

import numpy as np

from corefx._core.ranking.layers import aligned_zeros


cdef extern from "ranking/backprop.h" nogil:
    int outcome_rows(const u8* codes, const i32* bases, int count, i32* rows)
    float rectified_dot(float* hidden, const float* weights, const float* left, const float* right,
                        const float* table, const i32* rows, int count)
    void gate(float* out, const float* values, const float* units, float scale)
    void drop_units(float* units, const u8* noise, int cut, float scale)
    void add_scaled(float* out, const float* row, float scale)
    void add_to_rows(float* table, const i32* rows, int count, const float* values)
    void add_scaled_to_rows(float* table, const i32* rows, const float* scales, int count,
                            const float* values)
    void rmsprop(float* weights, float* slope, float* square, float rate, float keep)


cdef enum:
    LOOK_AHEAD = 4

cdef float MAX_SCORE = 40
# Pairs with a smaller slope, which is most of them, are left out of the backward pass.
cdef double NEGLIGIBLE_SLOPE = 2e-3


@cython.final
cdef class Table:
    """Three arrays of rows: weights, gradients, and the gradients' mean square."""

    cdef float[:, :, ::1] arrays
    cdef float* weights
    cdef float* gradient
    cdef i32 n_rows
    cdef float decay

    def __init__(self, float[:, :, ::1] arrays not None, float decay):
        self.arrays = arrays
        self.n_rows = arrays.shape[1]
        self.decay = decay
        self.weights, self.gradient = &arrays[0, 0, 0], &arrays[1, 0, 0]

    cdef void step_row(self, i32 row, float rate) noexcept nogil:
        rmsprop(&self.arrays[0, row, 0], &self.arrays[1, row, 0], &self.arrays[2, row, 0], rate,
                1 - rate * self.decay)

    cdef void step(self, float rate) noexcept nogil:
        cdef i32 row
        for row in range(self.n_rows):
            self.step_row(row, rate)

    cdef void add_outer(self, const float* inputs, const float* slope) noexcept nogil:
        # The gradient of inputs @ weights.
        cdef i32[ROOM] rows
        cdef float[ROOM] scales
        cdef int count = find_nonzero(inputs, self.n_rows, rows, scales)
        add_scaled_to_rows(self.gradient, rows, scales, count, slope)

    cdef void pass_back(self, const float[:, ::1] inputs, const float[:, ::1] slopes,
                        float[:, ::1] input_slopes, i32 count) noexcept nogil:
        # For a square table: adds to its gradient, and to the slopes of its inputs.
        cdef float[ROW_WIDTH * ROW_WIDTH] transposed
        cdef float[ROW_WIDTH] back
        cdef i32 row, lane, item
        for row in range(ROW_WIDTH):
            for lane in range(ROW_WIDTH):
                transposed[lane * ROW_WIDTH + row] = self.weights[row * ROW_WIDTH + lane]
        for item in range(count):
            self.add_outer(&inputs[item, 0], &slopes[item, 0])
            project(back, &slopes[item, 0], ROW_WIDTH, transposed, ROW_WIDTH)
            add_scaled(&input_slopes[item, 0], back, 1)


cdef inline void draw_bytes(Rng* rng, u64* noise, int count) noexcept nogil:
    cdef int word
    for word in range(count // 8 + 1):
        noise[word] = next_bits(rng)


@cython.final
cdef class EncoderLearner:
    """An encoder with dropout, which keeps what its backward pass needs."""

    cdef Table embeddings, mixer
    cdef Rng rng
    cdef int feature_cut, unit_cut      # a random byte below these drops the input or unit
    cdef float unit_scale
    cdef const i32[:, ::1] rows         # of the document in hand
    cdef const float[:, ::1] dense
    cdef i32[:, ::1] kept_rows
    cdef float[:, ::1] units, slopes
    cdef u8[::1] is_used                # by row of `embeddings`, since the last step
    cdef i32[::1] used

    def __init__(self, Table embeddings not None, Table mixer not None, tuple dropouts,
                 tuple max_rows, u64 seed):
        """`dropouts` are of features and of units; `max_rows` is (mentions, columns)."""
        self.embeddings = embeddings
        self.mixer = mixer
        self.rng = seeded(seed)
        self.feature_cut = round(256 * dropouts[0])
        self.unit_cut = round(256 * dropouts[1])
        self.unit_scale = 256.0 / (256 - self.unit_cut)
        self.kept_rows = np.empty(max_rows, dtype=np.int32)
        self.units, self.slopes = aligned_zeros(2, max_rows[0], ROW_WIDTH)
        self.is_used = np.zeros(embeddings.n_rows, dtype=np.uint8)
        self.used = np.empty(embeddings.n_rows, dtype=np.int32)

    cdef void forward(self) noexcept nogil:
        cdef u64[ROOM] words
        cdef const u8* noise = <u8*>words
        cdef i32 item, column, n_columns = self.rows.shape[1]
        cdef i32 feature_cut = self.feature_cut
        cdef u8* is_used = &self.is_used[0]
        cdef const i32* rows
        cdef i32* kept
        cdef float* units
        for item in range(self.rows.shape[0]):
            draw_bytes(&self.rng, words, n_columns)
            rows = &self.rows[item, 0]
            kept = &self.kept_rows[item, 0]
            for column in range(n_columns):
                is_used[rows[column]] = True
            for column in range(n_columns):
                kept[column] = rows[column] * (noise[column] >= feature_cut)
            units = &self.units[item, 0]
            project(units, &self.dense[item, 0], self.mixer.n_rows, self.mixer.weights, ROW_WIDTH)
            add_rows(units, self.embeddings.weights, kept, n_columns)
            draw_bytes(&self.rng, words, ROW_WIDTH)
            drop_units(units, noise, self.unit_cut, self.unit_scale)
            memset(&self.slopes[item, 0], 0, ROW_WIDTH * sizeof(float))

    cdef void backward(self) noexcept nogil:
        cdef i32 item
        cdef float* slope
        for item in range(self.rows.shape[0]):
            slope = &self.slopes[item, 0]
            gate(slope, slope, &self.units[item, 0], self.unit_scale)
            add_to_rows(self.embeddings.gradient, &self.kept_rows[item, 0], self.rows.shape[1],
                        slope)
            self.mixer.add_outer(&self.dense[item, 0], slope)

    cdef void step(self, float rate) noexcept nogil:
        cdef i32 row, place, count = 0
        # Row 0 stands for unknown and dropped features, and stays zero.
        for row in range(1, self.embeddings.n_rows):
            self.used[count] = row
            count += self.is_used[row]
            self.is_used[row] = False
        for place in range(count):
            row = self.used[min(place + LOOK_AHEAD, count - 1)]
            prefetch_span(&self.embeddings.arrays[2, row, 0], ROW_WIDTH * sizeof(float))
            self.embeddings.step_row(self.used[place], rate)
        self.mixer.step(rate)


@cython.final
cdef class TypeLearner:
    """A softmax over the first `n_types` lanes of the encoder's units times `output`."""

    cdef EncoderLearner encoder
    cdef Table output
    cdef int n_types
    cdef float[:, ::1] logit_slopes

    def __init__(self, EncoderLearner encoder not None, Table output not None, int n_types):
        self.encoder = encoder
        self.output = output
        self.n_types = n_types
        self.logit_slopes = np.zeros_like(encoder.units)

    def slopes(self, rows, dense, const i32[::1] targets):
        """A target of -1 teaches nothing."""
        cdef EncoderLearner encoder = self.encoder
        cdef i32 count = targets.shape[0], item
        cdef double loss = 0
        encoder.rows = rows
        encoder.dense = dense
        with nogil:
            encoder.forward()
            for item in range(count):
                loss += self.judge(&encoder.units[item, 0], targets[item],
                                   &self.logit_slopes[item, 0])
            self.output.pass_back(encoder.units, self.logit_slopes, encoder.slopes, count)
            encoder.backward()
        return loss

    def step(self, float rate):
        with nogil:
            self.encoder.step(rate)
            self.output.step(rate)

    cdef double judge(self, const float* units, i32 target, float* slopes) noexcept nogil:
        cdef float[ROW_WIDTH] logits
        cdef float top, total = 0
        cdef int kind
        memset(slopes, 0, self.n_types * sizeof(float))
        if target < 0:
            return 0
        project(logits, units, ROW_WIDTH, self.output.weights, self.n_types)
        top = logits[0]
        for kind in range(self.n_types):
            top = max(top, logits[kind])
        for kind in range(self.n_types):
            slopes[kind] = expf(logits[kind] - top)
            total += slopes[kind]
        for kind in range(self.n_types):
            slopes[kind] = slopes[kind] / total - (kind == target)
        return log(total) + top - logits[target]


@cython.final
cdef class RankLearner:
    """Raises the likelihood of any right antecedent, with costs added to the wrong answers.

    That alone would teach only a mention's easiest link, so `drawn_share` of the loss is that of
    one right antecedent, drawn at random. The tables are those of corefx.ranking.ranker.Ranker.
    """

    cdef EncoderLearner encoder
    cdef Table outcomes, as_earlier, as_later, outputs
    cdef const i32[::1] bases
    cdef float false_new_cost, wrong_link_cost, drawn_share
    cdef float[:, ::1] earlier, later, earlier_slopes, later_slopes     # a row a mention
    # Of the document in hand, by pair
    cdef const i32[::1] first
    cdef const u8[:, ::1] codes
    cdef const u8[::1] is_right
    cdef double[::1] odds
    # Of the mention in hand, by the place of each pair among its own
    cdef i64 room
    cdef i32[::1] n_rows
    cdef i32[:, ::1] rows
    cdef float[:, ::1] hidden

    def __init__(self, EncoderLearner encoder not None, tables, bases, costs, float drawn_share):
        self.encoder = encoder
        self.bases = bases
        self.drawn_share = drawn_share
        self.outcomes, self.as_earlier, self.as_later, self.outputs = tables
        self.false_new_cost, self.wrong_link_cost = costs
        self.earlier, self.later, self.earlier_slopes, self.later_slopes = aligned_zeros(
            4, encoder.units.shape[0], ROW_WIDTH)

    def slopes(self, rows, dense, const i64[::1] starts, first, codes, is_right):
        cdef EncoderLearner encoder = self.encoder
        cdef i32 count = starts.shape[0] - 1, item
        cdef i64 most = 1
        cdef double loss = 0
        encoder.rows = rows
        encoder.dense = dense
        self.first = first
        self.codes = codes
        self.is_right = is_right
        self.odds = np.empty(starts[count])
        for item in range(count):
            most = max(most, starts[item + 1] - starts[item])
        if most > self.room:
            self.room = most
            self.n_rows = np.empty(most, dtype=np.int32)
            self.rows = np.empty((most, self.bases.shape[0]), dtype=np.int32)
            self.hidden = aligned_zeros(most, ROW_WIDTH)
        with nogil:
            encoder.forward()
            self.earlier_slopes[:count] = 0
            self.later_slopes[:count] = 0
            for item in range(count):
                project(&self.earlier[item, 0], &encoder.units[item, 0], ROW_WIDTH,
                        self.as_earlier.weights, ROW_WIDTH)
                project(&self.later[item, 0], &encoder.units[item, 0], ROW_WIDTH,
                        self.as_later.weights, ROW_WIDTH)
                loss += self.judge(item, starts[item], starts[item + 1])
            self.as_earlier.pass_back(encoder.units, self.earlier_slopes, encoder.slopes, count)
            self.as_later.pass_back(encoder.units, self.later_slopes, encoder.slopes, count)
            encoder.backward()
        return loss

    def step(self, float rate):
        with nogil:
            self.encoder.step(rate)
            self.outcomes.step(rate)
            self.as_earlier.step(rate)
            self.as_later.step(rate)
            self.outputs.step(rate)

    cdef double judge(self, i32 item, i64 begin, i64 end) noexcept nogil:
        cdef const float* units = &self.encoder.units[item, 0]
        cdef const float* new_weights = self.outputs.weights + ROW_WIDTH
        cdef i64 drawn = self.draw_right(begin, end)
        cdef bint is_anaphoric = drawn >= 0
        cdef float newness = 0, score
        cdef i64 pair
        cdef int lane
        for lane in range(ROW_WIDTH):
            newness += units[lane] * new_weights[lane]
        cdef double total = exp(self.false_new_cost * is_anaphoric), right = not is_anaphoric
        for pair in range(begin, end):
            score = self.score(item, pair, pair - begin) - newness
            score += self.wrong_link_cost * (is_anaphoric and not self.is_right[pair])
            self.odds[pair] = expf(min(max(score, -MAX_SCORE), MAX_SCORE))
            total += self.odds[pair]
            right += self.odds[pair] * self.is_right[pair]
        cdef double slope, new_slope = 0, share = self.drawn_share
        for pair in range(begin, end):
            slope = self.odds[pair] * (1 / total - (1 - share) * self.is_right[pair] / right)
            slope -= share * (pair == drawn)
            if fabs(slope) > NEGLIGIBLE_SLOPE:
                self.pass_back(item, pair, pair - begin, slope)
                new_slope -= slope
        add_scaled(self.outputs.gradient + ROW_WIDTH, units, new_slope)
        add_scaled(&self.encoder.slopes[item, 0], new_weights, new_slope)
        return log(total / right) + (share * log(right / self.odds[drawn]) if is_anaphoric else 0)

    cdef i64 draw_right(self, i64 begin, i64 end) noexcept nogil:
        cdef i64 pair, drawn = -1
        cdef u64 seen = 0
        for pair in range(begin, end):
            if self.is_right[pair]:
                seen += 1
                drawn = drawn if next_bits(&self.encoder.rng) % seen else pair
        return drawn

    cdef float score(self, i32 item, i64 pair, i64 place) noexcept nogil:
        self.n_rows[place] = outcome_rows(&self.codes[pair, 0], &self.bases[0], self.bases.shape[0],
                                          &self.rows[place, 0])
        return rectified_dot(&self.hidden[place, 0], self.outputs.weights,
                             &self.earlier[self.first[pair], 0], &self.later[item, 0],
                             self.outcomes.weights, &self.rows[place, 0], self.n_rows[place])

    cdef void pass_back(self, i32 item, i64 pair, i64 place, float slope) noexcept nogil:
        cdef float[ROW_WIDTH] back
        gate(back, self.outputs.weights, &self.hidden[place, 0], slope)
        add_scaled(self.outputs.gradient, &self.hidden[place, 0], slope)
        add_to_rows(self.outcomes.gradient, &self.rows[place, 0], self.n_rows[place], back)
        add_scaled(&self.earlier_slopes[self.first[pair], 0], back, 1)
        add_scaled(&self.later_slopes[item, 0], back, 1)
