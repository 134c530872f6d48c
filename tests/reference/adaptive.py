"""The adaptive proposer over best links, and its walk from singletons, in plain Python."""

from math import exp


def adaptive_walk(scores, n_items, steps, temperature, scale, rate, rng):
    """The last labels and the affinities. `scores` has a link score for each pair (i, j), in order.

    Given the kernels' own random stream, it takes the very same steps.
    """
    labels, new = list(range(n_items)), [0.0] * n_items
    affinity = {pair: score / scale for pair, score in scores.items()}

    def link(labels, item):
        inside = [(i, j) for i, j in scores if j == item and labels[i] == labels[j]]
        return max(inside, key=scores.get, default=None)

    def total(labels):
        links = [link(labels, item) for item in range(n_items)]
        return sum(scores.get(each, 0) for each in links) - (links.count(None) - len(set(labels)))

    for step in range(steps):
        item, unused = step % n_items, n_items + step
        options = [(unused, exp(new[item]))] * (labels.count(labels[item]) > 1)
        options += [
            (labels[i], exp(affinity[i, j]))
            for i, j in scores
            if j == item and labels[i] != labels[j]
        ]
        options.append((None, exp(affinity.get(link(labels, item), 0))))
        draw = rng.random() * sum(odds for _, odds in options)
        target = next(label for label, odds in options if (draw := draw - odds) < 0)
        if target is None:
            continue
        branch = {item}
        for later in range(item + 1, n_items):
            if (own := link(labels, later)) and own[0] in branch:
                branch.add(later)
        if target == unused and len(branch) == labels.count(labels[item]):
            new[item] = max(new[item] - rate, -30)
            continue
        after = [target if other in branch else labels[other] for other in range(n_items)]
        delta = total(after) - total(labels)
        shift = min(delta / scale, rate) if delta >= 0 else -rate
        if target == unused:
            new[item] = min(max(new[item] + shift, -30), 30)
        for i, j in scores:
            if labels[i] != labels[j] and after[i] == after[j]:
                affinity[i, j] = min(max(affinity[i, j] + shift, -30), 30)
        if rng.random() < exp(min(delta / temperature, 0)):
            labels = after
    return labels, affinity
