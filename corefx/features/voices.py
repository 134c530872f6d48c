"""Who is speaking, and to whom: from the input's speakers and from quotation marks."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from corefx._core.lexicon import fold, string_hash
from corefx.arrays import Longs
from corefx.document import NO_SPACE_AFTER, STARTS_PARAGRAPH
from corefx.features.categories import Role, WordClass
from corefx.features.tokens import StringTable, Tokens
from corefx.text import english_words

_OPENS, _CLOSES, _STRAIGHT, _OPENS_SINGLE, _CLOSES_SINGLE = range(1, 6)
_MARKS = StringTable(
    {
        _OPENS: "“ `` « „",
        _CLOSES: "” '' »",
        _STRAIGHT: '"',
        _OPENS_SINGLE: "‘ `",
        _CLOSES_SINGLE: "'",
    }
)
_TAGS = StringTable({_OPENS: "``", _CLOSES: "''"})
_SPEECH_VERBS = StringTable({1: english_words.SPEECH_VERBS})
_NAME_PART = re.compile(r"[A-Z][a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")

# A mark that is never closed must not swallow the document.
_LONGEST_QUOTATION = 300
# Quotations closer than this are taken for one conversation.
_LONGEST_PAUSE = 60
_NARRATOR = 1


@dataclass(frozen=True)
class Voices:
    """Columns with a row for each of the tokens asked about."""

    quotation: Longs
    """Its number from 1, or 0 outside quotations."""
    reporter: Longs
    """The subject of the verb that reports the quotation, or -1."""
    turn: Longs
    """Rises each time the voice changes."""
    voice: Longs
    """Equal where the same person seems to speak."""
    listener: Longs
    """The voice that seems to be spoken to, or 0."""
    voice_name: Longs
    """Hashes of the speaker's first and last name, shape (2, tokens)."""
    listener_name: Longs


def find_voices(tokens: Tokens, at: Longs) -> Voices:
    """The voices at some tokens."""
    document = tokens.document
    changes = np.flatnonzero(np.diff(document.speaker, prepend=-1))
    speakers = document.speaker[changes].astype(np.int64)
    listeners = _neighbours(speakers)
    turn = changes.searchsorted(at, side="right") - 1
    names = np.zeros((2, len(document.lexicon)), dtype=np.int64)
    for speaker in set(speakers.tolist()) - {0}:
        names[:, speaker] = _name_hashes(document.lexicon[speaker])
    voices = Voices(
        quotation=np.zeros(len(at), dtype=np.int64),
        reporter=np.full(len(at), -1),
        turn=turn,
        voice=speakers[turn] + _NARRATOR,
        listener=listeners[turn] + (listeners[turn] > 0) * _NARRATOR,
        voice_name=names[:, speakers[turn]],
        listener_name=names[:, listeners[turn]],
    )
    opening, closing = _find_quotations(tokens)
    if len(opening):
        _hear_quotations(voices, tokens, at, opening, closing)
    return voices


def _neighbours(speakers: Longs) -> Longs:
    """Each turn answers the one before it; the first is spoken to the second."""
    return np.concatenate([speakers[1:2], speakers[:-1]]) if len(speakers) > 1 else speakers * 0


def _name_hashes(speaker: str) -> Longs:
    parts = _NAME_PART.findall(speaker) or [speaker]
    hashes = [string_hash(fold(part)) for part in (parts[0], parts[-1])]
    return np.array(hashes, dtype=np.uint64).view(np.int64)


