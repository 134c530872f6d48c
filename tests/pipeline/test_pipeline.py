"""These use the shipped model, so they ask only for links that any sound model makes."""

import itertools
import pickle
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import corefx
from corefx.document.mentions import Mentions
from corefx.pipeline import pipeline
from corefx.text import inputs

EXAMPLES = Path(__file__).parents[2] / "examples"
STORY = (EXAMPLES / "story.txt").read_text("utf-8")
KEYS = "Ada lost her keys. She found them later."
TEXTS = [" ".join(STORY.split()[start:]) for start in range(0, 70, 3)]


@pytest.fixture(scope="module")
def english():
    return corefx.load()


@pytest.fixture(scope="module")
def head_match():
    return corefx.Pipeline(corefx.HeadMatchResolver())


def plain(results):
    return [result.to_dict() for result in results]


def check_offsets(result, text):
    assert result.text == text
    for mention in result.mentions:
        assert mention.text == text[mention.start_char : mention.end_char] == mention.text.strip()
        assert mention.text and 0 <= mention.confidence <= 1
    rewritten = text
    for edit in reversed(result.rewrite(threshold=0, nouns=True).edits):
        rewritten = rewritten[: edit.start_char] + edit.replacement + rewritten[edit.end_char :]
    assert rewritten == result.rewrite(threshold=0, nouns=True).text
    assert result.to_html().encode() and repr(result)


def test_the_readmes_example(english):
    result = english.resolve(KEYS)
    assert result.get_clusters() == [["Ada", "her", "She"], ["her keys", "them"]]
    assert (result.clusters[0].name, result.clusters[0].type) == ("Ada", "person")
    assert result.rewrite(threshold=0).text == "Ada lost Ada's keys. Ada found Ada's keys later."


def test_a_link_is_explained_strongest_feature_first(english):
    result = english.resolve(KEYS)
    first, *_, last = result.clusters[0]
    names, weights = zip(*result.explain(last), strict=True)
    assert all(isinstance(name, str) and name for name in names)
    assert list(weights) == sorted(weights, key=abs, reverse=True)
    assert result.explain(first) == []


def test_an_explanation_names_referents_and_parts_in_the_talk(english):
    result = english.resolve('"I am tired," she said.')
    assert {"kinds of referent: she, she", "parts in the talk: speaker (quoted), third person"} <= {
        name for name, _ in result.explain(result.clusters[0][1])
    }


@pytest.mark.parametrize("text", ["", " \r\n\t", "\ufeff", "Hello", ".", [], [[]], [["She"]]])
def test_next_to_nothing_gives_empty_lists(english, text):
    result = english.resolve(text)
    assert result.clusters == result.get_clusters() == result.rewrite().edits == []
    assert result.resolved_text == result.text


@pytest.mark.parametrize(
    "text",
    [
        "👩‍🔬 Ada 𝒜 lost her keys 🔑. Zoe\u0308 said she\u200b had them.",
        "\ufeffAda lost her keys.\r\n\r\nShe found them.\r\n",
        "# Ada\n\n**Ada** lost [her keys](https://a.example/k?x=1&y=2).\n\n- She found `them`.",
        "Ada lost\nher keys. She\nfound them.",
        "ost her keys. She found them at Mr. and Mrs. X. He is the",
        "ada lost her keys she found them later " * 80,
        "Ada\0 lost \ud83d her keys. She found them.",
    ],
)
def test_offsets_are_exact_in_untidy_text(english, text):
    result = english.resolve(text)
    assert "her" in [mention.text for mention in result.mentions]
    check_offsets(result, text)


WORDS = st.sampled_from([*STORY.split(), "’s", "'d", "(", "-", "\n\n", "“", "IT", "and", "of"])


@pytest.mark.kernel
@given(st.lists(WORDS | st.text(max_size=3), max_size=40), st.sampled_from([" ", ""]))
def test_any_text_works(english, words, space):
    check_offsets(english.resolve(space.join(words)), space.join(words))


@pytest.mark.kernel
@given(st.sets(st.tuples(st.integers(0, 19), st.integers(1, 20)).filter(lambda s: s[0] < s[1])))
def test_given_character_spans_are_kept_exactly(english, spans):
    text = "Ada's-co-op/she_said"
    result = english.resolve(text, mentions=spans)
    assert {(mention.start_char, mention.end_char) for mention in result.mentions} == spans
    check_offsets(result, text)


@pytest.mark.parametrize("name", ["Oluwaseun Adeyemi", "Xiaoling Zhou", "Thandiwe Ngcobo"])
def test_unseen_names_take_pronouns(english, name):
    result = english.resolve(f"{name} opened the door. She smiled.")
    ((first, second),) = result.clusters
    assert first.head in name.split() and second.text == "She"


