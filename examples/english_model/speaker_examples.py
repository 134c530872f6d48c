"""Raw texts with labelled speakers, for `speakers.py`, and altered copies of them."""

from __future__ import annotations

import gzip
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

import corefx
from benchmarks.texts import character_clusters, raw_texts

Labelled = tuple[int, int, int]
"""A half-open range of characters, and an entity."""

# LitBank has the openings of these books, by Project Gutenberg number. They are left out because
# the Project Dialogism Novel Corpus, which measures the model, has them too.
MEASURED_BOOKS = {11, 45, 105, 158, 160, 174, 541, 730, 1245, 1342, 1695, 2641, 2891, 5230}

_GENDERS = dict.fromkeys(["he", "him", "his"], "he") | dict.fromkeys(["she", "her"], "she")
_PRONOUN = re.compile(r"i|me|my|you|your|s?he|him|his|hers?|they|them|\w+self", re.IGNORECASE)
_NAMES = {
    "he": ["Arthur", "David", "Edward", "George", "Hugh", "Peter", "Robert", "Simon", "Walter"],
    "she": ["Agnes", "Clara", "Edith", "Julia", "Laura", "Martha", "Nora", "Sarah", "Susan"],
}
_CLINGS_LEFT = re.compile(r"[.,;:!?)”’]+|n['’]t|['’](?:s|d|m|ll|re|ve)", re.IGNORECASE)
_MARKS = {'"', "'", "“", "”", "‘", "’", "`", "``", "''"}


class Example(NamedTuple):
    source: str
    """The book or article. Copies of one text share it."""
    text: str
    mentions: list[Labelled]
    quotes: list[Labelled]
    is_report: bool = False
    """Whether its speakers address nobody in the text, as in the news."""

    def edited(self, edits: list[tuple[int, int, str]]) -> Example:
        """With these ranges, which are in order and apart, replaced. Deleted labels are dropped."""
        ends = [end for _, end, _ in edits]
        shifts = [0, *accumulate(len(new) - end + start for start, end, new in edits)]
        pieces = [self.text[a:b] + new for a, (b, _, new) in zip([0, *ends], edits, strict=False)]
        text = "".join(pieces) + self.text[ends[-1] if ends else 0 :]

        def moved(labels: list[Labelled]) -> list[Labelled]:
            return [
                (start + shifts[first], end + shifts[bisect_right(ends, end)], entity)
                for start, end, entity in labels
                if (first := bisect_right(ends, start)) == len(edits)
                or start < edits[first][0]
                or (start, end) == edits[first][:2]
            ]

        return self._replace(text=text, mentions=moved(self.mentions), quotes=moved(self.quotes))

    def without_paragraphs(self) -> Example:
        return self._replace(text=self.text.replace("\n", " "))


def litbank(folder: Path, split: str, random: Random) -> Iterator[Example]:
    """LitBank's excerpts that have quotations. Each call draws their paragraphs anew."""
    quotes = _table(folder / f"litbank/{split}.quotes.tsv.gz")
    notes = _table(folder / f"litbank/{split}.ann.tsv.gz")
    for document in corefx.read(folder / f"litbank/{split}.conll.gz"):
        name = re.match(r"\w+?_brat", document.name)[0]
        if quotes[name] and int(name.split("_")[0]) not in MEASURED_BOOKS:
            starts = document.sentence_starts.tolist()
            numbers: defaultdict[str, int] = defaultdict()
            numbers.default_factory = numbers.__len__
            mentions = _token_spans(notes[name], "MENTION", "COREF", starts, numbers)
            said = _token_spans(quotes[name], "QUOTE", "ATTRIB", starts, numbers)
            words = document.strings(document.form)
            breaks = _draw_paragraphs(words, starts, mentions, said, random)
            yield _as_text(name, words, breaks, mentions, said)


def _table(path: Path) -> dict[str, list[list[str]]]:
    rows = defaultdict(list)
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for row in (line.rstrip("\n").split("\t") for line in lines):
            if row[0] == "#doc":
                name = row[1]
            else:
                rows[name].append(row)
    return rows


def _token_spans(
    rows: list[list[str]], kind: str, link: str, starts: list[int], numbers: dict[str, int]
) -> list[Labelled]:
    entity_of = {row[1]: numbers[row[2]] for row in rows if row[0] == link}
    return sorted(
        (starts[int(a)] + int(b), starts[int(c)] + int(d) + 1, entity_of[name])
        for _, name, a, b, c, d in (row[:6] for row in rows if row[0] == kind)
        if name in entity_of
    )


