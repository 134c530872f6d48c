"""The results of benchmarks.paper_tables as Markdown, beside the figures that the paper prints."""

from itertools import combinations

import numpy as np

METRICS = {
    "bcub": "B³ F1",
    "pairwise": "Pair F1",
    "muc": "MUC F1",
    "nmi": "NMI",
    "accuracy": "Accuracy",
}
COLUMNS = {"bcub P": "B³ P", "bcub R": "B³ R", **METRICS}
# Wick & McCallum 2009 on ACE 2004, in the order of COLUMNS.
ACE = {
    "best": (87.9, 76.0, 81.5, 51.0, 70.1, 90.4, 96.2),
    "split-merge": (89.7, 71.5, 79.6, 41.6, 63.9, 89.9, 96.0),
    "single-flip": (87.5, 73.7, 80.1, 44.7, 66.5, 90.0, 95.6),
    "mira": (89.7, 73.0, 80.5, 45.5, 67.4, 90.3, 96.1),
    "perceptron": (81.3, 74.2, 77.6, 44.3, 65.6, 89.0, 95.7),
    "bcub": (81.8, 80.0, 80.9, 50.9, 71.7, 90.0, 95.0),
    "nmi": (80.3, 79.9, 80.1, 47.9, 70.9, 89.6, 94.3),
}
# Each table's name for the best system, and its rivals in the paper's order by B³.
TABLES = {
    "Table 1: proposers": ("adaptive", "single-flip", "split-merge", "guided"),
    "Table 2: update rules": ("cw", "mira", "perceptron"),
    "Table 3: signals": ("accuracy", "bcub", "nmi"),
}
DEPARTURES = ("best", "random start", "last weights")
BASELINES = ("singletons", "head match")


def as_markdown(cells):
    """`cells` has, for each corpus and budget, a list of each seed's results by variant."""
    sections = {title: _paper_table(names, cells) for title, names in TABLES.items()}
    sections["Departures from the text: B³ F1 / MUC F1"] = _departures(cells)
    sections["Baselines"] = _baselines(cells)
    sections["Metrics of five on which each ranking holds (in every seed)"] = _rankings(cells)
    sections["One model decoded by each proposer: B³ F1 / MUC F1 (steps)"] = _decoders(cells)
    return "\n\n".join(f"### {title}\n\n{_table(*rows)}" for title, rows in sections.items())


def _table(header, *rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _values(seeds, name, measure):
    variant = "best" if name in (names[0] for names in TABLES.values()) else name
    return np.array([results[variant][measure] for results in seeds])


def _figures(seeds, name):
    """Means; an F1 also has its standard deviation over the seeds."""
    for measure, title in COLUMNS.items():
        values = _values(seeds, name, measure)
        varies = "F1" in title and np.ptp(values) > 0
        yield f"{values.mean():.1f}" + (f" ± {values.std(ddof=1):.1f}" if varies else "")


def _printed():
    return [{name: dict(zip(COLUMNS, row, strict=True)) for name, row in ACE.items()}]


def _paper_table(names, cells):
    yield ["Corpus, budget", "", *COLUMNS.values()]
    for setting, seeds in {("ACE", "as printed"): _printed(), **cells}.items():
        for name in names:
            if name == names[0] or name in seeds[0]:
                yield [", ".join(setting) if name == names[0] else "", name, *_figures(seeds, name)]


def _baselines(cells):
    yield ["Corpus", "", *COLUMNS.values()]
    for corpus, seeds in {corpus: seeds for (corpus, _), seeds in cells.items()}.items():
        yield from ([corpus, name, *_figures(seeds, name)] for name in BASELINES)


def _departures(cells):
    yield ["", *map(", ".join, cells)]
    for name in DEPARTURES:
        means = (
            [_values(seeds, name, m).mean() for m in ("bcub", "muc")] for seeds in cells.values()
        )
        yield [name, *(f"{bcub:.1f} / {muc:.1f}" for bcub, muc in means)]


def _rankings(cells):
    yield ["", "ACE", *map(", ".join, cells)]
    for names in TABLES.values():
        for better, worse in combinations(names[:3], 2):
            leads = [
                np.array([_values(seeds, better, m) - _values(seeds, worse, m) for m in METRICS])
                for seeds in (_printed(), *cells.values())
            ]
            counts = [
                ((each.mean(axis=1) > 0).sum(), (each > 0).all(axis=1).sum()) for each in leads
            ]
            ours = [f"{on_average} ({always})" for on_average, always in counts[1:]]
            yield [f"{better} > {worse}", str(counts[0][0]), *ours]


def _decoders(cells):
    decoded = {corpus: seeds for (corpus, budget), seeds in cells.items() if budget == "paper"}
    keys = [key.split("/") for key in next(iter(decoded.values()))[0] if "/" in key]
    conditions, names = (list(dict.fromkeys(column)) for column in zip(*keys, strict=True))
    yield ["", *names]
    for corpus, seeds in decoded.items():
        for condition in conditions:
            means = (
                [_values(seeds, f"{condition}/{name}", m).mean() for m in ("bcub", "muc", "steps")]
                for name in names
            )
            figures = [
                f"{bcub:.1f} / {muc:.1f} ({steps / 1000:.0f}k)" for bcub, muc, steps in means
            ]
            yield [f"{corpus}, {condition}", *figures]
