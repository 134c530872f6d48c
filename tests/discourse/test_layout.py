"""Layout is found before the parser, so these tests need no model."""

from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corefx
from corefx._core.discourse.layout import find_layout
from corefx.document.batch import borrowed_batch, document_at
from corefx.text.tokenizer import tokenize, tokenize_batch

pytestmark = pytest.mark.kernel

LAYOUTS = ["", "markup", "field", "author", "recipient", "greeted", "copied"]
LAYOUTS += [f"h{level}" for level in range(1, 7)]


def laid_out(*texts):
    with borrowed_batch() as batch:
        for text in texts:
            batch.add_text(text)
        tokenize_batch(batch)
        find_layout(batch, finds_speakers=True)
        return document_at(batch, len(texts) - 1, texts[-1])


def runs(document, keys):
    for key, tokens in groupby(range(len(document)), keys.__getitem__):
        offsets = document.offsets[list(tokens)]
        yield key, document.text[offsets[0, 0] : offsets[-1, 1]]


def labels(text):
    document = laid_out(text)
    found = runs(document, document.flags >> 4)
    return [f"{LAYOUTS[key]} {words}" for key, words in found if key > 1]


def speakers(text):
    document = laid_out(text)
    return [name for name, _ in runs(document, document.strings(document.speaker))]


@pytest.mark.parametrize(
    "line",
    [
        "{}: {}",
        "**{}:** {}",
        "- **{}**: {}",
        "[09:15] {}: {}",
        "3/4/21, 9:15 PM - {}: {}",
        "{} (9:15): {}",
        "{} (guest): {}",
        "{}  9:15 AM\n{}\n",
        "{}:\n{}\n",
        "09:15 <{}> {}",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_turn_has_its_labels_speaker(line, line_end):
    turns = ("Ada", "I fed the cat.\nShe ate well."), ("Tom", "Did you lock up?")
    text = "\n".join(line.format(*turn) for turn in turns).replace("\n", line_end)
    assert labels(text) == ["author Ada", "author Tom"]
    assert speakers(text) == ["Ada", "Tom"]


def test_a_later_label_may_be_short_for_an_earlier():
    text = "Ada Li: I came.\nSpeaker 1: Why?\nLI: I had to.\nSpeaker 2: Did you?"
    assert speakers(text) == ["Ada Li", "Speaker 1", "Ada Li", "Speaker 2"]
    assert speakers("Mr. Li: I agree.\nMrs. Li: I do not.") == ["Mr. Li", "Mrs. Li"]


@pytest.mark.parametrize(
    "text",
    [
        "Name: Ada Li\nStatus: I am waiting\nNotes: Can you call?",
        "Flavour: mint\nShape: round\nFlavour: lime\nShape: square",
        "From: Oslo\nTo: Bergen\n\nThe train takes seven hours.",
        "In 1840, Darwin wrote:\n\nI am tired of it.",
        "```\nAda: I am code.\nTom: So are you.\n```",
    ],
)
def test_fields_and_prose_have_no_speakers(text):
    assert speakers(text) == [""]


def test_prose_is_left_as_the_tokenizer_gave_it():
    text = "Ada had one rule: never run.\nTom, who knew it, walked.\n\n“Hello,” she said."
    before, after = tokenize(text), laid_out(text)
    assert after.flags.tolist() == before.flags.tolist()
    assert after.sentences() == before.sentences()


def test_a_reply_and_the_mail_that_it_quotes():
    text = (
        'To: Tom Ng <tom@example.org>\nCc: Eve, Bo Ek\nFrom: "Li, Ada" <ada@example.org>\n\n'
        "Hello Tom,\n\nI agree.\n\nKind regards,\nAda\nTreasurer\n\n"
        "On Friday at 9:15, Tom Ng <tom@example.org> wrote:\n> Do you agree?"
    )
    assert labels(text) == [
        *("recipient Tom Ng", "copied Eve", "copied Bo Ek", "author Li, Ada"),
        *("greeted Tom", "author Ada", "author Tom Ng"),
    ]
    assert speakers(text) == ["Li, Ada", "Tom Ng"]


@pytest.mark.parametrize("end", ["\n\nYours truly,\nAda", "\n\n- Ada", "\nAda", " Thanks, Ada"])
def test_a_signature_names_the_writer(end):
    assert speakers("Dear Tom,\nI have your pen." + end) == ["Ada"]


def test_headings_and_cells():
    text = "Owls\n====\n\n## 2. Diet ##\n\n### Author: Ada Li\n\n```\n# code\n```"
    assert labels(text) == ["h1 Owls", "h2 Diet", "h3 Ada Li"]
    rows = laid_out("| A | B |\n|---|---|\n| Ada Li | Oslo |").sentences()
    assert rows[-2:] == [["|", "Ada", "Li", "|"], ["Oslo", "|"]]


PIECES = "Ada|Tom Ng|I|you|:|: |\n|\n\n|> |# |**|From: |To: |Dear |Best,|wrote:|9:15 |<|>|,|.|?|@a"
TEXTS = st.lists(st.sampled_from([*PIECES.split("|"), *"| \"'“”[]()-", " said "]), max_size=40)


@given(TEXTS.map("".join), TEXTS.map("".join))
def test_any_text_keeps_its_tokens_whatever_came_before(text, other):
    alone, second = laid_out(text), laid_out(other, text)
    assert alone.strings(alone.form) == tokenize(text).strings(tokenize(text).form)
    assert alone.flags.tolist() == second.flags.tolist()
    assert alone.strings(alone.speaker) == second.strings(second.speaker)
    result = corefx.load().resolve(text)
    spans = [(mention.start_token, -mention.end_token) for mention in result.mentions]
    assert spans == sorted(set(spans))
    assert all(quote.text == text[quote.start_char : quote.end_char] for quote in result.quotes)
