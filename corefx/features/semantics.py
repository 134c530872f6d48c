"""Attributes from word knowledge: what unlabelled text says about each mention's words."""

import numpy as np

from corefx._core.bags import mean_directions
from corefx.association.words import TRAIT_STEPS_PER_BIT, TRAITS, WordKnowledge
from corefx.features.attributes import Attributes
from corefx.features.categories import Form, Gender, WordClass


def add_word_knowledge(mentions: Attributes, words: WordKnowledge) -> None:
    """Add word classes, pronoun affinities, a likely gender and vectors."""
    tokens, start, end = mentions.tokens, mentions["start"], mentions["end"]
    rows = words.rows(tokens.document.lexicon.hashes(folded=True))[tokens.form]
    head, core, governor = (rows[mentions[name]] for name in ("head", "core", "governor"))
    is_content = (tokens.word_class > 0) & (tokens.word_class <= WordClass.X)
    # The head of "Ada Lovelace" is the first name, which tells the gender.
    traits = words.traits[head].T.astype(np.int64)
    he, she, it, _ = traits
    is_named = mentions["form"] == Form.NAME
    margin = TRAIT_STEPS_PER_BIT
    guess = Gender.MALE * (he > np.maximum(she, it) + margin)
    guess += Gender.FEMALE * (she > np.maximum(he, it) + margin)
    mentions.add(
        coarse_class=words.classes[core, 0],
        middle_class=words.classes[core, 1],
        fine_class=words.classes[core, 2],
        head_class=words.classes[head, 1],
        governor_class=words.classes[governor, 1],
        likely_gender=np.where(mentions["gender"] > 0, mentions["gender"], guess * is_named),
        **{f"{name}_affinity": trait >> 4 for name, trait in zip(TRAITS, traits, strict=True)},
    )
    mentions.vectors.update(
        core=words.vectors[core],
        governor=words.vectors[governor],
        words=mean_directions(words.vectors, rows * is_content, start, end),
    )
