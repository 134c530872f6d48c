"""Whole novels from raw text, against the Project Dialogism Novel Corpus.

python -m benchmarks.novels [default] [known] [speed]

names    B-cubed F1 over the occurrences of the names that only one character bears.
I        The share of "I", "me" and "my" in quotations that lie in a cluster of the speaker.
you      The same for "you" and "your", where the corpus marks one person as meant.
he/she   The same for the third-person pronouns of quotations.
speaker  The share of quotations that are found and given to a cluster of the speaker.

A cluster belongs to the character whose names it holds most often, and a character without a
name of their own is not asked for. Figures are percentages, and their mean is over novels.
`known` passes each novel's list of characters as `entities=`, which is gold input.
"""

import json
import lzma
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice, pairwise
from statistics import mean
from typing import Any

import numpy as np

import corefx
from benchmarks.harness import cpu_timed, data_folder, record_rates

Span = tuple[int, int]
Clusters = Sequence[Sequence[Span]]

MAX_MENTION_LENGTH = 79
CONFIDENCE_BANDS = 0, 0.6, 0.8, 1
N_ARTICLES = 1000
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]e|[Mm]y)\b")
_MEASURE_OF = dict.fromkeys(["you", "your"], "you") | dict.fromkeys(
    ["he", "him", "his", "she", "her"], "he/she"
)


class Novel:
    """A text and its labels. A place in it is the offset of a word's last character."""

    def __init__(self, record: dict[str, Any]) -> None:
        self.title: str = record["id"]
        self.text: str = record["text"]
        self.characters: list[dict[str, Any]] = record["characters"]
        self.quotes: list[dict[str, Any]] = record["quotes"]

    @property
    def cast(self) -> list[dict[str, Any]]:
        """The characters, as `entities=` takes them."""
        genders = {"F": "female", "M": "male"}
        return [
            {
                "name": each["name"],
                "aliases": each["aliases"],
                "gender": genders.get(each["gender"]),
            }
            for each in self.characters
        ]

    @cached_property
    def names(self) -> list[tuple[int, str]]:
        """The place and the character of each name that is not shared."""
        bearers = defaultdict(set)
        for character in self.characters:
            for alias in character["aliases"]:
                if alias[:1].isupper() and not re.match("(The|An?) ", alias):
                    bearers[tuple(alias.split())].add(character["name"])
        forms = sorted(bearers, key=lambda words: -len(" ".join(words)))
        pattern = "|".join(r"\s+".join(map(re.escape, words)) for words in forms)
        return [
            (found.end() - 1, *characters)
            for found in re.finditer(rf"\b(?:{pattern})\b", self.text)
            if len(characters := bearers[tuple(found[0].split())]) == 1
        ]

    @cached_property
    def named(self) -> set[str]:
        return {character for _, character in self.names}

    @cached_property
    def pronouns(self) -> dict[str, list[tuple[int, str]]]:
        """For each measure, the place and the character of the pronouns that it asks for."""
        asked: dict[str, list[tuple[int, str]]] = {"I": [], "you": [], "he/she": []}
        for quote in self.quotes:
            for start, end in quote["spans"]:
                found = _FIRST_PERSON.finditer(self.text[start:end])
                asked["I"] += [(start + each.end() - 1, quote["speaker"]) for each in found]
            for start, end, meant in quote["mentions"]:
                if len(meant) == 1 and (name := _MEASURE_OF.get(self.text[start:end].lower())):
                    asked[name].append((end - 1, meant[0]))
        return {
            name: [(place, character) for place, character in pairs if character in self.named]
            for name, pairs in asked.items()
        }


class Casting:
    """Which character each cluster of character spans stands for."""

    def __init__(self, novel: Novel, clusters: Clusters) -> None:
        # A place outside all mentions is a cluster of its own. Shorter mentions cover longer ones.
        self.cluster_at = np.arange(len(novel.text)) + len(clusters)
        spans = [(*span, number) for number, cluster in enumerate(clusters) for span in cluster]
        for start, end, number in sorted(spans, key=lambda span: span[0] - span[1]):
            if end - start <= MAX_MENTION_LENGTH:
                self.cluster_at[start:end] = number
        self.names_in: defaultdict[int, Counter[str]] = defaultdict(Counter)
        for place, character in novel.names:
            self.names_in[int(self.cluster_at[place])][character] += 1
        self.character_of = {
            number: max(names, key=names.__getitem__) for number, names in self.names_in.items()
        }

    def character_at(self, place: int) -> str | None:
        return self.character_of.get(int(self.cluster_at[place]))

    def names_f1(self) -> float:
        borne = sum(self.names_in.values(), Counter())
        precision = recall = 0.0
        for names in self.names_in.values():
            for character, count in names.items():
                precision += count**2 / names.total()
                recall += count**2 / borne[character]
        return 2 * precision * recall / (precision + recall) / borne.total()


