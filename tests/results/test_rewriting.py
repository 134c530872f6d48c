import pytest

from corefx.base.errors import UsageError
from tests.marked import marked

CHANGED = [
    ("[1 John/NNP] sold [2 [1 his] house/NN].", "John sold John's house."),
    ("[1 Ada/NNP] won. I met [1 her/PRP].", "Ada won. I met Ada."),
    ("[1 Ada/NNP] won. It is [1 hers].", "Ada won. It is Ada's."),
    ("[1 The dogs/NNS] ate [1 their] food.", "The dogs ate the dogs' food."),
    ("[1 The men/NNS] ate [1 their] food.", "The men ate the men's food."),
    ("[1 James/NNP] didn’t eat [1 his] food.", "James didn’t eat James’s food."),
    ("I saw [1 a dog/NN]. [1 It] ran.", "I saw a dog. The dog ran."),
    ("[1 Dogs/NNS] bark. I like [1 them].", "Dogs bark. I like dogs."),
    ("[1 Two/CD dogs/NNS] bark. I like [1 them].", "Two dogs bark. I like the two dogs."),
    ("[1 Ada/NN] lost [1 her] hat.", "Ada lost Ada's hat."),
    ("[1 Xiaoling/VBG Zhou/NNP] lost [1 her] hat.", "Xiaoling Zhou lost Xiaoling Zhou's hat."),
    ("[1 eBay/NNP] grew. [1 It] hired.", "eBay grew. eBay hired."),
    ("[1 Ada/NNP] won. [1 SHE] WON!", "Ada won. ADA WON!"),
    ("[1 Acme/NNP] cut [1 their] prices.", "Acme cut Acme's prices."),
    ("[1 The keys/NNS] fell. [1 They]'re lost.", "The keys fell. The keys are lost."),
    ("[1 Ada/NNP] left. [1 She]’s/VBZ/aux gone/VBN.", "Ada left. Ada has gone."),
    ("[1 Ada/NNP] left. [1 She]'s/VBZ/aux:pass missed/VBN.", "Ada left. Ada is missed."),
    ("[1 Ada/NNP] left. [1 She]'d never/RB stay.", "Ada left. Ada would never stay."),
    ("[1 Ada/NNP\r\nLi/NNP] won. [1 She] left.", "Ada\r\nLi won. Ada Li left."),
    (
        "[1 Musk/NNP] left. [2 [1 His] first/JJ company/NN] grew.",
        "Musk left. Musk's first company grew.",
    ),
    (
        "[1 Ada/NNP] lost [2 [1 her] keys/NNS]. [1 She] found [2 them].",
        "Ada lost Ada's keys. Ada found Ada's keys.",
    ),
    ("I lost [2 my keys/NNS]. I found [2 them].", "I lost my keys. I found my keys."),
    (
        "“[1 My dog/NN] ran.” Tom saw [1 it].",
        "“My dog ran.” Tom saw the dog.",
    ),
    (
        "[1 *Ada/NNP Li/NNP] won. [1 Li/NNP] ran. [1 Li/NNP] fell. [1 She] wept. "
        "[1 Eve/NNP] left. [1 She] sang.",
        "Ada Li won. Li ran. Li fell. Ada Li wept. Eve left. Eve sang.",
    ),
    (
        "[1 My dog/NN] ran.\n\n“Stop!”\n\nTom saw [1 it].",
        "My dog ran.\n\n“Stop!”\n\nTom saw my dog.",
    ),
    ("[1 A boy/NN] ran. [2:person Tom/NNP] sat. [1 He] fell.", "A boy ran. Tom sat. He fell."),
    (
        "[1 A boy/NN] ran. [2:place Rome/NNP] slept. [1 He] fell.",
        "A boy ran. Rome slept. The boy fell.",
    ),
    (
        "[1 Ada/NNP] lost [2 [1.8 her] keys/NNS]. I saw [2.8 them].",
        "Ada lost Ada's keys. I saw the keys.",
    ),
    ("[1 A boy/NN] ran. [1 He] fell. I am [1 Tom/NNP].", "A boy ran. Tom fell. I am Tom."),
    ("[1 Mr/NNP Li/NNP], [1 Mrs/NNP Li/NNP]. [1 She] ran.", "Mr Li, Mrs Li. Mrs Li ran."),
    ("[1:organization The club/NN] cut [1 their] fees.", "The club cut the club's fees."),
    (
        "[1 Ada/NNP] and [2 Tom/NNP/conj-2] sold [1 their] car.",
        "Ada and Tom sold Ada and Tom's car.",
    ),
    (
        "[1 A yurt/NN] is/VB/cop+2 [1 a tent/NN]. [1 It] folds.",
        "A yurt is a tent. The yurt folds.",
    ),
    (
        "[1:abstract The snag/NN] is/VB/cop+2 [1:person the cook/NN]. [1 She] sulks.",
        "The snag is the cook. The cook sulks.",
    ),
    ("[1 Ada/NNP] ran `x`. [1 She] ran `y`.", "Ada ran `x`. Ada ran `y`."),
    (
        "[1 *Ada/NNP and Tom/NNP/conj] left. [1 They] ran.",
        "Ada and Tom left. Ada and Tom ran.",
    ),
]

