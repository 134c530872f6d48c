"""Turning whatever `Pipeline.resolve` takes into a Document."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from corefx.base.arrays import Ints, as_ints
from corefx.base.errors import InputError
from corefx.document.document import NO_SPACE_AFTER, Document
from corefx.document.mentions import Mentions, Span
from corefx.document.raw import MAX_CHARACTERS, MAX_TOKENS, RawText
from corefx.document.speakers import check_speakers, unify_speakers
from corefx.text.tokenizer import ENGLISH_RULES, TokenRules, tokenize

# A blank line always ends a sentence.
_BETWEEN_TURNS = "\n\n"


Input: TypeAlias = str | Sequence[str] | Sequence[Sequence[str]] | Document | RawText
Speakers: TypeAlias = Sequence[Any]


def as_document(
    source: Input | InputError,
    speakers: Speakers | None = None,
    spans: Iterable[Span] | None = None,
    rules: TokenRules = ENGLISH_RULES,
) -> Document:
    """`spans` count characters if the source is text, and tokens if it is tokenised."""
    if isinstance(source, InputError):
        # A reader that goes on after a bad document hands over its error in its place.
        raise source
    if isinstance(source, RawText):
        return _from_raw_text(source, rules)
    if isinstance(source, str):
        return _from_text(source, speakers, spans, rules)
    if isinstance(source, Document):
        if speakers is not None:
            raise InputError("a Document holds its own speakers")
        return _from_tokens(source, spans)
    if not isinstance(source, list | tuple):
        hint = ": decode it first" if isinstance(source, bytes) else ""
        raise InputError(
            f"expected a string, a list of sentences or a Document, not {type(source).__name__}"
            + hint
        )
    if source and all(isinstance(turn, str) for turn in source):
        return _from_turns(source, speakers, spans, rules)
    if not all(isinstance(sentence, list | tuple) for sentence in source):
        raise InputError("each sentence must be a list of strings")
    return _from_tokens(Document.from_sentences(source, speakers=speakers), spans)


def is_plain_text(source: str | RawText) -> bool:
    """Whether a batch can take it as it is. `as_document` prepares any other, or refuses it."""
    if isinstance(source, RawText):
        return source.clusters is None and is_plain_text(source.text)
    return type(source) is str and len(source) <= MAX_CHARACTERS


def too_many_tokens(count: int) -> str:
    return _too_long(f"it has {count:,} tokens", MAX_TOKENS)


def _too_long(size: str, limit: int) -> str:
    return f"{size}, and the limit for one document is {limit:,}: split it into parts"


def _from_raw_text(raw: RawText, rules: TokenRules) -> Document:
    try:
        document = _from_text(raw.text, None, None, rules)
        if raw.clusters is not None:
            document = _with_entities(document, raw.clusters)
    except InputError as error:
        raise InputError(error.cause, raw.meta.get("path"), raw.meta.get("line")) from None
    return document.replace(name=raw.name, meta=raw.meta)


def _from_tokens(document: Document, spans: Iterable[Span] | None) -> Document:
    if len(document) > MAX_TOKENS:
        raise document.error(too_many_tokens(len(document)))
    if spans is None:
        return document
    edges = _checked_spans(spans, len(document), "tokens")
    return document.replace(mentions=Mentions.build(*np.unique(edges, axis=0).T))


def _from_turns(
    turns: Sequence[str], speakers: Speakers | None, spans: Iterable[Span] | None, rules: TokenRules
) -> Document:
    if speakers is None:
        raise InputError(
            "a list of strings is a dialogue, and needs speakers. For many texts use pipe(texts); "
            "for one tokenised sentence use resolve([tokens])"
        )
    check_speakers(speakers, len(turns), "one name a turn")
    stretches, start = [], 0
    for turn, speaker in zip(turns, speakers, strict=True):
        if not isinstance(speaker, str | None):
            raise InputError(f"a speaker must be a name, as a string, or None, not {speaker!r:.60}")
        if turn and speaker is not None:
            stretches.append((start, start + len(turn), speaker))
        start += len(turn) + len(_BETWEEN_TURNS)
    return _from_text(_BETWEEN_TURNS.join(turns), stretches, spans, rules)


def _from_text(
    text: str, speakers: Speakers | None, spans: Iterable[Span] | None, rules: TokenRules
) -> Document:
    if len(text) > MAX_CHARACTERS:
        raise InputError(_too_long(f"the text has {len(text):,} characters", MAX_CHARACTERS))
    document = _from_tokens(tokenize(text, rules=rules), None)
    if spans is not None:
        document = _with_character_spans(document, _checked_spans(spans, len(text), "characters"))
    return document if speakers is None else _with_speakers(document, speakers)


def _checked_spans(spans: Iterable[Span], size: int, unit: str) -> Ints:
    try:
        pairs = [(operator.index(start), operator.index(end)) for start, end in spans]
    except (TypeError, ValueError):
        raise InputError("each span must be a pair of integers, (start, end)") from None
    for start, end in pairs:
        if not 0 <= start < end <= size:
            raise InputError(
                f"the span {start, end} is empty or lies outside the {size} {unit}; "
                "ends are exclusive"
            )
    return as_ints(np.reshape(pairs, (-1, 2)))


def _token_ranges(document: Document, spans: Ints) -> tuple[Ints, Ints]:
    """The tokens that each span of characters touches."""
    assert document.offsets is not None
    starts, ends = document.offsets.T
    first = ends.searchsorted(spans[:, 0], "right")
    stop = starts.searchsorted(spans[:, 1])
    return as_ints(first), as_ints(stop)


def _with_character_spans(document: Document, spans: Ints, entity: Ints | None = None) -> Document:
    """A span that is listed again stays in its first entity."""
    document = _split_tokens(document, np.unique(spans))
    first, stop = _token_ranges(document, spans)
    if (first >= stop).any():
        raise InputError(f"the span {tuple(spans[first >= stop][0].tolist())} holds only spaces")
    edges, kept = np.unique([first, stop], axis=1, return_index=True)
    mentions = Mentions.build(*edges, entity=None if entity is None else entity[kept])
    return document.replace(mentions=mentions)


def _with_entities(document: Document, clusters: Sequence[Sequence[Span]]) -> Document:
    listed = (span for cluster in clusters for span in cluster)
    spans = _checked_spans(listed, len(document.text or ""), "characters")
    entity = [number for number, cluster in enumerate(clusters) for _ in cluster]
    return _with_character_spans(document, spans, as_ints(entity))


def _split_tokens(document: Document, cuts: Ints) -> Document:
    """Cut tokens at these characters, so that a given span is kept exactly."""
    assert document.text is not None and document.offsets is not None
    starts, ends = document.offsets.T
    cuts = cuts[starts.searchsorted(cuts) > ends.searchsorted(cuts, "right")]
    if not len(cuts):
        return document
    offsets = as_ints(np.sort([np.append(starts, cuts), np.append(ends, cuts)]).T)
    kept = np.arange(len(starts)) + cuts.searchsorted(starts)
    flags = np.zeros(len(offsets), dtype=np.uint8)
    flags[kept] = document.flags & ~np.uint8(NO_SPACE_AFTER)
    flags[:-1][(offsets[:-1, 1] == offsets[1:, 0]) & (np.diff(offsets)[:-1, 0] > 0)] |= (
        NO_SPACE_AFTER
    )
    lexicon = document.lexicon.copy()
    form = lexicon.add_all(document.text[start:end] for start, end in offsets.tolist())
    # The words of a contraction are not slices of the text.
    is_whole = offsets[kept, 1] == ends
    form[kept[is_whole]] = document.form[is_whole]
    sentences = as_ints(np.append(kept, len(offsets))[document.sentence_starts])
    return Document.build(
        document.name, lexicon, sentences, form, flags=flags, text=document.text, offsets=offsets
    )


def _with_speakers(document: Document, stretches: Speakers) -> Document:
    """A change of speaker also starts a sentence."""
    if not isinstance(stretches, list | tuple) or not all(map(_is_stretch, stretches)):
        raise InputError(
            "the speakers of a string are (start_char, end_char, name) triples; "
            "or pass a list of turns, with a name for each"
        )
    spans = [stretch[:2] for stretch in stretches]
    ranges = _token_ranges(document, _checked_spans(spans, len(document.text or ""), "characters"))
    lexicon, speaker = document.lexicon.copy(), np.zeros(len(document), dtype=np.int32)
    names = unify_speakers([stretch[2] for stretch in stretches])
    for first, stop, name in zip(*ranges, names, strict=True):
        speaker[first:stop] = lexicon.add(name)
    assert document.offsets is not None
    # A contraction's first words have no characters of their own, and go with its last.
    for token in np.flatnonzero(np.diff(document.offsets) == 0)[::-1]:
        speaker[token] = speaker[token + 1]
    starts = np.union1d(document.sentence_starts, np.flatnonzero(np.diff(speaker)) + 1)
    return document.replace(lexicon=lexicon, speaker=speaker, sentence_starts=as_ints(starts))


def _is_stretch(stretch: object) -> bool:
    return isinstance(stretch, list | tuple) and len(stretch) == 3 and isinstance(stretch[2], str)
