"""Train a small model of each kind with the corefx that is importable, and record its scores.

    python tests/models/make.py FOLDER

It needs COREFX_DATA. Names and rare words are replaced first, so that no model can hold one.
"""

import gzip
import io
import json
import os
import random
import re
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

import corefx
from tests.examples import EXAMPLES

GUM_TRAIN, GUM_DEV = "gum/train.conllu.gz", "gum/dev.conllu.gz"
# AnCora has only one file here: training takes its first documents, and scoring its last.
SPANISH, N_SPANISH_SCORED = "corefud/es_ancora/dev.conllu.gz", 60
N_DOCUMENTS = 4
MIN_DOCUMENTS = 10  # that a word must occur in, to be kept
FORM, LEMMA, UPOS = 1, 2, 3


def made_up(word, keeps_ending):
    draw = random.Random(word.lower())
    if not word[0].isalpha():
        return str(draw.randrange(100))
    stem = "".join(draw.choice("bdfgklmnprstvz") + draw.choice("aeiou") for _ in range(3))
    stem += word[-2:].lower() if keeps_ending else ""
    return stem.title() if word[0].isupper() else stem


def masked(path, chosen):
    """The chosen slice of a CoNLL-U file's documents, with common words only."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        texts = re.split(r"^(?=# newdoc)", file.read(), flags=re.MULTILINE)[1:]
    documents = [[line.split("\t") for line in text.splitlines()] for text in texts]
    spread = Counter(
        word for rows in documents for word in {row[FORM].lower() for row in rows if row[1:]}
    )
    lines = []
    for row in (row for rows in documents[chosen] for row in rows):
        is_word = len(row) > 1 and any(map(str.isalnum, row[FORM]))
        if is_word and (row[UPOS] == "PROPN" or spread[row[FORM].lower()] < MIN_DOCUMENTS):
            row[FORM] = row[LEMMA] = made_up(row[FORM], row[UPOS] != "PROPN")
        if not row[0].startswith("# text"):
            lines.append("\t".join(row))
    return list(corefx.read(io.BytesIO("\n".join([*lines, ""]).encode()), format="conllu"))


def small_table(documents):
    """The shipped table's strongest pairs of common heads, and its knowledge of these words."""
    table = corefx.AssociationTable.shipped().pruned(heads=500, pairs=3000)
    used = np.concatenate([[np.uint64(0)], *(d.lexicon.hashes(folded=True) for d in documents)])
    kept = np.isin(table.words.hashes, used)
    columns = {name: each for name, each in vars(table.words).items() if name != "semantics"}
    changes = {name: column[kept] for name, column in columns.items()}
    if semantics := getattr(table.words, "semantics", None):
        sample = {name: column[::100].copy() for name, column in vars(semantics).items()}
        changes["semantics"] = replace(semantics, **sample)
    table.words = replace(table.words, **changes)
    return table


def models(data):
    english = masked(data / GUM_TRAIN, slice(20, 20 + 40 * N_DOCUMENTS, 40))
    table = small_table(english)
    kinds = {
        "samplerank": corefx.SampleRankResolver,
        "ainf": corefx.AInfResolver,
        "sucre": corefx.SucreResolver,
        "unsel": corefx.UnselResolver,
    }
    for method, kind in kinds.items():
        for preset in "default", "paper":
            yield f"{method}-{preset}", kind(preset=preset, associations=table).fit(english)
    linear = corefx.SampleRankResolver(preset="linear", associations=table)
    yield "samplerank-linear", linear.fit(english)
    yield "head-match", corefx.HeadMatchResolver()
    yield "singletons", corefx.SingletonResolver()
    # These two have front ends.
    yield "english", corefx.train(english, "sucre", associations=table)
    spanish = masked(data / SPANISH, slice(3 * N_DOCUMENTS))
    yield "spanish", corefx.train(spanish, "sucre", associations=corefx.AssociationTable.empty())


def extended_models():
    """Those that need more than their file: an encoder, or a feature source."""
    from tests.encoder.tiny import write_encoder
    from tests.resolvers.test_feature_sources import EMPTY, TRAIN, Vowels

    yield "features", corefx.SampleRankResolver(associations=EMPTY, features=[Vowels()]).fit(TRAIN)
    small = {"_DETECTOR_LAYERS": (32, 16), "_RANKER_LAYERS": (32, 16)}
    with TemporaryDirectory() as folder, patch.multiple("corefx.training.heads", **small):
        options = {"effort": "max", "encoder": write_encoder(Path(folder)), "associations": EMPTY}
        yield "heads", corefx.train(EXAMPLES / "tiny.conllu", **options)


def dev_documents(data, name):
    if name == "spanish":
        return list(corefx.read(data / SPANISH))[-N_SPANISH_SCORED:]
    return list(corefx.read(data / GUM_DEV))


def scores(pipeline, key):
    """CoNLL F1 on given mentions and, if the model has a front end, from tokens."""
    inputs = {"given": key}
    if pipeline._front_end:
        inputs["detect"] = [
            corefx.Document.build(
                d.name, d.lexicon, d.sentence_starts, d.form, speaker=d.speaker, flags=d.flags
            )
            for d in key
        ]
    found = {}
    for mentions, documents in inputs.items():
        answers = [result.document for result in pipeline.pipe(documents, mentions=mentions)]
        found[mentions] = round(100 * corefx.score(key, answers).conll, 2)
    return found


def main(folder):
    data, folder, recorded = Path(os.environ["COREFX_DATA"]), Path(folder), {}
    (folder / "extended").mkdir(parents=True, exist_ok=True)
    for name, model in extended_models():
        model.save(folder / "extended" / f"{name}.model")
    for name, model in models(data):
        model.save(folder / f"{name}.model")
        recorded[name] = scores(corefx.load(folder / f"{name}.model"), dev_documents(data, name))
        print(name, recorded[name], flush=True)
    (folder / "scores.json").write_text(json.dumps(recorded, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
