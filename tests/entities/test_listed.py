"""The user's entities: where their names are found, and that every resolver obeys them."""

import json
import pickle
import random
import unicodedata
from pathlib import Path

import numpy as np
import pytest

import corefx
from corefx.entities.listed import compiled

pytestmark = pytest.mark.kernel
MODELS = Path(__file__).parents[1] / "models"
INGRID = {"name": "Ingrid Solheim", "aliases": ["Inga", "the Kestrel"], "gender": "female"}


def named(text, entities, model=None, **options):
    """The words of the mentions of each listed entity."""
    result = (model or corefx.load()).resolve(text, entities=entities, **options)
    clusters = result.get_clusters(singletons=True)
    return {entity.name: clusters[number] for number, entity in result._table.listed.items()}


def test_aliases_join_and_the_cluster_takes_what_was_given():
    text = "Inga crossed the yard. The Kestrel had been seen, and she knew it."
    result = corefx.load().resolve(text, entities=[INGRID | {"type": "spy"}])
    cluster = result.clusters[0]
    assert [each.text for each in cluster] == ["Inga", "The Kestrel", "she"]
    assert (cluster.name, cluster.gender, cluster.type) == ("Ingrid Solheim", "female", "spy")
    assert cluster.aliases[0] == "Inga" and "Ingrid Solheim knew" in result.resolved_text
    assert pickle.loads(pickle.dumps(result)).clusters[0].name == "Ingrid Solheim"
    assert json.loads(json.dumps(result.to_dict()))["entities"][0]["name"] == "Ingrid Solheim"


@pytest.mark.parametrize(
    ("text", "name", "found"),
    [
        ("May I come in? You may.", "May", None),
        ("May left early. We may follow May.", "May", ["May", "May"]),
        ("Will you stay? I will ask Will.", "Will", ["Will"]),
        ("Tell us about the US.", "US", ["the US"]),
        ("A rose grew by the gate.", "Rose", None),
        ("We thanked Mrs. Moen.", "Moen", None),
        ("We thanked Hugh Moen.", "Moen", None),
        ("We thanked Mr Moen and MR. MOEN.", "Mr. Moen", ["Mr Moen", "MR. MOEN"]),
        ("We read J.K. Moen today.", "J. K. Moen", ["J.K. Moen"]),
        ("We met Nils\nO’Hara.", "Nils O'Hara", ["Nils\nO’Hara"]),
        ("We met Zoë.", unicodedata.normalize("NFD", "Zoë"), ["Zoë"]),
        ("We bought shares in AT&T today.", "AT&T", ["AT&T"]),
        ("We met Hugh and Colin.", "Hugh", ["Hugh"]),
        ("We saw Hugh. Moen was out.", "Hugh Moen", None),
        ("The dose of aspirin was low.", "aspirin", ["aspirin"]),
        ("We read JK Moen today.", "J. K. Moen", ["JK Moen"]),
        ("We toured the U.S.A. today.", "USA", ["U.S.A."]),
        ("Am I a fool?", "IA", None),
        ("We saw Don't Wait Up.", "Don't Wait Up", ["Don't Wait Up"]),
        ("Hugh\n\nMoen was out.", "Hugh Moen", None),
        ("We met Anne-Marie.", "Marie", None),
        ("May was born in May. We met on 3 May 1990.", "May", ["May"]),
    ],
)
def test_only_a_use_as_that_name_counts(text, name, found):
    assert named(text, [{"name": name}]).get(name) == found


def test_a_listed_gender_steers_the_pronouns():
    text = "Robin met Ashby at the gate. She waved."
    for woman, man in (("Robin", "Ashby"), ("Ashby", "Robin")):
        cast = [{"name": woman, "gender": "female"}, {"name": man, "gender": "M"}]
        assert named(text, cast) == {woman: [woman, "She"], man: [man]}


def test_a_shared_alias_is_settled_at_each_use():
    pause = " The rain went on all night, and the roads were soon under water." * 20
    text = f"Hugh came in. The Boss sat down.{pause} Colin came in. The Boss stood up."
    cast = [{"name": name, "aliases": ["the Boss"]} for name in ("Hugh", "Colin", "Nils")]
    assert named(text, cast) == {"Hugh": ["Hugh", "The Boss"], "Colin": ["Colin", "The Boss"]}
    assert named("The Boss sat down.", cast) == {}


@pytest.mark.parametrize("n_bearers", [3, 10, 200])
@pytest.mark.parametrize("resolver", [None, corefx.HeadMatchResolver()], ids=str)
def test_an_alias_of_many_goes_to_each_in_turn(n_bearers, resolver):
    names = [f"Hugh Mo{a}{b}n" for a in "bcdfgklmprstvz" for b in "aeioubcdfgklmpr"][:n_bearers]
    text = " ".join(f"{name} came in. The Boss sat down." + " It rained." * 60 for name in names)
    cast = [{"name": name, "aliases": ["the Boss"]} for name in names]
    found = named(text, cast, resolver and corefx.Pipeline(resolver))
    assert [found[name].count("The Boss") for name in names] == [1] * n_bearers


