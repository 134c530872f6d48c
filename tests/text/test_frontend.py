import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefx.base.archive import Section, read_archive, write_archive
from corefx.base.arrays import as_ints
from corefx.base.errors import InputError, ModelError, UsageError
from corefx.base.parallel import side_tasks
from corefx.document.document import EMPTY_NODE, ROOT, STRING_COLUMNS, Document
from corefx.document.mentions import Mentions
from corefx.text.frontend import FrontEnd
from corefx.text.learning.frontend import train_front_end, without_syntax
from corefx.text.tokenizer import tokenize

pytestmark = pytest.mark.kernel
COLUMNS = ("lemma", "upos", "xpos", "feats", "deprel")


def syntax(document):
    return [document.strings(getattr(document, c)) for c in COLUMNS] + [document.parent.tolist()]


def spans(document):
    return list(zip(document.mentions.start.tolist(), document.mentions.end.tolist(), strict=True))


def blank(document, *names):
    return document.replace(**dict.fromkeys(names, np.zeros(len(document), dtype=np.int32)))


def run(front_end, document):
    result = front_end.detect(front_end.annotate(document))
    return syntax(result), spans(result)


def test_it_learns_tags_parses_nested_mentions_and_pleonastic_it(front_end, gold):
    assert run(front_end, without_syntax(gold)) == (syntax(gold), spans(gold))


def test_detected_heads_are_syntactic_heads(front_end, gold):
    assert front_end.detect(gold).mentions.head.tolist() == gold.syntactic_heads().tolist()


def test_unseen_words_get_lemmas_by_their_endings(front_end):
    document = tokenize("It żonglled her Wombats.")
    xpos = document.lexicon.add_all(["PRP", "VBD", "PRP$", "NNS", "."])
    document = front_end.annotate(document.replace(xpos=xpos))
    assert document.strings(document.lemma) == ["it", "żongll", "her", "wombat", "."]


def test_a_complete_document_is_returned_as_it_is(front_end, gold):
    assert front_end.annotate(gold) is gold


@pytest.mark.parametrize(
    "missing", [("deprel",), ("lemma",), ("feats", "xpos"), ("upos", "feats", "lemma", "deprel")]
)
def test_missing_columns_are_filled(front_end, gold, missing):
    assert syntax(front_end.annotate(blank(gold, *missing))) == syntax(gold)


def test_given_tags_are_kept_and_obeyed(front_end):
    document = Document.from_sentences([["It", "watched", "her", "cats"]])
    xpos = document.lexicon.add_all(["PRP", "NN", "foreign", ""])
    size = len(document.lexicon)
    result = front_end.annotate(document.replace(xpos=xpos))
    assert result.strings(result.xpos) == ["PRP", "NN", "foreign", "NNS"]
    assert result.strings(result.upos)[:2] == ["PRON", "NOUN"]
    assert len(document.lexicon) == size


def test_only_unparsed_sentences_are_parsed(front_end, gold):
    second = gold.sentence_starts[1]
    deprel, parent = gold.deprel.copy(), gold.parent.copy()
    deprel[second], parent[0] = 0, 2
    result = front_end.annotate(gold.replace(deprel=deprel, parent=parent))
    assert result.parent.tolist() == parent.tolist()
    assert result.strings(result.deprel) == gold.strings(gold.deprel)


def test_empty_nodes_are_skipped(front_end):
    document = Document.from_sentences([["_"], ["It", "called", "_", "her", "cats", "."]])
    flags = np.array([1, 0, 0, 1, 0, 0, 0], dtype=np.uint8) * EMPTY_NODE
    result = front_end.detect(front_end.annotate(document.replace(flags=flags)))
    assert result.parent.tolist() == [ROOT, 2, ROOT, ROOT, 5, 2, 2]
    assert (result.upos == 0).tolist() == (flags > 0).tolist()
    assert spans(result) == [(1, 2), (4, 6), (4, 5)]


def test_markdown_and_emoji_do_not_disturb_the_words(front_end):
    text = "## **It** 😀 called _her_ `cats` 🎉.\n\n***"
    result = front_end.detect(front_end.annotate(tokenize(text)))
    found = [text[result.offsets[a, 0] : result.offsets[b - 1, 1]] for a, b in spans(result)]
    assert found[:3] == ["It", "her_ `cats", "her"]
    assert result.has_syntax
    assert result.parent[:5].tolist() == [5] * 5


def test_old_mentions_are_not_looked_at(front_end, gold):
    assert spans(front_end.detect(gold.replace(mentions=Mentions.build([1], [3])))) == spans(gold)


def test_a_lower_threshold_finds_more_mentions(front_end, gold):
    assert spans(replace(front_end, threshold=1).detect(gold)) == []
    assert set(spans(replace(front_end, threshold=1e-6).detect(gold))) > set(spans(gold))
    with pytest.raises(UsageError, match="threshold"):
        replace(front_end, threshold=float("nan"))


def assert_nested(found):
    assert len(set(found)) == len(found)
    assert not [(a, b) for a, b in found for c, d in found if a < c < b < d]


