"""Who says each speech, and to whom: a log-linear model, decoded over the whole conversation.

Each candidate entity is scored as the speaker and as the listener, and each kind of move between
two speeches by the gap between them. A long text is decoded again, with each person's words from
the first pass. A speech goes to the candidate with the highest marginal probability, which Platt
scaling turns into its confidence.
"""

cimport cython
from libc.math cimport INFINITY, exp, log
from libc.string cimport memcpy

from corefx._core.discourse.chain cimport (
    N_MOVES, N_SLOTS, REPEAT, SWAP, Pairs, Step, forward_backward
)
from corefx._core.discourse.evidence cimport (
    FIXED_TAG, N_UNKNOWN, UNTAGGED, Evidence, TagKind, describe_speech
)
from corefx._core.discourse.people cimport find_people
from corefx._core.discourse.styles cimport add_styles
from corefx._core.discourse.voices cimport Turn
from corefx._core.document.batch cimport Batch, Doc
from corefx._core.text.tokenfacts cimport WordLists

import numpy as np

cdef i32 MIN_STYLED_SPEECHES = 50   # fewer show too little of how each person talks
cdef double MAX_PROBABILITY = 0.999
# A "you" that is left alone misses its link, so a likely listener is preferred to none.
cdef double LISTENER_MARGIN = 2


@cython.final
cdef class Weights:
    """The model's arrays of float32, whose shapes `corefx.discourse.weights` has checked."""

    def __cinit__(self, speaker, listener, move, calibration, referent):
        self.speaker = speaker
        self.listener = listener
        self.move = move
        self.calibration = calibration
        self.referent = referent


@cython.final
cdef class Attribution:
    """One thread's speakers of one document after another."""

    def __cinit__(self, WordLists lists not None, i32 person_type, Weights weights not None,
                  list trace=None):
        self.speeches = Speeches(lists, person_type)
        self.weights = weights
        self.deferred = []
        self.trace = trace
        self.is_traced = trace is not None

    def quotations(self, Batch batch not None, Py_ssize_t index):
        """A resolved document's: first and end token, marks included; speaker or -1; confidence."""
        cdef const Doc* doc = batch.checked(index)
        cdef i32 mention
        batch.scratch.reset()
        self.speeches.read(doc, batch.scratch)
        self.speeches.find(batch.scratch)
        self.attribute(False, batch.scratch)
        cdef i32* mention_of = <i32*>batch.scratch.take(doc.n_mentions * sizeof(i32))
        for mention in range(doc.n_mentions):
            mention_of[doc.entity[mention]] = mention
        return self.rows(mention_of)

    cdef list rows(self, const i32* mention_of):
        cdef const Turn* turn
        cdef Roles roles
        cdef i32 number, speaker
        cdef list found = []
        for number in range(self.speeches.voices.n_turns):
            if self.speeches.speech_of[number] >= 0:
                turn = &self.speeches.voices.turns[number]
                roles = self.roles[self.speeches.speech_of[number]]
                speaker = mention_of[roles.speaker] if roles.speaker < self.first_unknown else -1
                found.append((turn.start, turn.end + turn.is_closed, speaker,
                              <int>(100 * roles.confidence + 0.5) / 100.0 if speaker >= 0 else 0.0))
        return found

    cdef int attribute(self, bint may_overrule, Arena scratch) except -1 nogil:
        cdef i32 index, cursor = 0, size = self.speeches.size
        cdef Step* steps = <Step*>scratch.take(size * sizeof(Step))
        cdef TagKind* kinds = <TagKind*>scratch.take(size * sizeof(TagKind))
        cdef Pairs* forward = <Pairs*>scratch.take(size * sizeof(Pairs))
        cdef Step* first_pass
        cdef Evidence evidence
        self.roles = <Roles*>scratch.take(size * sizeof(Roles))
        self.first_unknown = self.speeches.doc.n_mentions + 1
        find_people(&self.people, self.speeches, scratch)
        for index in range(size):
            describe_speech(&evidence, self.speeches, &self.people, index, &cursor)
            kinds[index] = evidence.tag_kind
            score(&steps[index], &evidence, self.weights, may_overrule)
            if self.is_traced:
                trace_speech(self, index, &evidence)
        if size >= MIN_STYLED_SPEECHES:
            first_pass = <Step*>memcpy(scratch.take(size * sizeof(Step)), steps,
                                       size * sizeof(Step))
            forward_backward(first_pass, size, forward)
            add_styles(steps, first_pass, self.speeches, scratch)
        forward_backward(steps, size, forward)
        for index in range(size):
            choose_roles(self, index, &steps[index], kinds[index])
        return 0


