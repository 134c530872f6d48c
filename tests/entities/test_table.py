"""The entity table, on parses that are written out, so that no model is involved."""

from itertools import permutations

import numpy as np
import pytest

from corefx.entities.table import entity_table
from corefx.features.attributes import describe
from corefx.features.declared.identity import CANNOT_LINK, ONE_VALUE
from corefx.knowledge.table import as_table
from tests.features.nonsense import nonsense
from tests.resolvers.parsed import parsed

pytestmark = pytest.mark.kernel


def table(*sentences):
    return describe(parsed(*sentences), None, entity_table())


def names(*written):
    """Each name is the whole of a sentence and of a mention."""
    sentences = []
    for name in written:
        first, *others = name.split()
        sentences.append(
            " ".join([f"{first}/PROPN/root/0", *(f"{w}/PROPN/flat/1" for w in others)])
        )
    document = parsed(*sentences)
    starts = document.sentence_starts
    spans = document.mentions.build(starts[:-1], starts[1:], head=starts[:-1])
    return describe(document.replace(mentions=spans), None, entity_table())


def may_corefer(mentions, first=0, second=1):
    one, other = (set(mentions.bag("full_names")[index]) - {0} for index in (first, second))
    values = ({*mentions[name][[first, second]]} - {0} for name in ONE_VALUE)
    return bool(one & other) and all(len(known) < 2 for known in values)


@pytest.mark.parametrize(
    "written",
    [
        ("Ingrid Solheim", "Solheim"),
        ("Ingrid Solheim", "Dr. Solheim"),
        ("Ingrid Marie Solheim", "Ingrid M. Solheim"),
        ("Ingrid Solheim", "I. Solheim"),
        ("Takeda Haruki", "Haruki Takeda"),
        ("Theodore Quill", "Teddy Quill"),
        ("Bartholomew Quill", "Bart"),
        ("Quill Optics Ltd.", "Quill Optics"),
        ("Rural Housing Trust", "RHT"),
        ("Tide Watch", "TideWatch"),
        ("Анна Каренина", "Карениной"),
    ],
)
def test_forms_of_one_name_may_corefer_in_either_order(written):
    assert all(may_corefer(names(*order)) for order in permutations(written))


@pytest.mark.parametrize(
    "written",
    [
        ("Ingrid", "Solveig"),
        ("Ingrid Solheim", "Nils Solheim"),
        ("Ingrid Solheim", "Ingrid Moen"),
        ("Ingrid Solheim", "N. Solheim"),
        ("Mr. Solheim", "Mrs. Solheim"),
        ("Miss Solheim", "Mrs. Solheim"),
        ("Nils Solheim Jr.", "Nils Solheim Sr."),
        ("Olav III", "Olav IV"),
        ("Gate 12", "Gate 21"),
        ("Rural Housing Trust", "RHS"),
        ("Rural Housing Trust", "HRT"),
        ("North Uist", "Uist"),
    ],
)
def test_incompatible_names_may_not(written):
    assert not any(may_corefer(names(*order)) for order in permutations(written))


@pytest.mark.parametrize("tag", ["ADJ", "NOUN", "VERB"])
def test_an_opening_title_counts_whatever_its_tag(tag):
    mentions = table(f"Miss/{tag}/dep/2 Moen/PROPN/root/0/0", "Mr./PROPN/dep/2 Moen/PROPN/root/0/1")
    assert not may_corefer(mentions)


def test_a_surname_may_be_either_of_two_people_who_cannot_be_each_other():
    mentions = names("Ingrid Solheim", "Nils Solheim", "Solheim")
    assert may_corefer(mentions, 0, 2) and may_corefer(mentions, 1, 2)
    assert not may_corefer(mentions, 0, 1) and mentions["full_name"][2] == 0


@pytest.mark.parametrize(("between", "is_alias"), [("née/VERB", True), ("and/CCONJ", False)])
def test_only_a_stated_alias_joins_two_names(between, is_alias):
    mentions = table(f"Moen/PROPN/root/0/0 ,/PUNCT/punct/3 {between}/acl/1 Aas/PROPN/xcomp/3/0")
    assert may_corefer(mentions) == is_alias


