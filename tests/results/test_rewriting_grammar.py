"""Links that are sure, but whose names the sentence rules out."""

import pytest

from tests.marked import marked


def replaced(markup):
    return [edit.original for edit in marked(markup).rewrite().edits]


@pytest.mark.parametrize(
    "markup",
    [
        "[1 Ada/NNP/nsubj+1] paid [1 her/PRP/obj-1].",
        "[1 Ada/NNP] came. [1 She/PRP/nsubj+1] paid [1 Ada/NNP/obj-1].",
        "[1 Ada/NNP] came. [1 She/PRP/nsubj+1] paid [1 her/PRP/obj-1].",
        "[1 *Ada/NNP Li/NNP] came. [2 Ada/NNP/nsubj+1] paid [1 her/PRP/obj-1].",
        "[1 *Ada/NNP and Tom/NNP/conj] came. [2 Tom/NNP/nsubj+1] paid [1 them/PRP/obj-1].",
        "[1 Ada/NNP/nsubj+1] spoke to [1 her/PRP/obl-2].",
        "[1 Ada/NNP/nsubj+1] came and paid/VB/conj-2 [1 her/PRP/obj-1].",
        "[1 Ada/NNP/nsubj+1] tried to pay/VB/xcomp-2 [1 her/PRP/obj-1].",
        "Tom/NNP/nsubj+1 told [1 Ada/NNP/obj-1] to pay/VB/xcomp-3 [1 her/PRP/obj-1].",
        "[1 The shed/NN] facing/VB/acl-1 [1 it/PRP/obj-1] fell.",
        "[1 The *box/NN with a hole/NN] stood. [1 A *box/NN in [1 it/PRP/nmod-2]] fell.",
        "[1 Ada/NNP] and [1 she/PRP/conj-2] left.",
        "[1 Ada/NNP] came. [1 She/PRP/nsubj+2] was/VB/cop+1 [1 Ada/NNP].",
    ],
)
def test_a_name_is_not_written_beside_itself(markup):
    assert replaced(markup) == []


@pytest.mark.parametrize(
    "markup",
    [
        "[1 Ada/NNP] came. [2 Eve/NNP/nsubj+1] paid [1 her/PRP/obj-1].",
        "[1 Ada/NNP/nsubj+1] told [2 Tom/NNP/obj-1] to pay/VB/xcomp-3 [1 her/PRP/obj-1].",
        "[1 Ada/NNP] came. [1 She/PRP/nsubj+1] hurt [1 herself/PRP/obj-1].",
        "[1 Ada/NNP/nsubj+1] paid [2 [1 her/PRP$/nmod:poss+1] aunt/NN/obj-2].",
        "[1:person The guests/NNS] came. [1 They/PRP/nsubj+1] laugh.",
        "[1:organization The firm/NN] grew. [1 It/PRP/nsubj+1] may/MD hire.",
        "[1:object The plates/NNS] fell. [1 They/PRP/nsubj+1] break.",
        "[1:place Paris/NNP] came. [1 She] sang.",
        "[1:animal The mare/NN] came. [1 She] neighed.",
    ],
)
def test_a_name_that_fits_is_written(markup):
    assert len(replaced(markup)) == 1


@pytest.mark.parametrize(
    "markup",
    [
        "[1:object The plates/NNS] came. [1 They/PRP/nsubj+1] laugh.",
        "[1:object The plates/NNS] came. [1 They/PRP/nsubj+1] stop and laugh/VB/conj-2.",
        "[1:object The kettle/NN] boiled. [1 She] left.",
        "[1:person The cook/NN] left. [1 It] was burnt/VBN.",
        "[1 The king/NN] left. [1 She] wept.",
        "[1 Mrs/NNP Li/NNP] left. [1 He] wept.",
        "[1:person Ada/NNP] left. I saw [1 them].",
        "[1 The boys/NNS] left. [1 He] wept.",
    ],
)
def test_a_name_of_the_wrong_kind_is_not_written(markup):
    assert replaced(markup) == []


@pytest.mark.parametrize(
    "clause",
    [
        "IT was almost/RB noon/NN",
        "IT is ten/CD past/IN six/CD",
        "IT was a cold/JJ morning/NN",
        "IT was too/RB late/RB",
        "IT will/MD snow",
        "IT's one/CD mile/NN to/IN town/NN",
        "IT was Eve/NNP who/PRP rang",
        "IT was in May/NNP that/IN we left",
        "Was IT Eve/NNP",
        "IT is hard/JJ to/IN say",
        "IT is a pity/NN that/IN we left",
        "IT is no/DT use/NN crying",
        "IT is said that/IN we left",
        "IT may/MD seem that/IN we left",
        "IT can/MD take a week/NN",
        "We find IT odd/JJ that/IN you left",
        "We call IT a day/NN",
        "Odd/JJ, is IT?",
    ],
)
def test_a_dummy_it_stays(clause):
    assert replaced(f"[1 The hut/NN] stood. {clause.replace('IT', '[1 it]')}.") == []


@pytest.mark.parametrize(
    "clause",
    [
        "IT was empty/JJ",
        "IT was built to/IN last",
        "IT is a ruin/NN that/IN we love",
        "IT was small/JJ and hard/JJ to/IN heat",
        "IT may/MD seem small/JJ",
        "We find IT",
        "We left IT at/IN noon/NN",
    ],
)
def test_an_it_that_refers_is_replaced(clause):
    assert replaced(f"[1 The hut/NN] stood. {clause.replace('IT', '[1 it]')}.") == ["it"]
