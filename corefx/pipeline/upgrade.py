"""Turning the state of an older model file into today's. Nothing else knows of versions.

Version 1 left its constants in the code, so they are written down here and must never change.
"""

from __future__ import annotations

from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefx._core.document.lexicon import string_hash

Tree = dict[str, Any]

_LOOKUPS = (
    ("key", "key", 8),
    ("content", "content", 2),
    ("stems", "stems", 6),
    ("heads", "heads", 3),
    ("noun_sort", "sort", 6),
    ("participant", "participant", 2),
    ("name_words", "participant_names", 2),
    ("participant_names", "name_words", 1),
    ("initials", "acronym", 1),
    ("noun_gender", "gender", 3),
    ("key", "awaited_key", 1),
    ("pronoun", "pronoun", 3),
)
_SCALES = {"low": 0.15, "medium": 0.33, "high": 0.66}
_LISTENER_RULE = [["another listens", "agreement", "addressable_at", "addresser_at"], "differ", 2]
_PRESETS: dict[str, Tree] = {
    "default": {
        "factors": {
            "n_features": 48,
            "best_link": True,
            "pair_sum": True,
            "n_measures": 5,
            "aggregates": ["exists", "average"],
            "column_values": [2, 2, 7, 4, 15],
        },
        "tallies": ["sure_gender", "number", "pronoun", "kind", "type"],
        "one_value": ["given_voice"],
    },
    "paper": {
        "factors": {
            "n_features": 1 << 18,
            "pair_sum": True,
            "presence": True,
            "n_measures": 19,
            "aggregates": ["exists", "forall", "average", "min", "max", "bias"],
            "bins": [2, 4, 20, 100],
            "boolean_measures": [0, 1, 2, 3, 4, 5, 6, 8, 9, 10, 14, 15, 16, 17, 18],
        },
        "tallies": [],
        "one_value": [],
    },
}
_NO_ENTITY_TABLE: Tree = {"has_entity_table": False, "shared_value": [], "cannot_link": []}
_GOLDEN = 0x9E3779B97F4A7C15


def upgrade(state: Tree, version: int) -> Tree:
    """A state that is malformed raises KeyError, TypeError or the like."""
    if version > 1 or "resolver" not in state:
        return state
    upgraded = {"resolver": _resolver(state["resolver"]), "meta": {"version": "0.1.0"}}
    if front_end := state.get("front_end"):
        upgraded["front_end"] = _without(front_end, "version") | {"language": _language(front_end)}
    return upgraded


def _without(tree: Tree, *keys: str) -> Tree:
    return {key: value for key, value in tree.items() if key not in keys}


def _language(front_end: Tree) -> str:
    """English if its tagger knows English articles and pronouns for what they are."""
    syntax = front_end["syntax"]
    keys, usual_tags = syntax["vocabulary"]["keys"], syntax["vocabulary"]["facts"][2]

    def is_usually(word: str, upos: str) -> bool:
        tags = usual_tags[keys == string_hash(word) % 2**32].tolist()
        return any(tag and syntax["upos"][tag - 1] == upos for tag in tags)

    has_pronoun = any(is_usually(word, "PRON") for word in ("he", "she", "it", "they"))
    return "en" if is_usually("the", "DET") and has_pronoun else "und"


def _resolver(state: Tree) -> Tree:
    if state["method"] == "unsel":
        return state | {"learner": _resolver(state["learner"])}
    if state["method"] == "ainf":
        from corefx.resolvers.kobdani.cue_weights import FIRST_WEIGHTS

        return state | {"cues": FIRST_WEIGHTS}
    if state["method"] != "samplerank":
        return state
    settings, design, types = state["settings"], state["design"], state["types"]
    walks = {name: _without(settings[name], "patience") for name in ("training", "decoding")}
    return _without(state, "design") | {
        "settings": settings | _NO_ENTITY_TABLE | _PRESETS[settings["preset"]] | walks,
        "feature_widths": {},
        "types": types and types | {"encoder": _encoder(types["encoder"])},
        "pairs": design if settings["preset"] == "paper" else _ranked_links(design),
    }


def _ranked_links(ranker: Tree) -> Tree:
    return {
        "ranker": ranker | {"encoder": _encoder(ranker["encoder"]), "rules": [_LISTENER_RULE]},
        "reaches": {
            effort: {
                "noun_window": ceil(scale * 8),
                "pronoun_window": ceil(scale * 24),
                "horizon": 3000,
                "lookups": [[*names, ceil(scale * limit)] for *names, limit in _LOOKUPS],
            }
            for effort, scale in _SCALES.items()
        },
        "min_probability": 0.01,
        "threshold": 0.3,
        "cost_bias": 0.8,
        "calibration": np.tile(np.array([1, 0], dtype=np.float32), (32, 1)),
    }


def _encoder(encoder: Tree) -> Tree:
    """A key was (salt ^ value) * _GOLDEN in 64 bits, and is now the same in 32."""
    keys = encoder["keys"].copy()
    if "ending" in encoder["columns"]:
        _rehash_endings(keys, encoder["columns"].index("ending"))
    return encoder | {"keys": keys.astype(np.uint32)}


def _rehash_endings(keys: NDArray[np.uint64], column: int) -> None:
    """An ending was three code points of 21 bits, and is now a hash of those."""
    seed = (column + 1) * _GOLDEN % 2**64
    salt, golden = np.uint64((seed << 23 | seed >> 41) % 2**64), np.uint64(_GOLDEN)
    values = keys * np.uint64(pow(_GOLDEN, -1, 2**64)) ^ salt
    # Another column's key looks random here, and all but never like three 16-bit letters.
    letters = np.uint64(0xFFFF | 0xFFFF << 21 | 0xFFFF << 42)
    is_ending = values & ~letters == 0
    keys[is_ending] = (values[is_ending] * golden >> np.uint64(32) ^ salt) * golden
