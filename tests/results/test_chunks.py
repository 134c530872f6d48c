import pickle
import random
import re
from itertools import pairwise

import pytest

import corefx
from corefx.base.errors import UsageError
from tests.marked import marked

ADA = "[1:person *Ada/NNP Okafor/NNP]"
NAMED = [
    (ADA, "[1 She] sold [1 her] van.", "Ada Okafor sold her van."),
    (ADA, "[2 [1 Her] van/NN] ran. [1 She] won.", "Ada Okafor's van ran. She won."),
    (ADA, "[1:person Okafor/NNP] sold [1 her] van.", "Ada Okafor sold her van."),
    (ADA, "[1:person Ada/NNP] sold [1 her] van.", "Ada Okafor sold her van."),
    (ADA, "[1:person Dr/NNP Okafor/NNP] left.", "Dr Okafor [Ada Okafor] left."),
    (ADA, "[1 The young/JJ baker/NN] left.", "The young baker [Ada Okafor] left."),
    (ADA, "“[1 I] know,” [1 she] said.", "“I [Ada Okafor] know,” she said."),
    (ADA, "“[1.6 I] know,” [1 she] said.", "“I know,” she said."),
    (ADA, f"{ADA} left. [1 She] ran.", "Ada Okafor left. She ran."),
    (ADA, "[1.7 She] sold the van.", "She sold the van."),
    (ADA, "Type `[1 she]` to go on.", "Type `she` to go on."),
    (ADA, "[2:person Tom/NNP] left. [2 He] ran.", "Tom left. He ran."),
    (ADA, "[1:person Okafor/NNP] Mills/NNP shut.", "Okafor Mills shut."),
    (ADA, "[1.7:person Okafor/NNP] left.", "Ada Okafor left."),
    (f"[2 *Tom/NNP Okafor/NNP], {ADA}", "[1.7:person Okafor/NNP] left.", "Okafor left."),
    (f"[2 *Tom/NNP Okafor/NNP], {ADA}", "[1:person Okafor/NNP] left.", "Okafor left."),
    (f"{ADA}, [2 *Tom/NNP Okafor/NNP]", "[1:person Okafor/NNP] left.", "Ada Okafor left."),
    ("How To Be/VB [1:person Wise/NNP *Ada/NNP]", "[1:person Ada/NNP] left.", "Ada left."),
    ("In [1:person November/NNP *Ada/NNP]", "[1:person Ada/NNP] left.", "Ada left."),
    ("[1 The dogs/NNS] all", "[1 They] ate [1 their] food.", "The dogs ate their food."),
    (
        "[1:organization The Red/NNP Cross/NNP Society/NNP]",
        "[1:organization The Society/NNP] paid.",
        "The Red Cross Society paid.",
    ),
    (
        "[1:organization The Food/NNP Safety/NNP Agency/NNP]",
        "We ask [1:organization FSA/NNP].",
        "We ask FSA [the Food Safety Agency].",
    ),
    ("[1:place South/NNP Uist/NNP]", "[1:place Uist/NNP] is wet.", "Uist is wet."),
]


def in_two(first, second):
    """A result whose two parts cannot share a chunk of 60."""
    return marked(f"{first} {'o' * (59 - len(marked(first).text))} {second}")


@pytest.mark.kernel
@pytest.mark.parametrize(("first", "second", "expected"), NAMED)
def test_an_entity_is_named_where_it_first_appears(first, second, expected):
    result = in_two(first, second)
    head, tail = result.chunks(60)
    assert (head.text, head.edits, tail.text) == (result.text[:60], [], expected)


def test_entities_are_the_named_ones_in_order_and_edits_are_in_the_original():
    result = in_two(ADA, "[1 She] took [2 a van/NN] to [3 the [4 Ray/NNP/compound] Inn/NNP].")
    chunk = result.chunks(60)[1]
    assert chunk.entities == ["Ada Okafor", "the Ray Inn"]
    assert [edit[:4] for edit in chunk.edits] == [(61, 64, "She", "Ada Okafor")]


def test_a_list_of_people_is_no_entity():
    result = corefx.load().resolve("Ada Li and Tom Ray left the meeting early.")
    assert "Ada Li and Tom Ray" in map(str, result.mentions)
    assert result.chunks()[0].entities == ["Ada Li", "Tom Ray"]


def test_style_and_threshold():
    result = in_two(ADA, "[1.7 She] left.")
    assert result.chunks(60, threshold=0.6, style="annotate")[1].text == "She [Ada Okafor] left."


def test_a_link_to_someone_seldom_named_must_be_surer():
    tom = "[2:person Tom/NNP]"
    assert in_two(f"{tom} {ADA}", "[1.9 She] left.").chunks(60)[1].text == "Ada Okafor left."
    assert in_two(f"{tom}, " * 7 + ADA, "[1.9 She] left.").chunks(60)[1].text == "She left."


def cut(text, *options):
    return [text[c.start_char : c.end_char] for c in corefx.load().resolve(text).chunks(*options)]


def test_cuts_fall_at_the_largest_break():
    one, two, three = "Rain fell hard.", "Roads were shut.", "Trains ran late."
    assert cut(f"{one}\n\n{two} {three}\n", 40) == [one, f"{two} {three}"]
    assert cut(f"{one} {two} {three}", 40) == [f"{one} {two}", three]
    assert cut(f"{one} {two} {three}", 40, 16) == [f"{one} {two}", f"{two} {three}"]
    assert cut(f"{one}\n\n## Roads\n\n{two}", 30) == [one, f"## Roads\n\n{two}"]
    assert cut(three, 10) == ["Trains ran", "late."]
    assert cut("Trains", 4) == ["Trai", "ns"]
    assert cut(f"{one} {two} {three}", 6, 0, lambda text: len(text.split()))[1] == three
    assert cut("") == cut(" \n") == []


