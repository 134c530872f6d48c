"""Who is who: the set-wise model against its twin, and what it makes of texts."""

import json
from functools import cache

import numpy as np
import pytest

import corefx
from corefx._core.engine.search.proposers import SplitMerge
from corefx._core.engine.search.sampler import Walk
from corefx._core.engine.training.samplerank import TrainingWalk
from corefx._core.engine.training.signals import Signal
from corefx._core.entities.characters import NameClusterer
from corefx._core.entities.namesets import FEATURES
from corefx._core.entities.table import EntityTable
from corefx._core.learning.sparse import Gradient
from corefx._core.learning.updates import UpdateRule
from corefx._core.learning.weights import Weights
from corefx.entities import characters
from corefx.entities.table import entity_words
from corefx.features.attributes import describe
from corefx.knowledge.table import as_table
from examples.english_model.characters import train
from examples.english_model.synthetic_casts import Story
from tests.reference import namesets

pytestmark = pytest.mark.kernel
UNSEEN_SEED = 10_000


@cache
def story(seed, n_scenes=12):
    made = Story(UNSEEN_SEED + seed, n_scenes)
    return made, corefx.load().resolve(made.text)


def visit(seed, weights, search):
    """Call `search` on each group of a story's variants, and say how many there were."""
    calls = []
    clusterer = NameClusterer(weights, lambda *group: calls.append(search(*group)) or group[1], 0)
    describe(story(seed)[1].document, as_table(None).words, EntityTable(entity_words(), clusterer))
    return len(calls)


def twin_score(factor, labels, weights):
    named = dict(zip(FEATURES, weights.tolist(), strict=True))
    sets = (np.flatnonzero(labels == label).tolist() for label in set(labels.tolist()))
    census = factor.census()
    return sum(namesets.score(members, *census, named) for members in sets)


def random_weights(seed):
    return np.random.default_rng(seed).normal(0, 1, len(FEATURES)).astype(np.float32)


@pytest.mark.parametrize("seed", range(6))
def test_a_walks_score_equals_the_twins(seed):
    weights = random_weights(seed)

    def check(factor, _):
        walk = Walk(factor, SplitMerge(factor.n_items), seed)
        walk.temperature = 5
        for _ in range(10):
            walk.advance(15, 10)
            assert walk.score == pytest.approx(twin_score(factor, walk.labels(), weights), abs=1e-3)

    assert visit(seed, weights, check)


@pytest.mark.parametrize("seed", range(4))
def test_the_gradient_gives_a_moves_score(seed):
    weights = random_weights(seed)

    def check(factor, greedy):
        rule, gradient = UpdateRule(Weights(weights)), Gradient(len(weights))
        size = factor.n_items
        walk = TrainingWalk(factor, SplitMerge(size), 0, Signal(size), rule, gradient)
        walk.place(greedy)
        for item in range(size):
            delta, _, change = walk.examine([item], walk.partition.labels()[item - 1])
            total = sum(weights[index] * value for index, value in change.items())
            assert delta == -np.inf or delta == pytest.approx(total, abs=1e-3)

    assert visit(seed, weights, check)


def test_the_walk_never_loses_to_greedy_merging_and_sometimes_gains():
    weights, gains = characters.shipped_weights(), []

    def compare(factor, greedy):
        best = characters.search(factor, greedy)
        gains.append(twin_score(factor, best, weights) - twin_score(factor, greedy, weights))

    for seed in range(12):
        visit(seed, weights, compare)
    assert min(gains) > -1e-3 and max(gains) > 0.1


def test_a_factor_that_is_kept_reads_no_freed_memory():
    kept = []
    visit(0, random_weights(0), lambda factor, _: kept.append(factor))
    walk = Walk(kept[0], SplitMerge(kept[0].n_items), 0)
    walk.advance(50)
    assert len(set(walk.labels())) == kept[0].n_items
    with pytest.raises(ValueError, match="outlived"):
        kept[0].census()


def test_samplerank_learns_the_plainest_weights():
    examples = []
    for made, result in map(story, range(8)):
        gold = [made.names.get(mention.end_char, -1) for mention in result.mentions]
        examples.append((result.document, np.array(gold, dtype=np.int32)))
    learned = dict(zip(FEATURES, train(examples), strict=True))
    assert learned["link: given name"] > 0 > learned["given names beyond one"]


def test_the_shipped_weights_are_of_this_version_and_these_features(monkeypatch):
    stored = json.loads(characters.WEIGHTS.read_bytes())
    assert stored["version"] == characters.VERSION and tuple(stored["weights"]) == FEATURES
    monkeypatch.setattr(characters, "VERSION", 0)
    with pytest.raises(corefx.ModelError, match="another version"):
        characters.shipped_weights()


