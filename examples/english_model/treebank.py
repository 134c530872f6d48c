"""Generate a treebank of plain English sentences, of kinds that real treebanks have few of.

python -m examples.english_model.treebank TREEBANK... OUTPUT

They are short, often in the present tense, and full of names, coordinations and dummy "it". Their
content words are drawn at random from the given treebanks, so they are grammatical nonsense.
"""

from __future__ import annotations

import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import corefx
from examples.english_model.grammar import RULES

N_DOCUMENTS = 180
SENTENCES_PER_DOCUMENT = 40
MIN_DOCUMENTS = 2
OPTIONAL_SHARE = 0.35
# The parts of invented names, which end as the names of many languages do, and as English words do.
ONSETS = (*"bdfghjklmnpqrstvwxyz", "ch", "dh", "kh", "kw", "mb", "ng", "ny", "sh", "th", "ts", "zh")
VOWELS = (*"aaaeeiioouuy", "ai", "ao", "ei", "ia", "iu", "ou")
CODAS = (*[""] * 12, *"nnmlrssktdhzv", "ng", "ng", "sh", "ly", "er", "ed", "ing", "al")
PREPOSITIONS = ("in", "on", "at", "to", "for", "with", "from", "about", "into", "over")
ITEM = re.compile(r"(\?(?=[a-z]))?(?:([a-z:]+):)?(\(|[^\s()]+)|\)")


class Word(NamedTuple):
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str


@dataclass(eq=False)
class Node:
    word: Word
    label: str
    before: list[Node] = field(default_factory=list)
    after: list[Node] = field(default_factory=list)

    def in_order(self, parent: Node | None = None) -> Iterator[tuple[Node, Node | None]]:
        for child in self.before:
            yield from child.in_order(self)
        yield self, parent
        for child in self.after:
            yield from child.in_order(self)


class Item(NamedTuple):
    is_optional: bool
    label: str | None
    content: str | list[Item]


@cache
def parse_rule(text: str) -> list[Item]:
    phrases: list[list[Item]] = [[]]
    for optional, label, content in (match.groups() for match in ITEM.finditer(text)):
        if content is None:
            phrases.pop()
        elif content == "(":
            phrases.append([])
            phrases[-2].append(Item(bool(optional), label, phrases[-1]))
        else:
            phrases[-1].append(Item(bool(optional), label, content))
    return phrases[0]


def with_s(lemma: str) -> str:
    """A regular plural, or third person singular."""
    if re.search("[^aeiou]y$", lemma):
        return lemma[:-1] + "ies"
    return lemma + ("es" if re.search("(s|x|z|ch|sh|^[dg]o)$", lemma) else "s")


