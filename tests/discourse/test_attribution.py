"""The speakers' model against its twin, and the file of its weights."""

import pickle
from random import Random

import numpy as np
import pytest

import corefx
from corefx._core.discourse.attribution import Weights
from corefx._core.discourse.chain import N_SLOTS, STEP, infer
from corefx.base.archive import write_archive
from corefx.discourse.quotations import new_attribution
from corefx.discourse.weights import PATH, SHAPES, read_weights, write_weights
from tests.reference import attribution as twin

pytestmark = pytest.mark.kernel

PIPELINE = corefx.load()
PEOPLE = ["Mary", "Peter", "Mrs. Brown", "the doctor", "he", "she", "I"]
WORDS = ["I saw you", "Where is he", "Come here, Mary", "She told me", "Peter lost his hat", "No"]
LINES = [
    '"{words}," said {who}.',
    '"{words}," {who} replied, "{more}."',
    '"{words}?"',
    '{who} turned to {other}. "{words}."',
    '"{words}." {who} smiled.',
    '{who} said: "{words}.\n\n"{more}."',
    "\"They said '{words}' to me,\" {who} added.",
    "{who} walked with {other} to the door.",
]


def story(seed, lines=LINES, size=8):
    random, paragraphs = Random(seed), ['"I am here," said Mary.']
    for _ in range(size):
        (who, other), (words, more) = random.sample(PEOPLE, 2), random.sample(WORDS, 2)
        line = random.choice(lines).format(who=who, other=other, words=words, more=more)
        paragraphs.append(line[0].upper() + line[1:])
    return random.choice(["\n\n", "\n\n", "\n", " "]).join(paragraphs)


@pytest.mark.parametrize("seed", range(20))
def test_the_chain_equals_its_twin(seed):
    random = np.random.default_rng(seed)
    steps = np.zeros(random.integers(1, 6), STEP)
    for name in "speaker", "listener", "move":
        steps[name] = random.normal(0, 1 + seed % 4, steps[name].shape)
    for step in steps:
        size = N_SLOTS if seed == 0 else random.integers(2, 6)
        step["entity"] = -1
        step["entity"][:size] = random.permutation(size + 2)[:size]
        step["listener"][size:] = -np.inf
        step["speaker"][random.choice([1, size]) :] = -np.inf
    total, marginals = twin.infer(steps)
    assert infer(steps) == pytest.approx(total)
    for step, expected in zip(steps, marginals, strict=True):
        for name, values in zip(("speaker", "listener", "move"), expected, strict=True):
            assert step[name] == pytest.approx(values, abs=1e-7)


@pytest.mark.parametrize("seed", range(12))
def test_speakers_and_referents_equal_the_twin(seed, monkeypatch):
    random, weights, trace = np.random.default_rng(seed), read_weights(PATH), []
    for name, shape in SHAPES.items():
        weights[name] = (weights[name] + random.normal(0, 0.5, shape)).astype(np.float32)
    attribution = new_attribution(PIPELINE.resolver._type_names, Weights(**weights), trace)
    monkeypatch.setattr("corefx.pipeline.driver.new_attribution", lambda _: attribution)
    result = PIPELINE.resolve(story(seed, size=8 if seed else 80))
    mentions = result.document.mentions
    final = dict(zip(mentions.head.tolist(), mentions.entity.tolist(), strict=True))
    tags = result.document.strings(result.document.upos)
    named = {entity: final[head] for head, entity in trace[0][1] if tags[head] == "PROPN"}

    speeches = [row[1:] for row in trace if row[0] == "speech"]
    forms, table = result.document.strings(result.document.form), result._table
    quoted = {at for each in table.quotations for at in range(each.start, each.end)}
    quoted -= {each.end - 1 for each in table.quotations if forms[each.end - 1] == '"'}
    words = [
        list(dict.fromkeys(forms[at].lower() for at in range(start + 1, end) if at in quoted))
        for start, end, *_ in speeches
    ]
    expected = twin.speakers([speech[2:] for speech in speeches], words, weights)
    quotations = {each.start: each for each in table.quotations}
    for (start, *_), (entity, confidence) in zip(speeches, expected, strict=True):
        assert quotations[start].confidence == pytest.approx(confidence, abs=0.006)
        if entity in named:
            assert mentions.entity[quotations[start].speaker] == named[entity]
    for _, token, entities, features in (row for row in trace if row[0] == "pronoun"):
        if (entity := twin.referent(entities, features, weights)) in named:
            assert final[token] == named[entity]


@pytest.mark.parametrize("seed", range(40))
def test_the_quotes_and_the_clusters_agree(seed):
    result = PIPELINE.resolve(story(seed, [line for line in LINES if "They" not in line]))
    for cluster in result.clusters:
        assert cluster[0].antecedent is None
        assert all(each.antecedent in cluster[:at] for at, each in enumerate(cluster) if at)
    for quote in result.quotes:
        assert 0 <= quote.confidence <= 1
        for mention in result.mentions:
            if quote.speaker and quote.start_char < mention.start_char < quote.end_char:
                assert mention.text not in ("I", "me") or mention in quote.speaker
                assert mention.text != "you" or mention not in quote.speaker


def test_a_result_keeps_its_speakers_in_a_batch_and_in_a_pickle():
    def said(result):
        return [(each.speaker and each.speaker.name, each.confidence) for each in result.quotes]

    texts = [story(0), "It rained.", story(1)]
    copies = [pickle.loads(pickle.dumps(result)) for result in PIPELINE.pipe(texts)]
    assert list(map(said, copies)) == [said(PIPELINE.resolve(text)) for text in texts]


def test_weights_are_read_as_they_were_written(tmp_path):
    weights = read_weights(PATH)
    write_weights(tmp_path / "copy.model", weights, "")
    copy = read_weights(tmp_path / "copy.model")
    assert all(np.array_equal(copy[name], weights[name]) for name in SHAPES)


@pytest.mark.parametrize("state", [{"speakers": 2}, {"speakers": 1, "names": {"Feature": []}}])
def test_weights_of_another_version_are_refused(tmp_path, state):
    write_archive(tmp_path / "other.model", state)
    with pytest.raises(corefx.ModelError, match="another version"):
        read_weights(tmp_path / "other.model")
