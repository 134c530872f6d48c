"""Keeping the encoder's outputs on disk, so that a benchmark can be rerun or resumed in seconds."""

import hashlib
import os
from pathlib import Path

import numpy as np

from corefx.base.atomic import write_atomically
from corefx.encoder.transformer import States, Transformer

VARIABLE = "COREFX_ENCODER_CACHE"


def cache_windows() -> None:
    """If the variable names a folder, each window is encoded once, at about 40 kB a word."""
    if not (root := os.environ.get(VARIABLE)):
        return
    run = Transformer.run

    def cached(self: Transformer, ids) -> States:
        # The position embeddings tell encoders apart.
        path = Path(root, digest(self._places[0]), digest(ids))
        if path.exists():
            with path.open("rb") as file:
                return States(*(np.load(file) for _ in States._fields))
        states = run(self, ids)
        path.parent.mkdir(parents=True, exist_ok=True)
        with write_atomically(path) as file:
            for array in states:
                np.save(file, array)
        return states

    Transformer.run = cached


def digest(array) -> str:
    return hashlib.sha256(array.tobytes()).hexdigest()[:32]
