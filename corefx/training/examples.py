"""The documents that a resolver learns from."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from corefx.base.arrays import as_ints
from corefx.document.document import Document
from corefx.document.mentions import Mentions
from corefx.text.learning.frontend import Trained
from corefx.training.excerpts import excerpts, renamed


def resolver_examples(
    trained: Trained,
    *,
    detects: bool,
    ranks: bool,
    thorough: bool,
    seed: int,
    is_english: bool = True,
) -> list[Document]:
    """`detects` says that it will get detected mentions, and `ranks` that it is the ranker.

    True mentions teach it better than detected ones, unless the corpus leaves out singletons:
    then only the detector's can show it a mention that should stay alone. The ranker can learn
    from both at once, and so serves for given mentions too.
    """
    true, parsed = trained.documents, trained.parsed
    examples = list(true)
    if detects and not trained.has_singletons:
        # Other languages have parsers from small treebanks, whose errors it must get to know.
        detected = [
            _label(found, truth, by_head=not is_english)
            for version in ([true] if is_english else [parsed, true])
            for found, truth in zip(trained.detected(version), true, strict=True)
        ]
        examples = [*detected, *true] if ranks else detected
        if ranks and thorough:
            parsed = list(map(_label, trained.detected(parsed), true))
    elif detects and ranks and thorough:
        # The errors of raw text. A span with a wrong edge still has its entity's links to teach.
        pairs = zip(trained.detected(parsed), true, strict=True)
        examples += (_label(found, truth, by_head=True) for found, truth in pairs)
    if ranks and thorough:
        examples += _passages(parsed, seed)
    return examples


def _passages(wholes: list[Document], seed: int) -> Iterator[Document]:
    passages = [part for whole in wholes for part in excerpts(whole)]
    return renamed(passages, np.random.default_rng(seed))


def _label(detected: Document, truth: Document, by_head: bool = False) -> Document:
    """Each detected span gets the entity and type of the true one, or else stays alone.

    With `by_head`, it may also take the place of a missed mention with the same head.
    """
    found, true = detected.mentions, truth.mentions
    index_of = {true.pieces(index): index for index in range(len(true))}
    match = as_ints([index_of.get(found.pieces(index), -1) for index in range(len(found))])
    if by_head:
        missed = np.setdiff1d(np.arange(len(true)), match)
        missed_at = dict(zip(truth.syntactic_heads()[missed].tolist(), missed, strict=True))
        match[match < 0] = [
            missed_at.pop(head, -1) for head in detected.syntactic_heads()[match < 0].tolist()
        ]
    entity, kind = len(true) + np.arange(len(found)), np.full(len(found), -1)
    is_true = match >= 0
    entity[is_true], kind[is_true] = true.entity[match[is_true]], true.type[match[is_true]]
    return detected.replace(
        mentions=Mentions.build(
            found.start, found.end, entity=entity, type=kind, type_names=true.type_names
        )
    )
