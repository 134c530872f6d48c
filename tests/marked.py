"""Results written out by hand, so that tests of what is done with them depend on no model."""

import re

import numpy as np

from corefx.base.arrays import as_ints
from corefx.document.document import Document
from corefx.document.mentions import Mentions
from corefx.document.prediction import Prediction
from corefx.results.resolution import Resolution
from corefx.results.table import MentionTable

_PIECE = re.compile(
    r"\[(?P<entity>\d)(?P<confidence>\.\d+)?(?::(?P<type>\w+))? |(?P<close>\])|(?P<space>\s+)"
    r"|(?P<head>\*)?\\?(?P<word>['’]?\w+|\S)(?:/(?P<tag>[A-Z$]+))?"
    r"(?:/(?P<relation>[a-z:]+)(?P<parent>[-+]\d+)?)?"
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
_UNIVERSAL |= {"MD": "AUX"}


def marked(markup):
    """A result from markup such as `[1 Ada/NNP] lost [2 [1.8 her] keys/NNS]`.

    A bracket opens with the entity's digit and, after a point, the link's confidence, and after a
    colon the type. A token may have a /TAG and a /relation, and after that the distance to its
    parent: `Ada/NNP/nsubj+1`. A mention's head is its last token unless another has a star. A
    backslash makes the next character plain.
    """
    text, tokens, rows, stack = "", [], [], []
    for piece in _PIECE.finditer(markup):
        if piece["entity"]:
            link = int(piece["entity"]), float(piece["confidence"] or 1), piece["type"]
            stack.append([len(tokens), None, *link])
        elif piece["close"]:
            start, head, *link = stack.pop()
            head = len(tokens) - 1 if head is None else head
            rows.append((start, len(tokens), head, *link))
        elif word := piece["word"]:
            if piece["head"]:
                stack[-1][1] = len(tokens)
            tag = piece["tag"] or _TAG_OF.get(word.lower(), "VB" if word[-1].isalnum() else ".")
            syntax = tag, piece["relation"] or "dep", int(piece["parent"] or 0)
            tokens.append((word, *syntax, len(text), len(text) + len(word)))
        text += piece["word"] or piece["space"] or ""
    return _result(text, tokens, sorted(rows, key=lambda row: (row[0], -row[1])))


def _result(text, tokens, rows):
    words, tags, relations, distances, *offsets = zip(*tokens, strict=True)
    starts, ends, heads, entities, confidences, types = zip(*rows, strict=True)
    document = Document.from_sentences([words])
    parent = document.parent.copy()
    for start, end, head, *_ in rows:
        parent[start:head] = parent[head + 1 : end] = head
    parent[:] = np.where(distances, np.arange(len(words)) + distances, parent)
    type_names = sorted(set(types) - {None})
    types = [type_names.index(name) if name else -1 for name in types]
    universal = [next(u for t, u in _UNIVERSAL.items() if tag.startswith(t)) for tag in tags]
    document = document.replace(
        text=text,
        offsets=as_ints(np.transpose(offsets)),
        parent=parent,
        upos=document.lexicon.add_all(universal),
        xpos=document.lexicon.add_all(tags),
        deprel=document.lexicon.add_all(relations),
        mentions=Mentions.build(
            starts, ends, head=heads, entity=entities, type=types, type_names=type_names
        ),
    )
    prediction = Prediction.from_labels(document.mentions.entity)
    prediction.confidence[:] = confidences
    return Resolution(MentionTable(document, prediction))