WORDS = st.sampled_from(["It", "her", "cats", "and", ".", ",", "", "😀", "**", "\ud800", "x" * 300])


@given(st.lists(st.lists(WORDS, max_size=12), max_size=4))
def test_any_tokens_get_trees_and_nested_mentions(front_end, sentences):
    document = front_end.annotate(Document.from_sentences(sentences))
    assert document.has_syntax
    sentence, parent = document.sentence_of_tokens(), document.parent
    assert sentence[parent == ROOT].tolist() == list(range(len(document.sentence_starts) - 1))
    assert (sentence[parent] == sentence)[parent != ROOT].all()
    found = spans(replace(front_end, threshold=0.001).detect(document))
    assert_nested(found)
    assert all(sentence[start] == sentence[end - 1] for start, end in found)


@given(st.randoms(use_true_random=True))
def test_cycles_and_arcs_between_sentences_do_no_harm(front_end, toys, draw):
    parent = as_ints([draw.randrange(-1, 12) for _ in range(len(toys[0]))])
    assert_nested(spans(front_end.detect(toys[0].replace(parent=parent))))


def test_an_endless_sentence_is_one_tree(front_end):
    document = front_end.annotate(Document.from_sentences([["her", "cats", "and"] * 700]))
    assert (document.parent == ROOT).sum() == 1
    assert len(front_end.detect(document).mentions) >= 700


def test_threads_pickles_and_files_give_the_same_results(front_end, toys, tmp_path):
    bare = [without_syntax(document) for document in toys] * 4
    expected = [run(front_end, document) for document in bare]
    write_archive(tmp_path / "model", front_end._to_state())
    stored = FrontEnd._from_state(read_archive(tmp_path / "model"))
    for twin in (stored, pickle.loads(pickle.dumps(front_end))):
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(run, [twin] * len(bare), bare)) == expected


def leaves(state, path=()):
    for key, value in state.items():
        yield from leaves(value, (*path, key)) if isinstance(value, dict) else [(*path, key)]


def damages(value):
    if isinstance(value, np.ndarray):
        extremes = np.iinfo(value.dtype)
        return [
            value[:0],
            value[1:],
            *(np.full_like(value, n) for n in (extremes.min, extremes.max)),
        ]
    if isinstance(value, list):
        return [[], value[1:], value * 40]
    return ["", "w.nothing", "w.tag " * 5] if isinstance(value, str) else [-1, 1e300]


def test_a_damaged_state_is_refused_or_harmless(front_end, gold):
    n_refused = 0
    for *sections, key in leaves(front_end._to_state()):
        state = parent = front_end._to_state()
        for section in sections:
            parent = parent[section]
        for value in damages(parent[key]):
            parent[key] = value
            try:
                damaged = FrontEnd._from_state(Section(state))
            except ModelError:
                n_refused += 1
            else:
                assert_nested(run(damaged, without_syntax(gold))[1])
    assert n_refused > 60


def test_the_seed_decides_the_model(toys, front_end):
    def weights(model):
        return model.syntax.parser.weights.tobytes(), model.detector.heads.weights.tobytes()

    with side_tasks(2) as aside:
        assert weights(train_front_end(toys, aside=aside).front_end) == weights(front_end)
    assert weights(train_front_end(toys, seed=1).front_end) != weights(front_end)


def test_a_corpus_without_syntax_borrows_it_and_keeps_its_own_scheme(toys, front_end, gold):
    def pronouns_only(document):
        mentions = document.mentions
        return document.replace(mentions=mentions.select(mentions.end - mentions.start == 1))

    corpus = [without_syntax(pronouns_only(document)) for document in toys]
    with pytest.raises(InputError, match="dependency parse"):
        train_front_end(corpus)
    trained = train_front_end(corpus, borrowed=front_end)
    assert trained.front_end.syntax is front_end.syntax
    assert spans(trained.front_end.detect(gold)) == spans(pronouns_only(gold))


def test_jackknifed_annotation_has_not_seen_its_document(toys):
    lexicon = toys[0].lexicon.copy()
    deprel = np.where(toys[0].deprel == lexicon.find("obj"), lexicon.add("odd"), toys[0].deprel)
    verbs = np.flatnonzero(toys[0].parent == ROOT)
    odd = toys[0].replace(lexicon=lexicon, deprel=deprel, mentions=Mentions.build(verbs, verbs + 1))
    trained = train_front_end([odd, *toys[1:]])
    assert syntax(trained.parsed[0]) == syntax(toys[0])
    assert spans(trained.parsed[0]) == spans(odd)
    assert spans(trained.detected(trained.parsed)[0]) == spans(toys[0])


def test_one_tiny_document_is_enough_and_none_is_an_error():
    document = Document.from_sentences([["Hi"]])
    columns = dict.fromkeys(STRING_COLUMNS[:6], document.form)
    with pytest.raises(InputError, match="no mentions"):
        train_front_end([document])
    tiny = document.replace(mentions=Mentions.build([0], [1]), **columns)
    assert train_front_end([tiny]).front_end.annotate(tokenize("So it goes.")).has_syntax