def apart(mentions):
    ordinals = np.array([mentions[name] for name in CANNOT_LINK]).T
    return {tuple(sorted((k, n - 1))) for k, row in enumerate(ordinals.tolist()) for n in row if n}


@pytest.mark.parametrize(
    ("sentence", "pairs"),
    [
        ("Nils/PROPN/nsubj/2/0 woke/VERB/root/0 him/PRON/obj/2/1", {(0, 1)}),
        ("Nils/PROPN/nsubj/2/0 woke/VERB/root/0 himself/PRON/obj/2/0", set()),
        ("Nils/PROPN/nsubj/2/0 sat/VERB/root/0 beside/ADP/case/4 him/PRON/obl/2/0", set()),
        ("Nils/PROPN/nsubj/2/0 wrote/VERB/root/0 to/ADP/case/4 him/PRON/obl/2/1", {(0, 1)}),
        (
            "Nils/PROPN/nsubj/2/0 rose/VERB/root/0 and/CCONJ/cc/4 fed/VERB/conj/2 him/PRON/obj/4/1",
            {(0, 1)},
        ),
        (
            "Nils/PROPN/nsubj/2/0 told/VERB/root/0 Olav/PROPN/obj/2/1 to/PART/mark/5 "
            "call/VERB/xcomp/2 him/PRON/obj/5/0",
            {(0, 1), (1, 2)},
        ),
        ("Nils/PROPN/nsubj/2/0 become/VERB/root/0 mayor/NOUN/obj/2/0", set()),
        *(
            (f"Nils/PROPN/nsubj/2/0 {verb}/VERB/root/0 nurses/NOUN/obj/2/1", {(0, 1)})
            for verb in ("call", "name", "like", "serve", "make", "include")
        ),
        ("Nils/PROPN/nsubj/2/0 remain/VERB/root/0 for/ADP/case/4 guests/NOUN/obl/2/1", {(0, 1)}),
        ("Nils/PROPN/nsubj/2/0 ran/VERB/root/0 into/ADP/case/4 Olav/PROPN/obl/2/1", {(0, 1)}),
        ("Nils/PROPN/nsubj/4/0 be/AUX/cop/4 with/ADP/case/4 Olav/PROPN/root/0/1", {(0, 1)}),
        ("Nils/PROPN/nsubj/3/0 be/AUX/cop/3 mayor/NOUN/root/0/0", set()),
    ],
)
def test_arguments_of_one_verb_are_kept_apart(sentence, pairs):
    assert apart(table(sentence)) == pairs


@pytest.mark.parametrize(("verb", "binder"), [("tell", 1), ("promise", 0)])
def test_a_reflexive_is_bound_by_the_controller(verb, binder):
    mentions = table(
        f"Nils/PROPN/nsubj/2/0 {verb}/VERB/root/0 Olav/PROPN/obj/2/1 to/PART/mark/5 "
        "wash/VERB/xcomp/2 himself/PRON/obj/5/1"
    )
    assert mentions["binder_at"][2] == mentions["head_at"][binder]


@pytest.mark.parametrize(
    ("first", "second", "differ"),
    [("upper", "lower", True), ("upper", "top", False), ("upper", "red", False)],
)
def test_contrasting_modifiers_keep_two_things_apart(first, second, differ):
    decks = (f"the/DET/det/3 {word}/ADJ/amod/3 deck/NOUN/root/0/0" for word in (first, second))
    assert bool(apart(table(*decks))) == differ


@pytest.mark.parametrize(("verb", "is_dummy"), [("snow", True), ("melt", False)])
def test_the_it_of_weather_refers_to_nothing(verb, is_dummy):
    assert table(f"it/PRON/nsubj/2/0 {verb}/VERB/root/0")["is_dummy"][0] == is_dummy


@pytest.mark.parametrize("seed", range(40))
def test_whatever_the_parse_a_mention_is_kept_apart_only_from_others_that_exist(seed):
    words = as_table(None).words if seed % 2 else None
    mentions = describe(nonsense(seed), words, entity_table())
    assert all(0 <= first < second < len(mentions) for first, second in apart(mentions))