UNCHANGED = [
    "[1 He] sold [1 his] house.",
    "[1 Tom/NNP] hurt [1 himself].",
    "[1 Tom/NNP] said: [1 I] am here, with [1 my] dog.",
    "[1 Every child/NN] lost [1 her] hat.",
    "[1 The team/NN] won. [1 They] are glad.",
    "[1 The keys/NNS] fell. [1 It] is sad.",
    "[1 Tom/NNP] has [1 his] own room.",
    "[1 The sky/NN] darkened. [1 It/PRP/expl] rained.",
    "[1 Sales/NN] called [1 IT/NNP].",
    "[1 Tom/NNP] left. [1.3 He] ran. [1 He] fell.",
    "[1 It] fell. Then I saw [1 the vase/NN].",
    "[1 Acme/NNP] grew. [1 The firm/NN] hired.",
    "[1 Mr/NNP] and Mrs Li came. [1 He] is tall.",
    "[1 Lots/NNS] of jokes fail. [1 They] bore.",
    "[1 The owner/NN] signs [1 his] or [1 her] name.",
    "[1 The owner/NN] came. [1 He]/[1 she] signs, and s/[1 he] pays.",
    "[1 *Ada/NNP or/CC Tom/NNP/conj] left. [1 They] ran.",
    "[1 The red/JJ one/NN] fell. [1 It] broke.",
    "Type `[1 Ada/NNP]` here. [1 She] left.",
    "[1 Tom/NNP] is no [1 he]-man.",
    "[1 Tom/NNP] knows that [1 he] who waits wins.",
    "[1 A list/NN] is long. Print `[1 it]`.\n```\nfor x in [1 it]: pass\n```",
    "[1 Tom/NNP] met Ann. [1.1 He] smiled. [1 Tom/NNP] said that [1 their] car broke.",
]


@pytest.mark.parametrize(("markup", "expected"), CHANGED)
def test_pronouns_become_names(markup, expected):
    assert marked(markup).resolved_text == expected


@pytest.mark.parametrize("markup", UNCHANGED)
def test_what_could_do_harm_is_left_alone(markup):
    result = marked(markup)
    assert result.rewrite() == (result.text, [])


@pytest.mark.parametrize(("markup", "expected"), CHANGED)
def test_the_edits_make_the_new_text(markup, expected):
    result = marked(markup)
    text = result.text
    for edit in reversed(result.rewrite().edits):
        assert result.text[edit.start_char : edit.end_char] == edit.original
        text = text[: edit.start_char] + edit.replacement + text[edit.end_char :]
    assert text == expected


def test_confidences_multiply_from_a_noun_on_to_the_name():
    result = marked("[1 Tom/NNP] left. [1.875 The boy/NN] ran. [1.9375 He] fell. [1 He] wept.")
    edits = result.rewrite().edits
    assert [(edit.replacement, edit.confidence) for edit in edits] == [("Tom", 0.875 * 0.9375)] * 2


def test_an_unsure_name_gives_way_to_the_noun_at_any_threshold():
    result = marked("[1 Tom/NNP] left. [1.5 A boy/NN] ran. [1 He] fell.")
    for threshold in 0, 0.8, 1:
        assert result.rewrite(threshold=threshold).text == "Tom left. A boy ran. The boy fell."


def test_the_threshold_applies_to_the_weakest_link_back_to_a_noun():
    result = marked("[1 Tom/NNP] left. [1.75 He] ran. [1.875 He] fell.")
    assert [edit.confidence for edit in result.rewrite(threshold=0.75).edits] == [0.75, 0.75]
    assert result.rewrite(threshold=0.8).edits == []


