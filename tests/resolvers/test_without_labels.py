"""A-INF, SUCRE and UNSEL."""

import pickle
from dataclasses import asdict, replace

import numpy as np
import pytest

import corefx
from corefx import AInfResolver, AssociationTable, SucreResolver, UnselResolver
from corefx.base.archive import Section, read_archive
from corefx.document.mentions import Mentions
from corefx.features.filters import Filter
from corefx.features.templates import Comparison
from corefx.resolvers.registry import restore_resolver
from tests.knowledge.tables import make_table
from tests.resolvers.parsed import FILLER, STORY, clause, parsed

pytestmark = pytest.mark.kernel
EMPTY = AssociationTable.empty()
CORPUS = [STORY] * 6
CLASSES = [AInfResolver, SucreResolver, UnselResolver]
COUNTS = {
    ("obama", "president"): 50,
    ("biden", "president"): 50,
    ("einstein", "he"): 30,
    ("ada", "she"): 40,
    ("ada", "ada"): 40,
    ("loaf", "loaf"): 40,
    ("city", "city"): 300,
    ("city", "it"): 60,
}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return make_table(tmp_path_factory.mktemp("table") / "t.assoc", COUNTS)


def labels(resolver, *subjects):
    sentences = [FILLER if subject == "-" else clause(subject) for subject in subjects]
    return resolver.predict(parsed(*sentences)).labels.tolist()


def test_the_papers_examples(table):
    figure = AInfResolver(preset="paper", associations=table)
    assert labels(figure, "Biden", "Obama", "President") == [0, 0, 0]
    assert labels(figure, "Einstein", "he") == [0, 0]
    assert labels(figure, "Novoselov", "he") == [0, 1]
    best_first = AInfResolver(preset="paper", associations=table, best_first=True)
    assert labels(best_first, "Biden", "Obama", "President") == [0, 1, 1]


def test_the_paper_preset_keeps_to_its_windows(table):
    resolver = AInfResolver(preset="paper", associations=table)
    assert labels(resolver, "Obama", *"-" * 9, "President") == [0, 0]
    assert labels(resolver, "Obama", *"-" * 10, "President") == [0, 1]
    assert labels(resolver, "Einstein", *"--", "he") == [0, 0]
    assert labels(resolver, "Einstein", *"---", "he") == [0, 1]


def test_the_switches_for_identical_heads(table, tmp_path):
    paper = {"preset": "paper", "associations": table}
    assert labels(AInfResolver(**paper), "Novoselov", "Novoselov") == [0, 1]
    assert labels(AInfResolver(**paper, same_head=True), "Novoselov", "Novoselov") == [0, 0]
    counts = {("city", "city"): 99, ("it", "it"): 99, ("city", "it"): 9, ("a", "b"): 9999}
    paper["associations"] = make_table(tmp_path / "t", counts)
    assert labels(AInfResolver(**paper), "city", "it") == [0, 1]
    assert labels(AInfResolver(**paper, diagonal=False), "city", "it") == [0, 0]


def test_default_ainf_matches_heads_at_any_distance_and_resolves_pronouns():
    resolver = AInfResolver(associations=EMPTY)
    assert resolver.predict(STORY).labels.tolist() == STORY.mentions.entity.tolist()
    found = labels(resolver, "Novoselov", *(f"thing{n}" for n in range(200)), "Novoselov")
    assert found == [*range(201), 0]


def test_default_ainf_takes_gender_from_the_shipped_table():
    resolver = AInfResolver()
    assert labels(resolver, "Mary", "John", "she") == [0, 1, 0]
    assert labels(resolver, "John", "Mary", "he") == [0, 1, 0]
    assert labels(resolver, "engineer", "bridge", "he") == [0, 1, 0]
    assert labels(AInfResolver(associations=EMPTY), "Mary", "John", "she") == [0, 1, 1]


def test_sucre_trains_on_soons_pairs():
    resolver = SucreResolver(preset="paper", associations=EMPTY)
    subjects = [("Ada", 0), ("Ada", 0), ("birds", 1), ("loaf", 2), ("she", 0)]
    document = parsed(*(clause(*subject) for subject in subjects))
    ((first, second),) = resolver._training_pairs(
        resolver._describe(document), document.mentions.entity
    )
    # "birds ... she" is left out by the number filter.
    assert list(zip(first, second, strict=True)) == [(0, 1), (1, 4), (3, 4)]


