"""Chain estimation: from scored pairs of mentions to entities (Kobdani et al. 2011, Figure 3)."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corefx._core.resolvers.linking import best_pairs, merge_chains
from corefx._core.text.categories import Form
from corefx.base.arrays import Bytes, Doubles, Ints, Longs, renumber
from corefx.document.prediction import Prediction
from corefx.features.attributes import Attributes

THRESHOLD = 0.5
_ANYTHING = 0xFF


class Links(NamedTuple):
    """Pairs of an earlier and a later mention, sorted by the later and then the earlier."""

    first: Ints
    second: Ints
    score: Doubles

    def take(self, places: Ints | Longs) -> Links:
        return Links(self.first[places], self.second[places], self.score[places])


@dataclass(frozen=True)
class Linking:
    """How the pairs that reach THRESHOLD become chains.

    The figure joins all of them; with `best_first`, a mention joins only its best antecedent.
    With `veto`, the strongest pairs come first, and chains whose pronouns disagree stay apart.
    """

    best_first: bool = False
    veto: bool = False

    def chains(self, mentions: Attributes, scored: Iterable[Links]) -> Prediction:
        """The entities that follow from all of a document's pairs, given a chunk at a time."""
        best_score = np.zeros(len(mentions))
        strong = []
        for links in scored:
            best = links.take(best_pairs(links.second, links.score))
            best_score[best.second] = best.score
            strong.append(links.take(np.flatnonzero(links.score >= THRESHOLD)))
        links = Links(*map(np.concatenate, zip(*strong, strict=True)))
        first, second, _ = links.take(np.lexsort((-links.first, -links.score)))
        readings = _readings(mentions) if self.veto else np.full(len(mentions), _ANYTHING, np.uint8)
        labels = renumber(merge_chains(first, second, readings, self.best_first))
        return _with_antecedents(labels, links, best_score)


def _readings(mentions: Attributes) -> Bytes:
    """A bit of its own for each of "he", "she", "it" and "they"; anything else fits them all."""
    by_form = np.full(len(Form) + 1, _ANYTHING, dtype=np.uint8)
    by_form[[Form.HE, Form.SHE, Form.IT, Form.THEY]] = 1, 2, 4, 8
    return by_form[mentions["form"]]


def _with_antecedents(labels: Ints, links: Links, best_score: Doubles) -> Prediction:
    prediction = Prediction.from_labels(labels)
    # A mention that is joined to earlier ones only through a later one is barely believed.
    prediction.confidence[:] = np.where(prediction.antecedent < 0, 1 - best_score, THRESHOLD)
    inside = links.take(np.flatnonzero(labels[links.first] == labels[links.second]))
    best = inside.take(best_pairs(inside.second, inside.score))
    prediction.antecedent[best.second] = best.first
    prediction.confidence[best.second] = best.score
    return prediction
