from collections import Counter

import numpy as np
import pytest

import corefx
from corefx._core.document.lexicon import string_hash
from corefx._core.linking.sparse_rows import SparseRows
from corefx._core.linking.summaries import MAX_WORDS
from corefx.base.arrays import as_ints
from corefx.linking.groups import Pairs, block, contract
from corefx.linking.names import parse_personal, plain_forms
from corefx.linking.summaries import summarize, word_numbers
from corefx.text.english.namesakes import VAGUE_NOUNS
from tests.marked import marked

pytestmark = pytest.mark.kernel


def word_number(word, is_name):
    return word_numbers(np.array([string_hash(word)], dtype=np.uint64), is_name)[0]


@pytest.mark.parametrize("seed", range(5))
def test_sparse_dots_are_those_of_the_dense_matrix(seed):
    rng = np.random.default_rng(seed)
    rows, columns, values = rng.integers(9, size=40), rng.integers(12, size=40), rng.random(40)
    dense = np.zeros((10, 12))
    np.add.at(dense, (rows, columns), values)
    first, second = as_ints(rng.integers(10, size=(2, 50)))
    skipped = as_ints(rng.integers(12, size=(50, 2)))
    products = dense[first] * dense[second]
    sparse = SparseRows(10, rows, columns, values)
    assert np.allclose(sparse.dots(first, sparse, second), products.sum(1))
    np.put_along_axis(products, skipped, 0, axis=1)
    assert np.allclose(sparse.dots(first, sparse, second, skipped), products.sum(1))
    with pytest.raises(IndexError):
        sparse.dots(as_ints([10]), sparse, as_ints([0]))


@pytest.mark.parametrize("nearest", [False, True])
def test_blocks_pair_an_item_with_a_few_earlier_ones_of_its_key(nearest):
    keys = np.random.default_rng(0).integers(5, size=60)
    expected = []
    for item, key in enumerate(keys):
        earlier = np.flatnonzero(keys[:item] == key).tolist()
        expected += [(other, item) for other in (earlier[-3:] if nearest else earlier[:3])]
    pairs = Pairs.union(block(np.arange(60), keys, 3, nearest=nearest))
    assert list(zip(*pairs, strict=True)) == expected


def test_contraction_joins_one_value_and_never_two():
    chain = Pairs(as_ints([0, 1, 2]), as_ints([1, 2, 3]))
    labels = contract(5, chain, np.array([3.0, 1, 2]), as_ints([7, 0, 0, 8, 7]))
    assert labels[0] == labels[1] == labels[4] != labels[2] == labels[3]


@pytest.mark.parametrize(
    "markup, name",
    [
        ("[1:person Texas/NNP Governor/NNP *Ann/NNP Lee/NNP of Leeds/NNP]", "Ann Lee"),
        ("[1:person the late/JJ Captain/NNP Ray/NNP]", "Captain Ray"),
        ("[1:person *Joan/NNP of Arc/NNP]", "Joan of Arc"),
        ("[1:person Dear/NNP Jane/NNP]", "Jane"),
        ("[1:person Alice/NNP aloud/NNP]", "Alice"),
        ("Miss/NN [1:person Bates/NNP]", "Miss Bates"),
        ("[1:person *Vasco/NNP da/X Gama/NNP's/POS]", "Vasco da Gama"),
        ("[1:org the *Bank/NNP of the West/NNP in Ohio/NNP]", "Bank of the West"),
        ("[1:event *Apollo/NNP 11/CD]", "Apollo 11"),
        ("[1:place New/JJ\n York/NNP]", "New York"),
        ("[1:person a Methodist/NNP]", None),
        ("[1:time July/NNP]", None),
        ("[1:object Bread/NN]", None),
    ],
)
def test_the_name_in_a_mention(markup, name):
    names = summarize([marked(markup.replace("/X", "/NNP"))]).names
    assert names[1:] == ([name] if name else [])


def test_a_summary_has_what_its_document_says():
    text = (
        "Ada Okafor (born 3 May 1950) is a baker. She sold bread to Tom Ray in Paris, Texas. "
        + " ".join(f"Her van{n} carried bread and cakes." for n in "abcdefghijklmnopqrstuvwxyz")
    )
    result = corefx.load().resolve(text)
    collection, document = summarize([result]), result.document
    ada, cluster = collection.records[0], result.clusters[0]
    assert (ada["born"], ada["n_mentions"]) == (1950, len(cluster))
    assert ada["n_she"] == sum(mention.text in ("She", "Her") for mention in cluster)
    assert ada["roles"][0] == word_number("baker", is_name=False)
    assert collection.spans[collection.spans[:, 0] == 0, 1:].tolist() == [
        [mention.start_char, mention.end_char] for mention in cluster
    ]
    followed = [(use["name"], use["next_name"]) for use in collection.uses if use["next_name"]]
    assert [[collection.names[name] for name in pair] for pair in followed] == [["Paris", "Texas"]]
    columns = map(document.strings, (document.upos, document.form, document.lemma))
    words = Counter(
        word_number(word, tag == "PROPN")
        for tag, form, lemma in zip(*columns, strict=True)
        if tag in ("NOUN", "PROPN")
        and (word := (form if tag == "PROPN" else lemma).lower()) not in VAGUE_NOUNS.split()
    )
    assert len(words) < MAX_WORDS
    assert dict(collection.words[["word", "count"]].tolist()) == words


@pytest.mark.parametrize(
    "name, parts",
    [
        ("Lady Catherine de Bourgh", ("lady", ("catherine", "bourgh"), "")),
        ("Mr. van der Luyden", ("mr", ("luyden",), "")),
        ("Martin Luther King, Jr.", ("", ("martin", "luther", "king"), "jr")),
        ("Doctor  Müller", ("dr", ("muller",), "")),
        ("Duke of York", ("", ("duke", "york"), "")),
        ("J.R. Smith", ("", ("j", "r", "smith"), "")),
    ],
)
def test_a_personal_name_in_parts(name, parts):
    assert parse_personal(plain_forms([name])[0])[:3] == parts
