"""Kobdani et al.'s comparison and learning curve, on GUM dev.

python -m benchmarks.without_labels [FOLDER]

The tables are mined into FOLDER (build/associations) unless they are there, which takes minutes.
The plot is written there too.
"""

import sys
from functools import cache
from pathlib import Path

import corefx
from benchmarks.end_to_end import score
from benchmarks.harness import data_folder
from benchmarks.texts import tokens_alone
from corefx import AInfResolver, AssociationTable, SucreResolver, UnselResolver
from corefx.cli.console import progress_bars

ARTICLES = (100, 300, 1_000, 3_000, 10_000, 30_000, 63_000)
METRICS = {"MUC": "muc", "B3": "bcub", "CEAF-m": "ceafm", "CEAF-e": "ceafe"}


def mined(folder: Path, articles: int) -> AssociationTable:
    """The table of the first articles. All sizes share one journal, so each is parsed once."""
    path = folder / f"{articles}.assoc"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        shards = sorted((data_folder() / "wikipedia").glob("articles-*.jsonl.xz"))
        with progress_bars() as progress:
            miner = corefx.Miner()
            miner.mine(shards, path, limit=articles, work=folder / "work", progress=progress)
    return AssociationTable.open(path)


@cache
def useful_parts(folder: Path, articles: int) -> dict[str, AssociationTable]:
    """What each preset of A-INF keeps of a table, found once for all the resolvers."""
    table = mined(folder, articles)
    return {"paper": table._scoring_at_least(0.5, diagonal=False), "default": table.pruned()}


def answers(resolver, documents) -> list[corefx.Document]:
    return [resolver.predict(document).apply_to(document) for document in documents]


def systems(folder: Path, train):
    yield "All singletons", corefx.SingletonResolver()
    yield "Head match", corefx.HeadMatchResolver()
    table = mined(folder, ARTICLES[-1])
    links = useful_parts(folder, ARTICLES[-1])["paper"]
    teacher = AInfResolver(preset="paper", associations=links)
    empty = AInfResolver(preset="paper", associations=AssociationTable.empty())
    yield "paper: A-INF, empty table", empty
    yield "paper: A-INF", teacher
    for name in "best_first", "veto", "same_head", "diagonal":
        switch = {name: name != "diagonal"}
        yield f"  {name}={switch[name]}", AInfResolver(preset="paper", associations=links, **switch)
    unsel = UnselResolver(preset="paper", associations=table, teacher=teacher)
    yield "paper: UNSEL", unsel.fit(train)
    for preset in "paper", "default":
        yield f"{preset}: SUCRE", SucreResolver(preset=preset, associations=table).fit(train)


def compare(folder: Path, train, dev) -> None:
    tokens = list(map(tokens_alone, dev))
    print(f"| | {' | '.join(METRICS)} | CoNLL | With singletons | From tokens |")
    for name, resolver in systems(folder, train):
        response = answers(resolver, dev)
        scores, kept = (corefx.score(dev, response, singletons=s) for s in ("drop", "keep"))
        own_mentions = score(corefx.Pipeline(resolver), dev, tokens)
        cells = [getattr(scores, metric).f1 for metric in METRICS.values()]
        cells += (each.conll for each in (scores, kept, own_mentions))
        print(f"| {name} | {' | '.join(f'{100 * cell:.1f}' for cell in cells)} |", flush=True)


def plot_learning_curve(folder: Path, dev) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.6), layout="constrained")
    for axes, preset in zip(figure.subplots(1, 2, sharey=True), ("paper", "default"), strict=True):
        parts = (useful_parts(folder, articles)[preset] for articles in ARTICLES)
        resolvers = (AInfResolver(preset=preset, associations=part) for part in parts)
        curve = [corefx.score(dev, answers(resolver, dev)).muc for resolver in resolvers]
        for measure, label in ("precision", "precision"), ("recall", "recall"), ("f1", "F1"):
            values = [100 * getattr(point, measure) for point in curve]
            axes.plot(ARTICLES, values, marker="o", markersize=4, label=label)
            print(f"{preset} A-INF, MUC {label}:", *(f"{value:.1f}" for value in values))
        axes.set(xscale="log", xlabel="Wikipedia articles", title=f"A-INF, {preset} preset")
        axes.set_xticks(ARTICLES, [f"{n // 1000}k" if n >= 1000 else n for n in ARTICLES])
        axes.minorticks_off()
        axes.grid(alpha=0.3)
    figure.axes[0].set(ylabel="MUC on GUM dev, given mentions", ylim=(0, 100))
    figure.axes[1].legend(loc="lower right")
    figure.savefig(folder / "learning-curve.png", dpi=110)
    print(f"wrote {folder / 'learning-curve.png'}")


if __name__ == "__main__":
    tables = Path(sys.argv[1] if len(sys.argv) > 1 else "build/associations")
    gum = {s: list(corefx.read(data_folder() / f"gum/{s}.conllu.gz")) for s in ("train", "dev")}
    compare(tables, gum["train"], gum["dev"])
    plot_learning_curve(tables, gum["dev"])
