"""A front end and a resolver together: what `corefx.load()` returns."""

from __future__ import annotations

import os
import warnings
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, Literal, TypeAlias, overload

from corefx._core.document.annotation import Annotation
from corefx.base.archive import Section, State, read_archive, write_archive
from corefx.base.atomic import StrPath
from corefx.base.errors import CorefxWarning, InputError, ModelError, UsageError
from corefx.base.parallel import map_in_order
from corefx.document.batch import Source
from corefx.document.document import Document
from corefx.document.mentions import Span
from corefx.document.prediction import Prediction
from corefx.entities.listed import Entities, Listed, compiled
from corefx.features.sources import FeatureSource, checked_sources
from corefx.pipeline.batches import in_batches
from corefx.pipeline.driver import Job, Outcome, resolve_batch
from corefx.pipeline.items import Item, resolve_items, with_contexts
from corefx.pipeline.max_effort import (
    ENGLISH_HEADS,
    at_max_effort,
    english_heads,
    stored_heads,
)
from corefx.pipeline.upgrade import upgrade
from corefx.resolvers.base import Resolver
from corefx.resolvers.provenance import of_heads, without_folder
from corefx.resolvers.registry import restore_from_file
from corefx.results.resolution import Resolution
from corefx.results.table import LazyTable, MentionTable
from corefx.text.frontend import FrontEnd
from corefx.text.inputs import Input, Speakers, as_document

ENGLISH_MODEL = Path(__file__).parents[1] / "models" / "english.model"

# The most documents and characters in a batch. One on a cluster should take far longer than
# sending it does.
_LOCAL_BATCH = 256, 150_000
_CLUSTER_BATCH = 300, 300_000

MentionSource: TypeAlias = Literal["detect", "given"]


def load(
    path: StrPath | None = None,
    *,
    effort: Literal["low", "medium", "high", "max"] = "high",
    features: Iterable[FeatureSource] = (),
    encoder: StrPath | None = None,
) -> Pipeline:
    """Open a model file or, without a path, the English model that comes with corefx.

    An `effort` of "medium" or "low" gives up some accuracy for speed. "max" adds a transformer,
    which is downloaded unless `encoder` is a folder that holds it. `features` are the sources
    that the model was trained with, if any.
    """
    if not isinstance(path, str | os.PathLike | None):
        raise UsageError(f"load takes the path of a model, not a {type(path).__name__}")
    pipeline = _english() if path is None else read_model(path)
    resolver, heads = pipeline.resolver._using(effort, checked_sources(features)), pipeline._heads
    if effort == "max":
        heads = english_heads() if path is None else heads
        resolver = at_max_effort(resolver, heads, path or ENGLISH_HEADS, encoder)
    elif encoder is not None:
        raise UsageError("an encoder is only for the effort max")
    loaded = Pipeline._of(resolver, pipeline._front_end, heads)
    loaded._is_shipped = path is None and heads is None
    return loaded


@cache
def _english() -> Pipeline:
    return read_model(ENGLISH_MODEL)


def read_model(path: StrPath) -> Pipeline:
    """A model as it is stored, without the feature sources that it may need to run."""
    state = read_archive(path, upgrade)
    if state.has("row_starts") and not state.has("resolver"):
        raise ModelError(
            f"{path}: this is an association table: `corefx train` makes a model of it"
        )
    return Pipeline._of(restore_from_file(state), _restore_front_end(state), stored_heads(state))


def english_front_end() -> FrontEnd:
    front_end = _english()._front_end
    assert front_end is not None
    return front_end


