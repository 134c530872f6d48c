from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefx import Document
from corefx._core.document.batch import Batch
from corefx._core.text import detector, parser, syntax
from corefx._core.text.classifier import LIMITS, Linear
from corefx._core.text.span_views import EDGE_VIEW, HEAD_VIEW
from corefx.base.arrays import as_ints
from corefx.document.batch import document_at
from corefx.text.linear import all_sentences, compile_templates
from corefx.text.syntax import TagSet
from corefx.text.vocabulary import COLUMN, Vocabulary
from tests.reference import frontend as twin

pytestmark = pytest.mark.kernel
SEEDS, SIZES = st.integers(0, 999), st.lists(st.integers(1, 12), min_size=1, max_size=3)


def random_model(random, templates, view, n_classes, scale=1):
    weights = random.integers(-127, 128, 1024 + LIMITS["classes"], dtype=np.int8)
    compiled = compile_templates(templates, view)
    return Linear(*compiled, n_classes, weights, scale), twin.Model(compiled, weights, n_classes)


def random_case(seed, sizes, templates, view, n_classes):
    random, batch = np.random.default_rng(seed), Batch()
    batch.add(Document.from_sentences([["a"] * size for size in sizes]), wants_syntax=True)
    tokens = Vocabulary().read(batch)
    tokens.atoms[:, COLUMN["word"]] = random.choice(
        [0, 2**32 - 1, *random.integers(2**32, size=20)], sum(sizes)
    )
    return tokens, *random_model(random, templates, view, n_classes)


def sentences_of(tokens):
    return [slice(*edges) for edges in pairwise(tokens.starts.tolist())]


def check_tagger(seed, sizes, n_classes):
    templates = "w.word, p1.tag w.word is_first, p2.word n2.word n1.word p2.tag"
    tokens, model, slow = random_case(seed, sizes, templates, syntax.TAGGER_VIEW, n_classes)
    expected = [tag for each in sentences_of(tokens) for tag in twin.tag(slow, tokens.atoms[each])]
    TagSet(["X"] * n_classes, [""] * n_classes).tagger(model).tag(tokens, all_sentences(tokens))
    assert tokens.atoms[:, COLUMN["tag"]].tolist() == expected


def check_beam(seed, sizes, width, gap):
    templates = "s0.word b0.word, s2.word s1.word s0.word, b1.word b2.word"
    tokens, model, slow = random_case(seed, sizes, templates, parser.PARSER_VIEW, 3)
    parser.Beam(model, tokens, width, gap).parse(all_sentences(tokens))
    for each in sentences_of(tokens):
        expected = np.array(twin.parse(slow, tokens.atoms[each], width, gap))
        assert tokens.parent[each].tolist() == (expected + each.start * (expected >= 0)).tolist()


@given(SEEDS, SIZES, st.integers(1, LIMITS["classes"]))
def test_the_tagger_matches_its_twin(seed, sizes, n_classes):
    check_tagger(seed, sizes, n_classes)


@given(SEEDS, SIZES, st.integers(1, 16), st.sampled_from([0, 60, 10_000]))
def test_the_beam_matches_its_twin(seed, sizes, width, gap):
    check_beam(seed, sizes, width, gap)


def test_more_sentences_than_a_block_holds_match_the_twins():
    sizes = np.random.default_rng(0).integers(1, 8, 150).tolist()
    check_tagger(0, sizes, 50)
    check_beam(0, sizes, 16, 10_000)


def test_the_pieces_of_long_sentences_hang_on_one_root_each():
    sizes = [3, 700, 301, 300, 900]
    tokens, model, _ = random_case(0, sizes, "s0.word b0.word", parser.PARSER_VIEW, 3)
    parser.Beam(model, tokens, 16, 10_000).parse(all_sentences(tokens))
    for each in sentences_of(tokens):
        parents = tokens.parent[each]
        assert (parents < 0).sum() == 1
        assert set(parents.tolist()) <= {-1, *range(each.start, each.stop)}


def test_a_frozen_model_refuses_to_learn():
    tokens, model, _ = random_case(0, [2], "s0.word", parser.PARSER_VIEW, 3)
    with pytest.raises(ValueError, match="frozen"):
        parser.Beam(model, tokens, 1, 0).parse(all_sentences(tokens), as_ints([-1, 0]))


@given(SEEDS, st.integers(1, 40))
def test_detected_spans_are_in_order_and_never_cross(seed, size):
    random, batch = np.random.default_rng(seed), Batch()
    document = Document.from_sentences([random.choice(list("abcdef"), size).tolist()])
    document = document.replace(parent=as_ints(random.integers(-1, size, size)))
    batch.add(document, wants_mentions=True)
    heads, _ = random_model(random, "w.word n1.word", HEAD_VIEW, 2, 0.02)
    edges, _ = random_model(random, "edge.word w.word distance", EDGE_VIEW, 2, 0.1)
    tokens = Vocabulary().read(batch, for_detector=True)
    tokens.read_syntax()
    detector.SpanFinder(heads, edges, edges, tokens).find(1e-6)
    batch.find_heads()
    found = document_at(batch, 0, document).mentions
    spans = list(zip(found.start.tolist(), found.end.tolist(), strict=True))
    assert spans and spans == sorted(set(spans), key=lambda span: (span[0], -span[1]))
    assert not any(a < c < b < d for a, b in spans for c, d in spans)
