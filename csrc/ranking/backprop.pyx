"""Training the type classifier and the link ranker: a whole document in one call without the GIL.

`slopes` adds a document's gradients and returns its loss; `step` then lets RMSProp apply them.
"""

cimport cython
from libc.math cimport exp, expf, fabs, log, sqrtf
from libc.string cimport memcpy, memset

from corefx._core.base.rng cimport Rng, next_bits, seeded
from corefx._core.base.types cimport i32, i64, u8, u64
from corefx._core.ranking.layers cimport (
    ROOM, ROW_WIDTH, add_rows, add_to_rows, find_nonzero, outcome_rows, project, rectified_dot
)

import numpy as np

cdef float[ROOM] ONES
ONES[:] = np.ones(ROOM).tolist()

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
        cdef float* weights = &self.arrays[0, row, 0]
        cdef float* slope = &self.arrays[1, row, 0]
        cdef float* square = &self.arrays[2, row, 0]
        cdef float keep = 1 - rate * self.decay, slow = 0.005
        # This keeps the average of an idle row clear of subnormal numbers, which are slow.
        cdef float small = 1e-6
        cdef int lane
        for lane in range(ROW_WIDTH):
            square[lane] += slow * (slope[lane] * slope[lane] - square[lane] + small)
            weights[lane] = keep * weights[lane] - rate * slope[lane] / sqrtf(square[lane] + small)
            slope[lane] = 0

    cdef void step(self, float rate) noexcept nogil:
        cdef i32 row
        for row in range(self.n_rows):
            self.step_row(row, rate)

    cdef void add_outer(self, const float* inputs, const float* slope) noexcept nogil:
        # The gradient of inputs @ weights.
        cdef i32[ROOM] rows
        cdef float[ROOM] scales
        cdef int count = find_nonzero(inputs, self.n_rows, rows, scales)
        add_to_rows(self.gradient, rows, scales, count, slope)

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
            project(&slopes[item, 0], ROW_WIDTH, transposed, back)
            add_scaled(&input_slopes[item, 0], back, 1)


