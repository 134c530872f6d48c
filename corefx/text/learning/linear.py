"""A stage's linear model in training."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from corefx._core.learning.updates import UpdateRule
from corefx._core.learning.weights import Weights
from corefx._core.text.classifier import LIMITS, Linear
from corefx.base.arrays import Ints, as_ints
from corefx.text.linear import Frozen, View, compile_templates


def shuffled(sentences: Ints, n_passes: int, seed: int) -> Iterator[Ints]:
    """The sentences in a new order for each of several passes."""
    random = np.random.default_rng(seed)
    for _ in range(n_passes):
        yield as_ints(random.permutation(sentences))


class Learner:
    """A model in training, with at least `size` weights, or else those of `start`."""

    def __init__(
        self,
        templates: str,
        view: View,
        n_classes: int,
        size: int,
        make_rule: Callable[[Weights], UpdateRule],
        start: Frozen | None = None,
    ) -> None:
        self._templates = " ".join(templates.split())
        self._compiled = compile_templates(templates, view)
        n_runs = 1 << max(12, (size - 1).bit_length())
        zeros = np.zeros(n_runs + LIMITS["classes"], dtype=np.float32)
        self._weights = Weights(zeros if start is None else start.weights * start.scale)
        self.kernel = Linear(*self._compiled, n_classes, make_rule(self._weights))

    def freeze(self, *others: Learner) -> Frozen:
        """Round the averaged weights to bytes, after taking their mean with those of `others`."""
        averaged = np.mean([each._weights.averaged() for each in (self, *others)], axis=0)
        scale = float(np.abs(averaged).max()) / 127 or 1.0
        weights = np.rint(averaged / scale).astype(np.int8)
        kernel = Linear(*self._compiled, self.kernel.n_classes, weights, scale)
        return Frozen(self._templates, weights, scale, kernel)