def _draw_paragraphs(
    words: list[str],
    starts: list[int],
    mentions: list[Labelled],
    quotes: list[Labelled],
    random: Random,
) -> set[int]:
    """The tokens that start a paragraph, which LitBank does not record.

    They follow the printers' convention: a new speaker starts one, and so does a sentence about
    someone else, as a rule. Where usage varies, the choice is random.
    """
    speaker_at = {token: who for start, end, who in quotes for token in range(start, end)}
    opens = {start for start, _, _ in quotes}
    entity_at = {start: who for start, _, who in reversed(mentions)}
    sentences = [range(start, end) for start, end in pairwise(starts)]
    speakers = [
        next((speaker_at[at] for at in each if at in speaker_at), None) for each in sentences
    ]
    breaks, owner, subject, silent = set(), None, None, 0
    for index, (sentence, speaker) in enumerate(zip(sentences, speakers, strict=True)):
        first = sentence[0]
        about = next((entity_at[at] for at in sentence[:8] if at in entity_at), None)
        if first in speaker_at and first not in opens:
            chance = float(words[first] in ('"', "“") and words[first - 1] in ".!?")
        elif words[first].islower() or "said" in words[first : first + 2]:
            chance = 0.0
        elif speaker is not None and owner not in (None, speaker):
            chance = 1.0
        elif speaker is not None and speaker == owner:
            chance = (0.0, 0.05, 0.2, 0.6)[min(silent, 3)]
        elif speaker is not None:
            chance = 0.5 if speaker == subject else 0.95
        elif owner is not None:
            resumes = speakers[index + 1 : index + 2] == [owner]
            chance = (0.1 if resumes else 0.4) if about in (owner, None) else 0.85
        else:
            chance = 0.25
        if random.random() < chance:
            breaks.add(first)
            owner = None
        owner = owner if speaker is None else speaker
        silent = silent + 1 if speaker is None else 0
        subject = about
    return breaks


def _as_text(
    name: str, words: list[str], breaks: set[int], mentions: list[Labelled], quotes: list[Labelled]
) -> Example:
    opens = {start for start, _, _ in quotes} | breaks
    closes = {end - 1 for _, end, _ in quotes}
    text, offsets, clings = "", [], True
    for at, word in enumerate(words):
        is_mark = word in _MARKS
        is_closing = is_mark and at not in opens and (at in closes or words[at - 1] in ".,!?;")
        if at in breaks and at:
            text += "\n\n"
        elif not (clings or is_closing or (at not in opens and _CLINGS_LEFT.fullmatch(word))):
            text += " "
        offsets.append((len(text), len(text) + len(word)))
        text += word
        clings = word == "(" or (is_mark and not is_closing and (at in opens or word in "“‘"))
    in_characters = (
        [(offsets[start][0], offsets[end - 1][1], who) for start, end, who in labels]
        for labels in (mentions, quotes)
    )
    return Example(name, text, *in_characters)


