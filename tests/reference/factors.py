"""A model's features of a whole partition, computed from nothing, as the docs define them."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np


@dataclass
class Data:
    """A problem in plain form. Row k of the pair arrays belongs to pairs[k]."""

    pairs: list[tuple[int, int]]
    features: np.ndarray
    measures: np.ndarray
    pair_prior: np.ndarray
    columns: np.ndarray


def best_links(data, labels, pair_scores):
    """Each item's best pair with an earlier item of its cluster, or None; the first among ties."""
    links = []
    for item in range(len(labels)):
        mates = [k for k, (i, j) in enumerate(data.pairs) if j == item and labels[i] == labels[j]]
        links.append(max(mates, key=pair_scores.__getitem__, default=None))
    return links


def features_and_offset(model, data, labels, pair_scores):
    """The score is features @ weights + offset. `pair_scores` choose the links."""
    vector, offset = np.zeros(model.n_weights), 0.0
    block = {name: vector[where] for name, where in model.blocks.items()}
    within = [k for k, (i, j) in enumerate(data.pairs) if labels[i] == labels[j]]
    if model.best_link:
        links = best_links(data, labels, pair_scores)
        for link in set(links) - {None}:
            block["best_link"] += data.features[link]
            offset += float(data.pair_prior[link])
        offset -= model.stray_penalty * (links.count(None) - len(set(labels)))
    if model.pair_sum:
        block["pair_sum"] += data.features[within].sum(axis=0, dtype=float)
        offset += 0 if model.best_link else data.pair_prior[within].sum(dtype=float)
    for cluster in set(labels):
        members = [item for item, label in enumerate(labels) if label == cluster]
        inside = [k for k in within if labels[data.pairs[k][0]] == cluster]
        if model.presence:
            block["presence"] += data.features[inside].any(axis=0)
        if model.has("aggregates"):
            block["aggregates"] += model.aggregate_scale * aggregates(model, data.measures[inside])
        if model.column_values:
            block["tally"] += tallies(model, data.columns[members])
        block["sizes"][0] += "bias" in model.aggregates
        block["sizes"][1 + min((len(members) - 1).bit_length(), 7)] += "size" in model.aggregates
    return vector, offset


def aggregates(model, measures):
    result = np.zeros((model.n_measures, 5 + 3 * sum(model.bins)))
    for measure, row in enumerate(result):
        values = [Fraction(round(100 * v), 100) for v in measures[:, measure].tolist() if v >= 0]
        if not values:
            continue
        wanted = set(model.aggregates)
        if measure in model.boolean_measures:
            wanted -= {"min", "max"}
        row[0] = "exists" in wanted and any(value == 1 for value in values)
        row[1] = "forall" in wanted and all(value == 1 for value in values)
        levels = {"average": sum(values) / len(values), "min": min(values), "max": max(values)}
        start = 5
        for place, (name, level) in enumerate(levels.items(), 2):
            row[place] = level * (name in wanted)
            for count in model.bins:
                row[start + min(int(level * count), count - 1)] = name in wanted
                start += count
    return result.ravel()


def tallies(model, columns):
    result = []
    for values, width in zip(columns.T.tolist(), model.column_values, strict=True):
        counts = Counter(value - 1 for value in values if value)
        together = np.zeros((width, width))
        for one, other in combinations_with_replacement(sorted(counts), 2):
            together[one, other] = 1
        result += [*together.ravel(), counts.total() - max(counts.values(), default=0)]
    return result
