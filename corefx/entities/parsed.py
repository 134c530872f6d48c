"""A parsed document as Python lists, for rules that look at a few tokens at a time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from corefx.base.arrays import Ints
from corefx.document.document import Document


class ParsedText:
    def __init__(self, document: Document, text: str, offsets: Ints) -> None:
        self.document, self.text, self.offsets = document, text, offsets
        self.forms = self._strings(document.form)
        self.words = self._strings(document.form, lambda form: form.lower().replace("’", "'"))
        self.tags = self._strings(document.upos)
        self.fine_tags = self._strings(document.xpos)
        self.relations = self._strings(document.deprel)
        self.parents: list[int] = document.parent.tolist()
        self.starts: list[int] = document.mentions.start.tolist()
        self.ends: list[int] = document.mentions.end.tolist()
        self.heads: list[int] = document.mentions.head.tolist()
        self.entities: list[int] = document.mentions.entity.tolist()
        self.sentence_starts = frozenset(document.sentence_starts.tolist())

    def lemma(self, token: int) -> str:
        return self.document.lexicon[self.document.lemma[token]].lower() or self.words[token]

    def type(self, mention: int) -> str | None:
        mentions = self.document.mentions
        number = mentions.type[mention]
        return mentions.type_names[number] if number >= 0 else None

    def children(self, token: int, *relations: str) -> list[int]:
        """A token's dependents with one of these relations, or a subtype of one."""
        found = self._children.get(token, ())
        return [child for child in found if self.relation(child) in relations]

    def relation(self, token: int) -> str:
        """The relation without its subtype."""
        return self.relations[token].partition(":")[0]

    def is_plural(self, token: int) -> bool:
        features = self.document.lexicon[self.document.feats[token]]
        return self.fine_tags[token] in ("NNS", "NNPS") or "Number=Plur" in features

    def quote(self, tokens: range) -> str:
        """The text of some tokens, on one line."""
        start, end = self.offsets[tokens.start, 0], self.offsets[tokens.stop - 1, 1]
        return " ".join(self.text[start:end].split())

    def space_before(self, token: int) -> str:
        return self.text[self.offsets[token - 1, 1] if token else 0 : self.offsets[token, 0]]

    def _strings(self, column: Ints, convert: Callable[[str], str] = str) -> list[str]:
        """A column's strings, each distinct one made once."""
        ids: list[int] = column.tolist()
        strings = {index: convert(self.document.lexicon[index]) for index in set(ids)}
        return list(map(strings.__getitem__, ids))

    @cached_property
    def mention_at(self) -> dict[int, int]:
        """The narrowest mention that each token heads."""
        return {head: mention for mention, head in enumerate(self.heads)}

    @cached_property
    def _children(self) -> dict[int, list[int]]:
        children = defaultdict(list)
        for token, parent in enumerate(self.parents):
            children[parent].append(token)
        return children