def _find_quotations(tokens: Tokens) -> tuple[Longs, Longs]:
    """The opening mark of each outermost quotation, and the token that ends it."""
    flags = tokens.document.flags
    marks = _MARKS(tokens.word) * (tokens.word_class == WordClass.PUNCT)
    places = np.flatnonzero(marks)
    paragraphs = np.append(np.flatnonzero(flags & STARTS_PARAGRAPH), len(flags))
    limits = paragraphs[paragraphs.searchsorted(places, side="right")]
    limits = np.minimum(limits, places + _LONGEST_QUOTATION)
    clings_right = flags[places] & NO_SPACE_AFTER > 0
    clings_left = (flags[places - 1] & NO_SPACE_AFTER > 0) & (places > 0)
    sides = np.where(
        clings_left == clings_right, _TAGS(tokens.xpos[places]), _OPENS + clings_left
    ).tolist()
    spans: list[list[int]] = []
    is_single = False
    for place, mark, side, limit in zip(
        places.tolist(), marks[places].tolist(), sides, limits.tolist(), strict=True
    ):
        is_inside = bool(spans) and place < spans[-1][1]
        if mark == _STRAIGHT:
            mark = side or (_CLOSES if is_inside else _OPENS)
        elif mark == _CLOSES_SINGLE and side == _OPENS:
            mark = _OPENS_SINGLE
        if is_inside and (mark >= _OPENS_SINGLE) != is_single:
            continue
        if is_inside:
            spans[-1][1] = place
        if mark in (_OPENS, _OPENS_SINGLE):
            spans.append([place, limit])
            is_single = mark == _OPENS_SINGLE
    opening, closing = np.array(spans, dtype=np.int64).reshape(-1, 2).T
    return opening, closing


def _hear_quotations(
    voices: Voices, tokens: Tokens, at: Longs, opening: Longs, closing: Longs
) -> None:
    """Give the tokens inside quotations the voices of those quotations."""
    reporter = _find_reporters(tokens, opening, closing)
    voice, listener = _take_turns(tokens, reporter, opening, closing)
    latest = opening.searchsorted(at) - 1
    inside = (latest >= 0) & (at < closing[latest])
    quotation = latest[inside]
    voices.turn[:] += latest + 1
    voices.quotation[inside] = quotation + 1
    voices.reporter[inside] = reporter[quotation]
    voices.voice[inside] = voices.voice_name[:, inside] = voice[quotation]
    voices.listener[inside] = voices.listener_name[:, inside] = listener[quotation]


def _find_reporters(tokens: Tokens, opening: Longs, closing: Longs) -> Longs:
    """For each quotation, the subject of a speech verb in the sentence that opens or closes it."""
    verbs = np.flatnonzero(_SPEECH_VERBS(tokens.lemma))
    latest = opening.searchsorted(verbs) - 1
    verbs = verbs[(latest < 0) | (verbs >= closing[latest])]
    subjects = tokens.child(Role.SUBJECT, verbs)
    shared = tokens.child(Role.SUBJECT, tokens.parent[verbs])
    subjects = np.where((subjects < 0) & (tokens.role[verbs] == Role.CONJUNCT), shared, subjects)
    verbs, subjects = np.append(verbs[subjects >= 0], -1), np.append(subjects[subjects >= 0], -1)
    after = verbs[:-1].searchsorted(closing)
    before = verbs[:-1].searchsorted(opening) - 1
    follows = (verbs[after] >= 0) & (verbs[after] - closing <= 3)
    follows |= tokens.sentence[verbs[after]] == tokens.sentence[closing - 1]
    precedes = tokens.sentence[verbs[before]] == tokens.sentence[opening]
    is_nearer = opening - verbs[before] < verbs[after] - closing
    choice = np.where(precedes & (is_nearer | ~follows), before, np.where(follows, after, -1))
    return subjects[choice]


def _take_turns(
    tokens: Tokens, reporter: Longs, opening: Longs, closing: Longs
) -> tuple[Longs, Longs]:
    """The voice and listener of each quotation, when two people answer each other."""
    named = tokens.word[reporter].tolist()
    pauses = (opening - np.append(0, closing[:-1])).tolist()
    was_reported = np.append(False, reporter[:-1] > closing[:-1]).tolist()
    voices: list[int] = []
    listeners: list[int] = []
    voice = listener = 0
    for number, (name, pause) in enumerate(zip(named, pauses, strict=True), 1):
        if pause > _LONGEST_PAUSE:
            voice = listener = 0
        # “Wait,” she said. “Listen.” is one turn, as is a quotation left open over a paragraph.
        goes_on = pause == 0 or (was_reported[number - 1] and pause < 12 and not name)
        if not voice or not (goes_on or name == voice):
            voice, listener = name or listener or -number, voice
        voices.append(voice)
        listeners.append(listener)
    return np.array(voices), np.array(listeners)
