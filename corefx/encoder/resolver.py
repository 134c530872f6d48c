"""A fitted SampleRank resolver, with the encoder among its evidence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from threading import Lock
from typing import Any, Self
from weakref import WeakValueDictionary

import numpy as np

from corefx._core.document.batch import Batch
from corefx.base.archive import Section, State
from corefx.base.atomic import StrPath
from corefx.base.errors import InputError, ModelError, UsageError
from corefx.document.batch import Source, document_at
from corefx.document.repeats import digest
from corefx.encoder.checkpoint import Checkpoint
from corefx.encoder.heads import Heads
from corefx.encoder.passages import Passage
from corefx.encoder.ranking import EncodedLinks
from corefx.encoder.reader import Reader
from corefx.encoder.transformer import Transformer
from corefx.resolvers.base import Resolver
from corefx.resolvers.provenance import without_folder
from corefx.resolvers.samplerank.ranked import RankedLinks
from corefx.resolvers.samplerank.resolver import SampleRankResolver
from corefx.text.frontend import FrontEnd

# By their files' hashes: pipelines share an encoder for as long as any of them lives.
_open: WeakValueDictionary[tuple[str, ...], Transformer] = WeakValueDictionary()
_opening = Lock()


def open_transformer(checkpoint: Checkpoint, folder: Path) -> Transformer:
    with _opening:
        transformer = _open.get(checkpoint.hashes) or Transformer(folder)
        _open[checkpoint.hashes] = transformer
        return transformer


def with_encoder(resolver: Resolver, stored: Section, source: StrPath | None) -> EncodedResolver:
    """`source` is where the encoder is, if not where the heads say."""
    heads = Heads.from_state(stored)
    fitted = resolver._learned() if isinstance(resolver, SampleRankResolver) else None
    if fitted is None or not isinstance(fitted.pairs, RankedLinks):
        raise stored.damaged("it has heads for the effort max, and no ranker")
    transformer = open_transformer(heads.checkpoint, heads.checkpoint.checked_folder(source))
    shape = transformer.width, transformer.attention_heads
    if shape != (len(heads.projection.mean), heads.attention_heads):
        raise ModelError("the model is damaged: its heads do not fit its encoder")
    pairs = EncodedLinks(
        **{each.name: getattr(fitted.pairs, each.name) for each in fields(RankedLinks)},
        reader=Reader(heads, transformer),
        type_names=resolver._type_names,
    )
    twin = object.__new__(EncodedResolver)
    vars(twin).update(vars(resolver), _fitted=replace(fitted, pairs=pairs))
    twin._fast = resolver
    twin._stored_heads = stored
    twin._source = source
    return twin


class EncodedResolver(SampleRankResolver):
    """Its pair scores are `EncodedLinks`, and all else is the fast model's at the effort "high"."""

    _is_slow = True
    # It is sure of so many more pronouns that it can ask more of each.
    _rewrite_threshold = 0.75
    _stored_heads: Section
    _source: StrPath | None
    _fast: Resolver
    _read: Sequence[Sequence[Passage]] = ()
    """For each document of the batch in hand."""

    def fit(self, *_: Any, **__: Any) -> Self:
        raise UsageError(
            'fit would leave the encoder out: use corefx.train(corpus, effort="max"), or the '
            "resolver of another effort"
        )

    @property
    def _links(self) -> EncodedLinks | None:
        pairs = self._fitted and self._fitted.pairs
        return pairs if isinstance(pairs, EncodedLinks) else None

    @property
    def _learner(self) -> Resolver:
        """What `init=` continues from."""
        return self._fast if self._links else self

    def _reading(self, batch: Batch, sources: Sequence[Source], detector: FrontEnd | None) -> Self:
        if self._links is None:
            return self
        batch.find_heads()
        read = []
        for index, source in enumerate(sources):
            document = document_at(batch, index, source)
            if detector:
                passages, (start, end) = self._links.reader.detect(document, detector)
                batch.set_mentions(index, start, end)
            else:
                passages = self._links.reader.read(document)
            read.append(passages)
        return self._with(_read=read)

    def _resolve(self, batch: Batch, sources: Sequence[Source]) -> dict[int, InputError]:
        if self._links is None or not self._read:
            return super()._resolve(batch, sources)
        read = [
            (digest(document_at(batch, index, sources[index]).without_labels()), self._read[index])
            for index in np.flatnonzero(np.diff(batch.mention_starts())).tolist()
        ]
        fitted = replace(self._learned(), pairs=replace(self._links, read=read))
        return self._with(_fitted=fitted, _read=())._resolve(batch, sources)

    def _file_state(self) -> State:
        if self._links is None:
            return super()._file_state()
        return {
            **super()._file_state(),
            "heads": without_folder(self._links.reader.heads.to_state()),
        }

    def _with(self, **changes: object) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), **changes)
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        if self._links is None:
            return super().__reduce__()
        return with_encoder, (self._fast, self._stored_heads, self._source)