cdef void score(Step* step, const Evidence* evidence, Weights weights,
                bint may_overrule) noexcept nogil:
    cdef int slot, move, kind = evidence.tag_kind
    cdef bint is_settled = kind == FIXED_TAG or kind != UNTAGGED and not may_overrule
    cdef Py_ssize_t size = weights.speaker.shape[1]
    for slot in range(<int>N_SLOTS):
        step.entity[slot] = evidence.entity[slot]
        step.speaker[slot] = -INFINITY
        step.listener[slot] = -INFINITY
        if slot < evidence.size:
            step.listener[slot] = dot(evidence.features[slot], &weights.listener[kind, 0], size)
            if slot == N_UNKNOWN or not is_settled:
                step.speaker[slot] = dot(evidence.features[slot], &weights.speaker[kind, 0], size)
    for move in range(<int>N_MOVES):
        step.move[move] = dot(evidence.gap, &weights.move[move, 0], weights.move.shape[1])


cdef int best_slot(const double* probability, int other_than, double margin) noexcept nogil:
    # Or 0, if someone unknown is more than `margin` times as likely.
    cdef int slot, best = 0
    cdef double most = probability[0] / margin
    for slot in range(<int>N_UNKNOWN, <int>N_SLOTS):
        if slot != other_than and probability[slot] > most:
            best = slot
            most = probability[slot]
    return best


cdef void choose_roles(Attribution self, i32 index, const Step* step, TagKind kind) noexcept nogil:
    cdef Roles* roles = &self.roles[index]
    cdef int speaker = best_slot(step.speaker, 0, 1)
    if not speaker and kind != UNTAGGED:
        speaker = N_UNKNOWN
    cdef int listener = best_slot(step.listener, speaker, LISTENER_MARGIN)
    roles.speaker = step.entity[speaker] if speaker else unknown(self, index, step, True)
    roles.listener = step.entity[listener] if listener else unknown(self, index, step, False)
    cdef double probability = min(max(step.speaker[speaker], 1 - MAX_PROBABILITY), MAX_PROBABILITY)
    cdef const float* platt = &self.weights.calibration[<int>kind, 0]
    roles.confidence = 1 / (1 + exp(-platt[0] * log(probability / (1 - probability)) - platt[1]))
    roles.listener_confidence = min(step.listener[listener], roles.confidence)


cdef i32 unknown(Attribution self, i32 index, const Step* step, bint is_speaker) noexcept nogil:
    # Someone who is never mentioned keeps their number while the same two people talk.
    cdef bint swaps = step.move[<int>SWAP] > 0.5
    cdef i32 earlier = -1
    if swaps or step.move[<int>REPEAT] > 0.5:
        earlier = self.roles[index - 1].speaker if is_speaker != swaps else (
            self.roles[index - 1].listener)
    return earlier if earlier >= self.first_unknown else self.first_unknown + 2 * index + is_speaker


cdef int trace_speech(Attribution self, i32 index, Evidence* evidence) except -1 with gil:
    cdef const Doc* doc = self.speeches.doc
    cdef i32 at
    if index == 0:
        self.trace.append(
            ("mentions", [(doc.head[at], doc.entity[at]) for at in range(doc.n_mentions)]))
    features = np.frombuffer((<char*>evidence.features)[:sizeof(evidence.features)], np.float32)
    gap = np.frombuffer((<char*>evidence.gap)[:sizeof(evidence.gap)], np.float32)
    self.trace.append((
        "speech", self.speeches.items[index].start, self.speeches.items[index].end,
        <int>evidence.tag_kind, [evidence.entity[at] for at in range(<int>N_SLOTS)],
        features.reshape(N_SLOTS, -1)[:, :self.weights.speaker.shape[1]],
        gap[:self.weights.move.shape[1]]))
    return 0
