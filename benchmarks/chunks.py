"""How many of a chunk's named entities it names, and how many of the added names are wrong.

python -m benchmarks.chunks [folds | MODEL]

The input is GUM's raw text, and the judge is its gold entities. "folds" is for tuning: it trains on
each half of the training split and measures on the other.

An entity is named in the document if a proper noun heads one of its mentions, and named in a chunk
if such a mention lies there or a right name was added. It is named in full if that name has all the
proper nouns of its first one. An added name is right if it is part of a gold mention of the entity
that it was added to, and has that mention's head or a word of the head's own name.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import corefx
from benchmarks.harness import data_folder
from benchmarks.texts import raw_texts, token_offsets
from corefx.results.chunking import Chunk
from corefx.results.rewriting import Edit
from corefx.results.thresholds import CHUNK_THRESHOLD

SIZES = 1000, 500
NAME_RELATIONS = "compound", "amod", "appos", "dep"
KINDS = "pronoun", "I or you", "short name", "description"
PARTY = re.compile(r"(?i)(i|me|my|mine|you|yours?)\b")
OWNER = re.compile(r"(?<=\w)['’]s? ")
# What an edit adds beside a name.
GRAMMAR = {"the", "s", "is", "are", "has", "have", "had", "will", "would"}


def words_of(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower())) - GRAMMAR


class GoldMention(NamedTuple):
    entity: int
    start: int
    head: int
    """Both are characters."""
    tag: str
    words: set[str]
    core: set[str]
    """The head, with the other proper nouns of its name."""


class Gold:
    def __init__(self, document: corefx.Document, text: str) -> None:
        starts, ends = token_offsets(document, text)
        forms, tags = document.strings(document.form), document.strings(document.upos)
        name_parts = defaultdict(list)
        for token, relation in enumerate(document.strings(document.deprel)):
            if relation == "flat" or (relation in NAME_RELATIONS and tags[token] == "PROPN"):
                name_parts[document.parent[token]].append(token)
        spans = document.mentions
        self.mentions, self.of_entity, self.first_name = [], defaultdict(list), {}
        for entity, start, end, head in zip(
            spans.entity.tolist(), spans.start, spans.end, document.syntactic_heads(), strict=True
        ):
            words = words_of(text[starts[start] : ends[end - 1]])
            tokens = [head]
            for token in tokens:
                tokens += (part for part in name_parts[token] if start <= part < end)
            core = words_of(" ".join(forms[token] for token in tokens))
            # In "the poet Tom Ray", the name is what counts.
            apposed = (at for at in tokens if at > head and tags[at] == "PROPN" != tags[head])
            head = next(apposed, head)
            mention = GoldMention(entity, starts[start], starts[head], tags[head], words, core)
            self.mentions.append(mention)
            self.of_entity[entity].append(mention)
            if mention.tag == "PROPN":
                self.first_name.setdefault(entity, core)

    def headed_in(self, start: int, end: int) -> list[GoldMention]:
        return [mention for mention in self.mentions if start <= mention.head < end]

    def is_called(self, entity: int, name: str) -> bool:
        """In "Ada's keys" for "her keys", the owner must be right too."""
        words = words_of(name)
        *owner, owned = OWNER.split(name, maxsplit=1)
        for mention in self.of_entity[entity]:
            if mention.tag == "PRON":
                continue
            if words <= mention.words and words & mention.core:
                return True
            if owner and words_of(owned) <= mention.words and words_of(owned) & mention.core:
                first = self.headed_in(mention.start, mention.start + 1)
                if any(self.is_called(each.entity, owner[0]) for each in first):
                    return True
        return False


class Verdict(NamedTuple):
    edit: Edit
    kind: str
    name: str
    entity: int | None
    """The gold entity that it rightly names."""


def judge(gold: Gold, edit: Edit) -> Verdict:
    name = edit.replacement.removeprefix(edit.original + " [").removesuffix("]")
    here = gold.headed_in(edit.start_char, edit.end_char)
    tags = {mention.tag for mention in here}
    if PARTY.match(edit.original):
        kind = "I or you"
    elif re.fullmatch(r"(?i)(s?he|him|his|hers?|its?|they|them|theirs?)(['’]\w+)?", edit.original):
        kind = "pronoun"
    else:
        kind = "description" if "NOUN" in tags and "PROPN" not in tags else "short name"
    right = (mention.entity for mention in here if gold.is_called(mention.entity, name))
    return Verdict(edit, kind, name, next(right, None))


def count(gold: Gold, chunk: Chunk) -> Counter[str]:
    tally, before = Counter[str](), defaultdict(list)
    for mention in gold.headed_in(chunk.start_char, chunk.end_char):
        if mention.entity in gold.first_name:
            before[mention.entity] += [mention.core] * (mention.tag == "PROPN")
    after = {entity: list(names) for entity, names in before.items()}
    for verdict in (judge(gold, edit) for edit in chunk.edits):
        for kind in verdict.kind, "all":
            tally[f"added {kind}"] += 1
            tally[f"wrong {kind}"] += verdict.entity is None
        words = words_of(verdict.name)
        mentions = gold.of_entity[verdict.entity] if verdict.entity in after else []
        if any(each.tag == "PROPN" and words & each.core for each in mentions):
            after[verdict.entity].append(words)
    tally["entities"] = len(before)
    for when, found in ("before", before), ("after", after):
        for entity, names in found.items():
            tally[f"named {when}"] += bool(names)
            tally[f"full {when}"] += any(gold.first_name[entity] <= name for name in names)
    return tally


def with_cluster_names(result: corefx.Resolution, size: int) -> Iterator[Chunk]:
    """The baseline: a cluster's name in place of its first mention in a chunk, after its own."""
    for chunk in result.chunks(size):
        edits = []
        for cluster in result.clusters:
            here = (
                each for each in cluster if chunk.start_char <= each.start_char < chunk.end_char
            )
            first, name = next(here, cluster[0]), cluster.name
            is_proper = name.removeprefix("the ")[:1].isupper() and not PARTY.match(name)
            if first != cluster[0] and is_proper and not words_of(name) <= words_of(first.text):
                edits.append(Edit(first.start_char, first.end_char, first.text, name, 1.0))
        yield chunk._replace(edits=edits)


