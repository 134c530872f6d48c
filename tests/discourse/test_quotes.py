"""Quotations, with a resolver that links equal heads alone."""

import pytest

import corefx


class Deferring(corefx.HeadMatchResolver):
    """Treats quotations as the default resolver does, but its other links depend on no model."""

    _defers_quoted_pronouns = True


PIPELINE = corefx.Pipeline._of(Deferring(), corefx.load()._front_end)


def said(text):
    return [
        (quote.text, quote.speaker and quote.speaker.name)
        for quote in PIPELINE.resolve(text).quotes
    ]


@pytest.mark.parametrize("marks", ['""', "''", "“”", "‘’"])
def test_a_tag_names_the_speaker_of_both_halves(marks):
    first, second = "Wait,".join(marks), "it's late.".join(marks)
    assert said(f"{first} said Mary, {second}") == [(first, "Mary"), (second, "Mary")]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ('Mary said, "It is late." Peter said, "It is early."', ["Mary", "Peter"]),
        ('Mary opened the door. "It is late."', ["Mary"]),
        ('According to Mary, "The shop is closed."', ["Mary"]),
        ('Mary said: "It is late.\n\n"It is dark, too."', ["Mary", "Mary"]),
        ("\"He shouted 'Stop!' and ran,\" Mary said.", ["Mary"]),
        ('"Why?" asked Mary.\n"It is late," said Peter.\n"No."\n"Yes."', ["Mary", "Peter"] * 2),
        ('"It is late."', [None]),
        ('Mary read "Emma" to the so-called "experts."', []),
    ],
)
def test_speakers(text, speakers):
    assert [name for _, name in said(text)] == speakers


def test_i_and_you_follow_the_speaker_and_the_listener():
    result = PIPELINE.resolve('"I saw you," Mary told Peter.\n\n"You never saw me."')
    assert result.get_clusters() == [["I", "Mary", "You"], ["you", "Peter", "me"]]
    for cluster in result.clusters:
        assert cluster[0].antecedent is None
        assert all(each.antecedent in cluster[:at] for at, each in enumerate(cluster) if at)


def test_a_narrator_is_whom_the_others_call_by_name():
    turns = '"It is late, Peter," said Mary.\n\n"It is not," I said.\n\n"You must go, Peter."'
    assert PIPELINE.resolve(turns).quotes[1].speaker.name == "Peter"


def test_a_baseline_gets_no_help_from_the_speakers():
    baseline = corefx.Pipeline._of(corefx.SingletonResolver(), corefx.load()._front_end)
    assert baseline.resolve('"I lost my hat," said Mary.').get_clusters() == []
