"""The accuracy of a whole pipeline on GUM dev, beside the trivial baselines, and GAP's measure.

python -m benchmarks.end_to_end [MODEL]
"""

import csv
import gzip
import sys
from collections import Counter

import corefx
from benchmarks.harness import data_folder
from benchmarks.texts import character_clusters, raw_texts, tokens_alone

GENDERS = {"masculine": {"he", "him", "his"}, "feminine": {"she", "her", "hers"}}


def with_baselines(pipeline: corefx.Pipeline) -> dict[str, corefx.Pipeline]:
    """The baselines get the same front end, and so the same mentions."""
    baselines = corefx.HeadMatchResolver(), corefx.SingletonResolver()
    rivals = {each.method: corefx.Pipeline._of(each, pipeline._front_end) for each in baselines}
    return {"corefx": pipeline} | rivals


def score(pipeline, key, documents, mentions="detect", **settings) -> corefx.Scores:
    results = pipeline.pipe(documents, mentions=mentions)
    return corefx.score(key, [result.document for result in results], **settings)


def from_raw_text(pipeline: corefx.Pipeline, key: list[corefx.Document]) -> float:
    """Mentions match by their characters, as the tokens may differ."""
    texts = raw_texts()
    true = dict(enumerate(map(character_clusters, key, texts)))
    found = dict(enumerate(each.get_clusters(as_strings=False) for each in pipeline.pipe(texts)))
    return corefx.score(true, found, singletons="drop").conll


def print_row(label: str, cells) -> None:
    shown = (f"{100 * cell:.1f}" if isinstance(cell, float) else cell for cell in cells)
    print(f"{label:<42}" + "".join(f"{cell:>14}" for cell in shown))


def gum(systems: dict[str, corefx.Pipeline]) -> None:
    key = list(corefx.read(data_folder() / "gum/dev.conllu.gz"))
    settings = {
        "given mentions": (key, "given"),
        "gold syntax": (key, "detect"),
        "gold tokens": ([tokens_alone(document) for document in key], "detect"),
    }
    print_row("GUM dev, CoNLL F1, exact, no singletons", systems)
    genres = []
    for name, setting in settings.items():
        scores = [score(pipeline, key, *setting) for pipeline in systems.values()]
        print_row(f"  {name}", [each.conll for each in scores])
        genres.append(scores[0].by_genre())
    print_row("  raw text", [from_raw_text(pipeline, key) for pipeline in systems.values()])
    print_row("corefx by genre", ["given", "gold syntax", "gold tokens"])
    for genre in genres[0]:
        print_row(f"  {genre}", [each[genre].conll for each in genres])


def gap_rows(split: str = "validation") -> list[dict[str, str]]:
    with gzip.open(data_folder() / f"gap/gap-{split}.tsv.gz", "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def is_linked(result: corefx.Resolution, row: dict[str, str], name: str) -> bool:
    """Whether the pronoun's cluster has a mention whose head word lies in the name."""
    document, first = result.document, int(row[f"{name}-offset"])
    mentions = document.mentions
    head_at = document.offsets[mentions.head, 0]
    is_pronoun = (head_at == int(row["Pronoun-offset"])) & (mentions.end - mentions.start == 1)
    is_name = (first <= head_at) & (head_at < first + len(row[name]))
    return bool(set(mentions.entity[is_pronoun]) & set(mentions.entity[is_name]))


def gap_f1(pipeline: corefx.Pipeline, rows: list[dict[str, str]]) -> float:
    counts = Counter(
        (row[f"{name}-coref"] == "TRUE", is_linked(result, row, name))
        for row, result in zip(rows, pipeline.pipe(row["Text"] for row in rows), strict=True)
        for name in "AB"
    )
    right = 2 * counts[True, True]
    return right / (right + counts[True, False] + counts[False, True])


if __name__ == "__main__":
    gum(with_baselines(corefx.load(*sys.argv[1:2])))
