import io
from dataclasses import replace
from pathlib import Path

from corefx.formats import read, write

EXAMPLES = Path(__file__).parents[2] / "examples" / "formats"
SUFFIXES = {"conllu": "conllu", "conll2012": "conll", "semeval": "semeval", "jsonl": "jsonl"}
SAMPLES = {name: (EXAMPLES / f"sample.{end}").read_bytes() for name, end in SUFFIXES.items()}
ZEROS = Path(__file__).with_name("zeros.conllu").read_bytes()


def parse(data, **options):
    return list(read(io.BytesIO(data), **options))


def render(documents, format, **options):
    stream = io.BytesIO()
    write(documents, stream, format=format, **options)
    return stream.getvalue()


def touched(document):
    """The same entities, as if a resolver had found them."""
    return document.replace(mentions=replace(document.mentions))


def entities(document):
    mentions = document.mentions
    return sorted(sorted(map(mentions.pieces, cluster)) for cluster in mentions.clusters())


def content(documents):
    return [
        (each.sentences(), each.strings(each.xpos), each.strings(each.speaker), entities(each))
        for each in documents
    ]
