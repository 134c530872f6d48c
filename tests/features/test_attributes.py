import pytest

from corefx._core.text.categories import Form, Gender, Kind, Number, Part, Referent, Role
from corefx.document.document import STARTS_PARAGRAPH
from corefx.features.attributes import describe
from tests.resolvers.parsed import clause, parsed

pytestmark = pytest.mark.kernel


def quote(*words, marks='""'):
    inside = " ".join(f"{word}/PRON/dep/0/0" for word in words)
    return f"{marks[0]}/PUNCT/punct/0 {inside} {marks[1]}/PUNCT/punct/0"


def saying(document):
    is_verb = document.upos == document.lexicon.find("VERB")
    return document.replace(lemma=document.lexicon.add_all(["say"]) * is_verb)


def test_referents_and_parts_are_numbered_as_in_the_kernel():
    mentions = describe(
        parsed(
            "king/NOUN/nsubj/0/0 queen/NOUN/obj/1/1 Zork/PROPN/vocative/1/2 van/NOUN/obl/1/3",
            "I/PRON/nsubj/0/4 you/PRON/obj/1/5 we/PRON/obl/1/6 she/PRON/obl/1/7",
        )
    )
    assert [Referent(value).name for value in mentions["referent"][:4]] == [
        *("MAN", "WOMAN", "UNKNOWN_NAME", "THING")
    ]
    assert [Part(value).name for value in mentions["part"][2:]] == [
        *("ADDRESSED", "NO_PART", "SPEAKER", "LISTENER", "SPEAKERS", "THIRD_PERSON")
    ]


def test_forms_kinds_numbers_genders_and_roles():
    mentions = describe(
        parsed(
            "The/DET/det/2 queen/NOUN/nsubj/3/0 gave/VERB/root/0/1 Ada/PROPN/obj/3/2 "
            "cats/NOUN/obl/3/3",
            "They/PRON/nsubj/2/3 saw/VERB/root/0 himself/PRON/obj/2/4 a/DET/det/5 hat/NOUN/obl/2/5",
        )
    )
    forms = Form.DEFINITE, Form.CLAUSE, Form.NAME, Form.BARE, Form.THEY, Form.HE, Form.INDEFINITE
    assert sorted(mentions["form"]) == sorted(forms)
    of_form = {form: index for index, form in enumerate(mentions["form"].tolist())}

    def facts(form, *names):
        return [mentions[name][of_form[form]] for name in names]

    assert facts(Form.DEFINITE, "kind", "gender", "role") == [
        Kind.NOUN_KIND,
        Gender.FEMALE,
        Role.SUBJECT,
    ]
    assert facts(Form.BARE, "number", "role") == [Number.PLURAL, Role.OBLIQUE]
    assert facts(Form.NAME, "kind", "number", "role") == [
        Kind.NAME_KIND,
        Number.SINGULAR,
        Role.OBJECT,
    ]
    assert facts(Form.HE, "kind", "gender", "is_reflexive") == [Kind.PRONOUN_KIND, Gender.MALE, 1]


def test_an_acronym_matches_initials():
    document = parsed("United/ADJ/amod/2 Nations/PROPN/root/0/0", "U.N./PROPN/root/0/0")
    mentions = describe(document)
    assert mentions["initials"][0] == mentions["acronym"][1] != 0


def test_you_is_the_other_speaker():
    document = parsed(*["I/PRON/nsubj/0/0 you/PRON/obj/0/0"] * 2)
    speaker = document.lexicon.add_all(["Ada", "Ada", "Tom", "Tom"])
    ada, tom, tom_again, ada_again = describe(document.replace(speaker=speaker))["participant"]
    assert ada == ada_again != tom == tom_again


@pytest.mark.parametrize("marks", ['""', "“”", "‘’", "«»"])
def test_quotations_are_attributed_and_answer_each_other(marks):
    first = quote("I", marks=marks) + " said/VERB/root/0 Ada/PROPN/nsubj/4/0"
    pause = " ".join(["and/CCONJ/cc/0"] * 13)
    document = parsed(first, pause, quote("I", "you", marks=marks), clause("she"))
    mentions = describe(saying(document))
    assert mentions["is_quoted"].tolist() == [1, 0, 1, 1, 0]
    assert mentions["exchange"].tolist() == [1, 1, 2, 2, 2]
    assert mentions["reporter_at"][0] == mentions["head_at"][1]
    ada, _, answerer, answered, _ = mentions["participant"]
    assert ada == answered != answerer


def test_a_quotation_goes_on_after_its_report():
    report = " said/VERB/root/0 she/PRON/obj/4/0 ,/PUNCT/punct/4 "
    mentions = describe(saying(parsed(quote("I") + report + quote("I"))))
    assert mentions["sure_gender"].tolist() == [Gender.FEMALE] * 3
    assert mentions["reporter_at"][[0, 2]].tolist() == [mentions["head_at"][1]] * 2
    assert mentions["side"][0] == mentions["side"][2] != 0


def test_the_subject_before_a_quotation_is_its_actor():
    mentions = describe(parsed(clause("Ada"), quote("I")))
    assert mentions["actor_at"].tolist() == [0, mentions["head_at"][0]]


def test_a_possessed_noun_knows_its_owners_key():
    mentions = describe(parsed("hat/NOUN/root/0/0"))
    assert mentions["owner_key"].tolist() == [0]
    mentions = describe(parsed("her/DET/nmod:poss/2/0 hat/NOUN/root/0/1"))
    hat = int(mentions["head"].argmax())
    assert mentions["owner_key"][hat] == mentions["key"][1 - hat] != 0


def test_an_unclosed_quotation_ends_with_its_paragraph():
    document = parsed("“/PUNCT/punct/0 I/PRON/root/0/0", clause("she"))
    assert describe(document)["is_quoted"].tolist() == [1, 1]
    flags = document.flags.copy()
    flags[2] = STARTS_PARAGRAPH
    assert describe(document.replace(flags=flags, text="“I\n\nshe left"))["is_quoted"].tolist() == [
        1,
        0,
    ]
    # An annotator's paragraphs are labels.
    assert describe(document.replace(flags=flags))["is_quoted"].tolist() == [1, 1]
