"""A result depends on its own input alone, and holds nothing of the batch that it was in."""

import gc
import itertools
import signal
import tracemalloc
import warnings
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corefx
from corefx.base.arrays import as_ints
from corefx.document import batch as batches
from corefx.document.document import STRING_COLUMNS, Document
from corefx.pipeline import driver
from corefx.pipeline.batches import in_batches
from tests.examples import EXAMPLES

STORY = (EXAMPLES / "story.txt").read_text("utf-8")
KEYS = "Ada lost her keys. She found them later."
GERMAN = "Der Hund lief nach Hause, weil er müde war. Dort wartete seine Familie schon auf ihn."
TINY = list(corefx.read(EXAMPLES / "tiny.conllu"))


def blanked(document, names, start=0):
    """The document without some columns, from a token on."""
    kept = np.arange(len(document)) < start
    return document.replace(**{name: as_ints(getattr(document, name) * kept) for name in names})


DOCUMENTS = [
    *TINY[:2],
    *corefx.read(EXAMPLES / "formats/sample.conllu"),
    *corefx.read(EXAMPLES.parent / "tests/formats/zeros.conllu"),
    blanked(TINY[2], ["lemma", "feats"]),
    blanked(TINY[3], ["deprel"], start=TINY[3].sentence_starts[1]),
    blanked(TINY[4], ["upos", "xpos", "deprel"], start=3),
    blanked(TINY[5], STRING_COLUMNS[1:]),
    Document.from_sentences([]),
    Document.from_sentences([["I", "left"], ["I", "saw", "you"]], speakers=["Ada", "Tom"]),
    Document.from_sentences([GERMAN.split()] * 2),
    None,
]
TEXTS = [
    KEYS,
    STORY,
    "She found them.",
    # What one text leaves open must not reach into the next.
    'Tom said, "I am tired, and',
    'you know it," Ada said. The keys',
    "# Keys\n\n👩‍🔬 Zoë lost **her** keys (and",
    "",
    " \n",
    GERMAN,
    [["Ada", "left", "."], ["She", "ran"]],
    [[]],
    ["a list", "of strings"],
]
INPUTS = {"detect": DOCUMENTS + TEXTS, "given": DOCUMENTS}
PIPELINES = {
    "shipped": corefx.load,
    "no walk": lambda: corefx.load(effort="medium"),
    "bare": lambda: corefx.Pipeline(corefx.load(effort="low").resolver),
    "a document at a time": lambda: corefx.Pipeline(corefx.AInfResolver()),
}


@cache
def pipeline(name):
    return PIPELINES[name]()


def everything(result):
    if result.error:
        return result.error.cause.split(": ", 1)[-1][-40:]
    document = result.document
    columns = [document.strings(getattr(document, name)) for name in STRING_COLUMNS]
    numbers = document.parent, document.flags, document.sentence_starts, document.mentions.entity
    mentions = [mention.to_dict() for mention in result.mentions]
    return columns, [column.tolist() for column in numbers], mentions, result.get_clusters()


def piped(name, mentions, indices, **options):
    inputs = [INPUTS[mentions][index] for index in indices]
    with warnings.catch_warnings(action="ignore", category=corefx.CorefxWarning):
        results = list(pipeline(name).pipe(inputs, mentions=mentions, on_error="skip", **options))
    return list(map(everything, results))


@cache
def alone(name, mentions, index):
    """In a batch that has never been used."""
    batches._idle.clear()
    return piped(name, mentions, [index])[0]


@pytest.mark.kernel
@pytest.mark.parametrize("mentions", INPUTS)
@pytest.mark.parametrize("name", PIPELINES)
@settings(max_examples=12)
@given(st.data(), st.sampled_from([None, 2, 5]), st.integers(1, 3))
def test_a_result_does_not_depend_on_its_batch_or_thread(name, mentions, data, batch_size, jobs):
    every = list(range(len(INPUTS[mentions])))
    indices = data.draw(st.permutations(every) | st.lists(st.sampled_from(every), max_size=8))
    expected = [alone(name, mentions, index) for index in indices]
    assert piped(name, mentions, indices, batch_size=batch_size, jobs=jobs) == expected


WORDS = st.sampled_from([*STORY.split(), "I", "you", '"', "“", "”", "(", "\n\n", "Tom:", "#"])


@given(st.lists(st.lists(WORDS, max_size=25).map(" ".join), min_size=2, max_size=5))
def test_any_texts_in_a_batch_equal_those_texts_alone(texts):
    english = pipeline("no walk")
    expected = [everything(english.resolve(text)) for text in texts]
    assert list(map(everything, english.pipe(texts))) == expected


