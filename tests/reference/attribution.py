"""The speakers' model, with every state and transition written out."""

from collections import Counter, defaultdict
from itertools import permutations

import numpy as np
from scipy.special import expit, logit, logsumexp

from corefx._core.discourse.chain import Move
from corefx._core.discourse.evidence import N_UNKNOWN, TagKind


def move_between(before, after):
    if after in (before, before[::-1]):
        return Move.REPEAT if after == before else Move.SWAP
    for move, now, then in [
        (Move.SAME_SPEAKER, 0, 0),
        (Move.SAME_LISTENER, 1, 1),
        (Move.LISTENER_SPEAKS, 0, 1),
        (Move.SPEAKER_LISTENS, 1, 0),
    ]:
        if after[now] == before[then]:
            return move
    return Move.BOTH_NEW


def infer(steps):
    """The log partition function, and each step's marginals of speaker, listener and move."""
    slots = [list(permutations(np.flatnonzero(np.array(s["entity"]) != -1), 2)) for s in steps]
    pairs, own = [], []
    for step, each in zip(steps, slots, strict=True):
        pairs.append([(step["entity"][a], step["entity"][b]) for a, b in each])
        own.append(np.array([step["speaker"][a] + step["listener"][b] for a, b in each]))
    moves = [None] + [
        np.array([[move_between(before, after) for after in pairs[at]] for before in pairs[at - 1]])
        for at in range(1, len(steps))
    ]
    into = [None] + [steps[at]["move"][moves[at]] + own[at] for at in range(1, len(steps))]
    forward, backward = [own[0]], [np.zeros_like(own[-1])]
    for at in range(1, len(steps)):
        forward.append(logsumexp(forward[-1][:, None] + into[at], axis=0))
        backward.insert(0, logsumexp(into[-at] + backward[0], axis=1))
    total, marginals = logsumexp(forward[-1]), []
    for at, step in enumerate(steps):
        mass = np.exp(forward[at] + backward[at] - total)
        row = [np.bincount(role, mass, len(step["entity"])) for role in np.array(slots[at]).T]
        row.append(np.zeros(len(Move)))
        if at:
            flow = np.exp(forward[at - 1][:, None] + into[at] + backward[at] - total)
            row[2] = np.bincount(moves[at].ravel(), flow.ravel(), len(Move))
        marginals.append(row)
    return total, marginals


def add_styles(steps, words):
    """`words` has each speech's distinct words, in order."""
    owners, said, everyone = [], defaultdict(Counter), Counter()
    for step, (speaks, *_), each in zip(steps, infer(steps)[1], words, strict=True):
        slot = N_UNKNOWN + speaks[N_UNKNOWN:].argmax()
        owners.append(step["entity"][slot] if speaks[slot] > 0.8 else None)
        said[owners[-1]].update(each)
        everyone.update(each)
    for step, owner, each in zip(steps, owners, words, strict=True):
        shared = [word for word in each if everyone[word] > 1][:40]
        background = np.array([everyone[word] - 1 for word in shared]) / everyone.total()
        for slot, entity in enumerate(step["entity"]):
            if shared and said[entity]:
                counts = said[entity] - Counter(each if entity == owner else [])
                smoothed = np.array([counts[word] for word in shared]) + 2000 * background
                ratios = smoothed / (counts.total() + 2000) / background
                step["speaker"][slot] += np.log(ratios).sum() / np.sqrt(len(shared))


def speakers(speeches, words, weights):
    """For each (kind of tag, entities, features, gap): its speaker or None, and the confidence."""
    steps = []
    for kind, entity, features, gap in speeches:
        step = {role: features @ weights[role][kind] for role in ("speaker", "listener")}
        if kind == TagKind.FIXED_TAG:
            step["speaker"][np.arange(len(entity)) != N_UNKNOWN] = -np.inf
        steps.append(step | {"entity": entity, "move": weights["move"] @ gap})
    if len(steps) >= 50:
        add_styles(steps, words)
    for (kind, entity, *_), (speaks, *_) in zip(speeches, infer(steps)[1], strict=True):
        slot = N_UNKNOWN + speaks[N_UNKNOWN:].argmax()
        if speaks[slot] <= speaks[0] and kind == TagKind.UNTAGGED:
            yield None, 0
            continue
        slot = slot if speaks[slot] > speaks[0] else N_UNKNOWN
        slope, intercept = weights["calibration"][kind]
        yield entity[slot], expit(slope * logit(speaks[slot].clip(0.001, 0.999)) + intercept)


def referent(entities, features, weights):
    return entities[np.argmax(features @ weights["referent"])]
