import random

import numpy as np
import pytest

from corefx._core.document.lexicon import Lexicon
from corefx.base.arrays import as_ints
from corefx.document.document import Document
from corefx.document.mentions import Mentions
from corefx.text.learning.frontend import train_front_end

NOUNS = ["cat", "dog", "bird", "robot", "sailor", "lamp", "garden", "river", "drum", "kettle"]
VERBS = ["watch", "paint", "follow", "call", "visit"]


def clause(draw):
    """Rows of form, lemma, upos, xpos, feats, parent and label, and the spans of the mentions."""
    noun, other, third = draw.sample(NOUNS, 3)
    verb = draw.choice(VERBS)
    if draw.random() < 0.2:
        return [
            ("It", "it", "PRON", "PRP", "Person=3", 1, "expl"),
            ("rained", "rain", "VERB", "VBD", "Tense=Past", -1, "root"),
            (".", ".", "PUNCT", ".", "", 1, "punct"),
        ], []
    rows = [
        ("It", "it", "PRON", "PRP", "Person=3", 1, "nsubj"),
        (verb + "ed", verb, "VERB", "VBD", "Tense=Past", -1, "root"),
        ("her", "her", "PRON", "PRP$", "Poss=Yes", 3, "nmod:poss"),
        (noun + "s", noun, "NOUN", "NNS", "Number=Plur", 1, "obj"),
    ]
    spans = [(0, 1), (2, 3), (2, 4)]
    if draw.random() < 0.5:
        rows += [
            ("and", "and", "CCONJ", "CC", "", 7, "cc"),
            ("the", "the", "DET", "DT", "Definite=Def", 7, "det"),
            (third, third, "NOUN", "NN", "Number=Sing", 7, "compound"),
            (other, other, "NOUN", "NN", "Number=Sing", 3, "conj"),
        ]
        spans += [(2, 8), (5, 8)]
    return [*rows, (".", ".", "PUNCT", ".", "", 1, "punct")], spans


def toy_document(seed, n_sentences=40):
    """A document of a language small enough to be learned without a mistake."""
    draw, rows, spans, starts = random.Random(seed), [], [], [0]
    for _ in range(n_sentences):
        words, found = clause(draw)
        first = len(rows)
        rows += [(*row[:5], row[5] + first * (row[5] >= 0), row[6]) for row in words]
        spans += [(start + first, end + first) for start, end in found]
        starts.append(len(rows))
    lexicon, (*strings, parent, labels) = Lexicon(), zip(*rows, strict=True)
    names = ("form", "lemma", "upos", "xpos", "feats", "deprel")
    columns = dict(zip(names, map(lexicon.add_all, [*strings, labels]), strict=True))
    mentions = Mentions.build(*np.array(spans).T)
    return Document.build(
        f"toy{seed}", lexicon, as_ints(starts), parent=as_ints(parent), mentions=mentions, **columns
    )


@pytest.fixture(scope="session")
def toys():
    return [toy_document(seed) for seed in range(8)]


@pytest.fixture(scope="session")
def front_end(toys):
    return train_front_end(toys).front_end


@pytest.fixture
def gold():
    return toy_document(99, 12)
