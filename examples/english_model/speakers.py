"""Rebuild corefx/models/english-speakers.model, the weights that attribute quotations.

python -m examples.english_model.speakers [OUTPUT]

It reads the training splits of LitBank and GUM from COREFX_DATA, and resolves them
with the shipped pipeline, so that the features have that pipeline's mistakes. The weights maximise
the conditional likelihood; where a speaker or listener has no label, it is summed out.

Copies of the texts have their speech tags hidden, or reduced to pronouns, so that explicit tags
teach the untagged cases, and LitBank's missing paragraphs are drawn by the printers' convention.
With only about 1,300 quotations, a prior states the firmest conventions, such as that nobody calls
their own name. Confidence is fitted by Platt scaling on held-out books.
"""

from __future__ import annotations

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from random import Random
from typing import Any, NamedTuple
from unittest.mock import patch
from zlib import crc32

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

import corefx
from benchmarks.harness import data_folder
from corefx._core.discourse.attribution import Weights
from corefx._core.discourse.chain import N_SLOTS, STEP, Move, infer
from corefx._core.discourse.evidence import N_UNKNOWN, Feature, GapFeature, TagKind
from corefx._core.discourse.referents import ReferentFeature
from corefx.discourse.quotations import new_attribution
from corefx.discourse.weights import PATH, SHAPES, write_weights
from examples.english_model import speaker_examples
from examples.english_model.speaker_examples import (
    Example,
    tags_of,
    with_speakers_named,
    with_tags_hidden,
)

CREDIT = """\
Trained on the training splits of LitBank (Bamman, Lewke and Mansoor; quotations by Sims and Bamman;
CC BY 4.0) and GUM 11.1.0 (Zeldes and the Georgetown annotators; annotations CC BY 4.0).
It holds no word of their texts."""

N_FOLDS = 3
NOBODY = 1 << 30  # an entity that no mention has
MIN_SHARE = 0.4
MAX_REPLY = 250  # characters
# Squared-norm penalties on the weights that all kinds of tag share, and on each kind's own.
SHARED_PENALTY, OWN_PENALTY, MOVE_PENALTY, REFERENT_PENALTY = 15.0, 40.0, 8.0, 8.0
PRIOR_PENALTY = 5.0  # in addition, on the weights of PRIOR

# The means of the Gaussian prior, which are 0 otherwise. A thousand quotations are too few to show
# how firmly these conventions hold.
PRIOR = {
    "speaker": {
        Feature.UNKNOWN_ALONE: 3,
        Feature.TAG: 1,
        (TagKind.DESCRIPTION_TAG, Feature.TAG): 4,
        Feature.TAG_UNSURE: -2,
        Feature.TAG_FROM_QUOTATION: -2,
        Feature.TAG_FROM_NEAR: 2,
        Feature.TAG_IN_REPORT: 2,
        Feature.TAG_CLASHES: -4,
        Feature.TAG_OWNER: -3,
        Feature.TAG_INDEFINITE: 3,
        Feature.CALLED_BY_NAME: -3,
        Feature.CALLED_BY_NOUN: -3,
        Feature.ADDRESSEE: -2,
        Feature.TALKED_OF: -2,
        Feature.LEADS_IN: 3,
        Feature.LEADS_IN_PRONOUN: 1,
        Feature.LEADS_IN_CLASHES: -2,
        Feature.ACTS_BEFORE: 2,
        Feature.ACTS_BEFORE_CLASHES: -2,
        Feature.ACTS_AFTER: 2,
        Feature.ACTS_AFTER_CLASHES: -2,
        Feature.SOMEWHERE_BEFORE: 2,
    },
    "listener": {
        Feature.UNKNOWN_IN_REPORT: 6,
        Feature.UNKNOWN_TO_QUESTION: -2,
        Feature.CALLED_BY_NAME: 7,
        Feature.CALLED_CLASHES: -2,
        Feature.ADDRESSEE: 6,
        Feature.ADDRESSEE_CLASHES: -2,
        Feature.TALKED_OF: -2,
    },
    "move": {
        (Move.REPEAT, GapFeature.SAME_PARAGRAPH): 3,
        (Move.SAME_SPEAKER, GapFeature.SAME_PARAGRAPH): 3,
        (Move.REPEAT, GapFeature.NEXT_PARAGRAPH): -1,
        (Move.SAME_SPEAKER, GapFeature.NEXT_PARAGRAPH): -1,
        (Move.REPEAT, GapFeature.TOUCHING): -2,
        (Move.SAME_SPEAKER, GapFeature.TOUCHING): -2,
        (Move.SWAP, GapFeature.NEXT_AND_BARE): 2,
        (Move.SWAP, GapFeature.REPORT): -2,
        (Move.SPEAKER_LISTENS, GapFeature.REPORT): -2,
        (Move.LISTENER_SPEAKS, GapFeature.REPORT): -2,
    },
    "referent": {
        ReferentFeature.UNLINKED: -2,
        ReferentFeature.LINKED: 1,
        ReferentFeature.CLASHES: -3,
        ReferentFeature.SPEAKER: -4,
        ReferentFeature.LISTENER: -4,
        ReferentFeature.SAME_CLAUSE: -4,
    },
}