def read_novels() -> list[Novel]:
    with lzma.open(data_folder() / "novels/dev.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [Novel(json.loads(line)) for line in lines]


def measure(
    novel: Novel, clusters: Clusters, quotes: Iterable[corefx.Quote] | None = None
) -> dict[str, float]:
    """The measures of clusters of character spans; `speaker` only if their `quotes` are given."""
    casting = Casting(novel, clusters)
    shares = {"names": casting.names_f1()}
    for name, asked in novel.pronouns.items():
        shares[name] = mean(casting.character_at(place) == meant for place, meant in asked)
    if quotes is not None:
        shares["speaker"] = mean(
            found == quote["speaker"]
            for quote, found, _ in attributions(novel, clusters, casting, quotes)
        )
    return {name: 100 * share for name, share in shares.items()}


def attributions(
    novel: Novel, clusters: Clusters, casting: Casting, quotes: Iterable[corefx.Quote]
) -> Iterable[tuple[dict[str, Any], str | None, corefx.Quote | None]]:
    """Each labelled quotation, the character it was given to, and the quote that was found."""
    number_of = {tuple(cluster[0]): number for number, cluster in enumerate(clusters)}
    found = [*quotes, None]
    found_at = np.full(len(novel.text), -1)
    for index, quote in enumerate(found[:-1]):
        found_at[quote.start_char : quote.end_char] = index
    for labelled in novel.quotes:
        if labelled["speaker"] in novel.named:
            quote, number = found[found_at[sum(labelled["spans"][0]) // 2]], None
            if quote and quote.speaker:
                number = number_of.get((quote.speaker[0].start_char, quote.speaker[0].end_char))
            yield labelled, casting.character_of.get(number), quote


def show(label: str, figures: dict[str, float]) -> None:
    print(f"{label:30}", *(f"{name} {value:5.1f} " for name, value in figures.items()), flush=True)


def accuracy(pipeline: corefx.Pipeline, novels: list[Novel], known: bool) -> None:
    rows, judged = [], []
    for novel in novels:
        result = pipeline.resolve(novel.text, **({"entities": novel.cast} if known else {}))
        clusters = result.get_clusters(as_strings=False)
        rows.append(measure(novel, clusters, result.quotes))
        found = attributions(novel, clusters, Casting(novel, clusters), result.quotes)
        judged += [
            (quote.confidence, character == labelled["speaker"])
            for labelled, character, quote in found
            if quote and quote.speaker
        ]
        show(novel.title, rows[-1])
    means = {name: mean(row[name] for row in rows) for name in rows[0]}
    show("Mean, with the cast known" if known else "Mean", means)
    confidence, is_right = np.array(judged).T
    for low, high in pairwise(CONFIDENCE_BANDS):
        band = (low < confidence) & (confidence <= high)
        figures = {"mean": 100 * confidence[band].mean(), "right": 100 * is_right[band].mean()}
        show(f"Confidence to {high}: {band.sum()}", figures)


def nearest_name(novel: Novel) -> float:
    """A baseline with gold names and spans: the nearest name outside the quotations speaks."""
    is_quoted = np.zeros(len(novel.text), bool)
    for quote in novel.quotes:
        for start, end in quote["spans"]:
            is_quoted[start:end] = True
    places, characters = zip(*(name for name in novel.names if not is_quoted[name[0]]), strict=True)
    at = np.array(places)
    return 100 * mean(
        characters[abs(at - quote["spans"][0][1]).argmin()] == quote["speaker"]
        for quote in novel.quotes
        if quote["speaker"] in novel.named
    )


def speed(pipeline: corefx.Pipeline, novels: list[Novel]) -> None:
    """Tokens a second of processor time. Novels and articles take turns."""
    path = data_folder() / "wikipedia/articles-00.jsonl.xz"
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        articles = [json.loads(line)["text"] for line in islice(lines, N_ARTICLES)]
    pipeline.resolve(novels[0].text)
    tokens, seconds = Counter(), Counter()
    for index, novel in enumerate(novels):
        for kind, texts in ("novel", [novel.text]), ("article", articles[index :: len(novels)]):
            results, taken = cpu_timed(lambda texts=texts: list(pipeline.pipe(texts)))
            tokens[kind] += sum(len(result.document) for result in results)
            seconds[kind] += taken
    rates = (tokens[kind] / seconds[kind] for kind in ("novel", "article"))
    record_rates("Resolving novels", "Wikipedia articles", "tokens", *rates)


def main() -> None:
    parts = sys.argv[1:] or ["default", "known", "speed"]
    if unknown := set(parts) - {"default", "known", "speed"}:
        raise SystemExit(f"no such part: {', '.join(sorted(unknown))}\n\n{__doc__}")
    pipeline, novels = corefx.load(), read_novels()
    if "default" in parts:
        accuracy(pipeline, novels, known=False)
        show("The nearest name", {"speaker": mean(map(nearest_name, novels))})
    if "known" in parts:
        accuracy(pipeline, novels, known=True)
    if "speed" in parts:
        speed(pipeline, novels)


if __name__ == "__main__":
    main()
