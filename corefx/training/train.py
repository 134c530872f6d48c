"""Training a complete pipeline from one corpus."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, Literal

from corefx.base.atomic import StrPath
from corefx.base.checks import check_name
from corefx.base.errors import UsageError
from corefx.base.progress import Progress, silent
from corefx.knowledge.table import AssociationTable
from corefx.pipeline.pipeline import ENGLISH_MODEL, MentionSource, Pipeline, load, read_model
from corefx.resolvers.base import Resolver
from corefx.resolvers.registry import MethodName, resolver_class
from corefx.text.learning.frontend import Trained
from corefx.training.corpora import Corpora, Corpus
from corefx.training.preparation import Recipe, prepare


def train(
    corpus: Corpus = (),
    method: MethodName | Resolver = "samplerank",
    *,
    init: StrPath | Pipeline | None = None,
    syntax: Corpus = (),
    dev: Corpus = (),
    mentions: MentionSource = "detect",
    thorough: bool = False,
    effort: Literal["high", "max"] | None = None,
    encoder: StrPath | None = None,
    seed: int = 0,
    corpus_names: Sequence[str] = (),
    progress: Progress = silent,
    **settings: Any,
) -> Pipeline:
    """Train a tagger, a parser, a mention detector and a resolver.

    `corpus` is a file or folder, or a list of those or of Documents. One without syntax borrows
    the English tagger and parser; `syntax` adds treebanks for them. `init` is "shipped", a model
    file or a Pipeline to continue from. The scores on `dev` go to the resolver's `history_`.
    `thorough` also prepares for snippets, a few times as slowly. `mentions="given"` prepares the
    model for given spans and not for detected ones. `corpus_names` are kept in its `meta`.
    `effort="max"` also trains the heads for that effort, on `encoder`: a folder, or a hub's name.
    If `init` has heads of its own, `effort` must be given: "high" leaves them out.
    `settings`, such as `preset`, `passes` or `associations`, are the resolver's.
    """
    if not callable(progress):
        raise UsageError(f"progress must be a function, not {progress!r:.60}")
    check_name("effort", "high" if effort is None else effort, ("high", "max"))
    if encoder is not None and effort != "max":
        raise UsageError("an encoder is only for the effort max")
    recipe = Recipe(open_init(init), mentions, thorough, seed, corpus_names)
    if effort is None and recipe.init and recipe.init._heads:
        raise UsageError(
            "init has heads for the effort max: choose the effort max to continue them, "
            "or high to leave them out"
        )
    resolver = make_resolver(method, recipe.init, seed, settings)
    corpora = Corpora.read(corpus, syntax, dev)
    if effort == "max":
        from corefx.training.max_effort import HeadsTrainer

        start = recipe.init._all_heads() if recipe.init else None
        heads = HeadsTrainer.open(resolver, corpora.documents, encoder, start)
    prepared = prepare(corpora, recipe, [resolver], progress)
    resolver.fit(prepared.examples(resolver), dev=prepared.dev, progress=progress)
    pipeline = prepared.pipeline(resolver)
    if effort == "max":
        assert isinstance(prepared.source, Trained)
        return heads.add_to(pipeline, prepared.source, prepared.dev, int(seed), progress)
    return pipeline


def open_init(init: StrPath | Pipeline | None) -> Pipeline | None:
    if init is None or isinstance(init, Pipeline):
        return init
    if not isinstance(init, str | os.PathLike):
        raise UsageError(f'init must be "shipped", a model file or a Pipeline, not {init!r:.60}')
    return load() if init == "shipped" else read_model(init)


def init_path(init: StrPath) -> StrPath:
    return ENGLISH_MODEL if init == "shipped" else init


def make_resolver(
    method: str | Resolver, init: Pipeline | None, seed: int, settings: dict[str, Any]
) -> Resolver:
    if not isinstance(settings.get("associations"), str | os.PathLike | AssociationTable | None):
        raise UsageError("associations must be a table from `corefx mine`, or its path")
    if isinstance(method, Resolver):
        if settings:
            raise UsageError(f"give {', '.join(settings)} to the resolver when you make it")
        return method.set_params(init=init.resolver) if init else method
    if not isinstance(method, str):
        raise UsageError(f"method must be a method's name or a Resolver, not {method!r:.60}")
    # The resolver cannot tell this preset from one that was left open.
    if init and settings.get("preset") == "default":
        old = init.meta["settings"].get("preset", "default")
        if old != "default":
            raise UsageError(f"init has the {old} preset, which cannot become 'default'")
    kind, given = resolver_class(method), settings | ({"init": init.resolver} if init else {})
    known = kind._defaults()
    if unknown := [name for name in given if name not in known]:
        raise UsageError(f"the method {method} has no setting {', '.join(unknown)}")
    return kind(**({"seed": seed} if "seed" in known else {}) | given)
