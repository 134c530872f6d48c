"""Training a complete pipeline from one corpus."""

from __future__ import annotations

import inspect
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import eq
from typing import Any, TypeAlias

import numpy as np

from corefx.base.atomic import StrPath
from corefx.base.checks import check_count
from corefx.base.errors import CorefxWarning, InputError, UsageError
from corefx.base.progress import Progress, silent
from corefx.document.document import Document
from corefx.formats.batch import BatchReader
from corefx.formats.files import list_files
from corefx.knowledge.table import AssociationTable, as_table
from corefx.pipeline.pipeline import (
    MentionSource,
    Pipeline,
    check_mention_source,
    english_front_end,
)
from corefx.resolvers.base import Resolver
from corefx.resolvers.registry import resolver_class
from corefx.resolvers.samplerank.resolver import SampleRankResolver
from corefx.text.frontend import FrontEnd
from corefx.text.inputs import as_document
from corefx.text.language import language_of
from corefx.text.learning.frontend import train_front_end, without_syntax
from corefx.training.examples import resolver_examples

Corpus: TypeAlias = StrPath | Iterable[StrPath | Document]

_READ_NO_LABELS = ("ainf", "unsel")
_NEED_NO_CORPUS = ("ainf", "head-match", "singletons")
# Fewer words with trees than this give a worse parser of English than the shipped one.
_MIN_TREEBANK_WORDS = 100_000
# The English tagger gets over 90% of English right, and under 50% of another language.
_MIN_TAG_AGREEMENT = 0.75


def train(
    corpus: Corpus = (),
    method: str | Resolver = "samplerank",
    *,
    syntax: Corpus = (),
    dev: Corpus = (),
    mentions: MentionSource = "detect",
    thorough: bool = False,
    seed: int = 0,
    progress: Progress = silent,
    **settings: Any,
) -> Pipeline:
    """Train a tagger, a parser, a mention detector and a resolver.

    `corpus` is a file or folder, or a list of those or of Documents. One without syntax borrows
    the English tagger and parser; `syntax` adds treebanks for them. `dev` is only scored, and
    its scores go to `progress`. `thorough` also prepares for snippets, a few times as slowly.
    `mentions="given"` prepares the model for given spans and not for detected ones.
    `settings`, such as `preset`, `passes` or `associations`, are the resolver's.
    """
    check_mention_source(mentions)
    if not isinstance(thorough, bool | np.bool_):
        raise UsageError(f"thorough must be True or False, not {thorough!r:.60}")
    if not callable(progress):
        raise UsageError(f"progress must be a function, not {progress!r:.60}")
    if not isinstance(settings.get("associations"), str | os.PathLike | AssociationTable | None):
        raise UsageError("associations must be a table from `corefx mine`, or its path")
    check_count("seed", seed, 0, 2**63 - 1)
    seed = int(seed)
    resolver = _make_resolver(method, seed, settings)
    documents = _documents(corpus, "corpus")
    treebanks = _documents(syntax, "syntax")
    held_out = _documents(dev, "dev")
    if not documents and resolver.method not in _NEED_NO_CORPUS:
        raise UsageError(f"the method {resolver.method} needs a corpus with at least one document")
    if held_out:
        _require_links(held_out, "the dev corpus has no entity with two mentions to score")
    if resolver.method in _READ_NO_LABELS or not documents:
        if treebanks:
            raise UsageError("syntax is of no use here: the English front end is taken as it is")
        front_end = english_front_end()
        examples = [] if resolver.method == "ainf" else _complete(documents, front_end, progress)
    else:
        _require_links(documents, "the corpus has no entity with two mentions; unsel needs none")
        borrowed = _borrowed_syntax(documents, treebanks)
        documents, unlabelled = _split_off_unlabelled(documents)
        trained = train_front_end(
            _named(documents),
            treebanks=[*treebanks, *unlabelled],
            borrowed=borrowed,
            words=as_table(settings.get("associations")).words,
            thorough=thorough,
            seed=seed,
            progress=progress,
        )
        ranks = isinstance(resolver, SampleRankResolver) and resolver._settings.has_ranker
        front_end = trained.front_end
        examples = resolver_examples(
            trained, detects=mentions == "detect", ranks=ranks, thorough=thorough, seed=seed
        )
    held_out = [front_end.annotate(document) for document in held_out]
    if documents:
        front_end = replace(front_end, language=language_of(documents))
    return Pipeline._of(resolver.fit(examples, dev=held_out, progress=progress), front_end)