Arrays = dict[str, np.ndarray]


class Speech(NamedTuple):
    """One speech's features and labels; or those of many, stacked."""

    kind: Any
    entity: Any
    features: Any
    gap: Any
    may_speak: Any
    """By slot, whether the labels allow it. All are allowed where there is no label."""
    may_listen: Any
    is_right: Any
    """By slot, whether it is the labelled speaker, under any of their names or descriptions."""
    fold: Any
    is_natural: Any
    """Whether it is labelled, and in a text whose tags are not hidden."""


class Pronoun(NamedTuple):
    features: np.ndarray
    is_right: np.ndarray


def collect_examples(pipeline: corefx.Pipeline) -> list[tuple[Example, bool]]:
    """Each text, and whether its tags are as written."""
    folder, random = data_folder(), Random(0)

    def hidden(example: Example) -> Example:
        tags = list(tags_of(pipeline.resolve(example.text)))
        return with_tags_hidden(example, tags, random, dropped=0.4, reduced=0.3)

    def litbank() -> list[Example]:
        return list(speaker_examples.litbank(folder, "train", random))

    def named(examples: list[Example]) -> list[Example]:
        return [with_speakers_named(example, random) for example in examples]

    gum = list(speaker_examples.gum(folder, pipeline))
    altered = named(litbank() + gum)
    altered += [example.without_paragraphs() for example in named(litbank()) + gum]
    altered += map(hidden, named(litbank() + litbank() + gum))
    return [(each, True) for each in litbank() + gum] + [(each, False) for each in altered]


class Labels:
    """An example's labels, for the tokens and the entities that the pipeline found in it."""

    def __init__(self, example: Example, document: corefx.Document, mentions: list[Any]) -> None:
        self.example, self.offsets = example, document.offsets
        self.entity_at = np.full(len(example.text), -1)
        for start, end, entity in sorted(example.mentions, key=lambda span: span[0] - span[1]):
            self.entity_at[start:end] = entity
        tags, self.words = document.strings(document.upos), document.strings(document.form)
        # An entity is the people whom its names stand for, or else its nouns, or its pronouns.
        votes = defaultdict(lambda: defaultdict(Counter))
        for head, entity in mentions:
            is_narrator = self.words[head] == "I"
            rank = 2 if tags[head] == "PROPN" or is_narrator else int(tags[head] != "PRON")
            votes[entity][rank][self.of_token(head)] += 1
        self.rank = {
            (entity, person): max(each)
            for entity, each in votes.items()
            for person, count in each[max(each)].items()
            if person >= 0 and count >= MIN_SHARE * each[max(each)].total()
        }
        self.nameable = {self.of_token(head) for head, _ in mentions}
        self.found = {person for _, person in self.rank}

    def of_token(self, token: int) -> int:
        return int(self.entity_at[self.offsets[token, 0]])

    def speaker(self, start: int, end: int) -> int:
        first_word = self.offsets[min(start + 1, end - 1), 0]
        return next((who for a, b, who in self.example.quotes if a <= first_word < b), -1)

    def listener(self, start: int, end: int, names_one: bool) -> int:
        """The speech's "you"; or, unless it `names_one`, whoever it answers or is answered by."""
        if self.example.is_report:
            return NOBODY
        yous = (at for at in range(start, end) if self.words[at].lower() in ("you", "your"))
        first, last = self.offsets[start, 0], self.offsets[end - 1, 1]
        speaker = self.speaker(start, end)
        others = [quote for quote in self.example.quotes if quote[2] != speaker >= 0]
        if names_one:
            others = []
        before = [who for _, b, who in others if 0 <= first - b < MAX_REPLY]
        after = [who for a, _, who in others if 0 <= a - last < MAX_REPLY]
        return next(chain(map(self.of_token, yous), before[-1:], after), -1)

    def ranks(self, entities: Sequence[int], person: int) -> np.ndarray:
        """For each entity: -1 if it is someone else, and the higher, the better it names them."""
        return np.array([self.rank.get((entity, person), -1) for entity in entities])

    def allowed(self, entities: Sequence[int], person: int) -> np.ndarray:
        ranks = self.ranks(entities, person)
        if ranks.max() >= 0:
            return ranks == ranks.max()
        # Where the resolver has lost the person in someone else's entity, nothing can be learned.
        is_unknown = person >= 0 and person not in self.nameable - self.found
        return np.arange(N_SLOTS) < (N_UNKNOWN if is_unknown else N_SLOTS)


