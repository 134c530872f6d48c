import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefx._core.base.labels import group
from corefx._core.document.lexicon import Lexicon, fold, string_hash
from corefx._core.results.results import join_tokens
from corefx.base.arrays import as_ints, renumber
from corefx.base.errors import InputError
from corefx.document.document import EMPTY_NODE, NO_SPACE_AFTER, STARTS_PARAGRAPH, Document
from corefx.document.mentions import Mentions

pytestmark = pytest.mark.kernel

WORDS = Document.from_sentences([["The", "old", "cat", "slept"], [], ["It", "purred"]])


@given(st.lists(st.text(st.characters(), max_size=6), max_size=40))
def test_a_lexicon_numbers_strings_like_a_dict(strings):
    strings = [*strings, "\ud800", *map(str, range(600))]
    twin = {"": 0}
    ids = [twin.setdefault(string, len(twin)) for string in strings]
    lexicon = Lexicon()
    assert lexicon.add_all(strings).tolist() == ids
    for same in (lexicon.copy(), pickle.loads(pickle.dumps(lexicon))):
        assert [same.find(string) for string in strings] == ids
        assert same.strings() == list(twin)
    assert lexicon.hashes(folded=True).tolist() == [string_hash(fold(string)) for string in twin]


def test_hashes_are_those_that_stored_models_expect():
    assert string_hash(fold("ÉÉ’s")) == string_hash("éé's") == 5298327943059718113
    assert string_hash("") == 0


def test_mention_order_and_numbers_ignore_the_order_given():
    mentions = Mentions.build([4, 0, 0], [5, 1, 3], entity=[7, 9, 7])
    assert [mentions.pieces(index)[0] for index in range(3)] == [(0, 3), (0, 1), (4, 5)]
    assert mentions.clusters() == [[0, 2], [1]]


def test_heads_come_from_the_parse_even_if_it_has_a_cycle():
    mentions = Mentions.build([0, 4], [3, 6], head=[0, 4])
    document = WORDS.replace(mentions=mentions, parent=as_ints([2, 2, 3, -1, 5, 4]))
    assert document.syntactic_heads().tolist() == [2, 4]


@pytest.mark.parametrize(
    "change",
    [
        {"lemma": as_ints([99] * 6)},
        {"parent": as_ints([6] * 6)},
        {"upos": np.zeros(6, dtype=np.int64)},
        {"sentence_starts": as_ints([0, 4, 4, 6])},
        {"mentions": Mentions.build([5], [7])},
        {"mentions": Mentions.build([2], [2])},
        {"mentions": Mentions.build([0], [3], head=[6])},
        {"mentions": Mentions.build([0], [3], parts={0: ((0, 1), (2, 9))})},
    ],
)
def test_indices_that_a_kernel_would_trust_are_checked(change):
    with pytest.raises(InputError):
        WORDS.replace(**change)


@pytest.mark.parametrize("speakers", ["Ann", ["Ann"], [["Ann"], "Bo"], [3, "Bo"]])
def test_speakers_must_fit_the_sentences(speakers):
    with pytest.raises(InputError, match="speaker"):
        Document.from_sentences([["a", "b"], ["c"]], speakers=speakers)


@given(st.lists(st.integers(0, 4), max_size=12), st.integers(1, 3))
def test_grouping_matches_a_dict(labels, least):
    labels, twin = renumber(labels), {}
    for item, label in enumerate(labels.tolist()):
        twin.setdefault(label, []).append(item)
    expected = [members for members in twin.values() if len(members) >= least]
    assert group(range(len(labels)), labels, least) == expected


@pytest.mark.parametrize("labels", [[0], [0, 2], [-1, 0]])
def test_grouping_refuses_labels_that_do_not_fit(labels):
    with pytest.raises(ValueError, match="label"):
        group("ab", as_ints(labels), 1)


@given(st.lists(st.tuples(st.text("a é€😀\ud800\udc00", max_size=3), st.integers(0, 7))))
def test_joining_tokens_matches_its_twin(tokens):
    text, edges, gap = "", [], ""
    for word, flag in tokens:
        if not flag & EMPTY_NODE:
            text += ("\n\n" if flag & STARTS_PARAGRAPH and text else gap) + word
            gap = "" if flag & NO_SPACE_AFTER else " "
        edges.append([len(text) - (0 if flag & EMPTY_NODE else len(word)), len(text)])
    lexicon = Lexicon()
    form = lexicon.add_all(word for word, _ in tokens)
    joined, offsets = join_tokens(lexicon, form, np.array([f for _, f in tokens], dtype=np.uint8))
    assert (joined, offsets.tolist()) == (text, edges)


def test_sentences_may_come_from_a_generator():
    assert Document.from_sentences(iter([["a", "b"], ["c"]])).sentences() == [["a", "b"], ["c"]]
    with pytest.raises(InputError, match="list of strings"):
        Document.from_sentences([["a"], 3])
