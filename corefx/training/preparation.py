"""All of training that comes before the resolver, and that many resolvers can share."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from operator import eq

import numpy as np

from corefx.base.checks import check_count, check_flag
from corefx.base.errors import CorefxWarning, InputError, UsageError
from corefx.base.parallel import Start, run_now
from corefx.base.progress import Progress
from corefx.document.document import Document
from corefx.document.repeats import without_copies
from corefx.knowledge.table import as_table
from corefx.pipeline.pipeline import (
    MentionSource,
    Pipeline,
    check_mention_source,
    english_front_end,
)
from corefx.resolvers.base import Resolver
from corefx.resolvers.provenance import Meta, summarize
from corefx.resolvers.samplerank.resolver import SampleRankResolver
from corefx.text.frontend import FrontEnd
from corefx.text.language import ENGLISH, language_of, other_language
from corefx.text.learning.frontend import Trained, train_front_end, without_syntax
from corefx.text.learning.tokenizer import learn_token_rules
from corefx.text.tokenizer import ENGLISH_RULES, TokenRules
from corefx.training.corpora import Corpora
from corefx.training.examples import resolver_examples

_READ_NO_LABELS = ("ainf", "unsel")
_NEED_NO_CORPUS = ("ainf", "head-match", "singletons")
# Fewer words with trees than this give a worse parser of English than the shipped one.
_MIN_TREEBANK_WORDS = 100_000
# The English tagger gets over 90% of English right, and under 50% of another language.
_MIN_TAG_AGREEMENT = 0.75


@dataclass(frozen=True)
class Recipe:
    """The arguments of `train` that are not the resolver's."""

    init: Pipeline | None
    mentions: MentionSource
    thorough: bool
    seed: int
    corpus_names: Sequence[str]

    def __post_init__(self) -> None:
        check_mention_source(self.mentions)
        check_flag("thorough", self.thorough)
        check_count("seed", self.seed, 0, 2**63 - 1)
        names = self.corpus_names
        if not isinstance(names, list | tuple) or not all(isinstance(n, str) for n in names):
            raise UsageError(f"corpus_names must be a list of strings, not {names!r:.60}")

    def to_meta(self) -> Meta:
        return {"mentions": self.mentions, "thorough": bool(self.thorough), "seed": int(self.seed)}


@dataclass(frozen=True)
class Prepared:
    """A front end, and the documents as it gives them to a resolver."""

    recipe: Recipe
    language: str
    token_rules: TokenRules
    source: Trained | list[Document]
    """What the front end was trained on or, if it is the English one, the finished examples."""
    dev: list[Document]
    meta: Meta
    _examples: dict[bool, list[Document]] = field(default_factory=dict)

    def examples(self, resolver: Resolver) -> list[Document]:
        """The same list for all the resolvers that learn from the same."""
        if isinstance(self.source, list):
            return self.source
        ranks = isinstance(resolver, SampleRankResolver) and resolver._settings.has_ranker
        if ranks not in self._examples:
            recipe = self.recipe
            examples = resolver_examples(
                self.source,
                detects=recipe.mentions == "detect",
                ranks=ranks,
                is_english=self.language == ENGLISH,
                thorough=recipe.thorough,
                seed=int(recipe.seed),
            )
            self._examples[ranks] = without_copies(examples, warn=False)
        return self._examples[ranks]

    def pipeline(self, fitted: Resolver) -> Pipeline:
        """The whole model, whose record is of the user's corpora and not of the examples."""
        record = fitted._provenance or {}
        dev = record.get("dev") and record["dev"] | self.meta["dev"]
        fitted._provenance = record | self.meta | {"dev": dev}
        own = english_front_end() if isinstance(self.source, list) else self.source.front_end
        front_end = replace(own, language=self.language, token_rules=self.token_rules)
        return Pipeline._of(fitted, front_end)


def prepare(
    corpora: Corpora,
    recipe: Recipe,
    resolvers: Sequence[Resolver],
    progress: Progress,
    aside: Start = run_now,
) -> Prepared:
    """The resolvers have one method and one table of associations."""
    documents, treebanks, dev = corpora
    method = resolvers[0].method
    source: Trained | list[Document]
    if not documents and method not in _NEED_NO_CORPUS:
        raise UsageError(f"the method {method} needs a corpus with at least one document")
    if dev:
        _require_links(dev, "the dev corpus has no entity with two mentions to score")
    for resolver in resolvers:
        resolver._check_dev(dev)
    if method in _READ_NO_LABELS or not documents:
        if treebanks:
            raise UsageError("syntax is of no use here: the English front end is taken as it is")
        front_end = english_front_end()
        syntax, settings = front_end.syntax, None
        source = [] if method == "ainf" else _complete(documents, front_end, progress)
        corpus = summarize([each.without_labels() for each in source])
    else:
        source = _train_front_end(corpora, recipe, resolvers[0], progress, aside)
        syntax, corpus = source.syntax, summarize([d for d in documents if len(d.mentions)])
        only_trees = [each for each in documents if not len(each.mentions) and _has_trees(each)]
        settings = recipe.to_meta() | {"syntax": summarize([*treebanks, *only_trees])}
    held_out = [syntax.annotate(document) for document in dev]
    language, rules = ENGLISH, ENGLISH_RULES
    if documents and (start := recipe.init and recipe.init._front_end):
        language, rules = start.language, start.token_rules
    elif documents and (language := language_of(documents)) != ENGLISH:
        rules = learn_token_rules([*documents, *treebanks])
    if recipe.corpus_names:
        corpus = {"names": list(recipe.corpus_names)} | (corpus or {})
    meta = {"front_end": settings, "corpus": corpus, "dev": summarize(dev)}
    return Prepared(recipe, language, rules, source, held_out, meta)


def _train_front_end(
    corpora: Corpora, recipe: Recipe, resolver: Resolver, progress: Progress, aside: Start
) -> Trained:
    documents, treebanks, _ = corpora
    _require_links(documents, "the corpus has no entity with two mentions; unsel needs none")
    if start := recipe.init and recipe.init._front_end:
        _check_continuation(start, corpora)
    borrowed = start or _borrowed_syntax(documents, treebanks)
    documents, unlabelled = _split_off_unlabelled(documents)
    return train_front_end(
        _named(documents),
        treebanks=[*treebanks, *unlabelled],
        borrowed=borrowed,
        start=start.detector if start else None,
        words=as_table(resolver.get_params().get("associations")).words,
        thorough=recipe.thorough,
        seed=int(recipe.seed),
        progress=progress,
        aside=aside,
    )


def _check_continuation(start: FrontEnd, corpora: Corpora) -> None:
    if corpora.treebanks:
        raise UsageError("syntax is of no use here: init's tagger and parser are kept as they are")
    longest = max(corpora.documents, key=len)
    if found := other_language(longest, start.language):
        raise longest.error(
            f"it looks like {found!r}, and init is a model for {start.language!r}: train without it"
        )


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
    """Its name keeps an excerpt of a text, whose people may be renamed, in the text's fold."""
    return [
        each if each.name else each.replace(name=f"#{number}")
        for number, each in enumerate(documents)
    ]


def _has_trees(document: Document) -> bool:
    return len(document) > 0 and document.has_syntax


def _require_links(documents: list[Document], fault: str) -> None:
    if all(len(np.unique(each.mentions.entity)) == len(each.mentions) for each in documents):
        raise InputError(fault, documents[0].meta.get("path"))
