"""Accuracy against speed for each effort, with the peers: python -m benchmarks.effort

It redraws docs/images/effort.png. All runs are on GUM dev and one core.
"""

import io
import re
import time
from pathlib import Path

from matplotlib.figure import Figure

import corefx
from benchmarks.end_to_end import with_baselines
from benchmarks.harness import data_folder, race
from benchmarks.pipeline_speed import NOT_PARSING, words_only, xrenner_rules
from benchmarks.texts import conllu_documents, raw_texts, tokens_alone
from corefx.document.document import EMPTY_NODE
from corefx.resolvers.base import EFFORTS

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "effort.png"
KEY = list(corefx.read(data_folder() / "gum/dev.conllu.gz"))
TOKENS = sum(map(len, KEY))

COLOURS = ("#009E73", "#0072B2", "#D55E00")
LABEL_PLACES = (((6, -10), "left"), ((4, 5), "left"), ((-6, 3), "right"))
Point = tuple[float, float]


def point(pipeline: corefx.Pipeline, documents: list[corefx.Document], mentions: str) -> Point:
    """Tokens a second, and CoNLL F1."""

    def resolve() -> list:
        return [result.get_clusters() for result in pipeline.pipe(documents, mentions=mentions)]

    seconds = race({"": resolve}, rounds=40)[""]
    answers = [result.document for result in pipeline.pipe(documents, mentions=mentions)]
    return TOKENS / seconds, 100 * corefx.score(KEY, answers).conll


def xrenner() -> Point:
    rules, began = xrenner_rules(), time.perf_counter()
    parses = map(words_only, conllu_documents("gum/dev.conllu.gz"))
    outputs = [rules.analyze(parse, "conll") for parse in parses]
    seconds = time.perf_counter() - began
    return TOKENS / seconds, 100 * corefx.score(KEY, list(map(_read_xrenner, outputs, KEY))).conll


def _read_xrenner(output: str, key: corefx.Document) -> corefx.Document:
    """Its lines hold a number, a word and brackets; they lack sentences and empty nodes."""
    brackets = (line.split("\t")[-1] for line in output.splitlines() if "\t" in line)
    is_empty = key.flags & EMPTY_NODE
    cells = ("_" if empty else next(brackets) for empty in is_empty)
    rows = (f"d 0 0 w {'|'.join(re.findall(r'[(]?[0-9]+[)]?', cell)) or '-'}\n" for cell in cells)
    file = f"#begin document (d); part 000\n{''.join(rows)}#end document\n"
    found = next(corefx.read(io.BytesIO(file.encode()), format="conll2012"))
    return key.replace(mentions=found.mentions)


def spacy_rate() -> float:
    import spacy

    nlp, texts = spacy.load("en_core_web_sm", exclude=NOT_PARSING), raw_texts()
    return TOKENS / race({"": lambda: list(nlp.pipe(texts))}, rounds=1)[""]


def draw(curves: dict[str, list[Point]], others: dict[str, Point], parser_rate: float) -> None:
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    for (name, points), colour in zip(curves.items(), COLOURS, strict=True):
        axes.plot(*zip(*points, strict=True), "o-", color=colour, label=f"corefx, {name}")
        for effort, place, (offset, side) in zip(EFFORTS, points, LABEL_PLACES, strict=True):
            axes.annotate(effort, place, offset, textcoords="offset points", ha=side)
    for name, place in others.items():
        axes.plot(*place, "s", color="black")
        axes.annotate(name, place, (0, 7), textcoords="offset points", ha="center")
    axes.axvline(parser_rate, color="grey", linestyle=":", label="spaCy's small parser alone")
    axes.set(xscale="log", xlabel="tokens a second, one core", ylabel="CoNLL F1 on GUM dev")
    axes.margins(0.18)
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(PICTURE, dpi=110)


if __name__ == "__main__":
    inputs = {
        "given mentions": (KEY, "given"),
        "from gold syntax": (KEY, "detect"),
        "from tokens": (list(map(tokens_alone, KEY)), "detect"),
    }
    curves = {
        name: [point(corefx.load(effort=effort), *setting) for effort in EFFORTS]
        for name, setting in inputs.items()
    }
    others = {
        "head match, gold syntax": point(
            with_baselines(corefx.load())["head-match"], KEY, "detect"
        ),
        "xrenner, gold syntax": xrenner(),
    }
    rows = {
        f"{n}, {e}": p for n, points in curves.items() for e, p in zip(EFFORTS, points, strict=True)
    }
    for name, (rate, conll) in (rows | others).items():
        print(f"{name}: {rate:,.0f} tokens/s, CoNLL F1 {conll:.1f}")
    draw(curves, others, spacy_rate())
