"""One pass over the input: its batches, which of them are finished, and their sums."""

from __future__ import annotations

import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np

from corefx.base.errors import CorefxWarning, InputError
from corefx.base.progress import Progress
from corefx.knowledge.source import Source
from corefx.mining.articles import Article, read_articles
from corefx.mining.extraction import Extract
from corefx.mining.journal import Journal

BATCH_CHARACTERS = 500_000
# After this many articles, a file's share of damaged ones is judged without waiting for its end.
_SAMPLE = 1000


class Reading:
    def __init__(
        self, journal: Journal, progress: Progress, limit: int | None, max_damaged: float
    ) -> None:
        self.journal = journal
        self.progress = progress
        self.names: list[str] = []
        self.source = Source()
        self._limit = limit
        self._max_damaged = max_damaged
        self._skipped_in_batches = 0
        self._last_fault: InputError | None = None
        self._running: deque[tuple[str, list[Article]]] = deque()

    def unfinished(
        self, files: Sequence[str], format: str | None, encoding: str | None
    ) -> Iterator[list[Article]]:
        """The batches that the journal lacks. Their extracts go to `finish` in the same order."""
        articles = chain.from_iterable(self._articles(path, format, encoding) for path in files)
        for batch in _batches(islice(articles, self._limit)):
            self.names.append(self.journal.name(batch))
            if stored := self.journal.find(self.names[-1]):
                self._count(batch, stored)
            else:
                self._running.append((self.names[-1], batch))
                yield batch

    def finish(self, finished: Extract) -> None:
        name, batch = self._running.popleft()
        self.journal.add(name, finished)
        self._count(batch, finished)

    def check(self, path: str | None) -> None:
        """Refuse, once all is read, an input that gave too little."""
        self._check_damage(self.source.damaged, self.source.articles, path)
        if not self.source.articles:
            last = f". The last: {self._last_fault}" if self._last_fault else ""
            raise InputError(f"there is no article to mine{last}", path)

    def stored(self, progress: Progress, stage: str, *fields: str) -> Iterator[list[Any]]:
        """Some fields of each batch's extract."""
        for done, name in enumerate(self.names):
            progress(stage, done, len(self.names))
            yield self.journal.read(name, fields)

    def _articles(self, path: str, format: str | None, encoding: str | None) -> Iterator[Article]:
        whole = damaged = 0
        for item in read_articles(path, format, encoding):
            if isinstance(item, Article):
                whole += 1
                yield item
            else:
                damaged += 1
                self._skip(item)
                if whole + damaged >= _SAMPLE:
                    self._check_damage(damaged, whole, item.path)
        self._check_damage(damaged, whole, None if path == "-" else path)

    def _check_damage(self, damaged: int, whole: int, path: str | None) -> None:
        if damaged > max(self._max_damaged * (damaged + whole), bool(self._max_damaged)):
            raise InputError(
                f"{damaged:,} of {damaged + whole:,} articles cannot be read, and --max-damaged "
                f"allows a share of {self._max_damaged:g}. The last: {self._last_fault}",
                path,
            )

    def _count(self, batch: list[Article], finished: Extract) -> None:
        for place in finished.damaged.tolist():
            article = batch[place]
            self._skip(InputError("its markup cannot be parsed", article.path, article.line))
        for place, language in zip(finished.foreign, finished.languages.tolist(), strict=True):
            cause = (
                f"it is in another language (it looks like {language!r}) than the model: "
                "give a --model that `corefx train` made for that language"
            )
            self._skip(InputError(cause, batch[place].path, batch[place].line))
        skipped = len(finished.damaged) + len(finished.foreign)
        self.source = replace(
            self.source,
            articles=self.source.articles + len(batch) - skipped,
            tokens=self.source.tokens + int(np.count_nonzero(finished.words)),
            markables=self.source.markables + len(finished.heads),
        )
        # `source.damaged` also has the lines of batches that other jobs are still working on.
        self._skipped_in_batches += skipped
        if len(finished.foreign) and self.source.articles + self._skipped_in_batches >= _SAMPLE:
            self._check_damage(self._skipped_in_batches, self.source.articles, None)
        self.progress("reading articles", self.source.articles, self._limit)

    def _skip(self, fault: InputError) -> None:
        self._last_fault = fault
        self.source = replace(self.source, damaged=self.source.damaged + 1)
        report = InputError(f"skipped an article: {fault.cause}", fault.path, fault.line)
        warnings.warn(str(report), CorefxWarning, stacklevel=2)


def _batches(articles: Iterable[Article]) -> Iterator[list[Article]]:
    batch: list[Article] = []
    size = 0
    for article in articles:
        batch.append(article)
        size += len(article.text)
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
