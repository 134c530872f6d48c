"""The front end on GUM dev: scores beside trivial baselines, and time per stage against spaCy.

python -m benchmarks.frontend [MODEL]      (the shipped model by default)
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

import numpy as np

import corefx
from benchmarks.harness import data_folder, race
from benchmarks.short_texts import failures
from corefx.document.document import EMPTY_NODE, NO_SPACE_AFTER, STARTS_PARAGRAPH, Document
from corefx.formats import read
from corefx.text.frontend import FrontEnd
from corefx.text.learning.frontend import without_syntax
from corefx.text.learning.treebank import without_empty_nodes
from corefx.text.tokenizer import tokenize

Spans = set[tuple[int, int]]


def spell_out(document: Document) -> tuple[str, Spans, Spans]:
    """A document's running text, and the character spans of its tokens and sentences."""
    text, tokens, sentences = "", set(), set()
    words, flags = document.strings(document.form), document.flags.tolist()
    for first, end in zip(document.sentence_starts, document.sentence_starts[1:], strict=False):
        text += "\n\n" if flags[first] & STARTS_PARAGRAPH else ""
        start = len(text)
        for token in range(first, end):
            if not flags[token] & EMPTY_NODE:
                tokens.add((len(text), len(text) + len(words[token])))
                text += words[token] + ("" if flags[token] & NO_SPACE_AFTER else " ")
        sentences.add((start, len(text.rstrip())))
    return text, tokens, sentences


def f1(pairs: Iterable[tuple[Spans, Spans]]) -> float:
    common, total = np.sum([(len(a & b), len(a) + len(b)) for a, b in pairs], axis=0)
    return float(200 * common / total)


def row(name: str, score: float, baseline: float, baseline_name: str) -> None:
    print(f"{name:42}{score:6.1f}{baseline:10.1f}  {baseline_name}")


def score_segments(dev: list[Document]) -> None:
    def matches(pattern: str, text: str) -> Spans:
        return {match.span() for match in re.finditer(pattern, text)}

    def sentence_spans(document: Document) -> Spans:
        starts, offsets = document.sentence_starts, np.asarray(document.offsets)
        return set(zip(offsets[starts[:-1], 0], offsets[starts[1:] - 1, 1], strict=True))

    texts, tokens, sentences = zip(*map(spell_out, dev), strict=True)
    ours = [tokenize(text) for text in texts]
    found = [set(map(tuple, np.asarray(document.offsets).tolist())) for document in ours]
    naive = [matches(r"\w+|\S", text) for text in texts]
    scores = (f1(zip(tokens, spans, strict=True)) for spans in (found, naive))
    row("tokens, F1", *scores, "words, and single other characters")
    found = [sentence_spans(document) for document in ours]
    naive = [matches(r"\S.*?(?:[.!?](?= |\n|$)|(?= ?\n| ?$))", text) for text in texts]
    scores = (f1(zip(sentences, spans, strict=True)) for spans in (found, naive))
    row("sentences, F1", *scores, "split after . ! ? and at paragraphs")


def score_syntax(front_end: FrontEnd, train: list[Document], dev: list[Document]) -> None:
    def column(documents: list[Document], name: str) -> np.ndarray:
        return np.array([s for d in documents for s in d.strings(getattr(d, name))], dtype=object)

    def usual(name: str) -> np.ndarray:
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        for word, value in zip(train_words, column(train, name), strict=True):
            seen[word][value] += 1
        fallback = Counter(column(train, name)).most_common(1)[0][0]
        guess = {word: counts.most_common(1)[0][0] for word, counts in seen.items()}
        return np.array([guess.get(w, w if name == "lemma" else fallback) for w in words], object)

    dev = [without_empty_nodes(document) for document in dev]
    ours = [front_end.annotate(without_syntax(document)) for document in dev]
    train_words, words = column(train, "form"), column(dev, "form")
    for name in ("upos", "xpos", "feats", "lemma"):
        gold = column(dev, name)
        scores = (100 * (gold == found).mean() for found in (column(ours, name), usual(name)))
        row(f"{name}, accuracy", *scores, "the word's commonest in GUM train")
    attached = np.concatenate([a.parent == b.parent for a, b in zip(dev, ours, strict=True)])
    to_next = np.concatenate([d.parent == np.arange(1, len(d) + 1) for d in dev])
    row("unlabelled attachment", 100 * attached.mean(), 100 * to_next.mean(), "the next word")
    gold = column(dev, "deprel")
    labelled = attached & (gold == column(ours, "deprel"))
    naive = to_next & (gold == usual("deprel"))
    row("labelled attachment", 100 * labelled.mean(), 100 * naive.mean(), "and its commonest label")


