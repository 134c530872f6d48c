"""What the shipped table adds to each resolver: the ablation of mined knowledge.

python -m benchmarks.knowledge [SEEDS]

Each resolver is trained on GUM with an empty table, with the table but for its semantics, and
with all of it. All share the shipped front end, whose word classes are not ablated.
"""

import json
import re
import sys
from dataclasses import replace
from statistics import fmean

import corefx
from benchmarks.end_to_end import gap_f1, gap_rows
from benchmarks.harness import data_folder
from benchmarks.resolver import gum, paired
from benchmarks.texts import tokens_alone
from corefx import AInfResolver, AssociationTable, SampleRankResolver, UnselResolver
from corefx.knowledge.table import SHIPPED
from corefx.pipeline.pipeline import english_front_end

CASES = data_folder() / "cases" / "cases.jsonl"
# The short cases are not published, so they are scored only where they are.
KINDS = ("nominal", "animacy") if CASES.exists() else ()
MEASURES = ("GUM, given mentions", "GUM, from tokens", "GAP", *KINDS)


def tables() -> dict[str, AssociationTable]:
    plain = AssociationTable.open(SHIPPED)
    plain.words = replace(plain.words, semantics=None)
    full = AssociationTable.shipped()
    return {"empty": AssociationTable.empty(), "no semantics": plain, "all": full}


def unmarked(marked: str) -> tuple[str, list[tuple[int, int, int]]]:
    """The text of a case such as "[1 Ada] left. [1 She] won.", and its marked spans."""
    text, opened, spans = "", [], []
    for match in re.finditer(r"\[(\d+) |(\])|(.)", marked, re.DOTALL):
        if match[1]:
            opened.append((len(text), int(match[1])))
        elif match[2]:
            start, entity = opened.pop()
            spans.append((start, len(text), entity))
        else:
            text += match[3]
    return text, spans


def is_solved(pipeline: corefx.Pipeline, marked: str) -> bool:
    """Whether the marked spans are grouped rightly. The closest mention with an edge in common
    stands for each."""
    text, spans = unmarked(marked)
    clusters = pipeline.resolve(text).get_clusters(as_strings=False, singletons=True)
    found = []
    for start, end, entity in spans:
        near = [
            (abs(start - a) + abs(end - b), number)
            for number, cluster in enumerate(clusters)
            for a, b in cluster
            if a == start or b == end
        ]
        found.append((entity, min(near)[1] if near else -1 - len(found)))
    return all((a == b) == (x == y) for a, x in found if a for b, y in found if b)


def measure(resolver: corefx.Resolver, detected: list[corefx.Document]) -> list[float]:
    pipeline = corefx.Pipeline._of(resolver, english_front_end())
    cases = list(map(json.loads, CASES.read_text("utf-8").splitlines())) if KINDS else []
    scores = [
        corefx.score(gum("dev"), [resolver.predict(each).apply_to(each) for each in inputs]).conll
        for inputs in (gum("dev"), detected)
    ]
    solved = (
        fmean(is_solved(pipeline, case["text"]) for case in cases if case["kind"] == kind)
        for kind in KINDS
    )
    return [100 * share for share in (*scores, gap_f1(pipeline, gap_rows()), *solved)]


def main(seeds: int) -> None:
    front_end = english_front_end()
    detected = [front_end.detect(front_end.annotate(tokens_alone(each))) for each in gum("dev")]
    methods = {
        "default": (seeds, lambda table, seed: SampleRankResolver(associations=table, seed=seed)),
        "A-INF": (1, lambda table, _: AInfResolver(associations=table)),
        "UNSEL": (1, lambda table, seed: UnselResolver(associations=table, seed=seed)),
    }
    print(f"| Resolver | Table | {' | '.join(MEASURES)} |\n{'| --- ' * (len(MEASURES) + 2)}|")
    by_measure = {}
    for method, (count, make) in methods.items():
        for name, table in tables().items():
            runs = [measure(make(table, seed).fit(gum("train")), detected) for seed in range(count)]
            by_measure[method, name] = list(zip(*runs, strict=True))
            cells = (f"{fmean(values):.1f}" for values in by_measure[method, name])
            print(f"| {method} | {name} | {' | '.join(cells)} |", flush=True)
    for baseline in ("empty", "no semantics") if seeds > 1 else ():
        for place, name in enumerate(MEASURES[:3]):
            gain = paired(*(by_measure["default", table][place] for table in ("all", baseline)))
            print(f"default, {name}, against {baseline}: {gain}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5)