def test_tokens_and_token_spans(head_match):
    sentences = [["The", "dog", "ran", "."], ["The", "dog", "slept", "."]]
    result = head_match.resolve(sentences, mentions=np.array([(4, 6), (0, 2), (0, 2)]))
    assert result.text == "The dog ran . The dog slept ."
    assert result.get_clusters(as_strings=False) == [[(0, 7), (14, 21)]]


def test_each_form_of_input_takes_speakers(english):
    turns = ["I lost my keys .", "I found my hat ."]
    stretches = [(0, 16, "Ada"), (17, 33, "Tom")]
    for result in (
        english.resolve(turns, speakers=["Ada", "Tom"]),
        english.resolve([turn.split() for turn in turns], speakers=["Ada", "Tom"]),
        english.resolve(" ".join(turns), speakers=stretches),
    ):
        assert result.document.strings(result.document.speaker) == ["Ada"] * 5 + ["Tom"] * 5
        assert result.get_clusters() == [["I", "my"], ["I", "my"]]
    assert english.resolve(turns, speakers=["Ada", "Ada"]).get_clusters() == [["I", "my"] * 2]


def test_you_is_the_other_speaker(english):
    result = english.resolve(["I lost my keys.", "Did you look?"], speakers=["Ada", "Tom"])
    assert ["I", "my", "you"] in result.get_clusters()


def test_i_in_a_quotation_is_its_speaker(english):
    result = english.resolve('Tom came in. "I am tired," Tom said.')
    assert ["Tom", "I", "Tom"] in result.get_clusters()


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (None, {}, "not NoneType"),
        (b"Ada", {}, "decode it first"),
        (["Ada", "ran"], {}, "use pipe"),
        ([["Ada"], None], {}, "list of strings"),
        ([["Ada", 1]], {}, "list of strings"),
        (["Hi", "Ho"], {"speakers": ["Ada"]}, "one name a turn"),
        ("Ada ran", {"speakers": ["Ada"]}, "triples"),
        ("Ada ran", {"mentions": [(0, 8)]}, "outside the 7 characters"),
        ("Ada ran", {"mentions": [(3, 4)]}, "only spaces"),
        ("Ada ran", {"mentions": [(0.5, 2)]}, "pair of integers"),
        ([["Ada"]], {"mentions": [(0, 0)]}, "ends are exclusive"),
        ("Ada ran", {"mentions": "given"}, "pass spans"),
        ("Ada ran", {"mentions": "gold"}, "must be"),
        ("Ada ran", {"mentions": None}, "must be"),
    ],
)
def test_bad_arguments_say_what_to_do(english, text, options, message):
    with pytest.raises(corefx.CorefxError, match=message):
        english.resolve(text, **options)


def test_past_the_size_limits_the_refusal_is_clear(english, monkeypatch):
    with pytest.raises(corefx.InputError, match=r"20,000,001 characters.*20,000,000"):
        english.resolve("a" * (inputs.MAX_CHARACTERS + 1))
    monkeypatch.setattr("corefx.pipeline.driver.MAX_TOKENS", 2)
    with pytest.raises(corefx.InputError, match="3 tokens"):
        english.resolve("a b c")


def test_a_name_is_linked_across_a_long_text(english):
    text = f"Elizabeth Bennet smiled.\n\n{STORY * 300}\nElizabeth Bennet left."
    assert english.resolve(text).get_clusters()[0][-1] == "Elizabeth Bennet"


def test_given_mentions_ignore_the_inputs_entities(english, data):
    random = np.random.default_rng(0)
    for document in itertools.islice(corefx.read(data / "gum/dev.conllu.gz"), 3):
        gold, order = document.mentions, random.permutation(len(document.mentions))
        scrambled = Mentions.build(
            gold.start[order],
            gold.end[order],
            head=gold.start[order],
            entity=random.integers(9, size=len(gold)),
            type=gold.type,
            type_names=gold.type_names,
        )
        both = english.pipe([document, document.replace(mentions=scrambled)], mentions="given")
        first, second = plain(both)
        assert first == second


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_batch_equals_its_documents_alone(english, jobs):
    assert plain(english.pipe(TEXTS, jobs=jobs)) == plain(map(english.resolve, TEXTS))


@pytest.mark.parametrize("jobs", [1, 2])
def test_pipe_reads_only_a_little_ahead(english, jobs):
    numbers = itertools.count()
    results = english.pipe((f"Ada has {number} keys." for number in numbers), jobs=jobs)
    assert [result.text.split()[2] for result in itertools.islice(results, 3)] == ["0", "1", "2"]
    assert next(numbers) < 1000 * jobs


