"""SampleRank with single flips, in plain Python, with the kernels' caching.

Given the kernels' own random stream, it takes the very same steps.
"""

from math import exp, sqrt
from statistics import NormalDist

MASK = 2**64 - 1


class SplitMix:
    """The kernels' random stream, behind the two draws that the twins make."""

    def __init__(self, seed):
        self.state = self.scramble(seed)

    @staticmethod
    def scramble(value):
        value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & MASK
        value = (value ^ value >> 27) * 0x94D049BB133111EB & MASK
        return value ^ value >> 31

    def bits(self):
        self.state = self.state + 0x9E3779B97F4A7C15 & MASK
        return self.scramble(self.state)

    def random(self):
        return (self.bits() >> 11) / 2**53

    def below(self, bound):
        while (product := (self.bits() >> 32) * bound) % 2**32 < 2**32 % bound:
            pass
        return product >> 32


class ConfidenceWeighted:
    def __init__(self, size, confidence=0.95, variance=0.1):
        self.weights, self.variances = [0.0] * size, [variance] * size
        self.lag, self.ticks = [0.0] * size, 0
        self.phi = NormalDist().inv_cdf(confidence)

    def update(self, gradient, margin):
        phi, variances = self.phi, self.variances
        spread = sum(variances[index] * value * value for index, value in gradient.items())
        if spread == 0 or margin >= phi * spread:
            return False
        b = 1 + 2 * phi * margin
        alpha = (sqrt(b * b - 8 * phi * (margin - phi * spread)) - b) / (4 * phi * spread)
        for index, value in gradient.items():
            step = alpha * variances[index] * value
            self.weights[index] += step
            self.lag[index] += self.ticks * step
            variances[index] = 1 / (1 / variances[index] + 2 * alpha * phi * value * value)
        return True

    def averaged(self):
        return [w - lag / self.ticks for w, lag in zip(self.weights, self.lag, strict=True)]


def samplerank(features, gold, rule, steps, temperature, rng, setwise=None):
    """Single flips from singletons with the accuracy signal; returns the last labels.

    `features[i][j]` lists the indices of a pair's binary features. `rng` has `random` and `below`.
    `setwise`, the twin of the aggregates, is added to the pair sum.
    """
    n, weights, below = len(gold), rule.weights, rng.below
    labels, members = list(range(n)), [[item] for item in range(n)]
    clusters, n_clusters = list(range(n)), n  # those in use come first
    cached = {}

    def score(item, other):
        key = item * n + other if item < other else other * n + item
        if (value := cached.get(key)) is None:
            value = cached[key] = sum([weights[index] for index in features[item][other]])
        return value

    for _ in range(steps):
        item = below(n)
        source = labels[item]
        choices = n_clusters - (len(members[source]) == 1)
        if (target := clusters[below(choices)]) == source:
            target = clusters[choices]
        changed = [(other, 1) for other in members[target]]
        changed += [(other, -1) for other in members[source] if other != item]
        delta, gain = setwise.delta(item, source, target, members) if setwise else 0, 0
        for other, sign in changed:
            delta += sign * score(item, other)
            gain += sign if gold[other] == gold[item] else -sign
        better = 1 if gain > 0 else -1
        if gain and better * delta <= 0:
            gradient = {}
            for other, sign in changed:
                for index in features[item][other]:
                    gradient[index] = gradient.get(index, 0) + better * sign
            if setwise:
                setwise.add_gradient(gradient, better)
            if rule.update(gradient, better * delta):
                cached.clear()
                if setwise:
                    setwise.reweigh()
        rule.ticks += 1
        draw = rng.random()
        if delta >= 0 or draw < exp(delta / temperature):
            if setwise:
                setwise.accept()
            n_clusters += not members[target]
            members[source].remove(item)
            members[target].append(item)
            labels[item] = target
            if not members[source]:
                n_clusters -= 1
                clusters[clusters.index(source)], clusters[n_clusters] = (
                    clusters[n_clusters],
                    source,
                )
    return labels
