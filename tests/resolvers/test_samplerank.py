import pickle
from dataclasses import replace

import numpy as np
import pytest

import corefx
from corefx import AssociationTable, InputError, ModelError, SampleRankResolver, UsageError
from corefx.base.archive import Section
from corefx.base.arrays import renumber
from corefx.document.mentions import Mentions
from corefx.engine import ModelLandscape, Search, start_walk
from corefx.resolvers.base import EFFORTS
from corefx.resolvers.registry import restore_resolver
from tests.examples import EXAMPLES
from tests.features.nonsense import nonsense
from tests.resolvers.parsed import clause, parsed

EMPTY = AssociationTable.empty()
TINY = list(corefx.read(EXAMPLES / "tiny.conllu"))


def resolver(**options):
    return SampleRankResolver(associations=EMPTY, **options)


def answers(model, document):
    found = model.predict(document)
    return [
        column.tolist() for column in (found.labels, found.antecedent, found.confidence, found.type)
    ]


def stored_bytes(model, folder):
    model.save(folder / "model")
    return (folder / "model").read_bytes()


@pytest.fixture(scope="module", params=["default", "paper"])
def model(request):
    return resolver(preset=request.param).fit(TINY)


@pytest.mark.kernel
@pytest.mark.parametrize("effort", EFFORTS)
def test_every_answer_is_a_partition_with_links_inside_it(model, effort):
    for seed, count in enumerate([0, 1, 2, 40, 40]):
        found = model._using(effort).predict(nonsense(seed, 80, count))
        assert found.labels.tolist() == renumber(found.labels).tolist()
        assert ((found.confidence >= 0) & (found.confidence <= 1)).all()
        for index, antecedent in enumerate(found.antecedent):
            mates = np.flatnonzero(found.labels[:index] == found.labels[index]).tolist()
            assert antecedent in (mates or [-1])


def test_gold_entities_types_and_heads_are_not_seen(model):
    document = TINY[0]
    gold = document.mentions
    scrambled = replace(gold, entity=gold.entity[::-1].copy(), type=gold.type * 0, head=gold.start)
    assert answers(model, document.replace(mentions=scrambled)) == answers(model, document)


def test_a_stored_or_pickled_model_gives_the_same_answers(model, tmp_path):
    model.save(tmp_path / "model")
    document = nonsense(5, 200, 60)
    loaded = corefx.load(tmp_path / "model").resolver
    assert answers(loaded, document) == answers(model, document)
    low = model._using("low")
    assert answers(pickle.loads(pickle.dumps(low)), document) == answers(low, document)


def leaves(state, path=()):
    for key, value in state.items():
        yield from leaves(value, (*path, key)) if isinstance(value, dict) else [(*path, key)]


def changed(state, path, change):
    key, *rest = path
    return {**state, key: changed(state[key], rest, change) if rest else change(state[key])}


@pytest.mark.parametrize(
    "damage",
    [
        lambda value: "junk",
        lambda value: -1,
        lambda value: 1e300,
        lambda value: value[:-1] if isinstance(value, list | np.ndarray) else None,
        lambda value: value[:0] if isinstance(value, list | np.ndarray) else [],
        lambda value: [*value[:-1], "type_vector"] if isinstance(value, list) else value,
        lambda value: np.full_like(value, 127) if isinstance(value, np.ndarray) else value,
    ],
)
@pytest.mark.kernel
def test_a_damaged_state_is_refused_or_still_gives_a_partition(model, damage):
    state, refused = model._stored(), 0
    for path in leaves(state):
        try:
            damaged = restore_resolver(Section(changed(state, path, damage)))
        except ModelError:
            refused += 1
        else:
            assert len(damaged.predict(TINY[0]).labels) == len(TINY[0].mentions)
    assert refused


def test_fit_many_equals_fitting_alone_and_the_seed_decides(tmp_path):
    options = [{}, {"seed": 1}, {"update": "mira"}, {"preset": "paper", "passes": 1}]
    together = [resolver(**each) for each in options]
    SampleRankResolver.fit_many(together, TINY[:2], jobs=2)
    stored = [stored_bytes(each, tmp_path) for each in together]
    assert stored == [stored_bytes(resolver(**each).fit(TINY[:2]), tmp_path) for each in options]
    assert len(set(stored)) == len(options)


def test_dev_is_scored_each_pass_and_changes_nothing(tmp_path):
    notes = []
    watched = resolver(passes=3).fit(
        TINY[:1], dev=TINY[1:], progress=lambda *a: notes.extend(a[3:])
    )
    assert [note[:21] for note in notes] == [f"pass {n}: dev CoNLL F1 " for n in (1, 2, 3)]
    assert [f"{100 * conll:.2f}" for conll in watched.history_] == [n.split()[5] for n in notes]
    assert watched.history_[-1] == watched.score(TINY[1:]) == watched._meta()["dev"]["conll"]
    watched._provenance["dev"] = None
    assert stored_bytes(watched, tmp_path) == stored_bytes(
        resolver(passes=3).fit(TINY[:1]), tmp_path
    )


@pytest.mark.kernel
def test_a_corpus_without_types_goes_without_them():
    untyped = [d.replace(mentions=replace(d.mentions, type=d.mentions.type * 0 - 1)) for d in TINY]
    found = resolver().fit(untyped).predict(TINY[0])
    assert found.type_names == () and (found.type == -1).all()


@pytest.mark.parametrize(
    ("words", "cost"),
    [("he she", 6), ("king she", 6), ("it he", 2), ("she they", 2), ("it they", 0), ("he he", 0)],
)
@pytest.mark.parametrize("model", ["default"], indirect=True)
def test_a_cluster_pays_for_mixing_genders_or_pronouns(model, words, cost):
    landscape = model._landscape(parsed(*map(clause, words.split())))
    weights = model._settings.initial_weights()

    def gain_of_joining(weights):
        walk = start_walk(
            ModelLandscape(landscape.problem, landscape.model, weights),
            Search(start="singletons"),
            0,
        )
        return walk.apply([1], walk.labels()[0])

    # The entity table may add to a cost, or forbid the cluster outright.
    gain, free = gain_of_joining(weights), gain_of_joining(0 * weights)
    assert gain <= free - cost + 1e-4 if cost else gain == pytest.approx(free) != -np.inf


@pytest.mark.kernel
def test_two_given_speakers_are_two_people():
    same_voice = parsed(*["I/PRON/nsubj/2/0 left/VERB/root/0"] * 4)
    model = resolver().fit([same_voice])
    assert model.predict(same_voice).labels.tolist() == [0, 0, 0, 0]
    speaker = same_voice.lexicon.add_all(["Ada", "Ada", "Tom", "Tom"] * 2)
    assert model.predict(same_voice.replace(speaker=speaker)).labels.tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize(
    "options",
    [
        {"preset": "best"},
        {"update": "sgd"},
        {"steps": -1},
        {"steps": 10**12},
        {"passes": 0},
        {"seed": -1},
        {"signal": 3},
    ],
)
def test_bad_settings_are_refused(options):
    with pytest.raises(UsageError, match=next(iter(options))):
        resolver(**options)


def test_it_must_be_fitted_on_something():
    with pytest.raises(UsageError, match="fit"):
        resolver().predict(TINY[0])
    with pytest.raises(InputError, match="nothing to learn"):
        resolver().fit([TINY[0].without_labels(), TINY[1].replace(mentions=Mentions.build())])


def test_the_paper_preset_refuses_a_book():
    with pytest.raises(InputError, match="use the default preset"):
        resolver(preset="paper").fit([nonsense(0, 9000, 5001)])