class Usage:
    """The words of treebanks, and how they are used."""

    def __init__(self, documents: Iterable[corefx.Document]) -> None:
        self.analyses: dict[tuple[str, str], Counter[Word]] = defaultdict(Counter)
        self.inflections: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self.dependents: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self.prepositions: dict[str, list[str]] = defaultdict(list)
        self.uses: Counter[tuple[str, str]] = Counter()
        self.n_documents: Counter[tuple[str, str]] = Counter()
        self.tags: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        for document in documents:
            self._read(document)

    def _read(self, document: corefx.Document) -> None:
        words = list(map(Word, *(document.strings(getattr(document, c)) for c in Word._fields)))
        labels, parents = document.strings(document.deprel), document.parent.tolist()
        self.n_documents.update({(word.lemma, word.upos) for word in words})
        for word, label, parent in zip(words, labels, parents, strict=True):
            if parent >= 0:
                self.dependents[words[parent].lemma, words[parent].upos][label] += 1
            if label == "case" and labels[parent] == "obl":
                self.prepositions[words[parents[parent]].lemma].append(word.form.lower())
            if "Typo" in word.feats or "Abbr" in word.feats:
                continue
            if word.form != word.lemma:
                word = word._replace(form=word.form.lower())
            for key in ("", label, word.xpos):
                self.analyses[word.form, key][word] += 1
            self.inflections[word.lemma, word.xpos][word.form] += 1
            self.tags[word.xpos][word.upos, word.feats] += 1
            self.uses[word.lemma, word.upos] += 1

    def look_up(self, item: str, label: str) -> Word:
        form, _, tag = item.partition("/")
        for key in [tag] if tag else [label, ""]:
            if found := self.analyses.get((form, key)):
                return found.most_common(1)[0][0]
        if not tag:
            raise SystemExit(f"the treebanks lack the word {form!r}: give its tag in the grammar")
        return self.make(form, re.sub("(ing|ed|s)$", "", form) if tag[0] == "V" else form, tag)

    def make(self, form: str, lemma: str, tag: str) -> Word:
        """A word with the usual features of its tag."""
        usual = (each for each, _ in self.tags[tag].most_common() if each[0] != "AUX")
        upos, feats = next(usual)
        return Word(form, lemma, upos, tag, feats)

    def lemmas(self, upos: str) -> list[str]:
        return sorted(
            lemma
            for (lemma, tag), count in self.n_documents.items()
            if tag == upos and count >= MIN_DOCUMENTS and re.fullmatch("[a-z]{3,}", lemma)
            if self.uses[lemma, upos]
        )

    def count(self, form: str) -> int:
        return self.analyses.get((form, ""), Counter()).total()

    def share(self, lemma: str, upos: str, *labels: str) -> float:
        """How often a word has dependents with these labels."""
        counts = self.dependents[lemma, upos]
        return sum(counts[label] for label in labels) / self.uses[lemma, upos]

    def inflect(self, lemmas: Iterable[str], tag: str) -> list[Word]:
        """The words with a tag, for those lemmas whose form is attested or regular."""
        words = []
        for lemma in lemmas:
            if forms := self.inflections.get((lemma, tag)):
                words.append(self.make(forms.most_common(1)[0][0], lemma, tag))
            elif tag in ("VB", "VBP", "VBZ", "NNS"):
                words.append(self.make(with_s(lemma) if tag[-1] in "ZS" else lemma, lemma, tag))
        return words


