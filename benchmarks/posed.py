"""SampleRank alone, on problems that are posed once for any number of its settings."""

import numpy as np

from corefx import SampleRankResolver
from corefx.base.progress import silent
from corefx.engine import Learner, decode
from corefx.knowledge.table import as_table
from corefx.resolvers.samplerank import training


def settings_of(**options):
    return SampleRankResolver(**options)._settings


def pose(preset, documents, dev, seed=0):
    """The stages of training before SampleRank."""
    settings, words = settings_of(preset=preset, seed=seed), as_table(None).words
    kept = training.with_mentions(documents)
    corpus = training.describe_corpus(kept, dev, words, (), settings.further_pass, silent)
    return training.cross_fit_networks(corpus, settings, None, silent)


def train(held_out, settings):
    """The learner after the passes that `fit` makes, for presets with no bonus to choose."""
    rng, documents = np.random.default_rng([settings.seed, 1]), held_out.corpus.documents
    learner = Learner(settings.factors, settings.learning, settings.initial_weights())
    for _ in range(settings.passes):
        for index in rng.permutation(len(documents)).tolist():
            problem, gold = held_out.problems[index], documents[index].mentions.entity
            learner.visit(problem, gold, settings.training, int(rng.integers(2**63)))
    return learner


def decode_dev(held_out, settings, weights):
    return [
        decode(problem, settings.factors, weights, settings.decoding).labels
        for problem in held_out.dev_problems
    ]
