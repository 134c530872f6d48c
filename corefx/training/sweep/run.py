"""Fitting whatever a sweep's journal still lacks."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from contextlib import closing
from typing import Any

import corefx
from corefx.base.atomic import StrPath
from corefx.base.errors import UsageError
from corefx.base.parallel import side_tasks
from corefx.base.progress import Progress
from corefx.document.document import Document
from corefx.document.repeats import digest
from corefx.resolvers.base import Resolver, dev_note
from corefx.resolvers.baselines import HeadMatchResolver
from corefx.resolvers.params import CUSTOM
from corefx.resolvers.sharing import fit_each
from corefx.training.corpora import Corpora
from corefx.training.preparation import Prepared, Recipe, prepare
from corefx.training.sweep.grid import combinations, label
from corefx.training.sweep.journal import Journal, Result, hash_file, key_of
from corefx.training.sweep.report import shown, write_results
from corefx.training.train import make_resolver


class Sweep:
    """A method's resolver for each combination of a grid. Bad settings are refused at once."""

    def __init__(
        self, method: str, grid: dict[str, list[Any]], recipe: Recipe, associations: str | None
    ) -> None:
        self._method, self._grid, self._recipe = method, grid, recipe
        self._associations = associations
        resolvers = list(map(self._resolver, combinations(grid)))
        self._resolvers = {key_of(each._settings_used()): each for each in resolvers}

    def inputs(self, corpora: Corpora, init: StrPath | None) -> dict[str, Any]:
        """What `Journal.inputs` must be, by names that a message can show."""
        return {
            "corefx version": corefx.__version__,
            "corpus": _hash(corpora.documents),
            "--dev": _hash(corpora.dev),
            "--syntax": _hash(corpora.treebanks),
            "--method": self._method,
            "--init": init and hash_file(init),
            "--associations": self._associations and hash_file(self._associations),
            "--corpus-name": list(self._recipe.corpus_names) or None,
            **{f"--{name}": value for name, value in self._recipe.to_meta().items()},
        }

    def run(
        self, journal: Journal, corpora: Corpora, jobs: int, client: Any, progress: Progress
    ) -> None:
        journal.swept = list(dict.fromkeys([*journal.swept, *self._grid]))
        waiting = {key: each for key, each in self._resolvers.items() if key not in journal.results}
        if n_finished := len(self._resolvers) - len(waiting):
            note = f"{n_finished} of {len(self._resolvers)} fits were finished before"
            progress("fits", n_finished, len(self._resolvers), note)
        if journal.lacks_model:
            best = journal.best.settings
            given = {name: value for name, value in best.items() if value != CUSTOM}
            waiting[key_of(best)] = self._resolver(given)
        if waiting:
            resolvers = list(waiting.values())
            # The fits seldom need the mention detector, which is then trained beside them.
            with side_tasks(jobs) as aside:
                prepared = prepare(corpora, self._recipe, resolvers, progress, aside)
                self._fit(resolvers, journal, prepared, jobs, client, progress)

    def _fit(
        self,
        resolvers: list[Resolver],
        journal: Journal,
        prepared: Prepared,
        jobs: int,
        client: Any,
        progress: Progress,
    ) -> None:
        journal.baseline = HeadMatchResolver().score(prepared.dev)
        journal.write()
        groups: dict[int, list[Resolver]] = {}
        for resolver in resolvers:
            groups.setdefault(id(prepared.examples(resolver)), []).append(resolver)
        done = 0
        progress("fits", done, len(resolvers))
        for group in groups.values():
            examples = prepared.examples(group[0])
            with closing(fit_each(group, examples, prepared.dev, jobs=jobs, client=client)) as fits:
                for number, fitted, seconds in fits:
                    model, settings = prepared.pipeline(fitted), group[number]._settings_used()
                    result = Result(settings, model.meta["dev"]["conll"], fitted.history_, seconds)
                    journal.add(result, model)
                    write_results(journal)
                    done += 1
                    note = f"{label(shown(journal, result))}: {dev_note(result.conll)}"
                    progress("fits", done, len(resolvers), note)

    def _resolver(self, settings: dict[str, Any]) -> Resolver:
        table = {"associations": self._associations} if self._associations else {}
        try:
            return make_resolver(
                self._method, self._recipe.init, self._recipe.seed, settings | table
            )
        except (UsageError, TypeError) as error:
            raise UsageError(f"with {label(settings)}: {error}") from None


def _hash(documents: Sequence[Document]) -> str:
    return hashlib.sha256(b"".join(map(digest, documents))).hexdigest()
