"""The corpora in the forms that users bring: raw text, and bare tokens."""

import gzip
import re
from collections import defaultdict

from benchmarks.harness import data_folder
from corefx.document.document import EMPTY_NODE, Document

_LINE = re.compile(r"^# (?:(newpar)$|text = (.*))", re.MULTILINE)
_SPACES = re.compile(r"\s*")


def conllu_documents(name: str) -> list[str]:
    """The lines of each document in a CoNLL-U file."""
    with gzip.open(data_folder() / name, "rt", encoding="utf-8") as file:
        return re.split(r"^(?=# newdoc)", file.read(), flags=re.MULTILINE)[1:]


def raw_texts(name: str = "gum/dev.conllu.gz") -> list[str]:
    """Each document as it was written, in paragraphs."""
    return [
        "".join("\n\n" if breaks else f"{text} " for breaks, text in _LINE.findall(lines)).strip()
        for lines in conllu_documents(name)
    ]


def tokens_alone(document: Document) -> Document:
    """Words, sentences and speakers, with no lemma, tag, parse or mention."""
    return Document.build(
        document.name,
        document.lexicon,
        document.sentence_starts,
        document.form,
        speaker=document.speaker,
        flags=document.flags,
    )


def token_offsets(document: Document, text: str) -> tuple[list[int], list[int]]:
    """Where the tokens start and end in the text that they were cut from. A zero has no width."""
    starts, ends, position = [], [], 0
    for word, flags in zip(document.strings(document.form), document.flags, strict=True):
        start = _SPACES.match(text, position).end()
        if not flags & EMPTY_NODE:
            if not text.startswith(word, start):
                raise ValueError(f"{document.name}: no {word!r} at {text[start : start + 20]!r}")
            position = start + len(word)
        starts.append(start)
        ends.append(position)
    return starts, ends


def character_clusters(document: Document, text: str) -> list[list[tuple[int, int]]]:
    """The document's entities as ranges of its text."""
    starts, ends = token_offsets(document, text)
    clusters = defaultdict(set)
    mentions = document.mentions
    for start, end, entity in zip(mentions.start, mentions.end, mentions.entity, strict=True):
        clusters[entity].add((starts[start], ends[end - 1]))
    return list(map(sorted, clusters.values()))
