"""The corpora in the forms that users bring: raw text, and bare tokens."""

import gzip
import re

from benchmarks.harness import data_folder
from corefx.document.document import Document

_LINE = re.compile(r"^# (?:(newpar)$|text = (.*))", re.MULTILINE)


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
