"""The tagger and the parser: they fill in the columns that a document lacks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from corefx._core.document.lexicon import Lexicon
from corefx._core.text import syntax as kernels
from corefx._core.text.parser import PARSER_VIEW, Beam
from corefx._core.text.words import Tokens, intern_all
from corefx.base.archive import Section, State
from corefx.base.arrays import Bools, Bytes, Ints, as_ints
from corefx.document.document import ROOT, Document
from corefx.text.hiding import attach_decorations, plain_words, without_empty_nodes
from corefx.text.linear import Frozen, all_sentences, batches
from corefx.text.morphology import Morphology, distinct_rows
from corefx.text.vocabulary import COLUMN, Vocabulary

N_MOVES = 3
BEAM_WIDTH = 8


class TagSet:
    """The tagger's classes: pairs of a universal tag and a finer one."""

    def __init__(self, upos: Sequence[str], fine: Sequence[str]) -> None:
        self.upos, self.fine = np.array(upos, dtype=object), np.array(fine, dtype=object)
        self.upos_numbers = np.unique(self.upos, return_inverse=True)[1].astype(np.uint32) + 1
        self.is_verb = np.isin(self.upos, ["VERB", "AUX"]).view(np.uint8)

    def __len__(self) -> int:
        return len(self.upos)

    def allowed(self, document: Document) -> tuple[Bytes, Ints]:
        """Rows of the classes that agree best with given tags, and each token's row."""
        pairs, row_of_token = distinct_rows(document.upos, document.xpos)
        given = np.array(document.strings(pairs.ravel()), dtype=object).reshape(-1, 2)
        agreement = 2 * (given[:, :1] == self.upos) + (given[:, 1:] == self.fine)
        return (agreement == agreement.max(axis=1, keepdims=True)).view(np.uint8), row_of_token


@dataclass(frozen=True, eq=False)
class Syntax:
    tags: TagSet
    labels: Lexicon
    """The labeller's class n is string n + 2; string 1 is the label of roots."""
    vocabulary: Vocabulary
    morphology: Morphology
    tagger: Frozen
    parser: Frozen
    labeller: Frozen
    obvious_labels: Bytes
    """The label, or 0, by a word's tag, its head's tag, and whether the head comes first."""
    beam_gap: float

    def annotate(self, document: Document) -> Document:
        is_bare = not (np.count_nonzero(document.upos) or np.count_nonzero(document.deprel))
        words, kept = plain_words(document) if is_bare else without_empty_nodes(document)
        wanted = _find_gaps(words, self.morphology.columns)
        if not wanted:
            return document
        tokens, lexicon = self.vocabulary.read(words), words.lexicon.copy()
        self._tag(tokens, words)
        found = self.morphology.analyze(tokens, words.form, lexicon)
        if "deprel" in wanted:
            wanted["parent"] = wanted["deprel"]
            found["deprel"] = self._parse(tokens, wanted["deprel"], lexicon)
            found["parent"] = (
                tokens.parent if kept is None else np.append(kept, ROOT)[tokens.parent]
            )
        changes: dict[str, Any] = {
            name: _fill(getattr(document, name), found[name], is_missing, kept)
            for name, is_missing in wanted.items()
        }
        if is_bare and kept is not None:
            attach_decorations(document, lexicon, changes)
        return document.replace(lexicon=lexicon, **changes)

    def _tag(self, tokens: Tokens, words: Document) -> None:
        tags, model = self.tags, self.tagger.kernel
        is_given = np.count_nonzero(words.upos) or np.count_nonzero(words.xpos)
        allowed, rows = tags.allowed(words) if is_given else (None, None)
        for batch in batches(all_sentences(tokens)):
            kernels.tag(model, tokens, batch, tags.upos_numbers, tags.is_verb, None, allowed, rows)

    def _parse(self, tokens: Tokens, is_wanted: Bools, lexicon: Lexicon) -> Ints:
        beam = Beam(self.parser.kernel, tokens, BEAM_WIDTH, self.beam_gap)
        for batch in batches(as_ints(np.flatnonzero(is_wanted[tokens.starts[:-1]]))):
            beam.parse(batch)
            kernels.label(self.labeller.kernel, tokens, batch, self.obvious_labels)
        return intern_all(lexicon, self.labels, as_ints(tokens.atoms[:, COLUMN["label"]] + 1))

    def to_state(self) -> State:
        parts = ("vocabulary", "morphology", "tagger", "parser", "labeller")
        return {
            "upos": self.tags.upos.tolist(),
            "fine": self.tags.fine.tolist(),
            "labels": self.labels.strings(),
            "obvious_labels": self.obvious_labels,
            "gap": self.beam_gap,
        } | {name: getattr(self, name).to_state() for name in parts}

    @classmethod
    def from_state(cls, state: Section) -> Syntax:
        upos, fine = state.strings("upos"), state.strings("fine")
        if len(upos) != len(fine):
            raise state.damaged("the lists of tags differ in length")
        tagger = Frozen.from_state(state.section("tagger"), kernels.TAGGER_VIEW, len(upos))
        labels = Lexicon(state.strings("labels"))
        obvious = state.array("obvious_labels", np.uint8, len(upos) + 1, len(upos) + 1, 2)
        if obvious.max() > len(labels) - 2:
            raise state.damaged("an obvious label does not exist")
        return cls(
            TagSet(upos, fine),
            labels,
            Vocabulary.from_state(state.section("vocabulary"), len(upos)),
            Morphology.from_state(state.section("morphology")),
            tagger,
            Frozen.from_state(state.section("parser"), PARSER_VIEW, N_MOVES),
            Frozen.from_state(state.section("labeller"), kernels.LABELLER_VIEW, len(labels) - 2),
            np.ascontiguousarray(obvious),
            state.value("gap", float),
        )


def _find_gaps(words: Document, columns: Sequence[str]) -> dict[str, Bools]:
    """The words to fill in, for each of upos, deprel and the other `columns` that has any.

    A tagged word may rightly have no features, lemma or xpos, so those are missing only if the
    whole column is. A sentence with any arc missing is parsed afresh.
    """
    untagged, is_unparsed = words.upos == 0, words.deprel == 0
    if 0 < np.count_nonzero(is_unparsed) < len(words):
        is_unparsed = np.logical_or.reduceat(is_unparsed, words.sentence_starts[:-1])
        is_unparsed = np.repeat(is_unparsed, np.diff(words.sentence_starts))
    gaps = {"upos": untagged, "deprel": is_unparsed}
    for name in columns:
        is_blank = getattr(words, name) == 0
        gaps[name] = is_blank if np.count_nonzero(is_blank) == len(words) else is_blank & untagged
    return {name: is_missing for name, is_missing in gaps.items() if np.count_nonzero(is_missing)}


def _fill(column: Ints, found: Ints, is_missing: Bools, kept: Ints | None) -> Ints:
    """The column with what was found for the missing words, which stand at `kept`."""
    if kept is None:
        return np.where(is_missing, found, column)
    column = column.copy()
    column[kept[is_missing]] = found[is_missing]
    return column
