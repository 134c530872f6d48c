import gc
import json
import pickle
import random
import weakref

import pytest

import corefx
from tests.marked import marked

PLUMBERS = [
    "John Smith, a plumber from Leeds, fixed the boiler. He charged fifty pounds.",
    "The plumber John Smith mended a pipe in Leeds. He was late.",
]
SENATORS = [
    "Senator John Smith of Ohio voted against the bill. He spoke for an hour.",
    "In Ohio, Senator John Smith lost the election.",
]


def link(*texts):
    return corefx.link(corefx.load().pipe(texts))


def documents_of(word, *texts):
    """The documents of each entity that has the word in its name."""
    found = (entity for entity in link(*texts) if word in entity.name)
    return sorted(sorted({index for index, _, _ in entity.mentions}) for entity in found)


def test_an_entity_has_its_names_type_and_every_mention():
    texts = "Ada Lovelace wrote a program. She died.", "It rained.", "We admire Lovelace."
    (ada,) = link(*texts)
    assert (ada.name, ada.aliases, ada.type) == ("Ada Lovelace", ["Lovelace"], "person")
    assert ada.mentions == [(0, 0, 12), (0, 30, 33), (2, 10, 18)]
    assert json.loads(json.dumps(ada.to_dict()))["mentions"][1] == [0, 30, 33]
    assert pickle.loads(pickle.dumps(ada)) == ada


def test_a_name_mentioned_once_counts_and_a_date_or_a_list_does_not():
    entities = link("In July 2008, James Hogge and William Pringle flew to Lagos.")
    assert [entity.name for entity in entities] == ["James Hogge", "William Pringle", "Lagos"]


@pytest.mark.parametrize("seed", range(4))
def test_two_john_smiths_stay_apart_in_any_order(seed):
    texts = random.Random(seed).sample(PLUMBERS + SENATORS, 4)
    expected = sorted(sorted(map(texts.index, each)) for each in (PLUMBERS, SENATORS))
    assert documents_of("John Smith", *texts) == expected


def test_a_rare_name_needs_no_shared_context():
    texts = [text.replace("John Smith", "Ludo Varnay") for text in PLUMBERS + SENATORS]
    assert documents_of("Varnay", *texts) == [[0, 1, 2, 3]]


@pytest.mark.parametrize(
    "first, second",
    [
        ("John Smith", "Mary Smith"),
        ("Mr. Smith", "Mrs. Smith"),
        ("Miss Smith", "Mrs. Smith"),
        ("John A. Smith", "John B. Smith"),
        ("John Smith Jr.", "John Smith Sr."),
        ("John Smith (born 1950)", "John Smith (born 1982)"),
    ],
)
def test_a_short_name_bridges_no_two_people(first, second):
    names = first, "Smith", second, "Smith"
    found = documents_of("Smith", *(f"We met {name} at the bakery in Leeds." for name in names))
    assert len(found) == 2 and not any({0, 2} <= set(each) for each in found)


@pytest.mark.parametrize(
    "full, other",
    [
        ("Robert Kowalski", "Bob Kowalski"),
        ("Robert Kowalski", "Dr. Kowalski"),
        ("Robert Kowalski", "Robert J. Kowalski"),
        ("José García", "Jose Garcia"),
        ("Angela Merkel", "ANGELA MERKEL"),
        ("Zentra Ltd.", "Zentra"),
        ("the United States", "the U.S."),
        ("the National Weather Bureau", "the NWB"),
    ],
)
def test_forms_of_a_name_are_linked(full, other):
    (entity,) = link(*(f"The report blamed {name} for the flood." for name in (full, other)))
    assert [index for index, _, _ in entity.mentions] == [0, 1]


def test_numbers_tell_names_apart_even_where_results_confuse_them():
    wars = [f"World/NNP War/NNP {number}" for number in ("II/NNP", "I")]
    both = marked(f"[1:event *{wars[0]}] and [1:event *{wars[0]}] followed [1:event *{wars[1]}]")
    first = marked(f"[1:event *{wars[1]}] ended")
    entities = corefx.link([both] * 3 + [first] * 2)
    assert [entity.name for entity in entities] == ["World War II", "World War I"]


def test_a_numbered_ruler_needs_no_shared_context():
    texts = [text.replace("John Smith", "Henry VIII") for text in (PLUMBERS[0], SENATORS[0])]
    assert documents_of("Henry", *texts) == [[0, 1]]


def test_types_and_regions_tell_namesakes_apart():
    jordans = "Jordan scored twice. He was happy.", "She flew to Jordan.", "We live in Jordan."
    assert documents_of("Jordan", *jordans) == [[0], [1, 2]]
    towns = [
        "He grew up in Paris, Texas, on a ranch with cattle.",
        "She studied in Paris, France, near the Louvre.",
        "The Louvre is in Paris.",
        "A ranch with cattle lies outside Paris.",
    ]
    assert documents_of("Paris", *towns) == [[0, 3], [1, 2]]


