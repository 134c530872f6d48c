"""Tokens that the stages do not see: empty nodes, and decorations such as emphasis and emoji.

Treebanks have few decorations, so a tagger takes them for words and misreads their neighbours.
"""

import numpy as np

from corefx._core.document.lexicon import Lexicon
from corefx._core.text.words import find_decorations
from corefx.base.arrays import Bools, Ints, as_ints
from corefx.document.document import EMPTY_NODE, ROOT, STRING_COLUMNS, Document


def without_empty_nodes(document: Document) -> tuple[Document, Ints | None]:
    """The document's words and, if any token was dropped, where each word was."""
    return _without(document, document.flags & EMPTY_NODE > 0)


def plain_words(document: Document) -> tuple[Document, Ints | None]:
    """Like `without_empty_nodes`, and without the decorations of sentences that have words."""
    is_empty = document.flags & EMPTY_NODE > 0
    is_hidden = find_decorations(document.lexicon, document.form)
    if np.count_nonzero(is_hidden):
        has_words = ~np.logical_and.reduceat(is_hidden | is_empty, document.sentence_starts[:-1])
        is_hidden &= has_words[document.sentence_of_tokens()]
    return _without(document, is_hidden | is_empty)


def attach_decorations(document: Document, lexicon: Lexicon, columns: dict[str, Ints]) -> None:
    """In new `columns`, make each word that is still bare punctuation of its sentence's root."""
    is_parsed, sentence = columns["deprel"] > 0, document.sentence_of_tokens()
    bare = np.flatnonzero(~is_parsed & (document.flags & EMPTY_NODE == 0))
    roots = np.flatnonzero(is_parsed & (columns["parent"] == ROOT))
    columns["parent"][bare] = roots[np.searchsorted(sentence[roots], sentence[bare])]
    columns["deprel"][bare] = lexicon.add("punct")
    columns["upos"][bare] = lexicon.add("PUNCT")
    if "lemma" in columns:
        columns["lemma"][bare] = np.where(document.lemma, document.lemma, document.form)[bare]


def _without(document: Document, is_hidden: Bools) -> tuple[Document, Ints | None]:
    if not np.count_nonzero(is_hidden):
        return document, None
    kept = as_ints(np.flatnonzero(~is_hidden))
    position = np.append(np.where(is_hidden, ROOT, np.cumsum(~is_hidden) - 1), ROOT)
    starts = as_ints(np.unique(np.searchsorted(kept, document.sentence_starts)))
    columns = {name: getattr(document, name)[kept] for name in STRING_COLUMNS}
    parent = as_ints(position[document.parent[kept]])
    return Document.build(document.name, document.lexicon, starts, parent=parent, **columns), kept
