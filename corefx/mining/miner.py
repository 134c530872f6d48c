"""Mining an association table from raw text."""

from __future__ import annotations

import glob
import os
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from corefx.base.atomic import StrPath
from corefx.base.checks import check_count
from corefx.base.errors import CorefxWarning, InputError, UsageError
from corefx.base.parallel import map_in_order
from corefx.base.progress import Progress, silent
from corefx.features.filters import PAPER_FILTERS, Filter
from corefx.knowledge.counting import Block, Counter
from corefx.knowledge.margins import Margins, Vocabulary
from corefx.knowledge.source import Source
from corefx.knowledge.storage import check_destination, write_table
from corefx.knowledge.table import AssociationTable
from corefx.knowledge.words import WordKnowledge
from corefx.mining.articles import Article, list_files, read_articles
from corefx.mining.extraction import Extract, Recipe, extract
from corefx.mining.journal import Journal, is_work, locked, open_journal
from corefx.pipeline.pipeline import Pipeline, english_front_end

BATCH_CHARACTERS = 500_000


class Miner:
    """Counts the pairs of head words that could corefer in raw text.

    `pipeline` finds the markables; the default is the shipped one. `filters` replace the
    paper's (i) to (iv). Without `match_pronouns`, "he ... he" is no match for filter (v).
    A pair seen under `min_count` times keeps its count but scores 0. Without `words`, no word
    knowledge is induced. `memory` is the size in MiB at which counts spill to disk.
    The work runs in `jobs` processes, or on the cluster of a Dask `client`, with the same result.
    """

    def __init__(
        self,
        *,
        pipeline: Pipeline | None = None,
        filters: Sequence[Filter] = PAPER_FILTERS,
        match_pronouns: bool = True,
        min_count: int = 1,
        words: bool = True,
        memory: int = 512,
        jobs: int = 1,
        client: Any = None,
    ) -> None:
        if not isinstance(pipeline, Pipeline | None):
            raise UsageError(f"pipeline must come from corefx.load or corefx.train: {pipeline!r}")
        check_count("min_count", min_count, 1)
        check_count("memory", memory, 1)
        check_count("jobs", jobs, 1)
        front_end = (pipeline and pipeline._front_end) or english_front_end()
        self._recipe = Recipe(front_end, tuple(filters), bool(match_pronouns))
        self._min_count, self._words, self._memory = int(min_count), words, int(memory) << 20
        self._jobs, self._client = jobs, client

    def mine(
        self,
        inputs: StrPath | Iterable[StrPath],
        output: StrPath,
        *,
        limit: int | None = None,
        work: StrPath | None = None,
        progress: Progress = silent,
    ) -> AssociationTable:
        """Mine files and folders, or their first `limit` articles, into a table file.

        Finished batches are kept in `OUTPUT.work` until the table is written, so that the same
        call resumes after a failure. A `work` folder takes its place, and is kept for good.
        """
        if limit is not None:
            check_count("limit", limit, 1)
        folder = Path(f"{os.fspath(output)}.work" if work is None else work)
        files = _input_files(inputs, Path(output), folder)
        table = Path(output).resolve()
        with (
            locked(table.with_name(f".{table.name[:100]}.lock"), Path(output)),
            open_journal(folder, self._recipe) as journal,
        ):
            _remove_drafts(table)
            reading = _Reading(journal, progress)
            batches = reading.unfinished(files, limit)
            extracts = map_in_order(
                extract, self._recipe, batches, processes=self._jobs, client=self._client
            )
            for finished in extracts:
                reading.finish(finished)
            if not reading.source.articles:
                is_named = len(files) == 1 and str(files[0]) != "-"
                raise InputError("there is no article to mine", files[0] if is_named else None)
            self._tabulate(reading, output)
            if work is None:
                journal.clear()
        return AssociationTable.open(output)

    def _tabulate(self, reading: _Reading, output: StrPath) -> None:
        progress, batches = reading.progress, len(reading.names)
        words = WordKnowledge.empty()
        if self._words:
            from corefx.mining.induction import induce_words

            words = induce_words(lambda: reading.extracts("inducing word knowledge"))
        heads = (extract.vocabulary().words for extract in reading.extracts("listing heads"))
        vocabulary = Vocabulary.of(chain.from_iterable(heads))
        with reading.journal.spill_folder() as folder:
            counter = Counter(len(vocabulary), self._memory, folder)
            for finished in reading.extracts("counting pairs"):
                counter.add(finished.keys(vocabulary))
            progress("counting pairs", batches, batches)
            run = counter.finish()
            margins = Margins.start(vocabulary, counter.totals, self._min_count)
            source = replace(reading.source, match_pronouns=self._recipe.match_pronouns)
            run = margins.observed(_reported(run, margins.total, progress))
            write_table(output, margins, run, words, source)


class _Reading:
    """One pass over the input: its batches, which of them are finished, and their sums."""

    def __init__(self, journal: Journal, progress: Progress) -> None:
        self.journal, self.progress = journal, progress
        self.names: list[str] = []
        self.source = Source()
        self._limit: int | None = None
        self._running: deque[tuple[str, list[Article]]] = deque()

    def unfinished(self, files: Sequence[Path], limit: int | None) -> Iterator[list[Article]]:
        """The batches that the journal lacks. Their extracts go to `finish` in the same order."""
        self._limit = limit
        for batch in _batches(islice(self._articles(files), limit)):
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

    def extracts(self, stage: str) -> Iterator[Extract]:
        for done, stored in enumerate(self.journal.read(self.names)):
            self.progress(stage, done, len(self.names))
            yield stored

    def _articles(self, files: Sequence[Path]) -> Iterator[Article]:
        for item in chain.from_iterable(map(read_articles, files)):
            if isinstance(item, Article):
                yield item
            else:
                self._skip(item)

    def _count(self, batch: list[Article], finished: Extract) -> None:
        for place in finished.damaged.tolist():
            self._skip(
                InputError("its markup cannot be parsed", batch[place].path, batch[place].line)
            )
        self.source = replace(
            self.source,
            articles=self.source.articles + len(batch) - len(finished.damaged),
            tokens=self.source.tokens + int(np.count_nonzero(finished.words)),
            markables=self.source.markables + len(finished.heads),
        )
        self.progress("reading articles", self.source.articles, self._limit)

    def _skip(self, fault: InputError) -> None:
        self.source = replace(self.source, damaged=self.source.damaged + 1)
        report = InputError(f"skipped an article: {fault.cause}", fault.path, fault.line)
        warnings.warn(str(report), CorefxWarning, stacklevel=2)


def _input_files(inputs: StrPath | Iterable[StrPath], output: Path, work: Path) -> list[Path]:
    """The files to mine. Faults that would show only after hours of work are refused here."""
    paths = [Path(path) for path in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)]
    check_destination(output)
    if work.exists() and not work.is_dir():
        raise UsageError(f"{work}: finished work needs a folder, and this is a file")
    table = output.resolve()
    return [
        path for path in list_files(paths) if path.resolve() != table and not is_work(path, work)
    ]


def _remove_drafts(table: Path) -> None:
    """Delete the half-written tables that killed runs left beside the output."""
    for draft in table.parent.glob(f".{glob.escape(table.name)}.{'[0-9a-f]' * 8}.part"):
        draft.unlink()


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


def _reported(run: Iterator[Block], total: int, progress: Progress) -> Iterator[Block]:
    done = 0
    for block in run:
        done += int(block.counts.sum())
        progress("writing the table", done, total)
        yield block
