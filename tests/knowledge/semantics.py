"""Small semantics with known weights."""

from dataclasses import replace

import numpy as np

from corefx._core.knowledge.semantics import Usage
from corefx.knowledge.semantics import CLASS_ROOM, Semantics
from corefx.knowledge.words import WordKnowledge
from corefx.mining.observations import joined, words_of


def pairs_of(*pairs):
    keys = [0, *(int(joined(*words_of(pair)[:, None])[0]) for pair in pairs)]
    return np.array(sorted(keys), dtype=np.uint64)


def knowledge(rows, descriptions=(), nicknames=()):
    """`rows` give a noun, or a usage and a word, its class and facts."""
    by_key = {0: (0, (0, 0, 0))}
    for key, row in rows.items():
        usage, word = (Usage.AS_NOUN, key) if isinstance(key, str) else key
        by_key[int(joined(usage, words_of(word))[0])] = row
    keys = sorted(by_key)
    weights = np.zeros((len(keys), CLASS_ROOM), dtype=np.int8)
    for place, key in enumerate(keys[1:], 1):
        weights[place, by_key[key][0]] = 96
    facts = np.array([by_key[key][1] for key in keys], dtype=np.uint8)
    pairs = pairs_of(*descriptions), pairs_of(*nicknames)
    semantics = Semantics(np.array(keys, dtype=np.uint64), weights, facts, *pairs)
    return replace(WordKnowledge.empty(), semantics=semantics)
