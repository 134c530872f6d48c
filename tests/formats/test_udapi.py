"""udapi, the reader behind the CorefUD scorer, is the oracle for CoNLL-U."""

from itertools import islice

import pytest

from corefx.formats import read
from tests.formats.helpers import SAMPLES, ZEROS, parse, render, touched

udapi = pytest.importorskip("udapi")


def by_udapi(data):
    """The words, and each entity's mentions as their head and tokens, counted through the file."""
    document = udapi.Document()
    document.from_conllu_string(data.decode())
    nodes = list(document.nodes_and_empty)
    index = {id(node): place for place, node in enumerate(nodes)}
    clusters = (
        sorted(([index[id(w)] for w in m.words], index[id(m.head)]) for m in entity.mentions)
        for entity in document.coref_entities
    )
    return [node.form for node in nodes], sorted(clusters)


def by_corefx(data):
    words, clusters = [], []
    for document in parse(data):
        mentions, found = document.mentions, []
        for row, head in enumerate(mentions.head.tolist()):
            tokens = [len(words) + at for piece in mentions.pieces(row) for at in range(*piece)]
            found.append((tokens, len(words) + head if head >= 0 else tokens[0]))
        clusters += [sorted(found[row] for row in cluster) for cluster in mentions.clusters()]
        words += document.strings(document.form)
    return words, sorted(clusters)


def without_heads(reading):
    return sorted(sorted(tokens for tokens, _ in cluster) for cluster in reading[1])


def check(documents):
    untouched, rewritten = render(documents, "conllu"), render(map(touched, documents), "conllu")
    expected = by_udapi(untouched)
    assert expected == by_corefx(untouched)
    assert by_udapi(rewritten) == by_corefx(rewritten)
    assert without_heads(by_corefx(rewritten)) == without_heads(expected) != []


@pytest.mark.parametrize("sample", [*SAMPLES.values(), ZEROS], ids=[*SAMPLES, "zeros"])
def test_samples(sample):
    check(parse(sample))


def test_repaired_files():
    repaired = render(parse(SAMPLES["conllu"].replace(b"\t", b" ")), "conllu")
    assert by_udapi(repaired) == by_corefx(SAMPLES["conllu"])


@pytest.mark.parametrize(
    ("name", "documents"),
    [
        ("gum/dev.conllu.gz", 3),
        ("ontogum/dev.conllu.gz", 4),
        ("litbank/dev.conll.gz", 1),
        ("corefud/en_gum/dev.conllu.gz", 2),
        ("corefud/en_parcorfull/dev.conllu.gz", 2),
        ("corefud/es_ancora/dev.conllu.gz", 8),
        ("corefud/ru_rucor/dev.conllu.gz", 8),
    ],
)
def test_corpora(data, name, documents):
    check(list(islice(read(data / name), documents)))
