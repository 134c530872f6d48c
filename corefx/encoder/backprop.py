"""Training a `Network` by backpropagation, with dropout and AdamW."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy.sparse import csc_array

from corefx.base.arrays import Floats, Ints
from corefx.encoder.network import Inputs, Network, Sizes, one_hot

Loss: TypeAlias = Callable[[Floats, Floats], tuple[Floats, Floats]]
"""From the tuples' scores and the items' class scores, to the loss's gradients in both."""

_MOMENTUM = 0.9
_VARIANCE_DECAY = 0.99
_WARM_UP = 0.05


def new_network(sizes: Sizes, units: int, hidden: int, rng: np.random.Generator) -> Network:
    """Tables start at zero, so that a row which training never meets says nothing."""
    weights = {}
    for name, shape in sizes.shapes(units, hidden).items():
        scale = 0 if name.endswith("table") else 0.5 / np.sqrt(max(shape[0], 16))
        weights[name] = rng.normal(0, scale, shape).astype(np.float32)
    return Network(weights)


def gradients(
    network: Network,
    items: Inputs,
    members: Ints,
    tuples: Inputs,
    loss: Loss,
    dropout: Callable[[Floats], Floats],
) -> dict[str, Floats]:
    """`dropout` gives the factors for an array of that shape."""
    weights = network.weights
    items = items._replace(numbers=items.numbers * dropout(items.numbers))
    units = network.units(items)
    kept = dropout(units) * (units > 0)
    units *= kept
    parts, outputs = network.embed(units)
    hidden = network.hidden(parts, members, tuples)
    d_scores, d_classes = loss(network.scores(hidden, outputs, members), outputs[:, 1:])

    d_hidden = np.outer(d_scores, weights["output"])
    d_hidden *= hidden > 0
    ones, places = np.ones(len(hidden), np.float32), np.arange(len(hidden) + 1, dtype=np.int32)
    gather = [csc_array((ones, row, places), (len(units), len(hidden))) for row in members]
    d_parts = np.hstack(
        [
            *(each @ d_hidden for each in gather),
            gather[0] @ (d_hidden * parts[-1][members[1]]),
            gather[1] @ (d_hidden * parts[-2][members[0]]),
        ]
    )
    d_outputs = np.column_stack([gather[-1] @ d_scores, d_classes])
    d_units = (d_parts @ weights["roles"].T + d_outputs @ weights["item_output"].T) * kept
    found = {
        "output": d_scores @ hidden,
        "roles": units.T @ d_parts,
        "item_output": units.T @ d_outputs,
    }
    for kind, inputs, slopes in ("item", items, d_units), ("tuple", tuples, d_hidden):
        found[f"{kind}_dense"] = inputs.numbers.T @ slopes
        found[f"{kind}_table"] = one_hot(inputs.codes, len(weights[f"{kind}_table"])).T @ slopes
    return found


class Trainer:
    """Changes a copy of a network. The rate rises, and then falls to zero at `n_steps`."""

    def __init__(
        self,
        network: Network,
        n_steps: int,
        rate: float,
        decay: float,
        dropout: float,
        rng: np.random.Generator,
    ) -> None:
        self.network = Network({name: each.copy() for name, each in network.weights.items()})
        self._moments = {
            name: np.zeros((2, *each.shape), np.float32) for name, each in network.weights.items()
        }
        self._n_steps = n_steps
        self._rate = rate
        self._decay = decay
        self._dropped = round(256 * dropout)
        self.rng = rng
        self._steps = 0

    def step(self, items: Inputs, members: Ints, tuples: Inputs, loss: Loss) -> None:
        done = self._steps / self._n_steps
        self._steps += 1
        rate = self._rate * min(self._steps / self._n_steps / _WARM_UP, 1 - done)
        # The moments are sums and not means, which spares two passes over them.
        mean_scale = (1 - _MOMENTUM) / (1 - _MOMENTUM**self._steps)
        variance_scale = (1 - _VARIANCE_DECAY) / (1 - _VARIANCE_DECAY**self._steps)
        found = gradients(self.network, items, members, tuples, loss, self._dropout)
        for name, gradient in found.items():
            weights, (mean, variance) = self.network.weights[name], self._moments[name]
            mean *= _MOMENTUM
            mean += gradient
            # Keeps the moments of rare rows from becoming denormal, which is slow.
            mean += 1e-20
            variance *= _VARIANCE_DECAY
            gradient *= gradient
            variance += gradient
            variance += 1e-8
            np.divide(mean, np.sqrt(variance, out=gradient), out=gradient)
            gradient *= rate * mean_scale / variance_scale**0.5
            weights *= 1 - rate * self._decay
            weights -= gradient

    def _dropout(self, like: Floats) -> Floats:
        draws = np.frombuffer(self.rng.bytes(like.size), np.uint8).reshape(like.shape)
        return (draws >= self._dropped) * np.float32(256 / (256 - self._dropped))