def entity_of(text):
    """A function from the n-th use of some words to the entity of the mention that ends there."""
    result = corefx.load().resolve(text)
    spans = result.get_clusters(as_strings=False, singletons=True)
    by_span = {span: number for number, cluster in enumerate(spans) for span in cluster}

    def entity(words, use=0):
        return [n for (a, b), n in sorted(by_span.items()) if text[a:b] == words][use]

    return entity


@pytest.mark.parametrize(
    ("text", "same", "other"),
    [
        (
            "Miss Ingrid Solheim came in. Mrs. Solheim looked at Ingrid. Miss Solheim sat down.",
            ["Miss Ingrid Solheim", "Ingrid", "Miss Solheim"],
            "Mrs. Solheim",
        ),
        (
            "Captain Moen gave the order. Sergeant Moen obeyed it. Later Captain Moen slept.",
            ["Captain Moen"],
            "Sergeant Moen",
        ),
        (
            "Mr. Theodore Quill kept bees. Mrs. Quill kept goats. Quill liked honey. Teddy ate it.",
            ["Mr. Theodore Quill", "Quill", "Teddy"],
            "Mrs. Quill",
        ),
        (
            "Senator Hugh Moen spoke first. Mr. Moen thanked Ruth Moen. Later Senator Moen left.",
            ["Senator Hugh Moen", "Mr. Moen", "Senator Moen"],
            "Ruth Moen",
        ),
        (
            "Dr. Ruth Dahl treated Hugh Berg. Later Ms. Dahl went home, and Dahl slept.",
            ["Dr. Ruth Dahl", "Ms. Dahl", "Dahl"],
            "Hugh Berg",
        ),
        (
            "Nils Moen, alias Peter Dahl, met Hugh Berg. Dahl paid, and then Moen left.",
            ["Peter Dahl", "Dahl", "Moen"],
            "Hugh Berg",
        ),
    ],
)
def test_forms_of_a_name_join_and_relatives_stay_apart(text, same, other):
    entity = entity_of(text)
    assert len(set(map(entity, same))) == 1 and entity(other) != entity(same[0])


def test_a_shared_surname_goes_to_whoever_is_on_stage():
    pause = "The rain went on all night, and the roads were soon under water. " * 30
    names = "Hugh", "Colin"
    scenes = [f"{name} Moen opened the shop. Later Moen counted the money. " for name in names]
    entity = entity_of(pause.join(scenes))
    assert entity("Moen", 0) == entity("Hugh Moen") != entity("Colin Moen") == entity("Moen", 1)


def test_sisters_take_turns_at_being_miss():
    pause = "The rain went on all night, and the roads were soon under water. " * 30
    scene = "Then {0} Moen came in. {0} sat down. The vicar bowed to Miss Moen. "
    entity = entity_of(pause.join(map(scene.format, ["Ruth", "Clara"] * 6)))
    assert entity("Miss Moen", 2) == entity("Ruth") != entity("Clara") == entity("Miss Moen", 3)


def test_a_name_that_only_callers_use_joins_the_one_who_answers():
    talk = '"Are you well, Miss Dahl?" asked Hugh.\n\n"Quite well," said Ingrid.\n\n'
    entity = entity_of(talk * 12)
    assert entity("Miss Dahl") == entity("Ingrid") != entity("Hugh")


def test_a_narrator_who_is_called_is_not_the_one_who_calls():
    talk = '"Are you well, Hugh?"\n\n"Quite well," I said. Mr. Dahl nodded.\n\n'
    entity = entity_of(talk * 12)
    assert entity("Hugh") != entity("Mr. Dahl")


def test_a_book_never_fuses_two_people_or_splits_a_name():
    for made, result in (story(seed, 60) for seed in range(2)):
        clusters = result.get_clusters(as_strings=False, singletons=True)
        full_names = {person.full for person in made.people if " " in person.full}
        held = [{made.text[a:b] for a, b in cluster} & full_names for cluster in clusters]
        assert max(map(len, held)) == 1 and sum(map(len, held)) == len(set().union(*held))


def test_gender_is_learned_from_the_whole_document():
    later = "Brayle shook her head. Brayle said that she would stay. " * 6
    entity = entity_of("Hugh met Brayle. Brayle waited, and he left. " + later)
    assert entity("he") == entity("Hugh") != entity("Brayle")


def test_a_cluster_has_its_aliases_and_gender():
    text = (
        "Margaret Quill came in. Miss Quill sat. Then Meg began to cry. The door shut. It creaked."
    )
    woman, door = corefx.load().resolve(text).clusters
    assert {woman.name, *woman.aliases} == {"Margaret Quill", "Miss Quill", "Meg"}
    assert woman.name not in woman.aliases and woman.gender == "female"
    assert door.aliases == [] and door.gender is None


