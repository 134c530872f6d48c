"""The tagger and the parser: they fill in the columns that a document lacks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corefx._core.document.batch import Batch
from corefx._core.document.lexicon import Lexicon, string_hash
from corefx._core.text import annotator, stems
from corefx._core.text import syntax as kernels
from corefx._core.text.classifier import Linear
from corefx._core.text.parser import PARSER_VIEW, Beam
from corefx._core.text.words import Tokens
from corefx.base.archive import Section, State
from corefx.base.arrays import Bytes
from corefx.document.batch import borrowed_batch, document_at
from corefx.document.document import Document
from corefx.text.linear import Frozen
from corefx.text.morphology import Morphology
from corefx.text.vocabulary import Vocabulary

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

    def tagger(self, model: Linear) -> kernels.Tagger:
        pairs = zip(self.upos, self.fine, strict=True)
        hashes = np.array([list(map(string_hash, pair)) for pair in pairs], dtype=np.uint64)
        return kernels.Tagger(model, self.upos_numbers, self.is_verb, hashes)


@dataclass(eq=False, repr=False)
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
    name_endings: tuple[str, ...] = ()
    """What a name may end in after its stem, in a language that inflects names."""

    def annotate_batch(self, batch: Batch, *, greedy: bool = False) -> Tokens:
        """Fill in what the documents that want syntax lack. Returns the table of their words."""
        tagger, labeller = self._kernels
        annotator.pass_over_complete(batch, self.morphology.can_fill)
        unlemmatised = stems.documents_without_lemmas(batch) if self.name_endings else []
        tokens = self.vocabulary.read(batch)
        unparsed = annotator.tag_batch(tagger, tokens)
        Beam(self.parser.kernel, tokens, BEAM_WIDTH, 0 if greedy else self.beam_gap).parse(unparsed)
        labeller.label(tokens, unparsed)
        annotator.store_syntax(tokens, self.morphology.kernel, self.labels)
        stems.match_names(batch, unlemmatised, self._endings)
        return tokens

    def annotate(self, document: Document) -> Document:
        """The document with the tags, features, lemmas and parses that it lacked."""
        with borrowed_batch() as batch:
            batch.add(document, wants_syntax=True)
            if not self.annotate_batch(batch).size:
                return document
            batch.find_heads()
            return document_at(batch, 0, document).replace(mentions=document.mentions)

    @cached_property
    def _kernels(self) -> tuple[kernels.Tagger, kernels.Labeller]:
        labeller = kernels.Labeller(self.labeller.kernel, self.obvious_labels)
        return self.tags.tagger(self.tagger.kernel), labeller

    @cached_property
    def _endings(self) -> Lexicon:
        return Lexicon(self.name_endings)

    def to_state(self) -> State:
        parts = ("vocabulary", "morphology", "tagger", "parser", "labeller")
        return {
            "upos": self.tags.upos.tolist(),
            "fine": self.tags.fine.tolist(),
            "labels": self.labels.strings(),
            "obvious_labels": self.obvious_labels,
            "gap": self.beam_gap,
            "name_endings": list(self.name_endings),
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
            tuple(state.strings("name_endings")) if state.has("name_endings") else (),
        )
