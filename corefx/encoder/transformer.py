"""A published RoBERTa-shaped encoder, ready to read windows of subwords."""

from __future__ import annotations

import json
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from corefx.base.arrays import Floats, Ints
from corefx.base.errors import ModelError, UsageError
from corefx.encoder.checkpoint import CONFIG, TOKENIZER, WEIGHTS
from corefx.encoder.windows import MAX_SUBWORDS

Halves: TypeAlias = NDArray[np.float16]

# The layers above these serve the guessing of masked words more than they serve coreference.
_SHARE_OF_LAYERS = 0.75
_MODEL_TYPES = ("roberta", "xlm-roberta", "camembert")


class States(NamedTuple):
    """What the encoder makes of a window. Subword 0 is the mark of its beginning."""

    vectors: Halves
    """(subwords, 2 * width): the mean of the lower layers, and that of the upper ones."""
    queries: Halves
    """(attention heads of all layers, subwords, size), scaled."""
    keys: Halves
    normalisers: Floats
    """(attention heads, subwords): a query times a key, less this, is a log attention weight."""


class Transformer:
    """Threads may share it."""

    def __init__(self, folder: Path) -> None:
        from safetensors import safe_open
        from tokenizers import Tokenizer

        from corefx.encoder.graph import Shape, build_session

        if not hasattr(Tokenizer, "compile"):
            raise UsageError("the effort max needs tokenizers 1.0: pip install 'corefx[encoder]'")
        try:
            config = json.loads((folder / CONFIG).read_bytes())
            if config["model_type"] not in _MODEL_TYPES or config["hidden_act"] != "gelu":
                raise ValueError(f"it is a {config['model_type']} with {config['hidden_act']}")
            tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            tokenizer.padding = tokenizer.truncation = None
            self._tokenizer = tokenizer.compile()
            self._marks = config["bos_token_id"], config["eos_token_id"]
            shape = Shape(
                max(2, round(_SHARE_OF_LAYERS * config["num_hidden_layers"])),
                config["num_attention_heads"],
                config["hidden_size"],
                config["layer_norm_eps"],
            )
            with safe_open(folder / WEIGHTS, "np") as file:
                prefix = "roberta." * any(name.startswith("roberta.") for name in file.keys())  # noqa: SIM118

                def weight(name: str) -> Floats:
                    return np.asarray(file.get_tensor(prefix + name), dtype=np.float32)

                self._session = build_session(shape, weight)
                self._subwords, places, segments = (
                    weight(f"embeddings.{kind}_embeddings.weight")
                    for kind in ("word", "position", "token_type")
                )
            # RoBERTa counts positions from after the id of its padding.
            self._places = places[config["pad_token_id"] + 1 :] + segments[0]
            if len(self._places) < MAX_SUBWORDS + 2:
                raise ValueError(f"it reads fewer than {MAX_SUBWORDS + 2} subwords at once")
            if self._tokenizer.get_vocab_size() > len(self._subwords):
                raise ValueError("its tokenizer has more subwords than its weights")
        except MemoryError:
            raise
        except Exception as error:  # Each library has classes of its own, with no common base.
            raise ModelError(
                f"{folder}: the encoder is damaged, or is not shaped like RoBERTa: {error}"
            ) from None
        self.width = 2 * shape.width
        self.attention_heads = shape.layers * shape.heads
        self.tokenize = lru_cache(50_000)(self._tokenize)

    def run(self, ids: Ints) -> States:
        marked = np.concatenate([self._marks[:1], ids, self._marks[1:]])
        embeddings = self._subwords[marked] + self._places[: len(marked)]
        return States(*self._session.run(None, {"embeddings": embeddings}))

    def _tokenize(self, text: str) -> list[int]:
        # A text's own "<s>" is spelled out, and not taken for the mark.
        found = self._tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True)
        return list(found.ids)