def read_corpus(
    files: Sequence[str],
    format: str | None = None,
    on_error: str = "stop",
    encoding: str | None = None,
) -> Iterator[Document]:
    """The documents of corpus files and of raw text."""
    for _, content, _ in BatchReader(format, encoding, "entities").read(files):
        try:
            yield as_document(content)
        except InputError as error:
            if on_error != "skip":
                raise
            warnings.warn(f"skipped {error}", CorefxWarning, stacklevel=2)


def _documents(corpus: Corpus, argument: str) -> list[Document]:
    is_one = isinstance(corpus, str | bytes | Mapping) or not isinstance(corpus, Iterable)
    documents: list[Document] = []
    for item in [corpus] if is_one else corpus:  # type: ignore[union-attr]
        if isinstance(item, Document):
            documents.append(item)
        elif isinstance(item, str | os.PathLike):
            documents += read_corpus(list_files([item]))
        else:
            raise UsageError(f"{argument} takes paths or Documents, not {type(item).__name__}")
    return documents


def _make_resolver(method: str | Resolver, seed: int, settings: dict[str, Any]) -> Resolver:
    if isinstance(method, Resolver):
        if settings:
            raise UsageError(f"give {', '.join(settings)} to the resolver when you make it")
        return method
    if not isinstance(method, str):
        raise UsageError(f"method must be a method's name or a Resolver, not {method!r:.60}")
    kind = resolver_class(method)
    known = inspect.signature(kind).parameters
    if unknown := [name for name in settings if name not in known]:
        raise UsageError(f"the method {method} has no setting {', '.join(unknown)}")
    return kind(**settings, **({"seed": seed} if "seed" in known else {}))


def _complete(documents: list[Document], front_end: FrontEnd, progress: Progress) -> list[Document]:
    """Syntax and mention spans for the documents that lack them, with no label."""
    completed: list[Document] = []
    for document in documents:
        parsed = front_end.annotate(document)
        completed.append(parsed if len(parsed.mentions) else front_end.detect(parsed))
        progress("Finding mentions", len(completed), len(documents))
    return completed


def _borrowed_syntax(documents: list[Document], treebanks: list[Document]) -> FrontEnd | None:
    """The English front end, if the corpus has no trees, or is English with trees for a little."""
    if treebanks and not any(map(_has_trees, treebanks)):
        raise InputError("the treebank has no trees", treebanks[0].meta.get("path"))
    parsed = list(filter(_has_trees, documents))
    n_parsed = sum(map(len, parsed))
    n_labelled = sum(len(each) for each in documents if len(each.mentions))
    if treebanks or n_parsed >= min(_MIN_TREEBANK_WORDS, n_labelled / 2):
        return None
    english = english_front_end()
    n_agreeing = 0
    for document in parsed:
        tagged = english.annotate(without_syntax(document))
        n_agreeing += sum(map(eq, tagged.strings(tagged.upos), document.strings(document.upos)))
    return english if n_agreeing >= _MIN_TAG_AGREEMENT * n_parsed else None


def _split_off_unlabelled(documents: list[Document]) -> tuple[list[Document], list[Document]]:
    """A document without mentions would teach the detector to find none."""
    unlabelled = [each for each in documents if len(each) and not len(each.mentions)]
    if unlabelled:
        warnings.warn(
            f"{len(unlabelled)} of {len(documents)} documents have no mentions, so the detector "
            f"and the resolver learn nothing from them; the first is {unlabelled[0].name!r}",
            CorefxWarning,
            stacklevel=3,
        )
    return [each for each in documents if len(each.mentions)], unlabelled


def _named(documents: list[Document]) -> list[Document]:
    """Only its name keeps an excerpt, or another version of a text, in the fold of that text."""
    return [
        each if each.name else each.replace(name=f"#{number}")
        for number, each in enumerate(documents)
    ]


def _has_trees(document: Document) -> bool:
    return len(document) > 0 and document.has_syntax


def _require_links(documents: list[Document], fault: str) -> None:
    if all(len(np.unique(each.mentions.entity)) == len(each.mentions) for each in documents):
        raise InputError(fault, documents[0].meta.get("path"))
