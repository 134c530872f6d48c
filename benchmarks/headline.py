"""The README's accuracy figures on GUM dev, each with what it is given and beside its baseline.

python -m benchmarks.headline [shipped] [trained] [unlabelled] [papers]

All are CoNLL F1 with exact spans and without singletons.
"""

import sys

import numpy as np

import corefx
from benchmarks import end_to_end
from benchmarks.resolver import SEEDS, defaults, fitted, gum, score
from benchmarks.texts import character_clusters, raw_texts, tokens_alone
from corefx import AInfResolver, AssociationTable, SucreResolver, UnselResolver

GIVEN = "given mentions, gold syntax and speakers"


def show(label: str, *scores: float) -> None:
    seeds = f" (seeds: {', '.join(f'{each:.1f}' for each in scores)})" if scores[1:] else ""
    print(f"{np.mean(scores):5.1f}  {label}{seeds}", flush=True)


def from_raw_text(pipeline: corefx.Pipeline) -> float:
    """Mentions match by their characters, as the tokens may differ."""
    texts = raw_texts()
    key = dict(enumerate(map(character_clusters, gum("dev"), texts)))
    found = dict(enumerate(each.get_clusters(as_strings=False) for each in pipeline.pipe(texts)))
    return 100 * corefx.score(key, found, singletons="drop").conll


def shipped() -> None:
    key, systems = gum("dev"), end_to_end.with_baselines(corefx.load())
    tokens = list(map(tokens_alone, key))
    for name, pipeline in (
        ("shipped model", systems["corefx"]),
        ("head match", systems["head-match"]),
    ):
        show(f"{name}: {GIVEN}", 100 * end_to_end.score(pipeline, key, key, "given").conll)
        from_tokens = 100 * end_to_end.score(pipeline, key, tokens).conll
        show(f"{name}: gold tokens, sentences and speakers", from_tokens)
        show(f"{name}: raw text", from_raw_text(pipeline))


def trained() -> None:
    show(f"default preset, trained on GUM: {GIVEN}", *map(score, defaults()))


def unlabelled() -> None:
    empty = AInfResolver(associations=AssociationTable.empty())
    show(f"A-INF's rules, tuned on GUM, with an empty table: {GIVEN}", score(empty))
    show(f"A-INF with the shipped table: {GIVEN}", score(AInfResolver()))
    show(f"UNSEL with the shipped table: {GIVEN}", score(UnselResolver().fit(gum("train"))))


def papers() -> None:
    """The shipped table is pruned: `benchmarks.without_labels` mines a whole one."""
    show(f"paper preset, SampleRank: {GIVEN}", *map(score, fitted(SEEDS[:3], preset="paper")))
    for kind in AInfResolver, SucreResolver, UnselResolver:
        resolver = kind(preset="paper").fit(gum("train"))
        show(f"paper preset, {kind.method}, shipped table: {GIVEN}", score(resolver))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (shipped, trained, unlabelled, papers)}
    for name in sys.argv[1:] or parts:
        parts[name]()
