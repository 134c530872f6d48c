"""What `train(effort="max")` adds to the training of a pipeline."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from corefx.base.archive import Section, State
from corefx.base.atomic import StrPath
from corefx.base.errors import UsageError
from corefx.base.progress import Progress
from corefx.document.document import Document
from corefx.encoder.checkpoint import Checkpoint
from corefx.encoder.heads import Heads
from corefx.encoder.resolver import open_transformer, with_encoder
from corefx.encoder.transformer import Transformer
from corefx.pipeline.pipeline import Pipeline
from corefx.resolvers.base import Resolver, dev_note
from corefx.resolvers.samplerank.resolver import SampleRankResolver
from corefx.text.language import ENGLISH, language_of
from corefx.text.learning.frontend import Trained
from corefx.training.heads import train_heads

ENGLISH_ENCODER = "FacebookAI/roberta-base"
MULTILINGUAL_ENCODER = "FacebookAI/xlm-roberta-base"


@dataclass(frozen=True)
class HeadsTrainer:
    """It is made first, so that a fault in the encoder shows before minutes of training."""

    checkpoint: Checkpoint
    transformer: Transformer
    start: Heads | None

    @classmethod
    def open(
        cls,
        resolver: Resolver,
        documents: Sequence[Document],
        source: StrPath | None,
        init: State | None,
    ) -> Self:
        """The heads of `init` are continued, on their own encoder."""
        if not (isinstance(resolver, SampleRankResolver) and resolver._settings.has_ranker):
            raise UsageError("the effort max needs the method samplerank, with its default preset")
        if not documents:
            raise UsageError("the effort max needs a corpus with at least one document")
        start = Heads.from_state(Section(init)) if init else None
        if start and source is None:
            checkpoint, folder = start.checkpoint, start.checkpoint.checked_folder()
        else:
            is_english = source is None and language_of(documents) == ENGLISH
            default = ENGLISH_ENCODER if is_english else MULTILINGUAL_ENCODER
            checkpoint, folder = Checkpoint.find(default if source is None else source)
        if start and start.checkpoint.hashes != checkpoint.hashes:
            raise UsageError(
                f"the encoder {source} is not the one that init's heads were trained on: give that "
                "one. For new heads, init must have none, like a model trained at the effort high"
            )
        return cls(checkpoint, open_transformer(checkpoint, folder), start)

    def add_to(
        self,
        pipeline: Pipeline,
        trained: Trained,
        dev: Sequence[Document],
        seed: int,
        progress: Progress,
    ) -> Pipeline:
        """A fitted pipeline at the effort max."""
        resolver = pipeline.resolver
        assert isinstance(resolver, SampleRankResolver)
        heads = train_heads(
            trained, resolver, self.checkpoint, self.transformer, self.start, seed, progress
        ).to_state()
        encoded = with_encoder(resolver, Section(heads), None)
        if dev:
            stage = "scoring with the encoder"
            progress(stage, 0, 1)
            progress(stage, 1, 1, f"effort max: {dev_note(encoded.score(dev))}")
        return Pipeline._of(encoded, pipeline._front_end, heads)