def gum(folder: Path, pipeline: corefx.Pipeline) -> Iterator[Example]:
    """GUM's written texts. A speaker is the entity of the quotation's "I", or of its tag."""
    name = "gum/train.conllu.gz"
    for document, text in zip(corefx.read(folder / name), raw_texts(name), strict=True):
        if len(re.findall('[,.?!]["”’]', text)) < 3:
            continue
        clusters = character_clusters(document, text)
        mentions = sorted((*span, who) for who, spans in enumerate(clusters) for span in spans)
        ending_at = {end: who for _, end, who in sorted(mentions, key=lambda m: m[0] - m[1])}
        word_starts = [found.start() for found in _word_places(document, text)]
        result, found, votes = pipeline.resolve(text), [], defaultdict(Counter)
        tags = {tag.quote: ending_at.get(tag.end) for tag in tags_of(result)}
        for quote in result.quotes:
            span = quote.start_char, quote.end_char
            selves = (w for a, b, w in mentions if span[0] < a < span[1] and text[a:b] == "I")
            who = next(selves, tags.get(span))
            label = int(document.speaker[bisect_right(word_starts, sum(span) // 2) - 1])
            found.append((span, who, label))
            if who is not None and label:
                votes[label][who] += 1
        # In fiction, GUM names the speaker of each sentence.
        quotes = [
            (*span, votes[label].most_common(1)[0][0] if who is None else who)
            for span, who, label in found
            if who is not None or votes[label]
        ]
        yield Example(document.name, text, mentions, quotes, "_news_" in document.name)


def _word_places(document: corefx.Document, text: str) -> Iterator[re.Match[str]]:
    position = 0
    for word in document.strings(document.form):
        found = re.compile(rf"\s*(?:{re.escape(word)})?").match(text, position)
        position = found.end()
        yield found


class Tag(NamedTuple):
    """A bare one, such as "said Ada", after a quotation. All are ranges of characters."""

    quote: tuple[int, int]
    start: int
    """Of the speaker's mention."""
    end: int
    clause_end: int
    is_name: bool


_CLAUSE = re.compile(r"(?:[^.!?\"“‘\n]|(?<=\bMr)\.|(?<=\bMrs)\.|(?<=\bDr)\.){3,120}[.!?]?")


def tags_of(result: corefx.Resolution) -> Iterator[Tag]:
    text, document = result.text, result.document
    tags = document.strings(document.upos)
    for quote in result.quotes:
        clause = _CLAUSE.match(text, quote.end_char)
        if not (clause and quote.speaker and quote.text[-2] in ",?!" and quote.text[-1] in _MARKS):
            continue
        for mention in quote.speaker:
            before = text[quote.end_char : mention.start_char].split()
            is_first = not before or (len(before) == 1 and before[0].islower())
            if quote.end_char < mention.start_char < mention.end_char <= clause.end() and is_first:
                span = quote.start_char, quote.end_char
                is_name = tags[document.mentions.head[mention._index]] == "PROPN"
                yield Tag(span, mention.start_char, mention.end_char, clause.end(), is_name)
                break


def with_tags_hidden(
    example: Example, tags: list[Tag], random: Random, dropped: float, reduced: float
) -> Example:
    """A share of the tags is dropped, and a share of the names in them is reduced to a pronoun."""
    text, edits = example.text, []
    pronouns = _pronouns(example)
    entity_of = {(start, end): who for start, end, who in example.mentions}
    for tag in tags:
        draw, closed = random.random(), tag.quote[1]
        pronoun = pronouns.get(entity_of.get((tag.start, tag.end)))
        if draw < dropped:
            resumes = re.compile(r"\s*?[ ]?[\"“‘]").match(text, tag.clause_end)
            if resumes and "\n" not in resumes[0]:
                edits.append((closed - 1, resumes.end(), " "))
            else:
                if text[closed - 2] == ",":
                    edits.append((closed - 2, closed - 1, "."))
                edits.append((closed, tag.clause_end, ""))
        elif draw < dropped + reduced and tag.is_name and pronoun:
            edits.append((tag.start, tag.end, pronoun))
    return example.edited(edits)


def with_speakers_named(example: Example, random: Random) -> Example:
    """Each speaker has one plain name, in place of their names and the narration's descriptions.

    The opening of a book describes people whom its other pages name. The resolver also links equal
    names well, so the labels of such a copy are less often at odds with its entities.
    """
    text, edits, pronouns = example.text, [], _pronouns(example)
    unused = {pronoun: random.sample(names, len(names)) for pronoun, names in _NAMES.items()}
    name_of = {
        who: unused[pronouns[who]].pop()
        for who in dict.fromkeys(who for _, _, who in example.quotes)
        if unused.get(pronouns.get(who))
    }
    for start, end, who in sorted(example.mentions, key=lambda span: (span[0], -span[1])):
        words = text[start:end].split()
        if who not in name_of or _PRONOUN.fullmatch(text[start:end]):
            continue
        is_quoted = any(a < start < b for a, b, _ in example.quotes)
        is_name = all(word[0].isupper() for word in words) and words != ["Sir"]
        is_said_of = re.search(r"\b(?:was|is|been|be|as|like) $", text[max(start - 6, 0) : start])
        is_free = not edits or edits[-1][1] + 2 < start
        if is_free and len(words) <= 8 and (is_name or not (is_quoted or is_said_of)):
            edits.append((start, end, name_of[who]))
    return example.edited(edits)


def _pronouns(example: Example) -> dict[int, str]:
    """Whether each entity is a "he" or a "she", if its pronouns show it."""
    counts = defaultdict(Counter)
    for start, end, who in example.mentions:
        if pronoun := _GENDERS.get(example.text[start:end].lower()):
            counts[who][pronoun] += 1
    return {who: each.most_common(1)[0][0] for who, each in counts.items()}
