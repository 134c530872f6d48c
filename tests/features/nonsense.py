"""Seeded documents of random words, tags, trees and spans."""

from itertools import pairwise

import numpy as np

from corefx._core.document.lexicon import Lexicon
from corefx.base.arrays import as_ints
from corefx.document.document import Document
from corefx.document.mentions import Mentions

COLUMNS = {
    "form": 'I you she it the cat cats Ada Lovelace AL 1815 said “ ” " ‘ ’ é 😀',
    "upos": "NOUN NOUN PROPN PRON DET VERB ADJ NUM PUNCT",
    "deprel": "nsubj obj det flat conj appos cop case compound nmod:poss xcomp dep",
    "feats": "Number=Sing Number=Plur|Person=3 Definite=Def|PronType=Art Gender=Fem | =",
    "speaker": "AdaLovelace AdaLovelace AdaLovelace AdaLovelace AdaLovelace AdaLovelace #2",
}


def nonsense(seed, n_tokens=60, n_mentions=25):
    """Each sentence has a tree; mentions may nest, cross, repeat and run over sentences."""
    rng, lexicon = np.random.default_rng(seed), Lexicon()
    columns = {
        name: lexicon.add_all(rng.choice(strings.split(), n_tokens).tolist())
        for name, strings in COLUMNS.items()
    }
    starts = as_ints(np.unique([0, n_tokens, *rng.integers(n_tokens, size=n_tokens // 12)]))
    parent = np.full(n_tokens, -1, dtype=np.int32)
    for low, high in pairwise(starts):
        order = low + rng.permutation(high - low)
        parent[order[1:]] = order[rng.integers(np.arange(1, high - low))]
    start = rng.integers(n_tokens, size=n_mentions)
    end = np.minimum(start + rng.integers(1, 6, n_mentions), n_tokens)
    entity, types = rng.integers(6, size=n_mentions), rng.integers(-1, 2, n_mentions)
    mentions = Mentions.build(start, end, entity=entity, type=types, type_names=("person", "thing"))
    return Document.build(str(seed), lexicon, starts, parent=parent, mentions=mentions, **columns)