def extract(
    pipeline: corefx.Pipeline, examples: Iterable[tuple[Example, bool]], arrays: Arrays
) -> tuple[Speech, list[Pronoun]]:
    """The features that the pipeline computes when it has these weights."""
    speeches, pronouns, trace = [], [], []
    weights = Weights(**{name: array.astype(np.float32) for name, array in arrays.items()})
    attribution = new_attribution(pipeline.resolver._type_names, weights, trace)
    for example, is_natural in examples:
        trace.clear()
        with patch("corefx.pipeline.driver.new_attribution", return_value=attribution):
            document = pipeline.resolve(example.text).document
        fold = crc32(example.source.encode()) % N_FOLDS
        for kind, *row in trace:
            if kind == "mentions":
                labels = Labels(example, document, *row)
            elif kind == "speech":
                speeches.append(labelled_speech(labels, fold, is_natural, *row))
            else:
                token, entities, features = row
                ranks = labels.ranks(entities, labels.of_token(token))
                if ranks.max() >= 0:
                    pronouns.append(Pronoun(features, ranks == ranks.max()))
    return Speech(*map(np.array, zip(*speeches, strict=True))), pronouns


def labelled_speech(labels: Labels, fold: int, is_natural: bool, *row: Any) -> Speech:
    start, end, kind, entities, features, gap = row
    names_one = features[:, [Feature.CALLED_BY_NAME, Feature.ADDRESSEE]].any()
    speaker, listener = labels.speaker(start, end), labels.listener(start, end, names_one)
    may_speak = labels.allowed(entities, speaker)
    may_listen = labels.allowed(entities, -1 if listener == speaker else listener)
    if kind == TagKind.FIXED_TAG:
        may_speak = np.arange(N_SLOTS) == N_UNKNOWN
    if may_speak.sum() == 1 and np.array_equal(may_speak, may_listen):
        may_listen = ~may_speak
    is_right = labels.ranks(entities, speaker) >= 0
    is_natural &= speaker >= 0
    return Speech(kind, entities, features, gap, may_speak, may_listen, is_right, fold, is_natural)


class Chain:
    """All speeches as one chain. A text's first has no gap features, so texts are independent."""

    def __init__(self, speeches: Speech) -> None:
        self.speeches = speeches
        self.rows = [np.flatnonzero(speeches.kind == kind) for kind in TagKind]
        self.features = [speeches.features[rows].astype(float) for rows in self.rows]
        self.can_listen = speeches.entity != -1
        is_fixed = (speeches.kind == TagKind.FIXED_TAG)[:, None]
        self.can_speak = self.can_listen & (~is_fixed | (np.arange(N_SLOTS) == N_UNKNOWN))

    def scores(self, arrays: Arrays) -> np.ndarray:
        steps = np.zeros(len(self.speeches.kind), STEP)
        steps["entity"] = self.speeches.entity
        steps["move"] = self.speeches.gap @ arrays["move"].T
        for role, can in ("speaker", self.can_speak), ("listener", self.can_listen):
            for kind, rows in enumerate(self.rows):
                steps[role][rows] = self.features[kind] @ arrays[role][kind]
            steps[role][~can] = -np.inf
        return steps

    def loss(self, arrays: Arrays) -> tuple[float, Arrays]:
        """The negative log likelihood of the labels, and its gradient."""
        free = self.scores(arrays)
        clamped = free.copy()
        clamped["speaker"][~self.speeches.may_speak] = -np.inf
        clamped["listener"][~self.speeches.may_listen] = -np.inf
        loss = infer(free) - infer(clamped)
        gradient = {"move": (free["move"] - clamped["move"]).T @ self.speeches.gap}
        for role in "speaker", "listener":
            excess = free[role] - clamped[role]
            pairs = zip(self.rows, self.features, strict=True)
            gradient[role] = np.array([np.tensordot(excess[rows], x, 2) for rows, x in pairs])
        return loss, gradient


def minimum(objective: Callable[[np.ndarray], Any], start: np.ndarray) -> np.ndarray:
    return minimize(objective, start, jac=True, method="L-BFGS-B", options={"ftol": 2e-5}).x