def linked_share(gold: Gold, result: corefx.Resolution, size: int) -> tuple[int, int]:
    """The most that any naming can do: of the entities that a chunk leaves unnamed, how many share
    a cluster with one of their names; and how many there are."""
    parsed = result._table.names.parsed
    heads = (parsed.char_span(head, head + 1)[0] for head in parsed.heads)
    cluster_at = dict(zip(heads, parsed.entities, strict=True))

    def clusters(mentions: Iterable[GoldMention]) -> set[int]:
        return {cluster_at[each.head] for each in mentions if each.head in cluster_at}

    linked = []
    for chunk in result.chunks(size):
        here = gold.headed_in(chunk.start_char, chunk.end_char)
        named = {each.entity for each in here if each.tag == "PROPN"}
        for entity in {each.entity for each in here} & gold.first_name.keys() - named:
            names = clusters(each for each in gold.of_entity[entity] if each.tag == "PROPN")
            linked.append(bool(names & clusters(each for each in here if each.entity == entity)))
    return sum(linked), len(linked)


Pairs = list[tuple[Gold, corefx.Resolution]]


def resolved(choice: str | None) -> Pairs:
    name = "gum/train.conllu.gz" if choice == "folds" else "gum/dev.conllu.gz"
    documents, texts = list(corefx.read(data_folder() / name)), raw_texts(name)
    golds = list(map(Gold, documents, texts))
    if choice != "folds":
        return list(zip(golds, corefx.load(choice).pipe(texts), strict=True))
    pairs: Pairs = []
    for half in 0, 1:
        results = corefx.train(documents[1 - half :: 2]).pipe(texts[half::2])
        pairs += zip(golds[half::2], results, strict=True)
    return pairs


def report(label: str, pairs: Pairs, cut: Callable, by_kind: bool = False) -> None:
    total = sum((count(gold, each) for gold, result in pairs for each in cut(result)), Counter())
    cells = []
    for measure in "named", "full":
        before, after = (
            total[f"{measure} {when}"] / total["entities"] for when in ("before", "after")
        )
        cells.append(
            f"{measure} {before:.1%} to {after:.1%} ({(after - before) / (1 - before):.0%})"
        )
    wrong = [
        f"{kind} {total[f'wrong {kind}']} of {added} ({total[f'wrong {kind}'] / added:.1%})"
        for kind in ("all", *KINDS * by_kind)
        if (added := total[f"added {kind}"])
    ]
    print(f"{label:<28}", *cells, "wrong: " + "\n    ".join(wrong), sep="  ")


def main(pairs: Pairs) -> None:
    for size in SIZES:
        print(f"Size {size}; in brackets, the share of the rest that gained a name")
        report("default", pairs, lambda result, size=size: result.chunks(size), by_kind=True)
        for threshold in sorted({0.5, 0.67, 0.8, 0.9, 0.97} - {CHUNK_THRESHOLD}):
            options = {"size": size, "threshold": threshold}
            report(f"threshold {threshold}", pairs, lambda result, o=options: result.chunks(**o))
        report("baseline: cluster names", pairs, lambda each, s=size: with_cluster_names(each, s))
        linked, unnamed = map(sum, zip(*(linked_share(*pair, size) for pair in pairs), strict=True))
        print(f"linked to a name at all: {linked} of {unnamed} unnamed ({linked / unnamed:.0%})")


if __name__ == "__main__":
    main(resolved(sys.argv[1] if len(sys.argv) > 1 else None))