def test_a_given_name_is_linked_only_within_its_story():
    farm = "Mary fed the goats with Silas at the farm. She milked a cow in the barn."
    ship = "Mary sailed the ship with Ishmael to the harbour. She mended a sail on the deck."
    assert documents_of("Mary", farm, ship, farm, ship) == [[0, 2], [1, 3]]


def test_listed_entities_keep_their_names_and_never_merge():
    listed = [
        {"name": "Smith the elder", "aliases": ["John Smith"], "type": "suspect", "gender": "male"},
        {"name": "Smith the younger", "aliases": ["Johnny Smith"]},
        {"name": "ACME", "aliases": ["Zentra"], "type": "organization"},
    ]
    texts = [*PLUMBERS, *SENATORS, PLUMBERS[1].replace("John", "Johnny"), "Then Zentra left."]
    pipeline = corefx.load()
    results = [*pipeline.pipe(texts, entities=listed), pipeline.resolve("We bought Acme Inc.")]
    found = {
        entity.name: (entity.type, sorted({index for index, _, _ in entity.mentions}))
        for entity in corefx.link(results)
    }
    assert found["Smith the elder"] == ("suspect", [0, 1, 2, 3])
    assert found["Smith the younger"] == ("person", [4])
    assert found["ACME"] == ("organization", [5, 6])


def test_empty_and_skipped_results_keep_their_index():
    with pytest.warns(corefx.CorefxWarning):
        results = list(corefx.load().pipe(["", 7, "It rained.", "Ada left."], on_error="skip"))
    assert [entity.mentions for entity in corefx.link(results)] == [[(3, 0, 3)]]
    assert corefx.link(results[:3]) == corefx.link([]) == []


def test_tokens_pickles_and_results_without_types_are_linked():
    tokens = corefx.load().resolve([["Then", "Ada", "Lovelace", "left", "."]])
    untyped = marked("[1 Ada/NNP Lovelace/NNP] lost [2 [1 her] keys/NNS]")
    (ada,) = corefx.link([tokens, pickle.loads(pickle.dumps(tokens)), untyped])
    assert ada.mentions == [(0, 5, 17), (1, 5, 17), (2, 0, 12), (2, 18, 21)]
    assert corefx.link([untyped])[0].type is None


def test_in_another_language_a_capital_makes_no_name():
    markup = "[1 Anna/NNP Weber/NNP] sieht [2 den/DT Hund/NN] in [3 Köln/NNP]"
    results = [marked(markup), marked(markup)]
    assert "Hund" in [entity.name for entity in corefx.link(results)]
    for result in results:
        result._table.language = "de"
    found = [(entity.name, len(entity.mentions)) for entity in corefx.link(results)]
    assert found == [("Anna Weber", 2), ("Köln", 2)]


def test_no_result_is_kept():
    tables = []

    def results():
        for result in corefx.load().pipe(PLUMBERS * 2, batch_size=1):
            gc.collect()
            assert not any(table() for table in tables[:-1])
            tables.append(weakref.ref(result._table))
            yield result

    entities = corefx.link(results())
    assert entities and len(tables) == 4 and not any(table() for table in tables)


@pytest.mark.parametrize("wrong", [["Ada left."], "Ada left.", None, marked("[1 Ada/NNP] left")])
def test_anything_but_results_is_refused(wrong):
    with pytest.raises(corefx.UsageError, match="link takes"):
        corefx.link(wrong)


@pytest.mark.kernel
def test_random_texts_give_whole_clusters_each_in_one_entity():
    listed = """Mr. Mrs. John Mary Smith Jr. of the and , . ( ) " born 1950 – Paris Texas UK he she
        met left Acme Ltd. King II van - & 's É 東京 \ud800 a Council Senator Dr. J. The _"""
    words = listed.split()
    rng, pipeline = random.Random(0), corefx.load()
    for _ in range(60):
        texts = [" ".join(rng.choices(words, k=rng.randrange(25))) for _ in range(rng.randrange(9))]
        results = list(pipeline.pipe(f"It was so. {text}" for text in texts))
        entities = corefx.link(results)
        holder = {mention: n for n, entity in enumerate(entities) for mention in entity.mentions}
        assert len(holder) == sum(len(entity.mentions) for entity in entities)
        assert all(entity.name and entity.name not in entity.aliases for entity in entities)
        for index, result in enumerate(results):
            for cluster in result.get_clusters(as_strings=False):
                assert len({holder.get((index, *span)) for span in cluster}) == 1
