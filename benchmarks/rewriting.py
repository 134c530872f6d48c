"""How many pronouns rewriting changes, how many rightly, and whether its confidence is honest.

python -m benchmarks.rewriting [MODEL]

An edit is right if it holds the head noun of a true mention of the pronoun's entity. The input is
tokens, sentences and speakers. With the shipped model, the manual's reliability plot is redrawn.
"""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

import corefx
from benchmarks.end_to_end import GENDERS, print_row
from benchmarks.harness import data_folder
from benchmarks.texts import tokens_alone
from corefx.results.thresholds import DEFAULT_THRESHOLD

PICTURE = Path(__file__).parents[1] / "docs/images/rewriting-reliability.png"
THIRD_PERSON = {"it", "its", "they", "them", "their", "theirs"}.union(*GENDERS.values())
FIRST_PERSON = {"i", "me", "my", "mine"}
PERSONS = {"third person": THIRD_PERSON, "I": FIRST_PERSON, "you": {"you", "your", "yours"}}
GROUPS = {
    "GUM, informative": {"academic", "bio", "news", "textbook", "voyage", "whow"},
    "GUM, stories and opinion": {"essay", "fiction", "letter", "speech"},
    "GUM, talk": {"conversation", "court", "interview", "podcast", "vlog"},
}
THRESHOLDS = (0, 0.5, DEFAULT_THRESHOLD, 0.95)
BIN_EDGES = (0.4, 0.6, 0.8, 0.9, 0.97)
MIN_EDITS_IN_BIN = 10


@dataclass
class Tally:
    n_pronouns: int = 0
    confidences: list[float] = field(default_factory=list)
    rights: list[bool] = field(default_factory=list)

    def at(self, threshold: float) -> list[float]:
        """The share of pronouns changed, and the share of those edits that are right."""
        made = np.array(self.rights)[np.array(self.confidences) >= threshold]
        return [len(made) / self.n_pronouns, float(made.mean())]

    def bins(self) -> list[tuple[int, float, float]]:
        """For each range of confidence: its edits, their mean confidence and the share right."""
        confidences, rights = np.array(self.confidences), np.array(self.rights)
        places = np.digitize(confidences, BIN_EDGES)
        masks = (places == place for place in np.unique(places))
        return [(mask.sum(), confidences[mask].mean(), rights[mask].mean()) for mask in masks]

    def calibration_error(self) -> float:
        return float(sum(n * abs(said - seen) for n, said, seen in self.bins()) / len(self.rights))


def tally(pairs: Iterable[tuple[corefx.Document, corefx.Resolution]]) -> Tally:
    total = Tally()
    for gold, result in pairs:
        # LitBank has no syntax, and marks only six types: its other pronouns cannot be judged.
        is_complete = gold.has_syntax
        key = gold if is_complete else result.document.replace(mentions=gold.mentions)
        nouns = nouns_of_pronouns(key)
        total.n_pronouns += len(nouns)
        token_at = {mention.start_char: mention.start_token for mention in result.mentions}
        for edit in result.rewrite(threshold=0).edits:
            token = token_at[edit.start_char]
            if is_complete or token in nouns:
                words = set(words_of(edit.replacement))
                total.confidences.append(edit.confidence)
                total.rights.append(bool(words & nouns.get(token, set())))
    return total


def tally_annotations(
    pairs: Iterable[tuple[corefx.Document, corefx.Resolution]], pronouns: set[str]
) -> Tally:
    """For the names that `style="annotate"` puts after these pronouns. Beside the entity's nouns,
    the label of whoever says its "I" is right."""
    total = Tally()
    for gold, result in pairs:
        nouns = nouns_of_pronouns(gold, pronouns)
        total.n_pronouns += len(nouns)
        token_at = {mention.start_char: mention.start_token for mention in result.mentions}
        for edit in result.rewrite(threshold=0, style="annotate").edits:
            if words_of(edit.original)[0] in pronouns:
                name = words_of(edit.replacement.removeprefix(edit.original))
                total.confidences.append(edit.confidence)
                right = nouns.get(token_at[edit.start_char], frozenset())
                total.rights.append(not right.isdisjoint(name))
    return total


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def nouns_of_pronouns(
    gold: corefx.Document, wanted: set[str] = THIRD_PERSON
) -> dict[int, frozenset[str]]:
    """For the token of each wanted pronoun, the words that head its entity's nouns."""
    words, tags = [word.lower() for word in gold.strings(gold.form)], gold.strings(gold.upos)
    speakers = gold.strings(gold.speaker)
    heads, found = gold.syntactic_heads(), {}
    for cluster in gold.mentions.clusters():
        tokens = heads[cluster].tolist()
        nouns = " ".join(words[token] for token in tokens if tags[token] in ("NOUN", "PROPN"))
        if wanted is not THIRD_PERSON:
            labels = {speakers[token] for token in tokens if words[token] in FIRST_PERSON}
            nouns = " ".join([nouns, *labels])
        pronouns = (token for token in tokens if words[token] in wanted)
        found |= dict.fromkeys(pronouns, frozenset(words_of(nouns)))
    return found


def resolved(
    pipeline: corefx.Pipeline, name: str
) -> list[tuple[corefx.Document, corefx.Resolution]]:
    key = list(corefx.read(data_folder() / name))
    return list(zip(key, pipeline.pipe(map(tokens_alone, key)), strict=True))


def plot(tallies: dict[str, Tally]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey", label="perfect calibration")
    for (name, each), marker in zip(tallies.items(), "os^D", strict=True):
        sizes, said, seen = np.array([row for row in each.bins() if row[0] >= MIN_EDITS_IN_BIN]).T
        errors = np.sqrt(seen * (1 - seen) / sizes)
        label = f"{name} ({len(each.rights):,} edits)"
        axes.errorbar(said, seen, errors, marker=marker, capsize=2, elinewidth=0.7, label=label)
    axes.axvline(DEFAULT_THRESHOLD, color="grey", linewidth=0.7)
    axes.set(xlabel="mean confidence", ylabel="share of edits that are right")
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(PICTURE, dpi=110)


def main() -> None:
    pipeline = corefx.load(*sys.argv[1:2])
    gum = resolved(pipeline, "gum/dev.conllu.gz")
    whole = tally(gum)
    print_row("GUM dev", ["% changed", "% right"])
    for threshold in THRESHOLDS:
        print_row(f"  threshold {threshold}", whole.at(threshold))
    tallies = {
        name: tally(pair for pair in gum if pair[0].meta["genre"] in genres)
        for name, genres in GROUPS.items()
    }
    tallies["LitBank"] = tally(resolved(pipeline, "litbank/dev.conll.gz"))
    print_row("At the default threshold", ["% changed", "% right", "calib. error"])
    for name, each in tallies.items():
        print_row(f"  {name}", [*each.at(DEFAULT_THRESHOLD), each.calibration_error()])
    print_row("Annotating GUM dev", ["% annotated", "% right"])
    for name, pronouns in PERSONS.items():
        print_row(f"  {name}", tally_annotations(gum, pronouns).at(DEFAULT_THRESHOLD))
    if len(sys.argv) == 1:
        plot(tallies)


if __name__ == "__main__":
    main()
