"""Record deduplication: learn from one address book, and find the duplicates in another.

The records are synthetic and seeded. Run: python examples/deduplicate.py
"""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import corefx

GIVEN = ["anna", "anne", "ben", "carla", "emil", "hana", "joan", "jon", "maria", "mario", "omar"]
SYLLABLES = ["al", "ber", "do", "fen", "gar", "ho", "lin", "mar", "no", "ros", "sen", "ton"]
CITIES = ["bergen", "cork", "dijon", "ghent", "graz", "leeds", "lund", "porto"]


class Record(NamedTuple):
    given: str
    surname: str
    street: str
    city: str
    born: str


def make_records(n_people, seed):
    """Noisy records, and the person behind each. Relatives share a surname and an address."""
    rng = np.random.default_rng(seed)
    records, people = [], []
    for person in range(n_people):
        if person == 0 or rng.random() < 0.6:
            surname, street = ("".join(rng.choice(SYLLABLES, count)) for count in (2, 3))
            home = surname, f"{rng.integers(1, 99)} {street}", rng.choice(CITIES)
        truth = Record(rng.choice(GIVEN), *home, str(rng.integers(1940, 2005)))
        for _ in range(rng.geometric(0.3)):
            records.append(Record(*(garble(field, rng) for field in truth)))
            people.append(person)
    order = rng.permutation(len(records))
    return [records[index] for index in order], np.array(people)[order]


def garble(field, rng):
    """The field as a clerk might enter it: missing, with one wrong character, or right."""
    luck, at = rng.random(), rng.integers(len(field))
    if luck < 0.15:
        return ""
    return field[:at] + rng.choice(list(field)) + field[at + 1 :] if luck < 0.35 else field


def candidate_pairs(records):
    """Blocking: compare only records that share a surname, a street, or a given name and city."""
    blocks = defaultdict(list)
    for index, record in enumerate(records):
        for key in ((record.surname,), (record.street,), (record.given, record.city)):
            if all(key):
                blocks[key].append(index)
    return np.array(sorted({pair for block in blocks.values() for pair in combinations(block, 2)}))


def compare(one, other):
    """For each field: is it equal, one character off, or different? A blank says nothing."""
    for left, right in zip(one, other, strict=True):
        known = bool(left and right)
        differences = sum(a != b for a, b in zip(left, right, strict=False))
        differences += abs(len(left) - len(right))
        yield from (known and min(differences, 2) == level for level in range(3))


def make_problem(n_people, seed):
    records, people = make_records(n_people, seed)
    pairs = candidate_pairs(records)
    features = np.array([list(compare(records[one], records[other])) for one, other in pairs])
    return features, pairs, people


def components(pairs, linked, n_records):
    graph = coo_array((np.ones(linked.sum()), pairs[linked].T), shape=(n_records, n_records))
    return connected_components(graph, directed=False)[1]


def pairwise(people, labels):
    return corefx.score(people, labels, singletons="keep").pairwise


def best_threshold(scores, pairs, people):
    """The cut-off that serves connected components best on these records."""
    return max(
        np.quantile(scores, np.linspace(0.5, 0.99, 50)),
        key=lambda cut: pairwise(people, components(pairs, scores > cut, len(people))).f1,
    )


def main(n_people=500, seed=0):
    features, pairs, people = make_problem(n_people, seed)
    model = corefx.SampleRankClustering(random_state=seed).fit(features, people, pairs=pairs)
    threshold = best_threshold(model.decision_function(features), pairs, people)

    features, pairs, people = make_problem(n_people, seed + 1000)
    scores, n_records = model.decision_function(features), len(people)
    answers = {
        "connected components, score > 0": components(pairs, scores > 0, n_records),
        "connected components, tuned cut-off": components(pairs, scores > threshold, n_records),
        "corefx, same pair scores": model.predict(features, pairs=pairs, n_items=n_records),
    }
    results = {name: pairwise(people, labels) for name, labels in answers.items()}
    print(f"{n_records} unseen records of {n_people} people, {len(pairs)} candidate pairs")
    print(f"{'':36} precision  recall      F1")
    for name, (precision, recall, f1) in results.items():
        print(f"{name:36} {precision:9.1%} {recall:7.1%} {f1:7.1%}")
    return results


if __name__ == "__main__":
    main()