def test_a_name_that_is_anothers_alias_can_still_be_its_owners():
    cast = [{"name": "Paris Moen", "aliases": ["Paris"]}, {"name": "Paris", "type": "place"}]
    assert named("We saw Paris.", cast) == {"Paris": ["Paris"]}
    found = named("Paris Moen lives in Paris. Paris sings.", cast)
    assert found == {"Paris Moen": ["Paris Moen", "Paris"], "Paris": ["Paris"]}


def test_a_listed_short_name_takes_no_namesake_along():
    cast = [{"name": "William Moen", "aliases": ["Moen", "Billy"]}]
    text = "We saw Moen. Ruth Moen waved. Later Bill Moen left."
    assert named(text, cast) == {"William Moen": ["Moen", "Bill Moen"]}
    assert named("Billy sang. Later Billy Dahl danced.", cast) == {"William Moen": ["Billy"]}


def test_a_listed_thing_is_it():
    found = named("Acme hired Tom. He likes it.", [{"name": "Acme", "type": "firm"}])
    assert found == {"Acme": ["Acme", "it"]}


def test_given_mentions_are_never_added_to():
    found = named("Inga met Inga and Inga.", [INGRID], mentions=[(0, 4), (18, 22)])
    assert found == {"Ingrid Solheim": ["Inga", "Inga"]}


CAST = [
    {"name": "Hugh Moen", "aliases": ["Hugh", "Kestrel"]},
    {"name": "Moen"},
    {"name": "Ingrid", "aliases": ["Solveig"], "gender": "female"},
    {"name": "Quill Optics", "aliases": ["Lensworks"], "type": "organization"},
]
OWNER = {name: each["name"] for each in CAST for name in (each["name"], *each.get("aliases", ()))}
PATTERNS = ("We saw {}.", "He knew that {} was late.", "She wrote to {} about it.", "It was {}.")


@pytest.mark.parametrize("path", [None, *sorted(MODELS.glob("version-2/*.model"))], ids=str)
def test_every_resolver_obeys(path):
    if path and path.stem == "spanish":
        path = MODELS / "version-1" / "samplerank-default.model"
    model, rng = corefx.load(path), random.Random(0)
    if path:
        model = corefx.Pipeline(model.resolver)
    names = [[rng.choice(list(OWNER)) for _ in range(12)] for _ in range(6)]
    texts = [" ".join(rng.choice(PATTERNS).format(name) for name in each) for each in names]
    for used, result in zip(names, model.pipe(texts, entities=CAST), strict=True):
        labels, links = result.document.mentions.entity, result._table.prediction.antecedent
        found = [(each.text, labels[n]) for n, each in enumerate(result.mentions)]
        found = [(text, label) for text, label in found if text in OWNER]
        assert [text for text, _ in found if text != "Moen"] == [n for n in used if n != "Moen"]
        assert all(result._table.name_of(label) == OWNER[text] for text, label in found)
        assert len(result._table.listed) == len({OWNER[name] for name in used})
        is_first = np.isin(np.arange(len(labels)), np.unique(labels, return_index=True)[1])
        assert ((links < 0) == is_first).all() and (np.diff(labels[is_first]) == 1).all()
        assert (labels[links] == labels)[~is_first].all() and (links < np.arange(len(links))).all()


def test_an_equal_list_is_compiled_once_and_a_changed_one_again():
    cast = [{"name": "Hugh", "aliases": ["Kestrel"]}]
    first = compiled(cast)
    assert compiled(json.loads(json.dumps(cast))) is first
    cast[0]["aliases"].append("Merlin")
    assert named("We saw Merlin.", cast) == {"Hugh": ["Merlin"]}


def test_a_compiled_list_pickles_and_any_iterable_serves():
    known = pickle.loads(pickle.dumps(corefx.EntityList(iter([INGRID]))))
    results = corefx.load().pipe(["We met Inga. She ran."] * 3, entities=known, jobs=2)
    assert [each.clusters[0].name for each in results] == ["Ingrid Solheim"] * 3
    assert named("We met Inga.", []) == named("", [INGRID]) == {}


@pytest.mark.parametrize(
    ("entities", "cause"),
    [
        (INGRID, "must be a list of dicts, not a dict"),
        (["Ingrid"], "entity 1: an entity is a dict"),
        ([INGRID, {"aliases": ["Inga"]}], "entity 2: a name must be some text, not None"),
        ([{"name": " "}], "a name must be some text"),
        ([{"name": "..."}], "has no letter"),
        ([{"name": "a" * 1001}], "1,000 characters"),
        ([{"name": "\ud800"}], "not valid Unicode"),
        ([{"name": "Ada", "aliases": "Addy"}], "aliases must be a list"),
        ([{"name": "Ada", "alias": ["Addy"]}], "'alias' is none of the fields"),
        ([{"name": "Ada", "gender": "woman"}], 'gender must be "female", "male" or None'),
        ([{"name": "Ada", "type": 3}], "type must be a word"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(entities, cause):
    with pytest.raises(corefx.UsageError, match=cause):
        corefx.load().resolve("Ada left.", entities=entities)
