"""The truth signals of a whole partition, by their definitions."""

from collections import Counter
from itertools import combinations
from math import log
from statistics import harmonic_mean, mean

from tests.reference.factors import best_links


def accuracy(labels, gold):
    pairs = combinations(range(len(gold)), 2)
    return mean((labels[i] == labels[j]) == (gold[i] == gold[j]) for i, j in pairs)


def bcub(labels, gold):
    cells = list(zip(labels, gold, strict=True))
    precision = mean(cells.count(cell) / labels.count(cell[0]) for cell in cells)
    recall = mean(cells.count(cell) / gold.count(cell[1]) for cell in cells)
    return harmonic_mean([precision, recall])


def nmi(labels, gold):
    def entropy(values):
        return -sum(n / len(gold) * log(n / len(gold)) for n in Counter(values).values())

    both = entropy(labels) + entropy(gold)
    return 2 * (both - entropy(zip(labels, gold, strict=True))) / both if both else 1


def link(labels, gold, data, pair_scores, costs):
    false_new, false_link, wrong_link = costs
    links = best_links(data, labels, pair_scores)
    cost = false_link * (links.count(None) - len(set(labels)))
    for item, pair in enumerate(links):
        anaphoric = any(j == item and gold[i] == gold[j] for i, j in data.pairs)
        if pair is None:
            cost += false_new * anaphoric
        elif gold[data.pairs[pair][0]] != gold[item]:
            cost += wrong_link if anaphoric else false_link
    return -cost
