"""SampleRank against its Python twin, and the classifier against scikit-learn's."""

import random

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import SGDClassifier

from benchmarks.harness import race, record_rates
from corefx import ConfidenceWeightedClassifier
from tests.engine.twin_task import TwinTask


class PythonRandom(random.Random):
    """The fastest draws that Python has, for the twin."""

    def below(self, bound):
        return int(self.random() * bound)


def against_twin(n_measures, steps):
    task = TwinTask(n_items=260, n_features=1000, n_measures=n_measures)
    rivals = {
        "corefx": lambda: task.engine(steps, 0),
        "twin": lambda: task.twin(steps, PythonRandom(0)),
    }
    seconds = race(rivals, rounds=10)
    factors = f"a pair sum and aggregates of {n_measures} measures" if n_measures else "a pair sum"
    rates = steps / seconds["corefx"], steps / seconds["twin"]
    record_rates(f"SampleRank with CW on {factors}", "its Python twin", "steps", *rates)


def against_passive_aggressive(n_rows=100_000, n_features=2**18, per_row=40):
    rng = np.random.default_rng(0)
    band = n_features // per_row
    indices = rng.integers(band, size=(n_rows, per_row)) + np.arange(per_row) * band
    indices, starts = indices.ravel().astype(np.int32), np.arange(n_rows + 1) * per_row
    # Random classes, so that both learners update on nearly every row.
    classes = rng.choice([-1.0, 1.0], n_rows)
    parts = np.ones(len(indices)), indices, starts.astype(np.int32)
    rows = csr_array(parts, shape=(n_rows, n_features))
    options = {"penalty": None, "learning_rate": "pa1", "eta0": 1.0, "shuffle": False}
    rivals = {
        "cw": lambda: ConfidenceWeightedClassifier().partial_fit(rows, classes, [-1.0, 1.0]),
        "peer": lambda: SGDClassifier(**options).partial_fit(rows, classes, [-1.0, 1.0]),
    }
    rates = (n_rows / seconds for seconds in race(rivals, 10).values())
    record_rates("The CW classifier", "scikit-learn's passive-aggressive", "rows", *rates)


if __name__ == "__main__":
    against_twin(n_measures=10, steps=10_000)
    against_twin(n_measures=0, steps=50_000)
    against_passive_aggressive()
