"""Mining an association table from raw text."""

from __future__ import annotations

import glob
import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain, islice, starmap
from pathlib import Path
from typing import Any, cast

import numpy as np

from corefx.base.arrays import Bytes, Ints
from corefx.base.atomic import StrPath
from corefx.base.checks import check_amount, check_count
from corefx.base.errors import UsageError
from corefx.base.lock import locked
from corefx.base.parallel import Start, map_in_order, side_tasks
from corefx.base.progress import Progress, silent
from corefx.features.filters import PAPER_FILTERS, Filter
from corefx.formats.files import list_files
from corefx.formats.names import checked_format
from corefx.knowledge.counting import Block, Counter
from corefx.knowledge.margins import Margins, Vocabulary
from corefx.knowledge.storage import check_table_output, write_table
from corefx.knowledge.table import AssociationTable
from corefx.knowledge.words import WordKnowledge
from corefx.mining.articles import READERS, Article, TextFormat
from corefx.mining.extraction import Extract, Recipe, extract
from corefx.mining.fingerprint import hash_of_filters
from corefx.mining.journal import is_work, open_journal
from corefx.mining.reading import Reading
from corefx.pipeline.pipeline import Pipeline, english_front_end

_INDUCING = "inducing word knowledge"


class Miner:
    """Counts the pairs of head words that could corefer in raw text.

    `pipeline` finds the markables; the default is the shipped one. `filters` replace the
    paper's (i) to (iv). Without `match_pronouns`, "he ... he" is no match for filter (v).
    A pair seen under `min_count` times keeps its count but scores 0. Without `words`, no word
    knowledge is induced. `memory` is the size in MiB at which counts spill to disk.
    The work runs on `jobs` cores, or on the cluster of a Dask `client`, with the same result.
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
        filters = tuple(filters) if isinstance(filters, Iterable) else (filters,)
        if not all(isinstance(each, Filter) for each in filters):
            raise UsageError(f"filters must be a list of Filter, not {filters!r:.60}")
        check_count("min_count", min_count, 1)
        check_count("memory", memory, 1)
        check_count("jobs", jobs, 1)
        front_end = (pipeline and pipeline._front_end) or english_front_end()
        self._recipe = Recipe(front_end, filters, bool(match_pronouns))
        self._min_count, self._words, self._memory = int(min_count), words, int(memory) << 20
        self._jobs, self._client = jobs, client

    def mine(
        self,
        inputs: StrPath | Iterable[StrPath],
        output: StrPath,
        *,
        format: TextFormat | None = None,
        encoding: str | None = None,
        limit: int | None = None,
        max_damaged: float = 0.05,
        work: StrPath | None = None,
        progress: Progress = silent,
    ) -> AssociationTable:
        """Mine files and folders, or their first `limit` articles, into a table file.

        Damaged articles are left out, unless they are several and more than the share
        `max_damaged` of a file, or of all the input.

        Finished batches are kept in `OUTPUT.work` until the table is written, so that the same
        call resumes after a failure. A `work` folder takes its place, and is kept for good.
        """
        if limit is not None:
            check_count("limit", limit, 1)
        check_amount("max_damaged", max_damaged)
        if max_damaged > 1:
            raise UsageError(f"max_damaged is a share from 0 to 1, not {max_damaged!r}")
        if not isinstance(work, str | os.PathLike | None):
            raise UsageError(f"work must be the path of a folder, not {work!r:.60}")
        check_table_output(output)
        kind = format and checked_format(format, READERS)
        table = Path(output).resolve()
        folder = Path(f"{os.fspath(output)}.work" if work is None else work)
        if folder.exists() and not folder.is_dir():
            raise UsageError(f"{folder}: finished work needs a folder, and this is a file")
        files = _input_files(inputs, table, folder)
        with (
            locked(table.with_name(f".{table.name[:100]}.lock"), Path(output), "mining run"),
            open_journal(folder, self._recipe) as journal,
        ):
            _remove_drafts(table)
            reading = Reading(journal, progress, limit, max_damaged)
            with closing(self._extracts(reading.unfinished(files, kind, encoding))) as extracts:
                for finished in extracts:
                    reading.finish(finished)
            reading.check(files[0] if len(files) == 1 and files[0] != "-" else None)
            self._tabulate(reading, output)
            if work is None:
                journal.clear()
        return AssociationTable.open(output)

    def _extracts(self, batches: Iterator[list[Article]]) -> Generator[Extract, None, None]:
        """Threads start faster and share the model, but stripping markup holds the GIL."""
        first = list(islice(batches, 1))
        has_markup = any(article.is_wikitext for batch in first for article in batch)
        yield from map_in_order(
            extract,
            self._recipe,
            chain(first, batches),
            threads=1 if has_markup else self._jobs,
            processes=self._jobs if has_markup else 1,
            client=self._client,
        )

    def _tabulate(self, reading: Reading, output: StrPath) -> None:
        progress, batches = reading.progress, len(reading.names)
        with side_tasks(self._jobs) as start, reading.journal.spill_folder() as folder:
            induced = start(partial(self._induce, reading, start))

            def words() -> WordKnowledge:
                if self._words:
                    progress(_INDUCING, batches, batches)
                return induced()

            heads = reading.stored(progress, "listing heads", "head_hashes", "head_spelling")
            vocabulary = Vocabulary.union(starmap(Vocabulary, heads))
            counter = Counter(len(vocabulary), self._memory, folder)
            for pairs in _pairs(reading, vocabulary):
                counter.add(*pairs)
            progress("counting pairs", batches, batches)
            run = counter.finish()
            margins = Margins.start(vocabulary, counter.totals, self._min_count)
            source = replace(
                reading.source,
                match_pronouns=self._recipe.match_pronouns,
                filters=hash_of_filters(self._recipe),
            )
            run = margins.observed(_reported(run, margins.total, progress))
            write_table(output, margins, run, words, source)

    def _induce(self, reading: Reading, start: Start) -> WordKnowledge:
        if not self._words:
            return WordKnowledge.empty()
        from corefx.mining.induction import induce_words

        # Only the caller's thread reports progress.
        progress = reading.progress if self._jobs == 1 else silent
        return induce_words(partial(reading.stored, progress, _INDUCING), start)


def _pairs(reading: Reading, vocabulary: Vocabulary) -> Iterator[tuple[Ints, Ints, Bytes]]:
    """Each batch's arguments for `Counter.add`."""
    fields = "head_hashes", "heads", "window", "passes"
    for hashes, heads, window, bits in reading.stored(reading.progress, "counting pairs", *fields):
        passes = np.unpackbits(bits, count=int(window.sum(dtype=np.int64)))
        yield vocabulary.rows(hashes)[heads], window, passes


def _input_files(inputs: StrPath | Iterable[StrPath], table: Path, work: Path) -> list[str]:
    """The files to mine, without the run's own."""
    is_one = isinstance(inputs, str | bytes) or not isinstance(inputs, Iterable)
    paths: list[Any] = [inputs] if is_one else list(cast("Iterable[StrPath]", inputs))
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise UsageError(f"inputs must be a path or a list of paths, not {inputs!r:.60}")

    def is_own(path: Path) -> bool:
        return path.resolve() == table or is_work(path, work)

    # The order decides the batches, and so whether a journal is reused: it must never change.
    found = (
        sorted(list_files([path], is_own), key=lambda name: Path(name).parts) for path in paths
    )
    return [name for name in chain.from_iterable(found) if not is_own(Path(name))]


def _remove_drafts(table: Path) -> None:
    """Delete the half-written tables that killed runs left beside the output."""
    for draft in table.parent.glob(f".{glob.escape(table.name)}.{'[0-9a-f]' * 8}.part"):
        draft.unlink()


def _reported(run: Iterator[Block], total: int, progress: Progress) -> Iterator[Block]:
    done = 0
    for block in run:
        done += int(block.counts.sum())
        progress("writing the table", done, total)
        yield block
