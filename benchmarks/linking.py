"""`corefx.link` against exact name matching, from raw text.

python -m benchmarks.linking [gum] [gum-train] [novels] [articles]

gum       Pairs of entities of different documents that have one `identity` label, and B-cubed over
          the labelled entities. Each stands for the linked entity that holds most of its names.
novels    The `names` measure of benchmarks.novels, on books cut into parts. In "mixed", the parts
          of all the books are shuffled, and a name that is linked into another book is an error.
articles  Processor time and peak memory on all the Wikipedia articles, and how many pairs of
          people with one name and an article each stay apart.

Both baselines join the results' clusters that have the same name: `Cluster.name`, or the name that
`link` gives a cluster when it sees that result alone.
"""

import json
import lzma
import random
import re
import resource
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from statistics import mean

import corefx
from benchmarks.harness import cpu_timed, data_folder, record
from benchmarks.novels import Casting, Novel, Span, read_novels, show
from benchmarks.texts import conllu_documents, raw_texts
from corefx.results.mentions import clusters_of

PART_LENGTH = 15_000
Mentions = list[tuple[int, int, int]]
Results = Sequence[corefx.Resolution]

_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_BIOGRAPHY = re.compile(r"[^.]{0,80}\([^)]*(born|\d{4}\s*[–-])")


def by_link(results: Results) -> list[Mentions]:
    return [entity.mentions for entity in corefx.link(results)]


def by_cluster_name(results: Results) -> list[Mentions]:
    joined = defaultdict(list)
    for index, result in enumerate(results):
        for cluster in clusters_of(result._table, singletons=True):
            joined[cluster.name] += [(index, each.start_char, each.end_char) for each in cluster]
    return list(joined.values())


def by_exact_name(results: Results) -> list[Mentions]:
    joined = defaultdict(list)
    for index, result in enumerate(results):
        for entity in corefx.link([result]):
            joined[entity.name] += [(index, start, end) for _, start, end in entity.mentions]
    return list(joined.values())


LINKERS: dict[str, Callable[[Results], list[Mentions]]] = {
    "same Cluster.name": by_cluster_name,
    "same name by link": by_exact_name,
    "link": by_link,
}


def identities(lines: str, text: str) -> dict[str, list[int]]:
    """For each identity in a GUM document, where its names' head words are in the text."""
    fields = re.search(r"global.Entity = (\S+)", lines)[1].split("-")
    places, position = defaultdict(list), 0
    for sentence in lines.split("\n\n"):
        rows = [line.split("\t") for line in sentence.splitlines() if re.match(r"\d+\t", line)]
        starts, opened = [], defaultdict(list)
        for at, row in enumerate(rows):
            starts.append(position := text.index(row[1], position))
            position += len(row[1])
            found = re.search(r"Entity=([^|]*)", row[9])
            for opening, is_closed, closing in _BRACKET.findall(found[1] if found else ""):
                if opening:
                    values = dict(zip(fields, opening.split("-", len(fields) - 1), strict=False))
                    opened[values["GRP"]].append((at, values.get("identity")))
                if is_closed or closing:
                    first, identity = opened[closing or values["GRP"]].pop()
                    span = range(first, at + 1)
                    head = next(each for each in span if int(rows[each][6]) - 1 not in span)
                    if identity and rows[head][3] == "PROPN":
                        places[identity].append(starts[head])
    return places


def gum_figures(
    labelled: list[dict[str, list[int]]], entities: list[Mentions]
) -> tuple[dict[str, float], list[tuple[int, str, object]]]:
    """The measures, and each labelled entity's document, identity and linked entity."""
    spans = [(*mention, number) for number, each in enumerate(entities) for mention in each]
    spans.sort(key=lambda span: span[1] - span[2])
    holder = {
        (index, at): number for index, start, end, number in spans for at in range(start, end)
    }
    rows = []
    for index, document in enumerate(labelled):
        for identity, places in document.items():
            votes = Counter(holder[index, at] for at in places if (index, at) in holder)
            rows.append((index, identity, max(votes, key=votes.get, default=(index, identity))))
    keys = [
        Counter(key(row) for row in rows)
        for key in (lambda r: r[1:], lambda r: r[2], lambda r: r[1])
    ]
    both, found, true = keys
    within = Counter((row[0], row[2]) for row in rows)
    right, n_found, n_true = (_pairs(counts) for counts in keys)
    n_found -= _pairs(within)
    precision = mean(both[row[1:]] / found[row[2]] for row in rows)
    recall = mean(both[row[1:]] / true[row[1]] for row in rows)
    figures = {
        "pair precision": right / n_found,
        "recall": right / n_true,
        "F1": 2 * right / (n_found + n_true),
        "B³": 2 * precision * recall / (precision + recall),
    }
    return {name: 100 * value for name, value in figures.items()}, rows


