"""The set-wise factor for single flips in plain Python, cached and incremental like the kernel."""

from itertools import combinations

ONE = 30_000
EMPTY = (0, 0, 0, 0, 0, 0)  # total, count, highest, pairs at it, lowest, pairs at it


def summarize(values):
    if not (values := [value for value in values if value >= 0]):
        return EMPTY
    high, low = max(values), min(values)
    return sum(values), len(values), high, values.count(high), low, values.count(low)


def added(whole, part):
    if whole is EMPTY or part is EMPTY:
        return part if whole is EMPTY else whole
    high, low = max(whole[2], part[2]), min(whole[4], part[4])
    at_high = whole[3] * (whole[2] == high) + part[3] * (part[2] == high)
    at_low = whole[5] * (whole[4] == low) + part[5] * (part[4] == low)
    return whole[0] + part[0], whole[1] + part[1], high, at_high, low, at_low


def removed(whole, part):
    """None if an extreme is lost."""
    total, count, high, at_high, low, at_low = whole
    if count == part[1]:
        return EMPTY
    at_high -= part[3] * (part[2] == high)
    at_low -= part[5] * (part[4] == low)
    return (
        (total - part[0], count - part[1], high, at_high, low, at_low)
        if at_high and at_low
        else None
    )


class Aggregates:
    """`measures[i][j]` lists a pair's measures in 30,000ths, or -1 where one is not relevant."""

    def __init__(self, measures, bins, weights, offset):
        self.measures, self.bins, self.weights, self.offset = measures, bins, weights, offset
        self.width, self.blank = 5 + 3 * sum(bins), [EMPTY] * len(measures[0][1])
        self.rows, self.scores = [self.blank] * len(measures), {}

    def scan(self, pairs):
        columns = zip(*[self.measures[i][j] for i, j in pairs], strict=True)
        return [summarize(column) for column in columns] or self.blank

    def describe(self, row):
        features = []
        for measure, (total, count, high, _, low, _) in enumerate(row):
            if count:
                first = self.offset + measure * self.width
                features += (first, high == ONE), (first + 1, low == ONE)
                start = first + 5
                for place, level in enumerate((total / count, low, high), first + 2):
                    features.append((place, level / ONE))
                    whole = min(int(level), ONE - 1)
                    for bins in self.bins:
                        features.append((start + whole * bins // ONE, 1))
                        start += bins
        return features

    def score(self, row):
        weights = self.weights
        return sum([weights[index] * value for index, value in self.describe(row)])

    def delta(self, item, source, target, members):
        staying = [other for other in members[source] if other != item]
        left = list(map(removed, self.rows[source], self.scan((item, j) for j in staying)))
        if None in left:
            left = self.scan(combinations(staying, 2))
        grown = list(map(added, self.rows[target], self.scan((item, j) for j in members[target])))
        self.staged = {source: left, target: grown}
        self.staged_scores = {cluster: self.score(row) for cluster, row in self.staged.items()}
        for cluster in self.staged:
            if cluster not in self.scores:
                self.scores[cluster] = self.score(self.rows[cluster])
        return sum(self.staged_scores.values()) - (self.scores[source] + self.scores[target])

    def add_gradient(self, gradient, better):
        for cluster, new in self.staged.items():
            for row, sign in ((new, better), (self.rows[cluster], -better)):
                for index, value in self.describe(row):
                    gradient[index] = gradient.get(index, 0) + sign * value

    def reweigh(self):
        self.scores, self.staged_scores = {}, {}

    def accept(self):
        for cluster, row in self.staged.items():
            self.rows[cluster] = row
        self.scores.update(self.staged_scores)
