"""Spanish and Russian from raw text, by cross-validation over documents.

python -m benchmarks.raw_languages [as-english]

Each fold is resolved from its sentences joined by spaces, by a model that `corefx.train` makes of
the other folds. Spans are compared as ranges of the corpus's written tokens, in which "del" is
one. Zeros are not in the text, so they leave the key; singletons are dropped.
"""

import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any
from unittest.mock import patch

import numpy as np

import corefx
from benchmarks.harness import data_folder
from benchmarks.languages import CORPORA
from benchmarks.texts import conllu_documents
from corefx.document.mentions import Mentions
from corefx.text.learning import treebank
from corefx.text.tokenizer import ENGLISH_RULES
from corefx.training import preparation
from corefx.training.examples import resolver_examples

N_FOLDS = 3
SEEDS = range(2)


class Written:
    """A document's text, and its written tokens with the true entities."""

    def __init__(self, document: corefx.Document, lines: str) -> None:
        self.text = " ".join(re.findall(r"(?m)^# text = (.*)", lines))
        tokens, token_of_word, last = [], [], 0
        for number, form in re.findall(r"(?m)^([\d.-]+)\t([^\t]+)", lines):
            if "-" in number:
                last = int(number.split("-")[1])
                tokens.append(form)
            elif "." in number:
                token_of_word.append(-1)
            else:
                tokens += [] if last else [form]
                last = 0 if int(number) >= last else last
                token_of_word.append(len(tokens) - 1)
        self.ends = np.zeros(len(tokens), int)
        for index, token in enumerate(tokens):
            self.ends[index] = self.text.index(token, self.ends[index - 1] * (index > 0)) + len(
                token
            )
        self.tokens = corefx.Document.from_sentences([tokens], name=document.name)
        self.key = self.with_mentions(document, np.array([token_of_word] * 2).T)

    def response(self, found: corefx.Document) -> corefx.Document:
        starts, ends = found.offsets.T
        first = self.ends.searchsorted(starts, "right").clip(max=len(self.ends) - 1)
        return self.with_mentions(
            found, np.array([first, self.ends.searchsorted(ends)]).T.clip(first[:, None])
        )

    def with_mentions(self, document: corefx.Document, places: np.ndarray) -> corefx.Document:
        """`places` has the first and last written token of each word, and -1 for a zero."""
        mentions, kept = document.mentions, {}
        for start, end, head, entity in zip(
            mentions.start, mentions.end, mentions.head, mentions.entity, strict=True
        ):
            if places[head, 0] >= 0:
                own = places[start:end][places[start:end, 0] >= 0]
                kept.setdefault((own.min(), own.max() + 1), (places[head, 0], entity))
        start, end, head, entity = np.reshape([(*a, *b) for a, b in kept.items()], (-1, 4)).T
        return self.tokens.replace(mentions=Mentions.build(start, end, head=head, entity=entity))


def corpus(name: str) -> tuple[list[corefx.Document], list[Written]]:
    path = f"corefud/{name}/dev.conllu.gz"
    documents = list(corefx.read(data_folder() / path))
    return documents, list(map(Written, documents, conllu_documents(path)))


def models(documents: list[corefx.Document], seed: int) -> Iterator[corefx.Pipeline]:
    for fold in range(N_FOLDS):
        others = [each for index, each in enumerate(documents) if index % N_FOLDS != fold]
        yield corefx.train(others, seed=seed)


def scores(pipelines: list[corefx.Pipeline], written: list[Written]) -> list[float]:
    """CoNLL F1 with mentions matched by their heads, and by their exact spans."""
    found = [
        each.response(pipelines[index % N_FOLDS].resolve(each.text).document)
        for index, each in enumerate(written)
    ]
    key = [each.key for each in written]
    return [100 * corefx.score(key, found, match=match).conll for match in ("head", "exact")]


def head_matching(pipeline: corefx.Pipeline) -> corefx.Pipeline:
    return corefx.Pipeline._of(corefx.HeadMatchResolver(), pipeline._front_end)


@contextmanager
def treated_as_english() -> Iterator[None]:
    """Training without anything that it does only for other languages."""

    def examples(*arguments: Any, **options: Any) -> list[corefx.Document]:
        return resolver_examples(*arguments, **options | {"is_english": True})

    with (
        patch.multiple(
            preparation, learn_token_rules=lambda _: ENGLISH_RULES, resolver_examples=examples
        ),
        patch.object(treebank, "learn_name_endings", lambda *_: ()),
    ):
        yield


def report(name: str) -> None:
    documents, written = corpus(name)
    ours, baseline = [], []
    for seed in SEEDS:
        pipelines = list(models(documents, seed))
        ours.append(scores(pipelines, written))
        baseline.append(scores(list(map(head_matching, pipelines)), written))
    for system, found in (("corefx", ours), ("linking equal heads", baseline)):
        by_head, exact = np.mean(found, axis=0)
        print(f"{name}, {system}: {by_head:.1f} by head, {exact:.1f} exact", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore", corefx.CorefxWarning)
    with treated_as_english() if sys.argv[1:] == ["as-english"] else nullcontext():
        for name in CORPORA:
            report(name)
