"""Training a whole front end, with jackknifed annotation for whatever is trained after it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from corefx.base.errors import InputError
from corefx.base.parallel import Start, run_now
from corefx.base.progress import Progress, silent
from corefx.document.document import Document
from corefx.document.repeats import assign_folds, named_by_text
from corefx.text.detector import Detector
from corefx.text.frontend import FrontEnd
from corefx.text.learning.coordination import with_coordinations
from corefx.text.learning.detector import train_detector
from corefx.text.learning.treebank import Effort, SyntaxTrainer
from corefx.text.syntax import Syntax

if TYPE_CHECKING:
    from corefx.knowledge.words import WordKnowledge

QUICK = Effort(tagger=3, parser=4, labeller=2, detector=2, folds=2)
THOROUGH = Effort(tagger=4, parser=5, labeller=3, detector=3, folds=4, parser_runs=3)
_FOR_A_FOLD = Effort(tagger=2, parser=3, labeller=1, detector=2, folds=2)

THRESHOLD = 0.35
THRESHOLD_WITHOUT_SINGLETONS = 0.08
"""Such a corpus teaches the chance of being coreferent, which is better left to the resolver."""
# A corpus that does not mark singletons still has a few, by accident.
_MIN_SINGLETON_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Trained:
    syntax: Syntax
    threshold: float
    _detector: Callable[[], Detector]
    """Waits until it is trained."""
    documents: list[Document]
    """The training documents with any syntax that they lacked, and the mentions to learn."""
    parsed: list[Document]
    """The same, parsed by models that never saw them."""
    has_singletons: bool
    _examples: list[list[Document]]
    _effort: Effort
    _seed: int
    _start: Detector | None

    @property
    def front_end(self) -> FrontEnd:
        return FrontEnd(self.syntax, self._detector(), self.threshold)

    def detected(self, documents: Sequence[Document]) -> list[Document]:
        """The training documents, in order and however parsed, with held-out mentions."""
        return list(map(FrontEnd.detect, self.held_out_front_ends(), documents))

    def held_out_front_ends(self) -> list[FrontEnd]:
        """For each training document, the front end with a detector that never saw it."""
        folds = _folds(self.documents, self._effort)
        if not max(folds):
            return [self.front_end] * len(folds)
        syntax, detectors = self.syntax, []
        for fold in range(max(folds) + 1):
            others = [each for each, own in zip(self._examples, folds, strict=True) if own != fold]
            detector = _train_detector(others, syntax, _FOR_A_FOLD, self._seed, self._start)
            detectors.append(FrontEnd(syntax, detector, self.threshold))
        return [detectors[fold] for fold in folds]


def train_front_end(
    documents: Sequence[Document],
    *,
    treebanks: Sequence[Document] = (),
    borrowed: FrontEnd | None = None,
    start: Detector | None = None,
    words: WordKnowledge | None = None,
    thorough: bool = False,
    seed: int = 0,
    progress: Progress = silent,
    aside: Start = run_now,
) -> Trained:
    """Learn mentions from `documents`, and syntax from any parses in them or `treebanks`.

    With `borrowed`, its tagger and parser are kept, and `start` is a detector to continue from.
    `thorough` takes a few times as long. `aside` runs the folds' parsers, and the detector.
    """
    if not any(len(document.mentions) for document in documents):
        raise InputError("the training documents have no mentions")
    effort = THOROUGH if thorough else QUICK
    if borrowed is None:
        syntax, parsed = _train_syntax(documents, treebanks, words, effort, seed, progress, aside)
    else:
        syntax = borrowed.syntax
        parsed = [syntax.annotate(without_syntax(document)) for document in documents]
    has_singletons = _marks_singletons(documents)
    completed = [syntax.annotate(document) for document in documents]
    if has_singletons:
        completed = with_coordinations(completed)
    parsed = [
        predicted.replace(mentions=each.mentions)
        for predicted, each in zip(parsed, completed, strict=True)
    ]
    # Seeing both kinds of parse, the detector learns how far to trust one.
    examples = [
        [predicted, each] if given.has_syntax else [predicted]
        for given, each, predicted in zip(documents, completed, parsed, strict=True)
    ]
    progress("training the mention detector", 0, 1)
    detector = aside(partial(_train_detector, examples, syntax, effort, seed, start))
    progress("training the mention detector", 1, 1)
    threshold = THRESHOLD if has_singletons else THRESHOLD_WITHOUT_SINGLETONS
    return Trained(
        syntax,
        threshold,
        detector,
        completed,
        parsed,
        has_singletons,
        examples,
        effort,
        seed,
        start,
    )


def without_syntax(document: Document) -> Document:
    """The same tokens, speakers and mentions, without tags, lemmas or a parse."""
    blank = np.zeros(len(document), dtype=np.int32)
    return document.replace(
        lemma=blank, upos=blank, xpos=blank, feats=blank, deprel=blank, parent=blank - 1
    )


def _folds(documents: Sequence[Document], effort: Effort) -> list[int]:
    return assign_folds([each.name for each in named_by_text(documents)], effort.folds)


def _train_syntax(
    documents: Sequence[Document],
    treebanks: Sequence[Document],
    words: WordKnowledge | None,
    effort: Effort,
    seed: int,
    progress: Progress,
    aside: Start,
) -> tuple[Syntax, list[Document]]:
    def train(some: Sequence[Document], effort: Effort) -> Syntax | None:
        usable = [each for each in [*some, *treebanks] if each.deprel.any() and each.has_syntax]
        return SyntaxTrainer(usable, words, effort, seed).train() if usable else None

    def parse_fold(fold: int, syntax: Syntax | None = None) -> dict[int, Document]:
        """Nothing, if the other folds have no parses to learn from."""
        others = [each for each, own in zip(documents, folds, strict=True) if own != fold]
        if not (parser := syntax or train(others, _FOR_A_FOLD)):
            return {}
        inside = (number for number, own in enumerate(folds) if own == fold)
        return {number: parser.annotate(without_syntax(documents[number])) for number in inside}

    folds = _folds(documents, effort)
    stage, n_folds = "training the tagger and parser", max(folds) + 1
    progress(stage, 0, n_folds + 2)
    whole = aside(partial(train, documents, effort))
    held_out = []
    for fold in range(n_folds):
        progress(stage, fold + 2, n_folds + 2)
        held_out.append(aside(partial(parse_fold, fold)))
    syntax = whole()
    if syntax is None:
        raise InputError("no training document has both universal tags and a dependency parse")
    parsed: dict[int, Document] = {}
    for fold, finished in enumerate(held_out):
        parsed |= finished() or parse_fold(fold, syntax)
    progress(stage, n_folds + 2, n_folds + 2)
    return syntax, [parsed[number] for number in range(len(documents))]


def _train_detector(
    examples: list[list[Document]],
    syntax: Syntax,
    effort: Effort,
    seed: int,
    start: Detector | None,
) -> Detector:
    return train_detector(examples, syntax.vocabulary, effort.detector, seed, start)


def _marks_singletons(documents: Sequence[Document]) -> bool:
    sizes = np.concatenate([np.bincount(document.mentions.entity) for document in documents])
    return bool((sizes == 1).mean() > _MIN_SINGLETON_SHARE)
