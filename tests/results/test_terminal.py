import re

from corefx.document.document import Document
from corefx.document.mentions import Mentions
from corefx.document.prediction import Prediction
from corefx.results.resolution import Resolution
from corefx.results.table import MentionTable
from corefx.results.views.terminal import render
from tests.marked import marked

KEYS = "[1 Ada/NNP] lost [2 [1 her] keys/NNS]. [1 She] found [2 them] in [3 a box/NN]."


def test_mentions_are_bracketed_and_entities_listed():
    assert render(marked(KEYS)._table, colour=False).splitlines() == [
        "[Ada]₁ lost [[her]₁ keys]₂. [She]₁ found [them]₂ in a box.",
        "",
        "1  Ada       Ada · her · She",
        "2  the keys  her keys · them",
    ]


def test_colour_adds_only_colour():
    coloured = render(marked(KEYS)._table, colour=True)
    assert "\x1b[38;5;" in coloured
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == render(marked(KEYS)._table, colour=False)


def test_text_cannot_steer_the_terminal():
    assert not {"\x1b", "\x07"} & set(
        render(marked("[1 \x1b a/NN] \x07 [1 it]")._table, colour=False)
    )


def test_crossing_mentions_are_closed_and_opened_again():
    mentions = Mentions.from_clusters([[(0, 2), (3, 4)], [(1, 3), (4, 5)]])
    document = Document.from_sentences([list("abcde")]).replace(mentions=mentions)
    prediction = Prediction.from_labels(mentions.entity)
    shown = render(
        Resolution(MentionTable(prediction.apply_to(document), prediction))._table, colour=False
    )
    assert shown.startswith("[a [b]₂]₁[ c]₂ [d]₁ [e]₂\n")
