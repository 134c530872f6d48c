"""Mention attributes that come from an association table."""

from __future__ import annotations

import numpy as np

from corefx._core.text.categories import Form
from corefx.document.document import Document
from corefx.features.attributes import Attributes, describe
from corefx.knowledge.table import AssociationTable
from corefx.knowledge.words import TRAIT_STEPS_PER_BIT, TRAITS


def describe_with(document: Document, table: AssociationTable) -> Attributes:
    """`describe`, and what the table knows about each mention's head.

    `he_affinity` and its like are `WordKnowledge.traits`. `likely_pronoun` is 1 to 4 for he, she,
    it and they. `animacy` is filled in from that for pronouns and where the semantics leave it
    open.
    """
    mentions = describe(document, table.words)
    hashes = document.lexicon.hashes(folded=True)
    core, head = (hashes[document.form[mentions[name]]] for name in ("core", "head"))
    words = table.words
    rows, first_rows = words.rows(core), words.rows(head)
    # A first name says more about gender than a surname does.
    traits = words.traits[np.where(first_rows > 0, first_rows, rows)].astype(np.int64)
    likely = (1 + traits.argmax(axis=1)) * (traits.max(axis=1) >= TRAIT_STEPS_PER_BIT // 2)
    form, sure = mentions["form"], mentions["animacy"]
    likely = np.where(form <= Form.THEY, (form - Form.YOU).clip(0), likely)
    animacy = np.where(form <= Form.YOU, 1, np.array([0, 1, 1, 2, 0])[likely])
    mentions.rows[:, mentions.layout["animacy"].offset] = np.where(sure, sure, animacy)
    mentions.add(
        table_row=table._rows(core).astype(np.int64),
        likely_pronoun=likely,
        **{f"{name}_affinity": traits[:, place] for place, name in enumerate(TRAITS)},
    )
    return mentions