def word_kinds(usage: Usage) -> dict[str, list[Word]]:
    """The words that each @KIND of the grammar stands for."""
    nouns, verbs, adjectives = map(usage.lemmas, ("NOUN", "VERB", "ADJ"))
    counted = [lemma for lemma in nouns if usage.share(lemma, "NOUN", "det", "nmod:poss") > 0.3]
    kinds = {
        "NN": usage.inflect(counted, "NN"),
        "NNS": usage.inflect(counted, "NNS"),
        "MASS": usage.inflect(sorted(set(nouns) - set(counted)), "NN"),
        "JJ": usage.inflect(adjectives, "JJ"),
    }
    # A verb that is also a noun is the hard case, so it is drawn more often.
    verbs += sorted(set(verbs) & set(nouns)) * 2
    transitive = [lemma for lemma in verbs if usage.share(lemma, "VERB", "obj", "nsubj:pass") > 0.3]
    intransitive = [
        lemma
        for lemma in verbs
        if usage.share(lemma, "VERB", "obj", "nsubj:pass", "xcomp", "ccomp") < 0.4
    ]
    for tag in ("VB", "VBP", "VBZ", "VBD", "VBN", "VBG"):
        kinds[f"{tag}_T"] = usage.inflect(transitive, tag)
        kinds[f"{tag}_I"] = usage.inflect(intransitive, tag)
    # Not "it seems that", whose "it" is a dummy.
    reporting = [
        lemma
        for lemma in verbs
        if usage.share(lemma, "VERB", "ccomp") > 0.15 > usage.share(lemma, "VERB", "expl") * 5
    ]
    for tag in ("VBZ", "VBD"):
        kinds[f"{tag}_THAT"] = usage.inflect(reporting, tag)
    lines = Path(__file__).with_name("given_names.txt").read_text("utf-8").splitlines()
    given = [name for line in lines if not line.startswith("#") for name in line.split()]
    words = {*nouns, *verbs, *adjectives, *usage.lemmas("AUX")} - set(usage.lemmas("ADV"))
    word_names = [name for name in given if name.lower() in words]
    given = [name for name in given if not usage.count(name.lower())]
    # The commoner the word, the more examples it takes to outweigh its usual tag.
    word_names = [
        name for name in word_names for _ in range(10 + min(usage.count(name.lower()) // 2, 300))
    ]
    # Almost any short word can be a name, and the tagger should know that from where it stands.
    word_names += [lemma.title() for lemma in nouns + verbs if len(lemma) <= 6]
    for kind, names in ("GIVEN", given), ("WORD_NAME", word_names):
        kinds[kind] = [usage.make(name, name, "NNP") for name in names]
    return kinds


class Generator:
    def __init__(self, usage: Usage, seed: int = 0) -> None:
        self._usage, self._kinds, self._random = usage, word_kinds(usage), random.Random(seed)
        self._verb = ""

    def sentence(self) -> str:
        """The lines of a sentence in CoNLL-U."""
        nodes = list(self._expand("$TEXT", "root").in_order())
        number = {node: index for index, (node, _) in enumerate(nodes, 1)}
        first = next((node for node, _ in nodes if node.word.upos != "PUNCT"), None)
        lines = []
        for (node, parent), following in zip(nodes, [*nodes[1:], nodes[0]], strict=True):
            form, lemma, upos, xpos, feats = node.word
            if form == "a" and following[0].word.form[0] in "aeiou":
                form = "an"
            if node is first:
                form = form[0].upper() + form[1:]
            row = number[node], form, lemma, upos, xpos, feats or "_", number.get(parent, 0)
            lines.append("\t".join(map(str, (*row, node.label, "_", "_"))) + "\n")
        return "".join(lines) + "\n"

    def _expand(self, content: str | list[Item], label: str) -> Node:
        choice = self._random.choice
        if isinstance(content, list):
            return self._phrase(content, label)
        if content[0] == "$":
            return self._phrase(parse_rule(choice(RULES[content[1:]])), label)
        if content[0] == "@":
            return Node(self._draw(content[1:]), label)
        return Node(self._usage.look_up(choice(re.split(r"(?<=.)\|", content)), label), label)

    def _phrase(self, items: list[Item], label: str) -> Node:
        kept = [
            item for item in items if not item.is_optional or self._random.random() < OPTIONAL_SHARE
        ]
        (place,) = (index for index, item in enumerate(kept) if item.label is None)
        nodes = [self._expand(item.content, item.label or label) for item in kept]
        head = nodes[place]
        head.before[:0] = nodes[:place]
        head.after += nodes[place + 1 :]
        return head

    def _draw(self, kind: str) -> Word:
        choice = self._random.choice
        if kind == "INVENTED":
            syllables = [choice(ONSETS) + choice(VOWELS) for _ in range(choice([1, 2, 2, 2, 3, 3]))]
            name = (choice(["", "", "", *"aeiou"]) + "".join(syllables) + choice(CODAS)).title()
            is_word = self._usage.count(name.lower())
            return self._draw(kind) if is_word else self._usage.make(name, name, "NNP")
        if kind == "PREPOSITION":
            usual = [each for each in self._usage.prepositions[self._verb] if each in PREPOSITIONS]
            return self._usage.look_up(f"{choice(usual or PREPOSITIONS)}/IN", "case")
        word = choice(self._kinds[kind])
        self._verb = word.lemma
        return word


def main(*paths: str) -> None:
    *treebanks, output = paths
    generator = Generator(Usage(each for path in treebanks for each in corefx.read(path)))
    with Path(output).open("w", encoding="utf-8") as file:
        for number in range(N_DOCUMENTS):
            file.write(f"# newdoc id = plain-{number}\n")
            file.writelines(generator.sentence() for _ in range(SENTENCES_PER_DOCUMENT))


if __name__ == "__main__":
    main(*sys.argv[1:])
