"""Parsed documents written in a line a sentence, for tests that must not depend on a model."""

import numpy as np

from corefx._core.document.lexicon import Lexicon
from corefx.document.document import Document
from corefx.document.mentions import Mentions

_FEATURES = {"NOUN": "Number=Sing", "PROPN": "Number=Sing", "the": "Definite=Def"}


def parsed(*sentences):
    """A word is form/tag/relation/parent, and /entity if it heads a mention; parents count from 1.

    A mention spans the words that depend directly on its head and stand just before it.
    """
    rows, starts, mentions = [], [], []
    for sentence in sentences:
        starts.append(len(rows))
        for word in sentence.split():
            form, tag, relation, parent, *entity = word.split("/")
            features = _FEATURES.get(form.lower(), _FEATURES.get(tag, ""))
            if form.endswith("self"):
                features = "Reflex=Yes"
            elif tag == "NOUN" and form.endswith("s"):
                features = "Number=Plur"
            start = head = len(rows)
            rows.append((form, tag, features, relation, int(parent) and int(parent) + starts[-1]))
            while start and rows[start - 1][4] == head + 1 and rows[start - 1][1] in ("DET", "ADJ"):
                start -= 1
            mentions += [(start, head + 1, int(number)) for number in entity]
    lexicon = Lexicon()
    *strings, parents = zip(*rows, strict=True)
    form, upos, feats, deprel = map(lexicon.add_all, strings)
    start, end, entity = np.array(mentions, dtype=int).reshape(-1, 3).T
    return Document.build(
        "test",
        lexicon,
        np.int32([*starts, len(rows)]),
        form,
        upos=upos,
        feats=feats,
        deprel=deprel,
        parent=np.int32(parents) - 1,
        mentions=Mentions.build(start, end, entity=entity),
    )


def clause(subject, entity=0):
    """A sentence whose only mention is a pronoun, a Name or a noun."""
    is_pronoun = subject in ("he", "she", "it", "they", "himself")
    tag = "PRON" if is_pronoun else "PROPN" if subject.istitle() else "NOUN"
    return f"{subject}/{tag}/nsubj/2/{entity} left/VERB/root/0"


FILLER = "Go/VERB/root/0"
STORY = parsed(
    "Ada/PROPN/nsubj/2/0 met/VERB/root/0 the/DET/det/4 baker/NOUN/obj/2/1",
    "She/PRON/nsubj/2/0 bought/VERB/root/0 a/DET/det/4 loaf/NOUN/obj/2/2",
    "The/DET/det/2 loaf/NOUN/nsubj/3/2 pleased/VERB/root/0 Ada/PROPN/obj/3/0",
    "The/DET/det/2 baker/NOUN/nsubj/3/1 fed/VERB/root/0 birds/NOUN/obj/3/3",
    "They/PRON/nsubj/2/3 sang/VERB/root/0",
)
