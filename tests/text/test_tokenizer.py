import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefx.document.document import NO_SPACE_AFTER, STARTS_PARAGRAPH
from corefx.text.tokenizer import MAX_SENTENCE, tokenize

pytestmark = pytest.mark.kernel


def spaced(text):
    return [" ".join(sentence) for sentence in tokenize(text).sentences()]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Ada's dogs' bowls aren't hers", "Ada 's dogs ' bowls are n't hers"),
        ("I’d say you shouldn't've", "I ’d say you should n't 've"),
        ("O'Neill cannot, gonna", "O'Neill can not , gon na"),
        ("a well-known non-profit", "a well - known non-profit"),
        ("$1,000.50 at 10:30, 1,2", "$ 1,000.50 at 10:30 , 1 , 2"),
        ("AT&T, e.g. J. R. Ewing, Ph.D.", "AT&T , e.g. J. R. Ewing , Ph.D."),
        ("see https://a.org/b_(c)?d=1, or", "see https://a.org/b_(c)?d=1 , or"),
        ("[it](http://a.org) **now**", "[ it ] ( http://a.org ) ** now **"),
        ("ask jo.b@my-firm.org or @jo #soon :)", "ask jo.b@my-firm.org or @jo #soon :)"),
        ("``so'' wait... what--no", "`` so '' wait ... what -- no"),
        ("Zoe\u0308 👩🏽‍🚀🇫🇷🇩🇪!", "Zoe\u0308 👩🏽‍🚀 🇫🇷 🇩🇪 !"),
        ("\ufeffone\x00two\u00a0three", "one two three"),
        ("\x1b[1;32mAda\x1b[0m left \x1b[1", "Ada left [ 1"),
    ],
)
def test_tokens(text, tokens):
    assert " ".join(spaced(text)) == tokens


@pytest.mark.parametrize(
    "sentences",
    [
        ["I met Mr. and Mrs. Xu .", "He is tall ."],
        ["She left the U.S.", "Then the U.S. Army left ."],
        ["It is No. 5 .", "I said no .", "Why ?"],
        ["ada lost it .", "she found it ."],
        ["The text is cut in the mid"],
    ],
)
def test_sentences(sentences):
    assert spaced(" ".join(sentences).replace(" .", ".").replace(" ?", "?")) == sentences


def test_quotations_keep_their_closing_marks_and_reporting_clauses():
    assert spaced('"Go!" Mary Ann said. "Why?" he asked. "Fine." She left.[2] So.') == [
        '" Go ! " Mary Ann said .',
        '" Why ? " he asked .',
        '" Fine . "',
        "She left . [ 2 ]",
        "So .",
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_layout_ends_sentences_but_wrapping_does_not(newline):
    lines = ["# Notes", "Then she met Charles", "Babbage in London", "", "- one", "- two", "1. Go"]
    document = tokenize(newline.join(lines))
    assert spaced(document.text) == [
        "# Notes",
        "Then she met Charles Babbage in London",
        "- one",
        "- two",
        "1. Go",
    ]
    paragraphs = (document.flags & STARTS_PARAGRAPH).nonzero()[0]
    assert paragraphs.tolist() == document.sentence_starts[:-1].tolist()


def test_a_short_line_is_a_title():
    assert spaced("Early life\nAda was born in London and grew up there.")[0] == "Early life"


@pytest.mark.parametrize("text", ["", " \r\n\t", "\ufeff"])
def test_blank_text_has_no_sentences(text):
    assert tokenize(text).sentences() == []


@pytest.mark.parametrize(
    "unit", ["word ", "a.", "a'", "'", ". ", ") ", "1,", "\n", "www.", "x://(", "\u200d!", "A\n"]
)
def test_endless_repeats_give_bounded_sentences(unit):
    # Quadratic work on any of these would take minutes.
    document = tokenize("It " + unit * 200_000)
    assert max(document.sentence_starts[1:] - document.sentence_starts[:-1]) <= MAX_SENTENCE


def test_a_long_run_is_cut_at_a_comma():
    assert spaced("so " * 100 + ", " + "on " * 100)[0].endswith("so ,")


PIECES = [*" \n.,'’\"-:/@#(?A1aé\u0301\u200d\ud800😀", "n't", "Mr", "www.", "://", "cannot"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.characters(categories="LNPS"), max_size=30))
def test_tokens_are_the_text_without_its_blanks(pieces):
    text = "".join(pieces)
    document = tokenize(text)
    words, offsets = document.strings(document.form), document.offsets.tolist()
    assert words == [text[start:end] for start, end in offsets]
    assert all(words)
    assert "".join(words) == "".join(text.split())
    touches = [text[end : end + 1].strip() != "" for _, end in offsets]
    assert (document.flags & NO_SPACE_AFTER > 0).tolist() == touches
