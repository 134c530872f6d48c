"""Training the tagger and the parser."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from corefx._core.document.batch import Batch
from corefx._core.document.lexicon import Lexicon, intern_all
from corefx._core.learning.updates import ConfidenceWeighted
from corefx._core.text import syntax as kernels
from corefx._core.text.classifier import LIMITS
from corefx._core.text.parser import PARSER_VIEW, Beam
from corefx.base.arrays import Bytes, Ints, as_ints
from corefx.document.document import EMPTY_NODE, ROOT, STRING_COLUMNS, Document
from corefx.text.learning import templates
from corefx.text.learning.linear import Learner, shuffled
from corefx.text.learning.morphology import learn_morphology
from corefx.text.learning.privacy import (
    MIN_DOCUMENTS,
    Sharing,
    count_distinct,
    number_documents,
    without_rare_annotation,
)
from corefx.text.learning.stems import learn_name_endings
from corefx.text.learning.vocabulary import build_vocabulary, summarize_tags
from corefx.text.linear import Frozen, all_sentences
from corefx.text.morphology import distinct_rows
from corefx.text.syntax import BEAM_WIDTH, N_MOVES, Syntax, TagSet
from corefx.text.vocabulary import COLUMN, Vocabulary

if TYPE_CHECKING:
    from corefx.knowledge.words import WordKnowledge

_MAX_TAGS = 64
_VOCABULARY_FOLDS = 8
_DISGUISED_SHARE = 0.8
_RESPELLED_SHARE = 0.8
_BEAM_GAP = 0.085
_PATIENCE = 8
_TRAINING_GAP = 0.25
_RULE = partial(ConfidenceWeighted, confidence=0.9, variance=0.05)
_PARSER_RULE = partial(ConfidenceWeighted, confidence=0.9, variance=0.015)


@dataclass(frozen=True)
class Effort:
    """The passes over the corpus that each stage makes, and the folds of each jackknife."""

    tagger: int
    parser: int
    labeller: int
    detector: int
    folds: int
    parser_runs: int = 1


def join(parts: Sequence[Document]) -> Document:
    """The words and syntax of many documents as one."""
    lexicon, firsts = Lexicon(), np.cumsum([0, *map(len, parts)])
    columns = {
        name: np.concatenate([intern_all(lexicon, p.lexicon, getattr(p, name)) for p in parts])
        for name in ("form", "lemma", "upos", "xpos", "feats", "deprel")
    }
    placed = list(zip(parts, firsts[:-1], strict=True))
    starts = np.concatenate([[0], *(part.sentence_starts[1:] + first for part, first in placed)])
    parent = np.concatenate([np.where(p.parent < 0, ROOT, p.parent + first) for p, first in placed])
    return Document.build("", lexicon, as_ints(starts), parent=as_ints(parent), **columns)


def without_empty_nodes(document: Document) -> Document:
    is_word = document.flags & EMPTY_NODE == 0
    kept = np.flatnonzero(is_word)
    position = np.append(np.where(is_word, np.cumsum(is_word) - 1, ROOT), ROOT)
    starts = as_ints(np.unique(np.searchsorted(kept, document.sentence_starts)))
    columns = {name: getattr(document, name)[kept] for name in STRING_COLUMNS}
    parent = as_ints(position[document.parent[kept]])
    return Document.build(document.name, document.lexicon, starts, parent=parent, **columns)


class SyntaxTrainer:
    """Each stage learns from what the stage before it predicts for text that it has not seen."""

    def __init__(
        self, documents: Sequence[Document], words: WordKnowledge | None, effort: Effort, seed: int
    ) -> None:
        words_only = list(map(without_empty_nodes, documents))
        corpus = join(words_only)
        self._sharing = Sharing(corpus, number_documents(words_only))
        self._corpus = without_rare_annotation(corpus, self._sharing)
        self._effort, self._seed = effort, seed
        self._tags, self._gold_tags = _choose_tags(self._corpus)
        self._vocabulary = self._read_words(words)
        self._sentences = all_sentences(self._tokens)

    def train(self) -> Syntax:
        self._tokens.atoms[:, COLUMN["tag"]] = self._gold_tags + 1
        morphology = learn_morphology(self._corpus, self._tokens, self._sharing)
        tagger = self._train_tagger(self._sentences)
        self._tag_by_folds()
        parser = self._train_parser()
        labels, labeller, obvious = self._train_labeller()
        return Syntax(
            self._tags,
            labels,
            self._vocabulary,
            morphology,
            tagger,
            parser,
            labeller,
            obvious,
            _BEAM_GAP,
            learn_name_endings(self._corpus, self._sharing),
        )

    def _fold_of_sentences(self, n_folds: int) -> Ints:
        # Long blocks keep a text's names and topic words on one side.
        block = min(3000, len(self._corpus) // n_folds + 1)
        return as_ints(self._corpus.sentence_starts[:-1] // block % n_folds)

    def _read_words(self, words: WordKnowledge | None) -> Vocabulary:
        """A token's tag choices come from the other folds, so training meets unknown words too."""
        hashes = self._corpus.lexicon.hashes(folded=True).astype(np.uint32)[self._corpus.form]
        keys, word = np.unique(hashes, return_inverse=True)
        n_tags, is_name = len(self._tags), self._tags.upos == "PROPN"
        cell = word * n_tags + self._gold_tags
        counts = as_ints(np.bincount(cell, minlength=len(keys) * n_tags).reshape(-1, n_tags))
        document = self._sharing.document_of_token
        is_shared = count_distinct(word, document, len(keys)) >= MIN_DOCUMENTS
        vocabulary = build_vocabulary(keys[is_shared], counts[is_shared], is_name, words)
        batch = Batch()
        batch.add(self._corpus, wants_syntax=True)
        self._tokens = vocabulary.read(batch)
        fold_of_token = self._fold_of_sentences(_VOCABULARY_FOLDS)[
            self._corpus.sentence_of_tokens()
        ]
        for fold in range(_VOCABULARY_FOLDS):
            inside = np.flatnonzero(fold_of_token == fold)
            present, row = np.unique(word[inside], return_inverse=True)
            others = counts[present]
            np.subtract.at(others, (row, self._gold_tags[inside]), 1)
            outside = fold_of_token != fold
            n_documents = count_distinct(word[outside], document[outside], len(keys))
            others[n_documents[present] < MIN_DOCUMENTS] = 0
            summary = summarize_tags(others, is_name)[row]
            self._tokens.atoms[inside, COLUMN["choices"] : COLUMN["sure"] + 1] = summary
        return vocabulary

    @contextmanager
    def _disguised_names(self, random: np.random.Generator) -> Iterator[None]:
        """Make some names that open a sentence unknown, and spell most of those as other words.

        A capital says little there, and names from other languages have endings like any word's.
        """
        atoms, is_name = self._tokens.atoms, (self._tags.upos == "PROPN")[self._gold_tags]
        openers = self._corpus.sentence_starts[:-1]
        names = openers[is_name[openers] & (random.random(len(openers)) < _DISGUISED_SHARE)]
        real = atoms[names, : COLUMN["tag"]]
        rare = np.flatnonzero((atoms[:, COLUMN["known"]] == 0) & ~is_name)
        atoms[names, COLUMN["known"] : COLUMN["group"]] = 0
        foreign = names[random.random(len(names)) < _RESPELLED_SHARE * bool(len(rare))]
        atoms[foreign, COLUMN["group"] : COLUMN["tag"]] = 0
        spelling = slice(COLUMN["prefix"], COLUMN["known"])
        if len(foreign):
            # The endings of verbs and adverbs mislead most, though most rare words are nouns.
            weights = np.bincount(self._gold_tags[rare])[self._gold_tags[rare]] ** -0.5
            models = random.choice(rare, len(foreign), p=weights / weights.sum())
            atoms[foreign, spelling] = atoms[models, spelling]
        yield
        atoms[names, : COLUMN["tag"]] = real

    def _size(self, per_token: int, max_bits: int) -> int:
        return min(per_token * len(self._corpus), 1 << max_bits)

    def _train_tagger(self, sentences: Ints) -> Frozen:
        tags, size = self._tags, self._size(5, 20)
        learner = Learner(templates.TAGGER, kernels.TAGGER_VIEW, len(tags), size, _RULE)
        random, tagger = np.random.default_rng(self._seed), tags.tagger(learner.kernel)
        for _ in range(self._effort.tagger):
            with self._disguised_names(random):
                tagger.tag(self._tokens, as_ints(random.permutation(sentences)), self._gold_tags)
        return learner.freeze()

    def _tag_by_folds(self) -> None:
        folds, tags = self._fold_of_sentences(self._effort.folds), self._tags
        taggers = [
            self._train_tagger(self._sentences[folds != fold]) for fold in range(self._effort.folds)
        ]
        for fold, tagger in enumerate(taggers):
            tags.tagger(tagger.kernel).tag(self._tokens, self._sentences[folds == fold])

    def _train_parser(self) -> Frozen:
        """The mean of several runs beats one long run, as their errors differ."""
        first, *others = map(self._run_parser, range(self._effort.parser_runs))
        return first.freeze(*others)

    def _run_parser(self, run: int) -> Learner:
        size = self._size(10, 21)
        learner = Learner(templates.PARSER, PARSER_VIEW, N_MOVES, size, _PARSER_RULE)
        beam = Beam(learner.kernel, self._tokens, BEAM_WIDTH, _TRAINING_GAP)
        for batch in shuffled(self._sentences, self._effort.parser, self._seed + run):
            beam.parse(batch, self._corpus.parent, _PATIENCE)
        return learner

    def _train_labeller(self) -> tuple[Lexicon, Frozen, Bytes]:
        corpus, labels = self._corpus, Lexicon(["root"])
        counts = np.bincount(corpus.deprel[corpus.parent != ROOT], minlength=len(corpus.lexicon))
        number = np.full(len(counts), -1, dtype=np.int32)
        for label in np.argsort(-counts, kind="stable")[: LIMITS["classes"] - 1].tolist():
            if counts[label]:
                number[label] = labels.add(corpus.lexicon[label]) - 2
        labels.add("dep")
        view, gold = kernels.LABELLER_VIEW, number[corpus.deprel]
        learner = Learner(templates.LABELLER, view, len(labels) - 2, self._size(2, 19), _RULE)
        self._tokens.parent[:] = corpus.parent
        obvious = self._find_obvious_labels(gold, len(labels) - 2, labels.find("expl") - 2)
        for batch in shuffled(self._sentences, self._effort.labeller, self._seed):
            kernels.Labeller(learner.kernel, obvious).label(self._tokens, batch, gold)
        return labels, learner.freeze(), obvious

    def _find_obvious_labels(self, gold: Ints, n_labels: int, expletive: int) -> Bytes:
        tag, parent = self._tokens.atoms[:, COLUMN["tag"]], self._corpus.parent
        arcs = np.flatnonzero((parent != ROOT) & (gold >= 0))
        counts = np.zeros((len(self._tags) + 1, len(self._tags) + 1, 2, n_labels), dtype=np.int32)
        np.add.at(counts, (tag[arcs], tag[parent[arcs]], 1 * (parent[arcs] < arcs), gold[arcs]), 1)
        is_obvious = counts.max(axis=-1) > 0.97 * counts.sum(axis=-1) + 0.5
        # A pronoun is seldom an expletive, but that matters most to coreference.
        if expletive >= 0:
            # However rare, it is the label that matters most to coreference.
            is_obvious &= counts[..., expletive] == 0
        return np.asarray((counts.argmax(axis=-1) + 1) * is_obvious, dtype=np.uint8)


def _choose_tags(corpus: Document) -> tuple[TagSet, Ints]:
    """The commonest pairs of tags, and each token's class. Features stand in for a missing xpos.

    A rare pair joins the commonest one of its upos; the morphology tells them apart by word.
    """
    fine = corpus.xpos if corpus.xpos.any() else corpus.feats
    pairs, pair_of_token = distinct_rows(corpus.upos, fine)
    by_count = np.argsort(-np.bincount(pair_of_token), kind="stable").tolist()
    commonest = {int(pairs[pair, 0]): pair for pair in reversed(by_count)}
    chosen = list(dict.fromkeys([*commonest.values(), *by_count]))[:_MAX_TAGS]
    number = {pair: index for index, pair in enumerate(chosen)}
    classes = [
        number.get(pair, number.get(commonest[upos], 0))
        for pair, upos in enumerate(pairs[:, 0].tolist())
    ]
    tags = TagSet(corpus.strings(pairs[chosen, 0]), corpus.strings(pairs[chosen, 1]))
    return tags, as_ints(classes)[pair_of_token]