class Pipeline:
    """Resolves text, tokens or parsed documents. Threads may share one, and it can be pickled.

    `Pipeline(resolver)` puts a fitted resolver behind the English front end.
    """

    def __init__(self, resolver: Resolver) -> None:
        if not isinstance(resolver, Resolver):
            kind = type(resolver).__name__
            raise UsageError(f"a Pipeline needs a resolver, not a {kind}: corefx.load opens a file")
        self.resolver = resolver
        self._front_end: FrontEnd | None = None
        self._heads: State | None = None
        self._is_shipped = False

    @classmethod
    def _of(
        cls, resolver: Resolver, front_end: FrontEnd | None, heads: State | None = None
    ) -> Pipeline:
        pipeline = cls(resolver)
        pipeline._front_end = front_end
        pipeline._heads = heads
        return pipeline

    @property
    def meta(self) -> dict[str, Any]:
        """Where the model came from, as plain data. What is not known is None."""
        language = self._front_end.language if self._front_end else None
        encoder = of_heads(self._all_heads())
        return {"language": language, **self.resolver._meta(), "encoder": encoder}

    def resolve(
        self,
        text: Input,
        *,
        speakers: Speakers | None = None,
        mentions: MentionSource | Iterable[Span] = "detect",
        entities: Entities | None = None,
    ) -> Resolution:
        """Resolve one document.

        `text` is a string, a list of tokenised sentences, a list of a dialogue's turns or a
        Document. `speakers` has a name for each sentence or turn; for a string it holds
        `(start_char, end_char, name)` triples. `mentions` is "detect", "given" for a Document's
        own, or half-open `(start, end)` spans, in characters for text and otherwise in tokens.
        `entities` are known ones, each a dict of `name` and perhaps `aliases`, `gender` and `type`.
        """
        if isinstance(mentions, str) or not isinstance(mentions, Iterable):
            check_mention_source(mentions)
        (outcome,) = resolve_batch(self._job(mentions, speakers, entities), [text])
        if isinstance(outcome, InputError):
            raise outcome
        return self._result(*outcome)

    @overload
    def pipe(
        self, texts: Iterable[tuple[Item, Any]], *, as_tuples: Literal[True], **options: Any
    ) -> Iterator[tuple[Resolution, Any]]: ...

    @overload
    def pipe(self, texts: Iterable[Item], **options: Any) -> Iterator[Resolution]: ...

    def pipe(  # type: ignore[misc]
        self,
        texts: Iterable[Any],
        *,
        as_tuples: bool = False,
        jobs: int = 1,
        client: Any = None,
        batch_size: int | None = None,
        mentions: MentionSource = "detect",
        entities: Entities | None = None,
        on_error: Literal["stop", "skip"] = "stop",
    ) -> Iterator[Any]:
        """Resolve many documents: one result for each, in order, reading only a little ahead.

        An input may be a dict of `text` and its own `speakers` or `mentions`, as for `resolve`.
        With `as_tuples`, `(input, context)` pairs give `(result, context)` pairs.

        The work runs on `jobs` threads, or on the cluster of a Dask `client`, with the same
        results. With `on_error="skip"`, a bad document gives a warning and an empty result
        whose `error` says why. With one job, a `batch_size` of 1 gives each result before the next
        document is read.
        """
        if isinstance(texts, str | bytes | Document) or not isinstance(texts, Iterable):
            raise UsageError("pipe takes many documents: use resolve for one")
        if hasattr(texts, "keys") and not hasattr(texts, "dtype"):
            # A dict would yield its keys, and a data frame its column names.
            raise UsageError(f"pipe takes the texts, not a {type(texts).__name__} that holds them")
        if not (client is None or hasattr(client, "submit")):
            raise UsageError(f"client must be a Dask Client, not a {type(client).__name__}")
        if not hasattr(jobs, "__index__") or jobs < 1:
            raise UsageError(f"jobs must be 1 or more, not {jobs!r}")
        check_mention_source(mentions)
        if on_error not in ("stop", "skip"):
            raise UsageError(f'on_error must be "stop" or "skip", not {on_error!r}')
        if not (batch_size is None or (hasattr(batch_size, "__index__") and batch_size > 0)):
            raise UsageError(f"batch_size must be 1 or more, not {batch_size!r}")
        documents, characters = _LOCAL_BATCH if client is None else _CLUSTER_BATCH
        if client is None and self.resolver._is_slow:
            documents = 1
        job = self._job(mentions, entities=entities)

        def results(items: Iterable[Item]) -> Iterator[Resolution]:
            batches = in_batches(items, batch_size or documents, characters, jobs)
            outcomes = map_in_order(resolve_items, job, batches, threads=jobs, client=client)
            return self._stream(outcomes, on_error == "skip")

        return with_contexts(results, texts) if as_tuples else results(texts)

    def save(self, path: StrPath) -> None:
        """Write a model file that `corefx.load` opens."""
        known = self._all_heads()
        heads = {"heads": without_folder(known)} if known else {}
        write_archive(path, {**self.resolver._file_state(), **self._own_state(), **heads})

    def __repr__(self) -> str:
        return f"<Pipeline {self.resolver.method}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.resolver, Section(self._own_state()))

    def _all_heads(self) -> State | None:
        """The shipped model's lie in a file beside it, which is read only if they are needed."""
        return english_heads() if self._is_shipped else self._heads

    def _own_state(self) -> State:
        front_end = {"front_end": self._front_end._to_state()} if self._front_end else {}
        return front_end | ({"heads": self._heads} if self._heads else {})

    def _job(
        self,
        mentions: str | Iterable[Span],
        speakers: Speakers | None = None,
        entities: Entities | None = None,
    ) -> Job:
        listed = compiled(entities)
        return Job(self.resolver, self._front_end, english_front_end, mentions, speakers, listed)

    def _result(
        self, annotation: Annotation, source: Source, listed: dict[int, Listed]
    ) -> Resolution:
        language = self._front_end.language if self._front_end else None
        table = LazyTable(annotation, source, self.resolver._type_names, language, listed)
        return Resolution(table, self.resolver)

    def _stream(
        self, batches: Generator[list[Outcome], None, None], skips: bool
    ) -> Iterator[Resolution]:
        with closing(batches):
            for number, outcome in enumerate(chain.from_iterable(batches), 1):
                if not isinstance(outcome, InputError):
                    yield self._result(*outcome)
                    continue
                error = outcome if outcome.path else InputError(f"input {number}: {outcome.cause}")
                if not skips:
                    raise error
                warnings.warn(f"skipped {error}", CorefxWarning, stacklevel=2)
                empty = as_document("")
                table = MentionTable(empty, Prediction.from_labels(empty.mentions.entity))
                yield Resolution(table, error=error)


def check_mention_source(mentions: object) -> None:
    if not isinstance(mentions, str) or mentions not in ("detect", "given"):
        raise UsageError(f'mentions must be "detect" or "given", not {mentions!r:.60}')


def _restore_front_end(state: Section) -> FrontEnd | None:
    return FrontEnd._from_state(state.section("front_end")) if state.has("front_end") else None


def _unpickle(resolver: Resolver, state: Section) -> Pipeline:
    return Pipeline._of(resolver, _restore_front_end(state), stored_heads(state))
