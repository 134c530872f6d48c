"""Accuracy against speed for each effort, with the peers: python -m benchmarks.effort

It redraws docs/images/effort.png. All runs are on GUM dev and one core, and each point's speed and
score are of the same input. The effort max takes three minutes, and needs its encoder.
"""

import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

import corefx
from benchmarks.end_to_end import with_baselines
from benchmarks.harness import cpu_timed, data_folder
from benchmarks.pipeline_speed import NOT_PARSING, words_only, xrenner_rules
from benchmarks.texts import character_clusters, conllu_documents, raw_texts
from corefx.document.document import EMPTY_NODE
from corefx.resolvers.base import EFFORTS

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "effort.png"
KEY = list(corefx.read(data_folder() / "gum/dev.conllu.gz"))
TOKENS = sum(map(len, KEY))
SECONDS_A_POINT = 3

COLOURS = ("#0072B2", "#D55E00")
LABEL_PLACES = (((7, -9), "left"), ((7, 1), "left"), ((-2, 7), "right"), ((0, 7), "center"))


class Point(NamedTuple):
    rate: float
    conll: float


def fastest(work: Callable[[], list]) -> tuple[list, float]:
    """The result, and the tokens a second of processor time in the best of a few seconds' runs."""
    taken: list[float] = []
    while sum(taken) < SECONDS_A_POINT:
        result, seconds = cpu_timed(work)
        taken.append(seconds)
    return result, TOKENS / min(taken)


def from_text(pipeline: corefx.Pipeline) -> Point:
    texts = raw_texts()
    found, rate = fastest(lambda: [each.get_clusters(False) for each in pipeline.pipe(texts)])
    true = dict(enumerate(map(character_clusters, KEY, texts)))
    return Point(rate, 100 * corefx.score(true, dict(enumerate(found)), singletons="drop").conll)


def from_syntax(pipeline: corefx.Pipeline) -> Point:
    found, rate = fastest(lambda: [each.document for each in pipeline.pipe(KEY)])
    return Point(rate, 100 * corefx.score(KEY, found).conll)


def xrenner() -> Point:
    rules, parses = xrenner_rules(), list(map(words_only, conllu_documents("gum/dev.conllu.gz")))
    outputs, rate = fastest(lambda: [rules.analyze(parse, "conll") for parse in parses])
    return Point(rate, 100 * corefx.score(KEY, list(map(_read_xrenner, outputs, KEY))).conll)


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
    return fastest(lambda: list(nlp.pipe(texts)))[1]


def draw(curves: dict[str, list[Point]], others: dict[str, Point], parser_rate: float) -> None:
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    for (name, points), colour in zip(curves.items(), COLOURS, strict=True):
        axes.plot(*zip(*points, strict=True), "o-", color=colour, label=f"corefx, {name}", ms=5)
        for effort, place, (offset, side) in zip(EFFORTS, points, LABEL_PLACES, strict=True):
            axes.annotate(effort, place, offset, textcoords="offset points", ha=side)
    for name, place in others.items():
        axes.plot(*place, "s", color=COLOURS["syntax" in name], ms=5)
        axes.annotate(name, place, (0, 7), textcoords="offset points", ha="center")
    label = "spaCy's small tagger and parser (no coreference)"
    axes.axvline(parser_rate, color="grey", linestyle=":", label=label)
    axes.set(xscale="log", xlabel="tokens a second, one core", ylabel="CoNLL F1 on GUM dev")
    axes.margins(0.18, 0.14)
    axes.legend(loc="upper right", frameon=False)
    figure.savefig(PICTURE, dpi=110)


if __name__ == "__main__":
    measures = {"raw text": from_text, "gold syntax": from_syntax}
    curves = {
        name: [measure(corefx.load(effort=effort)) for effort in EFFORTS]
        for name, measure in measures.items()
    }
    baseline = with_baselines(corefx.load())["head-match"]
    others = {f"head match, {name}": measure(baseline) for name, measure in measures.items()}
    others["xrenner, gold syntax"] = xrenner()
    rows = {
        f"{n}, {e}": p for n, points in curves.items() for e, p in zip(EFFORTS, points, strict=True)
    }
    for name, (rate, conll) in (rows | others).items():
        print(f"{name}: {rate:,.0f} tokens/s, CoNLL F1 {conll:.1f}")
    draw(curves, others, spacy_rate())
