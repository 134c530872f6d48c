"""A tiny encoder with random weights, in the files that the hub would give."""

import json

import numpy as np
from safetensors.numpy import save_file

WIDTH, HEADS, LAYERS, POSITIONS = 16, 2, 4, 400
CONFIG = {
    "model_type": "roberta",
    "hidden_act": "gelu",
    "hidden_size": WIDTH,
    "num_attention_heads": HEADS,
    "num_hidden_layers": LAYERS,
    "layer_norm_eps": 1e-5,
    "bos_token_id": 0,
    "pad_token_id": 1,
    "eos_token_id": 2,
}
# GPT-2's spelling of the 256 bytes.
BYTES = [*range(33, 127), *range(161, 173), *range(174, 324)]
MERGES = [["Ġ", "t"], ["h", "e"], ["Ġt", "he"], ["Ġ", "s"], ["Ġs", "he"], ["Ġ", "he"], [".", '"']]
SUBWORDS = ["<s>", "<pad>", "</s>", *map(chr, BYTES), *map("".join, MERGES)]
BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "pre_tokenizer": BYTE_LEVEL,
    "decoder": BYTE_LEVEL,
    "model": {"type": "BPE", "vocab": {s: n for n, s in enumerate(SUBWORDS)}, "merges": MERGES},
}
MODULES = {
    **{f"attention.self.{part}": (WIDTH, WIDTH) for part in ("query", "key", "value")},
    "attention.output.dense": (WIDTH, WIDTH),
    "attention.output.LayerNorm": (WIDTH,),
    "intermediate.dense": (2 * WIDTH, WIDTH),
    "output.dense": (WIDTH, 2 * WIDTH),
    "output.LayerNorm": (WIDTH,),
}


def random_weights(seed=0):
    modules = {f"encoder.layer.{n}.{m}": s for n in range(LAYERS) for m, s in MODULES.items()}
    modules["embeddings.LayerNorm"] = (WIDTH,)
    shapes = {f"{name}.weight": shape for name, shape in modules.items()}
    shapes |= {f"{name}.bias": shape[:1] for name, shape in modules.items()}
    for kind, rows in ("word", len(SUBWORDS)), ("position", POSITIONS), ("token_type", 1):
        shapes[f"embeddings.{kind}_embeddings.weight"] = rows, WIDTH
    rng = np.random.default_rng(seed)
    return {
        name: rng.normal(name.endswith("Norm.weight"), 0.3, shape).astype(np.float32)
        for name, shape in shapes.items()
    }


def write_encoder(folder, seed=0, **changes):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text(json.dumps(CONFIG | changes))
    (folder / "tokenizer.json").write_text(json.dumps(TOKENIZER))
    weights = {f"roberta.{name}": array for name, array in random_weights(seed).items()}
    save_file(weights, folder / "model.safetensors")
    return folder