def _pairs(counts: Counter) -> int:
    return sum(count * (count - 1) // 2 for count in counts.values())


def gum(split: str) -> None:
    name = f"gum/{split}.conllu.gz"
    texts = raw_texts(name)
    labelled = list(map(identities, conllu_documents(name), texts))
    results = list(corefx.load().pipe(texts))
    n_pairs = _pairs(Counter(identity for each in labelled for identity in each))
    print(f"GUM {split}: {sum(map(len, labelled))} labelled entities, {n_pairs} pairs")
    for label, linker in LINKERS.items():
        show(label, gum_figures(labelled, linker(results))[0])


def parts_of(text: str) -> Iterator[Span]:
    """Each part ends with the paragraph in which it reaches PART_LENGTH."""
    start = 0
    while start < len(text):
        end = text.find("\n\n", start + PART_LENGTH)
        end = len(text) if end < 0 else end + 2
        yield start, end
        start = end


def names_by_novel(
    novels: list[Novel], parts: list[tuple[int, int]], entities: list[Mentions]
) -> list[float]:
    """`parts` has each result's novel and offset. Precision counts the other novels' names too."""
    clusters = [[[] for _ in entities] for _ in novels]
    for number, mentions in enumerate(entities):
        for index, start, end in mentions:
            novel, offset = parts[index]
            clusters[novel][number].append((offset + start, offset + end))
    castings = list(map(Casting, novels, clusters))
    sizes = Counter()
    for casting in castings:
        sizes.update(
            {n: names.total() for n, names in casting.names_in.items() if n < len(entities)}
        )
    figures = []
    for casting in castings:
        borne = sum(casting.names_in.values(), Counter())
        precision = recall = 0.0
        for number, names in casting.names_in.items():
            precision += sum(count**2 for count in names.values()) / (sizes[number] or 1)
            recall += sum(count**2 / borne[character] for character, count in names.items())
        figures.append(200 * precision * recall / (precision + recall) / borne.total())
    return figures


def cut_novels() -> None:
    novels, pipeline = read_novels(), corefx.load()
    cut = [
        (number, start, pipeline.resolve(novel.text[start:end]))
        for number, novel in enumerate(novels)
        for start, end in parts_of(novel.text)
    ]
    mixed = random.Random(0).sample(cut, len(cut))
    for label, linker in LINKERS.items():
        alone = []
        for number, novel in enumerate(novels):
            own = [part for part in cut if part[0] == number]
            parts = [(0, start) for _, start, _ in own]
            alone += names_by_novel([novel], parts, linker([part[2] for part in own]))
        entities = linker([part[2] for part in mixed])
        together = names_by_novel(novels, [part[:2] for part in mixed], entities)
        show(label, {"one book at a time": mean(alone), "mixed": mean(together)})


def read_articles() -> Iterator[dict[str, str]]:
    for path in sorted((data_folder() / "wikipedia").glob("articles-*.jsonl.xz")):
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            yield from map(json.loads, lines)


def timed(items: Iterable, seconds: Counter, name: str) -> Iterator:
    """The same items, with the processor time that making them takes added to `seconds`."""
    items = iter(items)
    while True:
        began = time.process_time()
        item = next(items, None)
        seconds[name] += time.process_time() - began
        if item is None:
            return
        yield item


def articles() -> list[corefx.Entity]:
    seconds, namesakes = Counter(), defaultdict(list)

    def texts() -> Iterator[str]:
        for index, article in enumerate(read_articles()):
            if _BIOGRAPHY.match(article["text"]):
                namesakes[article["title"].partition(" (")[0]].append(index)
            yield article["text"]

    results = corefx.load().pipe(timed(texts(), seconds, "read"), on_error="skip")
    entities, total = cpu_timed(lambda: corefx.link(timed(results, seconds, "pipe")))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    linking, resolving = total - seconds["pipe"], seconds["pipe"] - seconds["read"]
    figure = f"{linking / resolving:.2f}× the time"
    record("Linking articles", "resolving them", figure, f"{linking:.1f} s", f"{resolving:.1f} s")
    print(f"{len(entities):,} entities; peak memory of the whole process {peak:.2f} GB")
    subject = {
        index: number
        for number, entity in enumerate(entities)
        for index, start, _ in entity.mentions
        if start == 0
    }
    pairs = [
        pair
        for indices in namesakes.values()
        for pair in combinations([subject[index] for index in indices if index in subject], 2)
    ]
    apart = sum(first != second for first, second in pairs)
    print(f"{apart} of {len(pairs)} pairs of namesakes with an article each stay apart")
    return entities


PARTS = {
    "articles": articles,
    "gum": lambda: gum("dev"),
    "gum-train": lambda: gum("train"),
    "novels": cut_novels,
}


def main() -> None:
    asked = sys.argv[1:] or list(PARTS)
    if unknown := set(asked) - set(PARTS):
        raise SystemExit(f"no such part: {', '.join(sorted(unknown))}\n\n{__doc__}")
    for name, run in PARTS.items():
        if name in asked:
            run()


if __name__ == "__main__":
    main()
