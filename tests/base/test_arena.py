"""The arena has no Python methods, so these go through a kernel that takes scratch memory."""

import tracemalloc

import pytest

import corefx
from corefx._core.base.arena import Arena
from tests.features.nonsense import nonsense


@pytest.fixture(scope="module")
def fitted():
    return corefx.load().resolver._fitted


@pytest.fixture(scope="module")
def documents(fitted):
    sizes = [3, 400, 0, 40, 2000, 1, 400]
    return [fitted.describe(nonsense(n, 80 + 2 * size, size), ()) for n, size in enumerate(sizes)]


def links(pairs):
    return pairs.features.first.tolist(), pairs.features.scores.tolist()


@pytest.mark.kernel
def test_a_used_arena_gives_what_a_new_one_does_and_no_answer_lives_in_it(fitted, documents):
    shared = Arena()
    kept = [fitted.pairs.score(mentions, "high", shared) for mentions in documents * 2]
    fresh = [links(fitted.pairs.score(mentions, "high", Arena())) for mentions in documents]
    assert list(map(links, kept)) == fresh * 2


def test_an_arena_stops_growing_and_frees_all_when_it_goes(fitted, documents):
    tracemalloc.start()
    try:
        arena, held = Arena(), []
        for _ in range(6):
            for mentions in documents[:4]:
                fitted.pairs.score(mentions, "high", arena)
            held.append(tracemalloc.get_traced_memory()[0])
        del arena
        left = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert held[-1] - held[2] < 10_000 and left < held[-1] / 4
