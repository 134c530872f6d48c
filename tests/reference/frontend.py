"""Slow, plain twins of the front end's kernels."""

import numpy as np

from corefx._core.text.words import ATTRIBUTES

WORD = 2**64 - 1


def scramble(value):
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & WORD
    value = (value ^ value >> 27) * 0x94D049BB133111EB & WORD
    return value ^ value >> 31


class Model:
    """Scores from compiled templates and weights; a view is its places and its measures."""

    def __init__(self, compiled, weights, n_classes):
        self.reads, self.templates = (part.tolist() for part in compiled)
        self.weights, self.n_classes = weights.astype(int), n_classes
        self.shift = 33 - (len(weights) - 96).bit_length()

    def score(self, atoms, places, measures=()):
        values = [*measures, *[0] * (8 - len(measures))]
        values += [0 if places[p] is None else int(atoms[places[p], a]) for p, a in self.reads]
        hashes = [0] + [
            ((value + 1) * (scramble(number + 1) | 1) & WORD) >> 32
            for number, value in enumerate(values, 1)
        ]
        runs = [sum(hashes[atom] for atom in row) % 2**32 >> self.shift for row in self.templates]
        return sum(self.weights[run : run + self.n_classes] for run in runs)


def tag(model, atoms):
    """The classes of one sentence, from left to right."""
    atoms, size = atoms.copy(), len(atoms)
    for token in range(size):
        places = [place if 0 <= place < size else None for place in range(token - 2, token + 3)]
        atoms[token, ATTRIBUTES.index("tag")] = 1 + np.argmax(
            model.score(atoms, places, [token == 0])
        )
    return atoms[:, ATTRIBUTES.index("tag")].tolist()


def parse(model, atoms, width, gap):
    """Arc-hybrid beam search, for templates that see only s0, s1, s2, b0, b1 and b2."""
    size = len(atoms)
    beam = [(0, [], 0, {})]
    for _ in range(2 * size - 1):
        successors = []
        for total, stack, front, arcs in beam:
            places = [*stack[::-1], None, None, None][:3]
            places += [token if token < size else None for token in range(front, front + 3)]
            shift, left, right = total + model.score(atoms, places)
            if front < size:
                successors.append((shift, [*stack, front], front + 1, arcs))
            if front < size and stack:
                successors.append((left, stack[:-1], front, arcs | {stack[-1]: front}))
            if len(stack) > 1:
                successors.append((right, stack[:-1], front, arcs | {stack[-1]: stack[-2]}))
        successors.sort(key=lambda state: -state[0])
        beam = [state for state in successors[:width] if state[0] >= successors[0][0] - gap]
    return [beam[0][3].get(token, -1) for token in range(size)]
