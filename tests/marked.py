"""Results written out by hand, so that tests of what is done with them depend on no model."""

import re

import numpy as np

from corefx.base.arrays import as_ints
from corefx.document.document import Document
from corefx.document.mentions import Mentions
from corefx.document.prediction import Prediction
from corefx.results.resolution import Resolution

_PIECE = re.compile(
    r"\[(?P<entity>\d)(?P<confidence>\.\d+)? |(?P<close>\])|(?P<space>\s+)"
    r"|(?P<head>\*)?(?P<word>['’]?\w+|\S)(?:/(?P<tag>[A-Z$]+))?(?:/(?P<relation>[a-z:]+))?"
)
_USUAL_TAGS = {
    "PRP": "i you we he him she it they them hers theirs himself",
    "PRP$": "my his her its their",
    "DT": "a an the this every",
    "CC": "and",
    "IN": "of in",
}
_TAG_OF = {word: tag for tag, words in _USUAL_TAGS.items() for word in words.split()}
_UNIVERSAL = {"PRP": "PRON", "NNP": "PROPN", "NN": "NOUN", "DT": "DET", "JJ": "ADJ", "V": "VERB"}
_UNIVERSAL |= {"POS": "PART", "CD": "NUM", "RB": "ADV", "IN": "ADP", "CC": "CCONJ", ".": "PUNCT"}


def marked(markup):
    """A result from markup such as `[1 Ada/NNP] lost [2 [1.8 her] keys/NNS]`.

    A bracket opens with the entity's digit and, after a point, the link's confidence. A token may
    have a /TAG and a /relation. A mention's head is its last token unless another has a star.
    """
    text, tokens, rows, stack = "", [], [], []
    for piece in _PIECE.finditer(markup):
        if piece["entity"]:
            stack.append([len(tokens), None, int(piece["entity"]), float(piece["confidence"] or 1)])
        elif piece["close"]:
            start, head, entity, confidence = stack.pop()
            head = len(tokens) - 1 if head is None else head
            rows.append((start, len(tokens), head, entity, confidence))
        elif word := piece["word"]:
            if piece["head"]:
                stack[-1][1] = len(tokens)
            tag = piece["tag"] or _TAG_OF.get(word.lower(), "VB" if word[-1].isalnum() else ".")
            tokens.append((word, tag, piece["relation"] or "dep", len(text), len(text) + len(word)))
        text += piece["word"] or piece["space"] or ""
    return _result(text, tokens, sorted(rows, key=lambda row: (row[0], -row[1])))


def _result(text, tokens, rows):
    words, tags, relations, *offsets = zip(*tokens, strict=True)
    starts, ends, heads, entities, confidences = zip(*rows, strict=True)
    document = Document.from_sentences([words])
    parent = document.parent.copy()
    for start, end, head, *_ in rows:
        parent[start:head] = parent[head + 1 : end] = head
    universal = [next(u for t, u in _UNIVERSAL.items() if tag.startswith(t)) for tag in tags]
    document = document.replace(
        text=text,
        offsets=as_ints(np.transpose(offsets)),
        parent=parent,
        upos=document.lexicon.add_all(universal),
        xpos=document.lexicon.add_all(tags),
        deprel=document.lexicon.add_all(relations),
        mentions=Mentions.build(starts, ends, head=heads, entity=entities),
    )
    prediction = Prediction.from_labels(document.mentions.entity)
    prediction.confidence[:] = confidences
    return Resolution(document, prediction)
