import numpy as np

from corefx.base.arrays import as_ints
from corefx.document.document import Document
from corefx.document.mentions import Mentions
from corefx.text.learning.coordination import with_coordinations


def pairs(*clusters):
    """Two sentences such as "Ann and Tom left", with mentions of the four names."""
    document = Document.from_sentences([["Ann", "and", "Tom", "left"]] * 2)
    return document.replace(
        upos=document.lexicon.add_all(["PROPN", "CCONJ", "PROPN", "VERB"] * 2),
        deprel=document.lexicon.add_all(["nsubj", "cc", "conj", "root"] * 2),
        parent=as_ints([3, 2, 0, -1, 7, 6, 4, -1]),
        mentions=Mentions.from_clusters([[(0, 1), (4, 5)], [(2, 3), (6, 7)], *clusters]),
    )


def entities(document):
    mentions = document.mentions
    return sorted([mentions.pieces(index)[0] for index in each] for each in mentions.clusters())


def test_where_linked_coordinations_are_marked_the_others_are_added_alone():
    linked = pairs([(0, 3), (4, 7)])
    same, completed = with_coordinations([linked, pairs()])
    assert entities(same) == entities(linked)
    assert entities(completed) == entities(pairs([(0, 3)], [(4, 7)]))


def test_a_scheme_that_has_none_or_marks_them_freely_is_followed():
    for other in pairs(), pairs([(0, 3)], [(4, 7)]):
        assert entities(with_coordinations([other, pairs()])[1]) == entities(pairs())


def test_no_added_span_crosses_a_mention():
    _, completed = with_coordinations([pairs([(0, 3), (4, 7)]), pairs([(1, 4)])])
    assert np.array_equal(completed.mentions.end - completed.mentions.start, [1, 3, 1, 3, 1, 1])
