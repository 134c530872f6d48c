"""Checking the names of speakers, and giving each person one spelling."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set, Sized
from unicodedata import normalize

from corefx.base.errors import InputError


def speaker_key(name: str) -> str:
    """The same for names that differ only in letter case or spaces, which CoNLL writes as `_`."""
    return "".join(normalize("NFC", name).split()).replace("_", "").casefold()


def unify_speakers(names: Sequence[str]) -> list[str]:
    """The names, with each person in the first of their spellings."""
    first = {"": ""}
    spelling = {
        name: first.setdefault(speaker_key(name), " ".join(name.split()))
        for name in dict.fromkeys(names)
    }
    return [spelling[name] for name in names]


def check_speakers(speakers: object, count: int, wanted: str) -> None:
    """Refuse all but `count` entries in a definite order."""
    if not _is_list(speakers, count):
        raise InputError(f"speakers must be a list with {wanted} ({count}), not {speakers!r:.60}")


def speaker_of_each_token(
    sentences: Sequence[Sequence[str]], speakers: Sequence[str | Sequence[str] | None]
) -> list[str]:
    check_speakers(speakers, len(sentences), "one entry a sentence")
    names: list[str] = []
    for number, (sentence, speaker) in enumerate(zip(sentences, speakers, strict=True), 1):
        if speaker is None or isinstance(speaker, str):
            speaker = [speaker or ""] * len(sentence)
        if not _is_list(speaker, len(sentence)) or not all(isinstance(n, str) for n in speaker):
            raise InputError(f"sentence {number} needs one speaker's name, or one for each token")
        names += list(speaker)
    return unify_speakers(names)


def _is_list(items: object, count: int) -> bool:
    if isinstance(items, str | bytes | Mapping | Set) or getattr(items, "ndim", 1) == 0:
        return False
    return isinstance(items, Sized) and len(items) == count
