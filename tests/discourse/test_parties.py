"""The attributes that tell the resolver who is who in a talk, and what a section is about."""

from collections import defaultdict

import pytest

import corefx
from corefx.features.attributes import describe


def described(text, **options):
    result = corefx.load().resolve(text, **options)
    return [mention.text for mention in result.mentions], describe(result.document)


def parties(text, **options):
    words, mentions = described(text, **options)
    groups = defaultdict(list)
    for word, party in zip(words, mentions["party"], strict=True):
        if party:
            groups[party].append(word)
    return [" ".join(group) for group in groups.values()]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Will: I can see you.\nTom: You know me.", ["Will I You", "you Tom me"]),
        (
            "Ada: I won.\nTom: I lost.\nEve: Ada, you cheated.",
            ["Ada I Ada you", "Tom I", "Eve"],
        ),
        ("Ada: I won.\nTom: I lost.\nEve: Did you try?", ["Ada I", "Tom I you", "Eve"]),
        (
            "From: Ada Li\nTo: Robert Ng\n\nHi Bob,\n\nI saw you.",
            ["Ada Li I", "Robert Ng Bob you"],
        ),
        ("From: Ada\nTo: Tom, Eve\n\nI saw you.", ["Ada I", "Tom", "Eve"]),
        ("I saw you. You saw me.", []),
    ],
)
def test_parties(text, wanted):
    assert parties(text) == wanted


def test_given_speakers_replace_the_labels_and_name_their_clusters():
    text = "Ada: I lost my pen.\nTom: Did you?"
    result = corefx.load().resolve(text, speakers=[(0, len(text), "Narrator")])
    assert set(result.document.strings(result.document.speaker)) == {"Narrator"}
    assert corefx.Cluster([each for each in result.mentions if each.text == "I"]).name == "Narrator"


def test_a_field_name_is_no_mention():
    words, _ = described("Owner: Ada Li\nStatus: open\n\nShe will close it.")
    assert "Ada Li" in words
    assert not {"Owner", "Status"} & set(words)


def test_a_section_opens_with_its_heading_or_the_one_above():
    words, mentions = described("# Oslo\n\n## History\n\nIt grew.\n\n# Bergen\n\nIt shrank.")
    assert words == ["Oslo", "History", "It", "Bergen", "It"]
    assert mentions["section"].tolist() == [1, 2, 2, 3, 3]
    assert mentions["is_heading"].tolist() == [1, 1, 0, 1, 0]
    assert mentions["topic_at"][[2, 4]].tolist() == mentions["head_at"][[0, 3]].tolist()
    assert mentions["home_section"].tolist() == [0, 2, 2, 3, 3]