def test_a_batch_size_of_one_answers_before_reading_on(english):
    numbers = itertools.count()
    results = english.pipe((f"Ada has {number} keys." for number in numbers), batch_size=1)
    assert next(results).text == "Ada has 0 keys." and next(numbers) == 1
    with pytest.raises(corefx.UsageError, match="batch_size"):
        english.pipe([], batch_size=0)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_document_costs_no_other(english, jobs):
    with pytest.warns(corefx.CorefxWarning, match="skipped input 2: expected a string"):
        before, bad, after = english.pipe([KEYS, None, KEYS], jobs=jobs, on_error="skip")
    assert before.error is None and before.clusters == after.clusters != []
    assert isinstance(bad.error, corefx.InputError) and bad.clusters == []
    results = english.pipe([KEYS, None, KEYS], jobs=jobs)
    assert next(results).text == KEYS
    with pytest.raises(corefx.InputError, match="input 2"):
        next(results)


@pytest.mark.parametrize(
    ("texts", "options"),
    [(KEYS, {}), ([], {"jobs": 0}), ([], {"on_error": "ignore"}), ([], {"mentions": [(0, 1)]})],
)
def test_pipe_refuses_bad_settings_at_once(english, texts, options):
    with pytest.raises(corefx.UsageError):
        english.pipe(texts, **options)


def test_memory_does_not_grow_with_the_batch(english):
    results = english.pipe(f"Ada{n} lost her key{n}. She found it." for n in itertools.count())
    tracemalloc.start()
    try:
        held = []
        for _ in range(2):
            assert all(result.mentions for result in itertools.islice(results, 40))
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert held[1] - held[0] < 20_000


@pytest.mark.kernel
def test_threads_share_a_fresh_pipeline(english):
    fresh = corefx.load(pipeline.ENGLISH_MODEL)
    with ThreadPoolExecutor(8) as pool:
        assert plain(pool.map(fresh.resolve, TEXTS * 3)) == plain(english.pipe(TEXTS)) * 3


def test_a_pipeline_and_its_results_cross_processes(english):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert (
            pool.submit(english.resolve, STORY).result().to_dict()
            == plain(english.pipe([STORY]))[0]
        )


def test_effort_survives_pickling():
    quick = corefx.load(effort="low")
    assert plain(pickle.loads(pickle.dumps(quick)).pipe(TEXTS)) == plain(quick.pipe(TEXTS))
    with pytest.raises(corefx.UsageError, match="effort"):
        corefx.load(effort="most")


def test_a_bare_resolver_borrows_the_front_end_only_if_it_must(tmp_path, monkeypatch):
    corefx.HeadMatchResolver().save(tmp_path / "bare.model")
    bare = corefx.load(tmp_path / "bare.model")
    assert bare.resolve("The dog ran. The dog slept.").get_clusters() == [["The dog", "The dog"]]
    monkeypatch.setattr(pipeline, "english_front_end", None)
    assert bare.resolve(next(corefx.read(EXAMPLES / "tiny.conllu")), mentions="given").clusters


def test_the_shipped_model_is_small():
    assert pipeline.ENGLISH_MODEL.stat().st_size <= 15_000_000


def test_an_association_table_is_not_called_a_damaged_model():
    with pytest.raises(corefx.ModelError, match="this is an association table"):
        corefx.load(pipeline.ENGLISH_MODEL.with_suffix(".assoc"))


def test_arguments_of_the_wrong_kind_are_explained(english):
    with pytest.raises(corefx.UsageError, match="opens a file"):
        corefx.Pipeline("my.model")
    with pytest.raises(corefx.UsageError, match="path of a model"):
        corefx.load(english)
    with pytest.raises(corefx.UsageError, match="many documents"):
        english.pipe(None)
    with pytest.raises(corefx.InputError, match="a speaker must be a name"):
        english.resolve(["Hello.", "Hi."], speakers=[1, 2])


def test_slips_with_batches_are_refused(english, tmp_path):
    with pytest.raises(corefx.UsageError, match="not a dict"):
        english.pipe({"first": KEYS})
    with pytest.raises(corefx.UsageError, match="Dask Client"):
        english.pipe([KEYS], client="a name")
    (result,) = english.pipe([KEYS], jobs=np.int64(2))
    with pytest.raises(corefx.UsageError, match="give its `document`"):
        corefx.write(result, tmp_path / "out.conllu")


@pytest.mark.parametrize("effort", ["low", "high"])
@pytest.mark.parametrize(
    ("text", "clusters"),
    [
        ("John came in. He sat down. She smiled at him.", [["John", "He", "him"]]),
        ("Tom came in. She smiled.", []),
        ('John met Mary. "I like you," he said.', [["John", "I", "he"], ["Mary", "you"]]),
    ],
)
def test_the_shipped_model_minds_gender_and_listeners(text, clusters, effort):
    assert corefx.load(effort=effort).resolve(text).get_clusters() == clusters
