import random
import re

import pytest

import corefx
from corefx._core.results.chains import Chains
from corefx.base.errors import UsageError
from tests.marked import marked

ANNOTATED = [
    ("[1 Ada/NNP] won. [1 She] left.", "Ada won. She [Ada] left."),
    ("[1 Ada/NNP] sold [1 her] van.", "Ada sold her [Ada's] van."),
    ("[1 Ada/NNP] won. [1 She]'s gone.", "Ada won. She's [Ada] gone."),
    ("[1 The keys/NNS] fell. [1 They] broke.", "The keys fell. They [the keys] broke."),
    ("“[1 I] lost [1 my] van,” said [1 Ada/NNP].", "“I [Ada] lost my [Ada's] van,” said Ada."),
    ("[1 Tom/NNP], are [1 you] in?", "Tom, are you [Tom] in?"),
    ("[1 Ada/NNP] left. We miss [1 you], [2 Tom/NNP].", "Ada left. We miss you, Tom."),
    ("[1 I] won. [1 I] left.", "I won. I left."),
    ("[1 Ada/NNP] won. [1.5 I] left.", "Ada won. I left."),
    ("[1 Ada/NNP] won. See `[1 she]`.", "Ada won. See `she`."),
]
PAIR = "[1 Ada/NNP] met [2 Tom/NNP]. [1 She] ran. [2 He] sat."


@pytest.mark.parametrize(("markup", "expected"), ANNOTATED)
def test_annotating_adds_names_and_loses_nothing(markup, expected):
    result = marked(markup)
    text = result.rewrite(style="annotate").text
    assert text == expected and re.sub(r" \[.*?\]", "", text) == result.text


def test_annotating_nouns_and_speakers():
    result = marked("[1 Acme/NNP] grew. [1 The firm/NN] hired.")
    assert result.rewrite(style="annotate", nouns=True).text == "Acme grew. The firm [Acme] hired."
    talk = corefx.load().resolve(["I am late.", "You are not."], speakers=["Ada", "Tom"])
    assert talk.rewrite(style="annotate").text == "I [Ada] am late.\n\nYou [Ada] are not."
    assert talk.rewrite().text == talk.text


def test_a_question_about_a_thing_has_no_dummy():
    text = "The Eiffel Tower is in Paris. How {} is it?"
    tall, late = (corefx.load().resolve(text.format(word)) for word in ("tall", "late"))
    assert tall.rewrite(threshold=0.5).text.endswith("How tall is the Eiffel Tower?")
    assert late.rewrite(threshold=0).edits == []


def test_only_picks_clusters():
    text = marked(PAIR).rewrite(only=lambda cluster: cluster.name == "Tom").text
    assert text == "Ada met Tom. She ran. Tom sat."


@pytest.mark.parametrize(
    "names", [{"Ada": "Dr. Li", "Eve": "Ms. Wu"}, lambda each: {"Ada": "Dr. Li"}.get(each.name)]
)
def test_names_override(names):
    assert marked(PAIR).rewrite(names=names).text == "Ada met Tom. Dr. Li ran. Tom sat."


@pytest.mark.parametrize(
    ("markup", "names", "expected"),
    [
        (
            "[1 *Ada/NNP Li/NNP], [1 Li/NNP]. [1 She] ran.",
            {"Li": "Q7"},
            "Ada Li, Li. She [Q7] ran.",
        ),
        ("[1 A cook/NN] came. [1 He] ran.", {"the cook": "Tom"}, "A cook came. He [Tom] ran."),
        ("[1 I] won. [1 I] left.", {"I": "Ada"}, "I [Ada] won. I [Ada] left."),
        ("[1 She] won. [1 She] left.", {"She": "Ada"}, "She [Ada] won. She [Ada] left."),
        (
            "[1 Ada/NNP] lost [2 [1 her] keys/NNS]. [2 They] fell.",
            {"Ada": "Li"},
            "Ada lost her [Li's] keys. They [Li's keys] fell.",
        ),
    ],
)
def test_any_entity_can_be_given_a_name(markup, names, expected):
    assert marked(markup).rewrite(style="annotate", names=names).text == expected


@pytest.mark.parametrize(
    "options", [{"style": "x"}, {"only": "Ada"}, {"names": ["Ada"]}, {"names": {"Ada": 3}}]
)
def test_bad_options_are_named(options):
    with pytest.raises(UsageError, match=next(iter(options))):
        marked(PAIR).rewrite(**options)


@pytest.mark.parametrize("style", ["replace", "annotate"])
def test_spans_map_both_ways(style):
    result = marked("[1 She] is [2 Al/NNP]. [2 He]'s in. [2 His] 🔑 fell on [2 him]")
    new = result.rewrite(style=style)
    # The twin: each character's range in the other text.
    forth, back = [], []
    position = 0
    for start, end, _, replacement, _ in [*new.edits, (len(result.text),) * 2 + ("", "", 0)]:
        for at in range(position, start):
            forth.append((len(back), len(back) + 1))
            back.append((at, at + 1))
        forth += [(len(back), len(back) + len(replacement))] * (end - start)
        back += [(start, end)] * len(replacement)
        position = end
    assert len(new.edits) == 3
    for mapped, table in (new.rewritten_span, forth), (new.original_span, back):
        for start in range(len(table)):
            assert mapped(start, start) == (table[start][0],) * 2
            for end in range(start + 1, len(table) + 1):
                assert mapped(start, end) == (table[start][0], table[end - 1][1])
        assert mapped(len(table), len(table)) == (table[-1][1],) * 2
        with pytest.raises(UsageError, match="not a range"):
            mapped(0, len(table) + 1)


@pytest.mark.kernel
@pytest.mark.parametrize("seed", range(10))
def test_chains_agree_with_their_twin(seed):
    rng = random.Random(seed)
    words = ["Ada/NNP", *rng.choices(["she", "her", "cook/NN"], k=12)]
    links = [rng.choice([0.5, 0.75, 0.875]) for _ in words]
    markup = ", ".join(
        f"[1{str(link)[1:]} {word}]" for word, link in zip(words, links, strict=True)
    )
    chains = Chains(marked(markup)._table.names)
    closed, weakest = 1, 1
    for mention in range(1, len(words)):
        if "/" in words[mention - 1]:
            closed, weakest = closed * weakest, 1
        weakest = min(weakest, links[mention])
        assert chains.proper(mention).confidence == pytest.approx(closed * weakest)
    with pytest.raises(IndexError):
        chains.candidates(len(words))


def test_a_key_of_names_that_could_never_match_is_refused():
    with pytest.raises(corefx.UsageError, match="keys of names are names in the text, not 0"):
        corefx.load().resolve("Tom left. He ran.").rewrite(names={0: "Mr. Ray"})