def test_users_own_filters_and_features_are_used_and_stored():
    near = Filter(Comparison("near", "gap", "sentence"), ("0", "1"))
    head = Comparison("my head match", "match", "core_word")
    resolver = SucreResolver(associations=EMPTY, features=[head], filters=[near]).fit(CORPUS)
    resolver = restore_resolver(Section(resolver._stored()))
    assert labels(resolver, "loaf", "loaf", "-", "loaf") == [0, 0, 1]
    assert [name for name, _ in resolver.explain(STORY, 3, 4)] == ["my head match: yes"]


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_unsel_makes_the_same_model_when_the_entities_are_scrambled(table, tmp_path, preset):
    spans, random = STORY.mentions, np.random.default_rng(0)
    scrambled = [
        STORY.replace(
            mentions=Mentions.build(
                spans.start,
                spans.end,
                entity=random.integers(0, 3, len(spans)),
                type=random.integers(0, 2, len(spans)),
                type_names=["person", "place"],
            )
        )
        for _ in CORPUS
    ]

    def model(kind, corpus):
        kind(preset=preset, associations=table).fit(corpus).save(tmp_path / "model")
        return (tmp_path / "model").read_bytes()

    assert model(UnselResolver, CORPUS) == model(UnselResolver, scrambled)
    assert model(SucreResolver, CORPUS) != model(SucreResolver, scrambled)


def test_unsel_resolves_a_name_that_its_teacher_has_never_seen(table):
    corpus = [parsed(*map(clause, ["loaf", "Einstein", "loaf", "he"]))] * 4
    resolver = UnselResolver(preset="paper", associations=table).fit(corpus)
    assert labels(resolver, "Novoselov", "loaf", "he") == [0, 1, 0]


@pytest.mark.parametrize("preset", ["paper", "default"])
@pytest.mark.parametrize("kind", CLASSES)
def test_a_model_stands_alone(tmp_path, kind, preset):
    make_table(tmp_path / "table", COUNTS)
    resolver = kind(preset=preset, associations=tmp_path / "table").fit(CORPUS)
    resolver.save(tmp_path / "model")
    (tmp_path / "table").unlink()
    loaded = restore_resolver(read_archive(tmp_path / "model").section("resolver"))
    expected = resolver.predict(STORY)
    for twin in loaded, pickle.loads(pickle.dumps(resolver)):
        assert type(twin) is kind
        assert twin.predict(STORY).labels.tolist() == expected.labels.tolist()
        assert twin.predict(STORY).confidence.tolist() == expected.confidence.tolist()
        assert twin.explain(STORY, 3, 4) == resolver.explain(STORY, 3, 4) != []
    assert len(loaded.predict(parsed(FILLER)).labels) == 0
    assert len(loaded.predict(corefx.Document.from_sentences([])).labels) == 0


@pytest.mark.parametrize(
    "change",
    [
        {"preset": "later"},
        {"filters": [3]},
        {"features": [{"name": "x"}]},
        {"features": []},
        {"features": [asdict(Comparison("x", "match", "no such attribute"))] * 99},
    ],
)
def test_a_damaged_model_is_refused(change):
    state = SucreResolver(associations=EMPTY).fit(CORPUS)._stored()
    with pytest.raises(corefx.ModelError):
        restore_resolver(Section({**state, **change}))


def test_misuse_is_explained():
    alone = STORY.replace(mentions=replace(STORY.mentions, entity=np.arange(9, dtype=np.int32)))
    with pytest.raises(corefx.InputError, match="no coreferent pair"):
        SucreResolver(associations=EMPTY).fit([alone])
    with pytest.raises(corefx.InputError, match="links no two"):
        UnselResolver(preset="paper", associations=EMPTY).fit(CORPUS)
    with pytest.raises(corefx.UsageError, match="not fitted"):
        SucreResolver(associations=EMPTY).predict(STORY)
    for kind in CLASSES:
        with pytest.raises(corefx.UsageError, match="preset"):
            kind(preset="best", associations=EMPTY)


def test_unsel_passes_the_effort_on_to_its_learner():
    efforts = []

    class Learner(corefx.HeadMatchResolver):
        def _predict(self, document):
            efforts.append(self._effort)
            return super()._predict(document)

    UnselResolver(associations=EMPTY, learner=Learner())._using("low").predict(STORY)
    assert efforts == ["low"]


def test_in_a_second_round_the_learner_is_its_own_teacher():
    taught = []

    class Learner(corefx.HeadMatchResolver):
        def fit(self, documents, **settings):
            taught.append(documents[0].mentions.entity.tolist())
            return self

    UnselResolver(associations=EMPTY, learner=Learner(), rounds=2).fit([STORY])
    teachers = AInfResolver(associations=EMPTY), Learner()
    assert taught == [teacher.predict(STORY).labels.tolist() for teacher in teachers]
    assert taught[0] != taught[1]