@pytest.mark.kernel
def test_a_speakers_label_stays_with_the_turn():
    turns = ["Ada: I am late.", "Tom: You are not late at all.", "Ada: Good."]
    assert cut("\n".join(turns), 30) == turns


@pytest.mark.kernel
@pytest.mark.parametrize("seed", range(20))
def test_chunks_are_bounded_and_lose_nothing(seed):
    rng = random.Random(seed)
    pieces = [
        "Ada Li left.",
        "She saw the 🔑.",
        "Li said “I won”.",
        "\n\n",
        "\n# Title\n",
        "\u200b",
    ]
    pieces += ["x" * 70, "It rained and " * 6, "\r\n", "  ", "Tom met her.", "\ufeff"]
    text = " ".join(rng.choices(pieces, k=40))
    length = rng.choice([len, lambda part: len(part.encode()) // 3 + 2])
    size = rng.choice([5, 30, 80, 200])
    overlap = rng.choice([0, size // 2, size - 1])
    chunks = corefx.load().resolve(text).chunks(size, overlap, length)
    assert not text[: chunks[0].start_char].strip() and not text[chunks[-1].end_char :].strip()
    for chunk in chunks:
        original = text[chunk.start_char : chunk.end_char]
        assert original == original.strip() != "" and length(original) <= size
        for start, end, old, new, _ in reversed(chunk.edits):
            assert chunk.start_char <= start < end <= chunk.end_char and text[start:end] == old
            original = (
                original[: start - chunk.start_char] + new + original[end - chunk.start_char :]
            )
        assert chunk.text == original
    for first, second in pairwise(chunks):
        assert first.start_char < second.start_char and first.end_char < second.end_char
        assert not text[first.end_char : second.start_char].strip()
        shared = text[second.start_char : first.end_char]
        assert not shared or length(shared) <= overlap


def test_length_is_never_given_much_more_than_a_chunk():
    seen = []
    result = corefx.load().resolve("The rain fell all day. " * 500)
    result.chunks(40, length=lambda text: seen.append(len(text)) or len(text.split()))
    assert max(seen) < 500 and sum(seen) < 10 * len(result.text)
    seen.clear()
    corefx.load().resolve("7" * 5000).chunks(
        40, length=lambda text: seen.append(len(text)) or len(text)
    )
    assert max(seen) < 500


def test_a_skipped_document_has_no_chunks_or_records():
    with pytest.warns(corefx.CorefxWarning):
        (result,) = corefx.load().pipe([None], on_error="skip")
    assert result.chunks() == result.to_records() == []


def test_a_listed_entity_goes_by_its_given_name():
    known = [
        {"name": "Margaret Quill", "aliases": ["Meg"], "gender": "female"},
        {"name": "aspirin", "type": "drug"},
    ]
    text = "Meg keeps the inn by the bridge.\n\nShe takes aspirin for her knee."
    result = corefx.load().resolve(text, entities=known)
    assert [(chunk.text, chunk.entities) for chunk in result.chunks(40)] == [
        ("Meg [Margaret Quill] keeps the inn by the bridge.", ["Margaret Quill"]),
        ("Margaret Quill takes aspirin for her knee.", ["Margaret Quill", "aspirin"]),
    ]
    assert result.resolved_text.endswith("Margaret Quill takes aspirin for Margaret Quill's knee.")
    assert result.rewrite(names={"Meg": "Q"}).text.endswith("Q takes aspirin for Q's knee.")
    assert result.to_records()[0]["name"] == "Margaret Quill"


def test_speakers_tokens_and_pickles():
    turns = ["I lost my keys.", "I saw no keys."]
    result = corefx.load().resolve(turns, speakers=["Ada", "Tom"])
    chunks = result.chunks(20)
    assert [(chunk.text, chunk.entities) for chunk in chunks] == [
        ("I [Ada] lost my keys.", ["Ada"]),
        ("I [Tom] saw no keys.", ["Tom"]),
    ]
    assert pickle.loads(pickle.dumps(result)).chunks(20) == chunks
    labelled = corefx.load().resolve("Ada: I lost my keys.\nTom: I saw no keys.\nAda: I see.")
    assert labelled.chunks()[0].text == labelled.text
    tokens = corefx.load().resolve([["Ada", "left", "."], ["She", "ran", "."]])
    assert [chunk.text for chunk in tokens.chunks(12)] == ["Ada left .", "Ada ran ."]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 0}, "size must be"),
        ({"size": 9.5}, "size must be"),
        ({"size": 10, "overlap": 10}, "overlap must be at most 9"),
        ({"overlap": -1}, "overlap must be"),
        ({"length": 5}, "length must be a function"),
        ({"length": str.split}, "length must give a number"),
        ({"size": 1, "length": lambda text: len(text) + 2}, "no room even for 'A'"),
        ({"style": "bold"}, "style must be"),
        ({"threshold": 2}, "threshold must be"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        marked(f"{ADA} left.").chunks(**options)


def test_records_are_flat_rows_for_all_mentions():
    result = marked(f"{ADA} sold [2 [1.75 her] van/NN].")
    rows = result.to_records()
    assert [(row["entity"], row["name"], row["text"], row["antecedent"]) for row in rows] == [
        (0, "Ada Okafor", "Ada Okafor", None),
        (1, "the van", "her van", None),
        (0, "Ada Okafor", "her", 0),
    ]
    assert (rows[2]["entity_size"], rows[2]["confidence"], rows[2]["start_char"]) == (2, 0.75, 16)
    assert {type(cell) for row in rows for cell in row.values()} == {int, str, float, type(None)}