def fit_chain(speeches: Speech, start: Arrays) -> Arrays:
    """A kind of tag's weights are a shared vector and its own, with the best split between them."""
    model, names = Chain(speeches), ("speaker", "listener", "move")
    cuts = np.cumsum([start[name].size for name in names])[:-1]
    n_kinds, means = len(TagKind), prior_means()
    shared = OWN_PENALTY / (SHARED_PENALTY + n_kinds * OWN_PENALTY)
    precision = OWN_PENALTY * (np.eye(n_kinds) - shared)

    def unpacked(vector: np.ndarray) -> Arrays:
        parts = zip(names, np.split(vector, cuts), strict=True)
        return {name: part.reshape(SHAPES[name]) for name, part in parts}

    def objective(vector: np.ndarray) -> tuple[float, np.ndarray]:
        arrays = unpacked(vector)
        loss, gradient = model.loss(arrays)
        for name in names:
            offset = arrays[name] - means[name]
            pull = MOVE_PENALTY * offset if name == "move" else precision @ offset
            pull += PRIOR_PENALTY * offset * (means[name] != 0)
            loss += (pull * offset).sum() / 2
            gradient[name] += pull
        return loss, np.concatenate([gradient[name].ravel() for name in names])

    return unpacked(minimum(objective, np.concatenate([start[name].ravel() for name in names])))


def fit_referents(pronouns: list[Pronoun]) -> np.ndarray:
    features = np.concatenate([each.features for each in pronouns]).astype(float)
    is_right = np.concatenate([each.is_right for each in pronouns])
    owner = np.repeat(np.arange(len(pronouns)), [len(each.is_right) for each in pronouns])

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        mass = np.exp(features @ weights)
        total, right = np.bincount(owner, mass), np.bincount(owner, mass * is_right)
        gradient = (mass / total[owner] - mass * is_right / right[owner]) @ features
        offset = weights - means
        loss = np.log(total / right).sum() + REFERENT_PENALTY * offset @ offset / 2
        return loss, gradient + REFERENT_PENALTY * offset

    means = prior_means()["referent"]
    return minimum(objective, means)


def subset(speeches: Speech, keep: np.ndarray) -> Speech:
    return Speech(*(column[keep] for column in speeches))


def calibrate(speeches: Speech, arrays: Arrays) -> np.ndarray:
    """Platt scaling for each kind of tag, on texts that the weights were not fitted to."""
    probability = np.zeros(speeches.entity.shape)
    for fold in range(N_FOLDS):
        is_held = speeches.fold == fold
        fitted = fit_chain(subset(speeches, ~is_held), arrays)
        steps = Chain(subset(speeches, is_held)).scores(fitted)
        infer(steps)
        probability[is_held] = steps["speaker"]
    everyone, best = np.arange(len(probability)), probability[:, N_UNKNOWN:].argmax(1) + N_UNKNOWN
    odds = logit(probability[everyone, best].clip(0.001, 0.999))
    is_right, rows = speeches.is_right[everyone, best], []
    is_named = speeches.is_natural & (probability[:, :N_UNKNOWN].sum(1) <= 0.5)
    for kind in TagKind:
        keep = is_named & (speeches.kind == kind)
        print(f"{kind.name}: {is_right[keep].mean():.1%} of {keep.sum()} held-out speeches")
        rows.append(fit_logistic(np.stack([odds[keep], np.ones(keep.sum())], 1), is_right[keep]))
    return np.array(rows)


def fit_logistic(inputs: np.ndarray, labels: np.ndarray) -> np.ndarray:
    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = inputs @ weights
        loss = (np.logaddexp(0, scores) - labels * scores).sum()
        return loss, (expit(scores) - labels) @ inputs

    return minimum(objective, np.zeros(inputs.shape[1]))


def prior_means() -> Arrays:
    arrays = {name: np.zeros(shape) for name, shape in SHAPES.items()}
    for name, means in PRIOR.items():
        for place, mean in means.items():
            arrays[name][(..., *np.atleast_1d(place))] = mean
    return arrays


def main() -> None:
    pipeline, arrays = corefx.load(), prior_means()
    examples = collect_examples(pipeline)
    speeches, _ = extract(pipeline, examples, arrays)
    arrays |= fit_chain(speeches, arrays)
    arrays["calibration"] = calibrate(speeches, arrays)
    # A pronoun's features depend on the choices before it, so the second round sees the first's.
    for _ in range(2):
        _, pronouns = extract(pipeline, examples, arrays)
        arrays["referent"] = fit_referents(pronouns)
    print(f"{len(speeches.kind)} speeches, {len(pronouns)} pronouns")
    write_weights(sys.argv[1] if sys.argv[1:] else PATH, arrays, CREDIT)


if __name__ == "__main__":
    main()