cdef inline void add_scaled(float* out, const float* row, float scale) noexcept nogil:
    cdef int lane
    for lane in range(ROW_WIDTH):
        out[lane] += scale * row[lane]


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
    cdef u8[::1] is_used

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
        self.units, self.slopes = np.empty((2, max_rows[0], ROW_WIDTH), dtype=np.float32)
        self.is_used = np.zeros(embeddings.n_rows, dtype=np.uint8)

    cdef void forward(self) noexcept nogil:
        cdef u64[ROOM] words
        cdef const u8* noise = <u8*>words
        cdef i32 item, column, lane, n_columns = self.rows.shape[1]
        cdef float* units
        cdef bint is_live
        for item in range(self.rows.shape[0]):
            draw_bytes(&self.rng, words, n_columns)
            for column in range(n_columns):
                self.is_used[self.rows[item, column]] = True
                self.kept_rows[item, column] = (
                    self.rows[item, column] * (noise[column] >= self.feature_cut)
                )
            units = &self.units[item, 0]
            project(&self.dense[item, 0], self.mixer.n_rows, self.mixer.weights, units)
            add_rows(units, self.embeddings.weights, &self.kept_rows[item, 0], n_columns)
            draw_bytes(&self.rng, words, ROW_WIDTH)
            for lane in range(ROW_WIDTH):
                is_live = (units[lane] > 0) & (noise[lane] >= self.unit_cut)
                units[lane] *= self.unit_scale * is_live
            memset(&self.slopes[item, 0], 0, ROW_WIDTH * sizeof(float))

    cdef void backward(self) noexcept nogil:
        cdef i32 item, lane
        cdef float* slope
        cdef const float* units
        for item in range(self.rows.shape[0]):
            slope, units = &self.slopes[item, 0], &self.units[item, 0]
            for lane in range(ROW_WIDTH):
                slope[lane] *= self.unit_scale if units[lane] > 0 else 0
            add_to_rows(self.embeddings.gradient, &self.kept_rows[item, 0], ONES,
                        self.rows.shape[1], slope)
            self.mixer.add_outer(&self.dense[item, 0], slope)

    cdef void step(self, float rate) noexcept nogil:
        cdef i32 row
        # Row 0 stands for unknown and dropped features, and stays zero.
        for row in range(1, self.embeddings.n_rows):
            if self.is_used[row]:
                self.is_used[row] = False
                self.embeddings.step_row(row, rate)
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
        project(units, ROW_WIDTH, self.output.weights, logits)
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

    def __init__(self, EncoderLearner encoder not None, tables, bases, costs, float drawn_share):
        self.encoder = encoder
        self.bases = bases
        self.drawn_share = drawn_share
        self.outcomes, self.as_earlier, self.as_later, self.outputs = tables
        self.false_new_cost, self.wrong_link_cost = costs
        self.earlier, self.later, self.earlier_slopes, self.later_slopes = np.zeros(
            (4, encoder.units.shape[0], ROW_WIDTH), dtype=np.float32
        )

    def slopes(self, rows, dense, const i64[::1] starts, first, codes, is_right):
        cdef EncoderLearner encoder = self.encoder
        cdef i32 count = starts.shape[0] - 1, item
        cdef double loss = 0
        encoder.rows = rows
        encoder.dense = dense
        self.first = first
        self.codes = codes
        self.is_right = is_right
        self.odds = np.empty(starts[count])
        with nogil:
            encoder.forward()
            self.earlier_slopes[:count] = 0
            self.later_slopes[:count] = 0
            for item in range(count):
                project(&encoder.units[item, 0], ROW_WIDTH, self.as_earlier.weights,
                        &self.earlier[item, 0])
                project(&encoder.units[item, 0], ROW_WIDTH, self.as_later.weights,
                        &self.later[item, 0])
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
            score = self.score(item, pair) - newness
            score += self.wrong_link_cost * (is_anaphoric and not self.is_right[pair])
            self.odds[pair] = expf(min(max(score, -MAX_SCORE), MAX_SCORE))
            total += self.odds[pair]
            right += self.odds[pair] * self.is_right[pair]
        cdef double slope, new_slope = 0, share = self.drawn_share
        for pair in range(begin, end):
            slope = self.odds[pair] * (1 / total - (1 - share) * self.is_right[pair] / right)
            slope -= share * (pair == drawn)
            if fabs(slope) > NEGLIGIBLE_SLOPE:
                self.pass_back(item, pair, slope)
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

    cdef inline int find_rows(self, i64 pair, i32* rows) noexcept nogil:
        return outcome_rows(&self.codes[pair, 0], &self.bases[0], self.bases.shape[0], rows)

    cdef float score(self, i32 item, i64 pair) noexcept nogil:
        cdef i32[ROOM] rows
        return rectified_dot(self.outputs.weights, &self.earlier[self.first[pair], 0],
                             &self.later[item, 0], self.outcomes.weights, rows,
                             self.find_rows(pair, rows))

    cdef void pass_back(self, i32 item, i64 pair, float slope) noexcept nogil:
        cdef i32[ROOM] rows
        cdef float[ROW_WIDTH] hidden, weights
        cdef int count = self.find_rows(pair, rows), lane
        memcpy(hidden, &self.earlier[self.first[pair], 0], sizeof(hidden))
        memcpy(weights, self.outputs.weights, sizeof(weights))
        add_rows(hidden, &self.later[0, 0], &item, 1)
        add_rows(hidden, self.outcomes.weights, rows, count)
        for lane in range(ROW_WIDTH):
            weights[lane] *= slope if hidden[lane] > 0 else 0
            hidden[lane] = hidden[lane] if hidden[lane] > 0 else 0
        add_scaled(self.outputs.gradient, hidden, slope)
        add_to_rows(self.outcomes.gradient, rows, ONES, count, weights)
        add_to_rows(&self.earlier_slopes[0, 0], &self.first[pair], ONES, 1, weights)
        add_to_rows(&self.later_slopes[0, 0], &item, ONES, 1, weights)
