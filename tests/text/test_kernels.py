import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefx._core.text import parser, syntax
from corefx._core.text.classifier import LIMITS, Linear
from corefx._core.text.detector import drop_clashes
from corefx._core.text.words import Tokens
from corefx.base.arrays import as_ints
from corefx.text.linear import compile_templates
from corefx.text.vocabulary import COLUMN
from tests.reference import frontend as twin

pytestmark = pytest.mark.kernel
SEEDS, SIZES, FIRST = st.integers(0, 999), st.integers(1, 12), as_ints([0])


def random_case(seed, size, templates, view, n_classes):
    random = np.random.default_rng(seed)
    tokens = Tokens(as_ints([0, size]))
    tokens.atoms[:, COLUMN["word"]] = random.integers(2**32, size=size)
    weights = random.integers(-127, 128, 1024 + LIMITS["classes"], dtype=np.int8)
    compiled = compile_templates(templates, view)
    return tokens, Linear(*compiled, n_classes, weights), twin.Model(compiled, weights, n_classes)


@given(SEEDS, SIZES, st.integers(1, LIMITS["classes"]))
def test_the_tagger_matches_its_twin(seed, size, n_classes):
    templates = "w.word, p1.tag w.word is_first, p3.word n3.word n1.word p2.tag"
    tokens, model, slow = random_case(seed, size, templates, syntax.TAGGER_VIEW, n_classes)
    expected = twin.tag(slow, tokens.atoms)
    syntax.tag(model, tokens, FIRST, np.ones(n_classes, np.uint32), np.zeros(n_classes, np.uint8))
    assert tokens.atoms[:, COLUMN["tag"]].tolist() == expected


@given(SEEDS, SIZES, st.integers(1, 16), st.sampled_from([0, 60, 10_000]))
def test_the_beam_matches_its_twin(seed, size, width, gap):
    templates = "s0.word b0.word, s2.word s1.word s0.word, b1.word b2.word"
    tokens, model, slow = random_case(seed, size, templates, parser.PARSER_VIEW, 3)
    parser.Beam(model, tokens, width, gap).parse(FIRST)
    assert tokens.parent.tolist() == twin.parse(slow, tokens.atoms, width, gap)


@given(st.lists(st.lists(st.integers(0, 7), min_size=2, max_size=2).map(sorted), min_size=1))
def test_clashes_match_their_twin(spans):
    kept = drop_clashes(as_ints(spans), as_ints(range(len(spans))), 8)
    assert kept.tolist() == twin.drop_clashes(spans)
