import numpy as np
import pytest

from corefx import AInfResolver, AssociationTable
from corefx._core.knowledge.semantics import Animacy, SemanticClass, Usage
from corefx._core.text.categories import Gender
from corefx.features.attributes import BUILT_IN, describe
from corefx.knowledge.keys import find_rows
from corefx.knowledge.semantics import STEPS_PER_BIT
from corefx.mining.observations import joined, words_of
from tests.knowledge.semantics import knowledge, pairs_of
from tests.resolvers.parsed import FILLER, clause, parsed

pytestmark = pytest.mark.kernel
SHIPPED = AssociationTable.shipped().words


def named(first, last):
    """A sentence whose only mention is a name of two words."""
    return f"{first}/ADJ/compound/2 {last}/PROPN/nsubj/3/0 left/VERB/root/0"


def the(noun, rest=""):
    return f"The/DET/det/2 {noun}/NOUN/nsubj/3/0 paid/VERB/root/0 {rest}"


@pytest.mark.parametrize("noun", ["violinist", "spoon", "printer", "crew"])
def test_classes_are_the_softmax_of_the_weights(noun):
    semantics = SHIPPED.semantics
    usages = (Usage.AS_NOUN, noun), (Usage.AS_VERB_OF_SUBJECT, "left")
    rows = [find_rows(semantics.keys, joined(usage, words_of(word)))[0] for usage, word in usages]
    odds = 2 ** (semantics.weights[rows].sum(axis=0)[list(SemanticClass)] / STEPS_PER_BIT)
    mentions = describe(parsed(clause(noun)), SHIPPED)
    roots = mentions.rows[0, BUILT_IN["class_vector"].offset :][list(SemanticClass)]
    assert roots == pytest.approx(127 * np.sqrt(odds / odds.sum()), abs=1)
    assert mentions["semantic_class"][0] == 1 + odds.argmax()


def test_trades_are_people_of_no_gender_and_tools_are_things():
    nouns = "carpenter", "librarian", "violinist", "window", "invoice", "dog"
    mentions = describe(parsed(*map(clause, nouns)), SHIPPED)
    assert mentions["animacy"].tolist() == [Animacy.ANIMATE] * 3 + [Animacy.INANIMATE] * 2 + [0]
    assert not mentions["likely_gender"].any()
    assert (mentions["he_level"] == mentions["she_level"]).all()


def test_only_a_clear_given_name_has_a_gender():
    names = "Olga", "Fatima", "Dmitri", "Robin", "Johnson", "Xqzel"
    mentions = describe(parsed(*map(clause, names)), SHIPPED)
    assert mentions["name_gender"].tolist() == [Gender.FEMALE] * 2 + [Gender.MALE, 0, 0, 0]
    assert mentions["animacy"][-1] == 0


def test_the_shipped_nicknames_go_one_way():
    known = SHIPPED.semantics.nicknames
    assert np.isin(pairs_of("bob robert", "liz elizabeth"), known).all()
    assert not np.isin(pairs_of("robert bob", "bob william")[1:], known).any()


def test_a_rare_compound_is_what_its_last_part_is():
    words = knowledge({"keeper": (SemanticClass.HUMAN, (0, 0, 0))})
    mentions = describe(parsed(clause("mothkeeper"), clause("mothkeep")), words)
    assert mentions["semantic_class"].tolist() == [SemanticClass.HUMAN, 0]


@pytest.mark.parametrize(
    ("sentences", "described"),
    [
        ([named("Orvex", "Industries"), clause("Olga"), the("company")], 1),
        ([clause("Olga"), clause("Norway"), the("country")], 2),
        ([clause("Norway"), the("sculptor")], 0),
        ([clause("Norway"), *[FILLER] * 3, the("country")], 0),
        ([clause("Norway"), the("country"), the("country")], 0),
        ([clause("Norway"), the("country", "Norway/PROPN/obj/3")], 0),
        ([clause("Olga"), the("sculptor", "her/PRON/obj/3")], 0),
    ],
)
def test_a_description_finds_the_name_that_it_fits(sentences, described):
    document = parsed(*sentences)
    assert describe(document, SHIPPED)["surely_described"][-1] == described
    assert not describe(document, AssociationTable.empty().words)["described"].any()


def test_ainf_uses_descriptions_and_animacy():
    document = parsed(
        clause("Norway"), the("country"), clause("carpenter"), clause("hammer"), clause("she")
    )
    assert AInfResolver().predict(document).labels.tolist() == [0, 0, 1, 2, 1]