@pytest.mark.parametrize("threshold", [-0.1, 50, float("nan"), "0.5"])
def test_a_threshold_out_of_range_is_refused(threshold):
    with pytest.raises(UsageError, match="from 0 to 1"):
        marked("[1 Tom/NNP] left.").rewrite(threshold=threshold)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("[1 Acme/NNP] grew. [1 The firm/NN] hired.", "Acme grew. Acme hired."),
        ("[1 Acme/NNP] grew. [1 The *firm/NN's/POS] staff.", "Acme grew. Acme's staff."),
        ("[1 Acme/NNP], [1 the firm/NN/appos], grew.", "Acme, the firm, grew."),
        ("[1 Acme/NNP] and [1 the [2 Ohio/NNP] firm/NN].", "Acme and the Ohio firm."),
    ],
)
def test_definite_nouns_are_replaced_on_request(markup, expected):
    assert marked(markup).rewrite(nouns=True).text == expected


@pytest.mark.parametrize(
    ("markup", "name"),
    [
        ("[1 *Ada/NNP Li/NNP (born in 1815/CD] [1 she]", "Ada Li"),
        ("[1 the *Bank/NNP of England/NNP, founded in 1694/CD] [1 it]", "the Bank of England"),
        ("[1 the “ smart/JJ ” speaker/NN] [1 it]", "the speaker"),
        ("[1 the *man/NN who came in] [1 he]", "the man"),
        ("[1 a writer/NN] [1 she] [1 Ada/NNP]", "Ada"),
        ("[1 *Ada/NNP Li/NNP] [1 Bo/NNP] [1 Li/NNP] [1 Li/NNP]", "Ada Li"),
        ("[1 *Ada/NNP's/POS] [1 she]", "Ada"),
        ("[1 *Jean/NNP-Luc/NNP] [1 he]", "Jean-Luc"),
        ("[1 the ( old ) United/JJ/amod States/NNP] [1 it]", "United States"),
        ("[1 She] [1 her]", "She"),
        ("[1 Chief/JJ executive/NN *Ada/NNP Li/NNP] [1 she]", "Ada Li"),
        ("[1 Former/JJ Irish/JJ President/NNP *Ada/NNP Li/NNP] [1 she]", "Ada Li"),
        ("[1 Ada/NNP/compound+1] Li/NNP [1 she]", "Ada Li"),
        ("[1 Singer/NNP Ada/NNP Li/NNP] [1 she]", "Ada Li"),
        ("[1 the brave/JJ Captain/NNP Li/NNP] [1 she]", "Captain Li"),
        ("[1 The late/JJ Mr/NNP Otto/NNP van/NNP Dam/NNP] [1 he]", "Mr Otto van Dam"),
        ("[1 the White/NNP Knight/NNP] [1 he]", "the White Knight"),
        ("[1 the toy/NN maker/NN Acme/NNP] [1 it]", "Acme"),
        ("[1 her *son/NN, Tom/NNP/appos] [1 he]", "Tom"),
        ("[1 ADA/NNP] [1 Ada/NNP] [1 ADA/NNP]", "Ada"),
        ("[1 #/NN Ada/NNP Li/NNP]", "Ada Li"),
        ("[1 \\*/NN\\*/NN *Ada/NNP Li/NNP\\*/NNP\\*/NNP]", "Ada Li"),
        ("[1 Owner/NNP: Ada/NNP]", "Ada"),
        ("# [1 Staff/NNP\nAda/NNP]", "Ada"),
        ("[1 *Ada/NNP\n\nCareer/NNP]", "Ada"),
        ("[1 post/JJ-Roman/NNP Britain/NNP]", "post-Roman Britain"),
        ("[1 *Dogs/NNS that bite]", "the dogs"),
        ("[1 Welsh/JJ farmers/NNS]", "Welsh farmers"),
        ("[1 McAdam/NN roads/NNS]", "McAdam roads"),
        ("[1 Tudor/JJ houses/NNS] in Tudor/JJ towns/NNS", "Tudor houses"),
        ("[1:organization Lemon/NN]", "Lemon"),
        ("[1 Both *Ada/NNP and Tom/NNP/conj]", "Ada and Tom"),
    ],
)
def test_names_are_short_and_balanced(markup, name):
    assert marked(f"{markup} [1 it]").clusters[0].name == name
