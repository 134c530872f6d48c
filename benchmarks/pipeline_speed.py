"""The shipped pipeline on one core, against spaCy's small tagger and parser and against xrenner.

python -m benchmarks.pipeline_speed [text] [start-up] [parsed] [stages]
"""

import io
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable

import corefx
from benchmarks.harness import race, record, record_rates, record_seconds
from benchmarks.texts import conllu_documents, raw_texts
from corefx._core.discourse.deixis import restore_pronouns, set_aside_pronouns
from corefx._core.discourse.layout import add_label_mentions, find_layout
from corefx._core.document.batch import Batch
from corefx._core.entities.spotting import repair_names
from corefx.discourse.quotations import new_attribution
from corefx.document.batch import borrowed_batch
from corefx.entities.table import entity_words
from corefx.pipeline.batches import in_batches
from corefx.pipeline.pipeline import _LOCAL_BATCH
from corefx.text.inputs import as_document
from corefx.text.tokenizer import tokenize_batch

NOT_PARSING = ["attribute_ruler", "lemmatizer", "ner"]
SENTENCE = "Ada lost her keys."


def clusters_of(pipeline: corefx.Pipeline, inputs) -> list:
    return [result.get_clusters(as_strings=False) for result in pipeline.pipe(inputs)]


def text() -> None:
    import spacy

    default, low, texts = corefx.load(), corefx.load(effort="low"), raw_texts()
    nlp = spacy.load("en_core_web_sm", exclude=NOT_PARSING)
    rivals = {
        "Raw text to clusters": lambda: clusters_of(default, texts),
        'The same at `effort="low"`': lambda: clusters_of(low, texts),
        "spaCy": lambda: list(nlp.pipe(texts)),
    }
    tokens = sum(len(as_document(text)) for text in texts)
    rates = {name: tokens / seconds for name, seconds in race(rivals).items()}
    theirs = rates.pop("spaCy")
    for work, ours in rates.items():
        record_rates(work, "spaCy's small tagger and parser", "tokens", ours, theirs)


def start_up() -> None:
    programs = {
        "corefx": f"import corefx; corefx.load().resolve({SENTENCE!r}).clusters",
        "spaCy": "import spacy; spacy.load('en_core_web_sm')",
    }
    # An installed package has its bytecode, and so must a checkout.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    rivals = {
        name: lambda code=code: subprocess.run([sys.executable, "-c", code], check=True, env=env)
        for name, code in programs.items()
    }
    seconds = race(rivals, rounds=5).values()
    record_seconds("Import, load and resolve a sentence", "spaCy's import and load", *seconds)


def xrenner_rules():
    from xrenner import Xrenner

    rules = Xrenner(no_seq=True, rule_based=True)
    rules.lex.filters["force_single_type_chains"] = False
    return rules


def parsed() -> None:
    """Both start from the lines of a parse, and find their own mentions."""
    rules = xrenner_rules()
    # xrenner is slow enough that a third of the documents takes ten seconds.
    parses = [words_only(lines) for lines in conllu_documents("gum/dev.conllu.gz")[::3]]
    file, pipeline = "".join(f"# newdoc\n{parse}" for parse in parses).encode(), corefx.load()
    rivals = {
        "corefx": lambda: clusters_of(pipeline, corefx.read(io.BytesIO(file))),
        "xrenner": lambda: [rules.analyze(parse, "conll") for parse in parses],
    }
    tokens = sum(map(len, corefx.read(io.BytesIO(file))))
    rates = (tokens / seconds for seconds in race(rivals, rounds=2).values())
    record_rates("Parsed input to clusters", "xrenner", "tokens", *rates)


def words_only(lines: str) -> str:
    rows = (line.split("\t") for line in lines.splitlines())
    return "".join(
        "\t".join([*row[:8], "_", "_\n"]) if row[0] else "\n"
        for row in rows
        if row[0].isdigit() or not row[0]
    )


def stage_calls(pipeline: corefx.Pipeline, batch: Batch, texts: list[str]) -> dict[str, Callable]:
    """The stages that a batch of texts goes through, to be called in order."""
    for each in texts:
        batch.add_text(each)
    front_end, tokens = pipeline._front_end, []

    def annotate() -> None:
        tokens.append(front_end.syntax.annotate_batch(batch, greedy=False))

    def resolve() -> None:
        attribution = new_attribution(pipeline.resolver._type_names)
        add_label_mentions(batch)
        repair_names(batch, entity_words())
        set_aside_pronouns(batch, attribution)
        batch.find_heads()
        pipeline.resolver._resolve(batch, texts)
        restore_pronouns(batch, attribution)

    return {
        "tokenise": lambda: tokenize_batch(batch),
        "layout": lambda: find_layout(batch, finds_speakers=True),
        "tag and parse": annotate,
        "detect mentions": lambda: front_end.detector.detect(tokens.pop(), front_end.threshold),
        "resolve": resolve,
    }


def stages() -> None:
    pipeline, texts, seconds = corefx.load(), raw_texts(), Counter()
    clusters_of(pipeline, texts)
    for some in in_batches(texts, *_LOCAL_BATCH):
        with borrowed_batch() as batch:
            for name, call in stage_calls(pipeline, batch, some).items():
                began = time.process_time()
                call()
                seconds[name] += time.process_time() - began
    tokens = sum(len(as_document(each)) for each in texts)
    for name, taken in seconds.items():
        ours, whole = (f"{1e6 * part / tokens:.2f} µs a token" for part in (taken, seconds.total()))
        record(f"Stage: {name}", "all stages", f"{taken / seconds.total():.0%}", ours, whole)


PARTS = {"text": text, "start-up": start_up, "parsed": parsed, "stages": stages}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
