"""Finding each key document's response, and checking that the two have the same words."""

from __future__ import annotations

import warnings
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from unicodedata import normalize

import numpy as np

from corefx.base.arrays import Longs
from corefx.base.atomic import StrPath
from corefx.base.errors import CorefxWarning, InputError
from corefx.document.document import EMPTY_NODE, Document
from corefx.formats.columns import ColumnSource, Conll2012Source
from corefx.formats.conllu import ConlluSource
from corefx.formats.jsonl import JsonSource
from corefx.formats.names import corpus_format
from corefx.formats.reading import read
from corefx.formats.source import source_of
from corefx.metrics.settings import Settings

# Spellings that conversion scripts and the column formats put in place of a word's own.
_ESCAPES = {"/.": ".", "/?": "?", "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_ESCAPES |= {"-LCB-": "{", "-RCB-": "}"}


def _stop(error: InputError) -> None:
    raise error


def _skip(error: InputError) -> None:
    warnings.warn(f"skipped {error}", CorefxWarning, stacklevel=1)


def paired_files(
    key: StrPath,
    response: StrPath,
    settings: Settings,
    format: str | None,
    encoding: str | None,
    *,
    skips: bool,
) -> Iterator[tuple[Document, Document]]:
    """With `skips`, a document that is bad or missing in either file is left out of both."""
    on_error = _skip if skips else _stop
    keys, responses = (
        read(path, format=corpus_format(format), encoding=encoding, on_error=on_error)
        for path in (key, response)
    )
    return paired(keys, responses, settings, on_error)


def paired(
    keys: Iterable[Document],
    responses: Iterable[Document],
    settings: Settings,
    on_error: Callable[[InputError], None] = _stop,
) -> Iterator[tuple[Document, Document]]:
    """Pair documents by name, in the key's order; one without a name takes the next in turn."""
    unread, waiting = iter(responses), defaultdict[str, deque[Document]](deque)
    for key in keys:
        name = _plain_name(key)
        while name not in waiting and (response := next(unread, None)) is not None:
            waiting[_plain_name(response) if name and response.name else name].append(response)
        if name not in waiting:
            on_error(key.error(f"the response lacks this document{_hint(waiting.values())}"))
            continue
        response = waiting[name].popleft()
        if not waiting[name]:
            del waiting[name]
        if error := _word_fault(key, response, settings):
            on_error(error)
        else:
            yield _gold(key), response
    for extra in chain(*waiting.values(), unread):
        on_error(extra.error("the key lacks this document of the response"))


def _plain_name(document: Document) -> str:
    # JSON lines call part 0 of a CoNLL-2012 document NAME_0.
    return document.name.removesuffix("_0")


def _hint(queues: Iterable[deque[Document]]) -> str:
    return next((f"; its first unpaired one is {queue[0].name!r}" for queue in queues), "")


def _gold(key: Document) -> Document:
    """A JSON line with both `clusters` and `predicted_clusters` can be its own key."""
    source = source_of(key, JsonSource)
    if source is None or source.gold is None or not source.is_untouched(key):
        return key
    return key.replace(mentions=source.gold)


def _word_fault(key: Document, response: Document, settings: Settings) -> InputError | None:
    if key.form is response.form and key.flags is response.flags:
        return None
    wanted, given = (np.flatnonzero(side.flags & EMPTY_NODE == 0) for side in (key, response))
    index = _first_difference(key, wanted, response, given)
    if index == len(wanted) == len(given):
        return None
    about = f"document {key.name!r}: " if key.name else ""
    cause = f"{about}word {index + 1} is {_word(response, given, index)} in the response"
    cause += f", but {_word(key, wanted, index)} in the key"
    if "path" in key.meta:
        cause += f" ({key.meta['path']}, line {_line(key, wanted, index)})"
    place = response.meta.get("path"), _line(response, given, index)
    if len(wanted) != len(given) or not isinstance(response.source, Conll2012Source):
        return InputError(cause, *place)
    # The CoNLL-2012 scorer never reads the words, so its users' files may hold placeholders.
    if settings.preset != "conll":
        return InputError(f"{cause}; if the words are placeholders, use the preset conll", *place)
    warnings.warn(f"{InputError(cause, *place)}; scored by position", CorefxWarning, stacklevel=1)
    return None


def _first_difference(key: Document, wanted: Longs, response: Document, given: Longs) -> int:
    shorter = min(len(wanted), len(given))
    ours, theirs = key.form[wanted[:shorter]], response.form[given[:shorter]]
    differs = key.lexicon.hashes()[ours] != response.lexicon.hashes()[theirs]
    for index in np.flatnonzero(differs).tolist():
        if _plain_word(key.lexicon[ours[index]]) != _plain_word(response.lexicon[theirs[index]]):
            return int(index)
    return shorter


def _plain_word(word: str) -> str:
    return "_".join(normalize("NFC", _ESCAPES.get(word, word)).split())


def _word(document: Document, words: Longs, index: int) -> str:
    if index == len(words):
        return "missing"
    return f"{document.lexicon[document.form[words[index]]]!r:.60}"


def _line(document: Document, words: Longs, index: int) -> int | None:
    """The line of a word, or of the last one; failing that, of the document."""
    line: int | None = document.meta.get("line")
    source = source_of(document, ConlluSource) or source_of(document, ColumnSource)
    if line and source and len(words):
        return line + int(source.lines[words[min(index, len(words) - 1)]])
    return line