@pytest.mark.parametrize(
    ("name", "gender"),
    [("Pierre Moen", "male"), ("Mary", "female"), ("Moen", None), ("Pierre and Mary", None)],
)
def test_a_given_name_gives_a_gender(name, gender):
    first = corefx.load().resolve(f"{name} smiled. Later {name} left.").clusters[0]
    assert (first[0].text, first.gender) == (name, gender)


def test_a_given_name_that_is_also_a_last_name_steers_pronouns():
    entity = entity_of("Mary met Peter. He smiled. She left.")
    assert entity("Mary") == entity("She") != entity("He") == entity("Peter")


def test_a_place_is_not_the_person_who_has_its_name():
    entity = entity_of("Paris Hilton flew to Paris. She loved the city.")
    assert entity("She") == entity("Paris Hilton") != entity("Paris")
    entity = entity_of("George Washington lived in Washington. Hugh wrote to Washington.")
    assert entity("Washington", 0) != entity("George Washington") == entity("Washington", 1)


def test_a_family_is_none_of_its_members():
    entity = entity_of("Miss Bennet sat down. Later we visited the Miss Bennets.")
    assert entity("the Miss Bennets") != entity("Miss Bennet")
    entity = entity_of("Mr. Hale sat down. Mrs. Hale stood. The Hales were tired.")
    assert entity("The Hales") not in (entity("Mr. Hale"), entity("Mrs. Hale"))


def test_a_stray_name_is_no_alias_unless_it_is_listed():
    text = "Hugh Moen, alias Peter Dahl, came in. Mr. Moen sat. " + "Then Moen spoke. " * 120
    model, cast = corefx.load(), [{"name": "Moen", "aliases": ["Peter Dahl"]}]
    cluster = model.resolve(text).clusters[0]
    assert "Peter Dahl" in [mention.text for mention in cluster]
    assert {cluster.name, *cluster.aliases} == {"Moen", "Hugh Moen", "Mr. Moen"}
    assert "Peter Dahl" in model.resolve(text, entities=cast).clusters[0].aliases


def test_a_repeated_name_is_found_where_the_tagger_misses_it_and_pronouns_stay():
    text = 'Then Swift came in. "Sit down, Swift," I said. So I waited until Swift sat. ' * 5
    result = corefx.load().resolve(text)
    tags = dict(
        zip(result._table.words, result.document.strings(result.document.upos), strict=True)
    )
    assert tags["I"] == "PRON"
    assert [each.count("Swift") for each in result.get_clusters() if "Swift" in each] == [15]


@pytest.mark.parametrize(
    ("text", "clusters"),
    [
        ("Nils called his sister.", [["Nils", "his"]]),
        ("Inga liked her neighbour.", [["Inga", "her"]]),
        ("Inga is with her neighbour.", [["Inga", "her"]]),
        ("Nils Moen founded Moen in 1903. He was rich.", [["Nils Moen", "He"]]),
        ("World War I ended in 1918. I was born later.", []),
        ("Elizabeth I ruled England. Poets praised her.", [["Elizabeth I", "her"]]),
        ("Charles I was executed. Charles II was crowned.", []),
        ("Last Easter I sold my bicycle.", [["I", "my"]]),
        ("Sorry Nils I forgot my coat.", [["I", "my"]]),
        ("In Oslo I bought a coat. I lost it.", [["I", "I"], ["a coat", "it"]]),
    ],
)
def test_a_subject_is_not_its_object_and_a_numeral_is_no_pronoun(text, clusters):
    assert corefx.load().resolve(text).get_clusters() == clusters


@pytest.mark.kernel
@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("After World War I the city grew.", "NUM"),
        ("Before World War I was over, the port closed.", "NUM"),
        ("The hall was built for King Olav I of Norway.", "NUM"),
        ("The church was blessed by Pope Felix I.", "NUM"),
        ("She taught Algebra I, Biology and Latin.", "NUM"),
        ("Olav I", "NUM"),
        ("After the Second World War I moved to Oslo.", "PRON"),
        ("My aunt died. In Oslo I, too, was ill.", "PRON"),
        ("In Oslo I and my wife were happy.", "PRON"),
        ("Thanks Nils\n\nI, too, agree.", "PRON"),
    ],
)
def test_an_i_after_a_name_is_a_numeral_unless_it_can_be_a_subject(text, tag):
    document = corefx.load().resolve(text).document
    words, parents = document.strings(document.form), document.parent.tolist()
    assert document.strings(document.upos)[words.index("I")] == tag
    assert parents.count(-1) == len(document.sentence_starts) - 1
    if tag == "NUM":
        assert words.index("I") not in parents


@pytest.mark.parametrize("city", ["Paris", "Berlin", "Lima", "Oslo"])
def test_the_place_that_someone_is_met_in_is_not_that_person(city):
    result = corefx.load().resolve(f"I flew to {city} on Monday. In {city} I met her.")
    assert result.get_clusters() == [["I", "I"], [city, city]]
