import numpy as np
import pytest

from corefx import ModelError
from corefx.base.archive import Section
from corefx.features.templates import Comparison
from corefx.resolvers.kobdani.tree import Tree

pytestmark = pytest.mark.kernel
FEATURES = [
    Comparison("distance", "gap", "sentence"),
    Comparison("number", "agreement", "number"),
    Comparison("kinds", "cross", "kind"),
]


def random_codes(seed, size=2000):
    distance, number, first, second = np.random.default_rng(seed).integers(0, 3, (4, size))
    return np.uint8([3 * distance, number, 16 * first + second])


def rule(codes):
    return (codes[0] < 4) & (codes[1] != 1) & (codes[2] & 15 == 2) & (codes[2] >> 4 != 0)


@pytest.fixture(scope="module")
def tree():
    codes = random_codes(0)
    return Tree.grow(FEATURES, codes, rule(codes), leaf=5, seed=0)


def test_a_rule_over_every_kind_of_comparison_is_learned(tree):
    codes = random_codes(1)
    assert ((tree.estimate(codes) >= 0.5) == rule(codes)).all()


def test_the_compiled_walk_ends_where_the_python_one_does(tree):
    codes = np.random.default_rng(2).integers(0, 256, (3, 300), dtype=np.uint8)
    walked = [tree.probability[0] + sum(step for _, step in tree.path(pair)) for pair in codes.T]
    assert tree.estimate(codes) == pytest.approx(walked)


@pytest.mark.parametrize(("answer", "expected"), [(True, 9 / 10), (False, 1 / 10)])
def test_pairs_of_one_class_give_one_smoothed_leaf(answer, expected):
    codes = np.zeros((3, 8), dtype=np.uint8)
    tree = Tree.grow(FEATURES, codes, np.full(8, answer), leaf=1, seed=0)
    assert tree.estimate(codes) == pytest.approx([expected] * 8)


@pytest.mark.parametrize(
    ("name", "value"), [("feature", 3), ("children", 0), ("children", 10**6), ("probability", 2)]
)
def test_a_tree_that_could_loop_or_stray_is_refused(tree, name, value):
    state = {key: array.copy() for key, array in tree.to_state().items()}
    state[name][0] = value
    with pytest.raises(ModelError):
        Tree.from_state(Section(state), len(FEATURES))