@pytest.mark.kernel
def test_a_text_with_too_many_tokens_costs_its_neighbours_nothing(monkeypatch):
    english = pipeline("no walk")
    monkeypatch.setattr(driver, "MAX_TOKENS", 20)
    with pytest.warns(corefx.CorefxWarning, match="input 2: it has .* tokens"):
        before, _, after = english.pipe([KEYS, STORY, KEYS], on_error="skip")
    assert everything(before) == everything(after) == everything(english.resolve(KEYS))


def test_a_kept_result_holds_only_its_own_columns():
    english = pipeline("no walk")
    texts = [KEYS, *[STORY] * 60]
    list(english.pipe(texts))
    tracemalloc.start()
    try:
        kept = [next(english.pipe(texts)) for _ in range(3)]
        gc.collect()
        held = tracemalloc.get_traced_memory()[0]
        kept.clear()
        freed = held - tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    # A batch's columns take a quarter of a megabyte.
    assert 0 < freed < 3 * 5_000


@pytest.mark.kernel
def test_a_kept_result_is_not_overwritten_by_later_batches():
    english = pipeline("no walk")
    expected, kept = everything(english.resolve(KEYS)), english.resolve(KEYS)
    list(english.pipe([STORY] * 3))
    assert everything(kept) == expected


def test_no_document_is_made_until_one_is_asked_for(monkeypatch):
    english, made = pipeline("no walk"), []
    monkeypatch.setattr(Document, "__post_init__", lambda document: made.append(document))
    results = list(english.pipe([KEYS, STORY]))
    assert all(result.get_clusters() and result.text for result in results)
    assert made == []
    assert [results[0].document] == made


def test_a_book_gives_its_memory_back():
    english = pipeline("no walk")
    english.resolve(STORY)
    tracemalloc.start()
    try:
        english.resolve(STORY * 1500)
        english.resolve(STORY)
        held, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held < peak / 3


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer's signal")
def test_ctrl_c_is_heard_inside_each_long_stage_and_does_no_harm():
    """A kernel that never looks for signals would run the handler at most once."""
    english, book, heard = pipeline("no walk"), "Ada saw her dog. " * 20_000, []
    expected = everything(english.resolve(STORY))

    def listen(number, frame):
        heard.append((frame.f_code.co_filename, frame.f_lineno))

    def interrupt(number, frame):
        heard.append((frame.f_code.co_filename, frame.f_lineno))
        if heard.count(target) == 2 and heard[-1] == target:
            raise KeyboardInterrupt

    def resolve_with(handler):
        heard.clear()
        previous = signal.signal(signal.SIGPROF, handler)
        signal.setitimer(signal.ITIMER_PROF, 0.001, 0.001)
        try:
            english.resolve(book)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.signal(signal.SIGPROF, previous)

    resolve_with(listen)
    calls = {call for call in heard if heard.count(call) >= 4}
    assert {"text", "ranking"} <= {file.split("corefx")[-1].split("/")[1] for file, _ in calls}
    for target in calls:  # noqa: B007
        with pytest.raises(KeyboardInterrupt):
            resolve_with(interrupt)
        assert everything(english.resolve(STORY)) == expected


@pytest.mark.parametrize(
    "long", ["word " * 300, [["word"] * 100] * 3, Document.from_sentences([["word"] * 300])]
)
def test_a_batch_is_bounded_by_size_for_every_kind_of_input(long):
    assert list(map(len, in_batches([long] * 4, 256, 3000))) == [2, 2]


def test_a_list_for_several_threads_ends_in_small_batches():
    texts = ["a" * 5000] * 100
    sizes = list(map(len, in_batches(texts, 256, 100_000, 2)))
    assert sum(sizes) == 100 and sizes == sorted(sizes, reverse=True)
    assert sizes[0] == 20 and sizes[-2] == 2
    assert list(map(len, in_batches(iter(texts), 256, 100_000, 2))) == [20] * 5


@pytest.mark.parametrize("jobs", [1, 2])
def test_documents_read_before_a_failure_are_answered(jobs):
    results = pipeline("shipped").pipe((KEYS[: 99 // n] for n in (1, 1, 0)), jobs=jobs)
    assert [result.text for result in itertools.islice(results, 2)] == [KEYS] * 2
    with pytest.raises(ZeroDivisionError):
        next(results)