def mention_spans(document: Document) -> Spans:
    return set(zip(document.mentions.start.tolist(), document.mentions.end.tolist(), strict=True))


def nominal_subtrees(document: Document) -> Spans:
    """Each noun or pronoun with its descendants, less punctuation and its own function words."""
    upos, labels = document.strings(document.upos), document.strings(document.deprel)
    parent, edges = document.parent.tolist(), {}
    for token in (token for token, tag in enumerate(upos) if tag != "PUNCT"):
        below, head = -1, token
        while head >= 0:
            is_outside = below >= 0 and labels[below] in ("case", "cc", "cop", "mark", "nsubj")
            if upos[head] in ("NOUN", "PROPN", "PRON") and not is_outside:
                edges[head] = (edges.get(head, (token,))[0], token + 1)
            below, head = head, parent[head]
    return set(edges.values())


def score_mentions(front_end: FrontEnd, dev: list[Document]) -> None:
    gold = [mention_spans(document) for document in dev]
    parsed = [front_end.annotate(without_syntax(document)) for document in dev]
    finders: list[Callable[[Document], Spans]] = [
        lambda document: mention_spans(front_end.detect(document)),
        nominal_subtrees,
    ]
    for name, documents in ("gold syntax", dev), ("tokens alone", parsed):
        scores = (f1(zip(gold, map(find, documents), strict=True)) for find in finders)
        row(f"mentions from {name}, exact F1", *scores, "subtrees of nouns and pronouns")
    is_it = np.concatenate([np.char.lower(d.strings(d.form)) == "it" for d in dev])
    wanted, found = (
        np.concatenate([d.deprel == d.lexicon.find("expl") for d in documents]) & is_it
        for documents in (dev, parsed)
    )
    scores = (200 * (wanted & each).sum() / (wanted.sum() + each.sum()) for each in (found, is_it))
    row('whether "it" is an expletive, F1', *scores, "it always is")


def score_short_texts(front_end: FrontEnd) -> None:
    print(f"\n{'plain sentences':42}{'right':>6}{'of':>10}")
    for kind, wrong, total in failures(lambda t: front_end.detect(front_end.annotate(tokenize(t)))):
        print(f"{kind:42}{total - len(wrong):6}{total:10}")


def time_stages(front_end: FrontEnd, dev: list[Document]) -> None:
    import spacy

    texts = [spell_out(document)[0] for document in dev]
    tokenized = [tokenize(text) for text in texts]
    parsed = [front_end.annotate(document) for document in tokenized]
    peer = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer", "attribute_ruler"])
    seconds = race(
        {
            "tokenize": lambda: [tokenize(text) for text in texts],
            "tag and parse": lambda: [front_end.annotate(document) for document in tokenized],
            "detect mentions": lambda: [front_end.detect(document) for document in parsed],
            "text to mentions": lambda: [
                front_end.detect(front_end.annotate(tokenize(text))) for text in texts
            ],
            "spaCy": lambda: list(peer.pipe(texts)),
        }
    )
    n_tokens = sum(map(len, tokenized))
    print(f"\n{'stage':20}{'tokens a second':>18}{'times spaCy':>14}")
    for name, taken in seconds.items():
        print(f"{name:20}{n_tokens / taken:18,.0f}{seconds['spaCy'] / taken:14.1f}")


def main() -> None:
    front_end = corefx.load(*sys.argv[1:2])._front_end
    train, dev = (list(read(data_folder() / f"gum/{part}.conllu.gz")) for part in ("train", "dev"))
    print(f"{'GUM dev':42}{'corefx':>6}{'baseline':>10}")
    score_segments(dev)
    score_syntax(front_end, train, dev)
    score_mentions(front_end, dev)
    score_short_texts(front_end)
    time_stages(front_end, dev)


if __name__ == "__main__":
    main()
