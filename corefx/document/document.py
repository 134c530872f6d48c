"""A document as columns of interned strings, one row a token."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from corefx._core.base.labels import all_within
from corefx._core.document.columns import find_heads
from corefx._core.document.lexicon import Lexicon
from corefx.base.arrays import Bytes, Ints, as_ints
from corefx.base.errors import InputError
from corefx.document.mentions import Mentions, Span
from corefx.document.speakers import speaker_of_each_token

# Bits of Document.flags.
NO_SPACE_AFTER = 1
STARTS_PARAGRAPH = 2
EMPTY_NODE = 4

ROOT = -1
STRING_COLUMNS = ("form", "lemma", "upos", "xpos", "feats", "deprel", "speaker")
_NO_TOKEN_FIELDS = {"name", "mentions", "meta", "source"}


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """Tokens, their annotation and their mentions. It never changes: `replace` makes another.

    The string columns hold ids in `lexicon`, where 0 means missing. Empty nodes are tokens;
    the ranges of multiword tokens are not. Every index is checked here, once, so that kernels
    can trust it.
    """

    name: str
    lexicon: Lexicon
    sentence_starts: Ints
    """The first token of each sentence, and then the number of tokens."""
    form: Ints
    lemma: Ints
    upos: Ints
    xpos: Ints
    feats: Ints
    deprel: Ints
    parent: Ints
    """Each token's syntactic parent, as an index in the document; ROOT if it has none."""
    speaker: Ints
    flags: Bytes
    mentions: Mentions = field(default_factory=Mentions.build)
    text: str | None = None
    offsets: Ints | None = None
    """With `text`: each token's half-open range of code points, shape (tokens, 2)."""
    meta: Mapping[str, Any] = field(default_factory=dict)
    """Facts such as `genre`, `path` and `line`, for reports. Resolvers do not see them."""
    source: object = None
    """What a reader kept so that its format can be written back without loss."""

    @classmethod
    def build(
        cls, name: str, lexicon: Lexicon, sentence_starts: Ints, form: Ints, **given: Any
    ) -> Document:
        """A document whose columns are missing unless they are given."""
        missing = np.zeros(len(form), dtype=np.int32)
        columns: dict[str, Any] = dict.fromkeys(STRING_COLUMNS, missing)
        columns.update(form=form, parent=missing + ROOT, flags=np.zeros(len(form), dtype=np.uint8))
        return cls(name, lexicon, sentence_starts, **(columns | given))

    @classmethod
    def from_sentences(
        cls,
        sentences: Iterable[Sequence[str]],
        *,
        name: str = "",
        speakers: Sequence[str | Sequence[str] | None] | None = None,
        clusters: Iterable[Iterable[Sequence[int]]] = (),
    ) -> Document:
        """A document of bare tokens; `speakers` has a name, or one a token, for each sentence.

        `clusters` has each entity's half-open `(start, end)` spans, in tokens of the whole text.
        """
        lexicon, sentences = Lexicon(), list(sentences)
        for sentence in sentences:
            is_list = isinstance(sentence, Collection) and not isinstance(sentence, str)
            if not is_list or not all(isinstance(word, str) for word in sentence):
                raise InputError(f"a sentence must be a list of strings, not {sentence!r:.60}")
        form = lexicon.add_all(word for sentence in sentences for word in sentence)
        starts = as_ints(
            np.cumsum([0, *(len(sentence) for sentence in sentences if len(sentence))])
        )
        mentions = Mentions.from_clusters(_checked_clusters(clusters, len(form)))
        if speakers is None:
            return cls.build(name, lexicon, starts, form, mentions=mentions)
        speaker = lexicon.add_all(speaker_of_each_token(sentences, speakers))
        return cls.build(name, lexicon, starts, form, speaker=speaker, mentions=mentions)

    def __post_init__(self) -> None:
        fault = self._find_token_fault() or self._find_mention_fault()
        if fault:
            raise self.error(fault)

    def __len__(self) -> int:
        return len(self.form)

    def __repr__(self) -> str:
        return f"<Document {self.name!r}: {len(self)} tokens, {len(self.mentions)} mentions>"

    @property
    def has_syntax(self) -> bool:
        """Whether every word has a universal tag and a dependency relation."""
        return bool((((self.upos > 0) & (self.deprel > 0)) | (self.flags & EMPTY_NODE > 0)).all())

    def replace(self, **changes: Any) -> Document:
        """A copy with some fields changed. To add strings, pass an extended `lexicon.copy()`."""
        if changes.keys() <= _NO_TOKEN_FIELDS:
            return self._with_same_tokens(changes)
        return replace(self, **changes)

    def _with_same_tokens(self, changes: Mapping[str, Any]) -> Document:
        """Spares the checks of the token columns."""
        twin = object.__new__(Document)
        vars(twin).update(vars(self), **changes)
        if fault := twin._find_mention_fault():
            raise twin.error(fault)
        return twin

    def without_labels(self) -> Document:
        """All that a resolver may see: words, syntax, speakers and bare mention spans.

        Paragraphs and spacing stay only where they come from raw text, not from an annotator.
        """
        flags = self.flags if self.text is not None else self.flags & np.uint8(EMPTY_NODE)
        spans = self.mentions.spans_only()
        return self._with_same_tokens(
            {"mentions": spans, "flags": flags, "meta": {}, "source": None}
        )

    def strings(self, column: Ints) -> list[str]:
        """The strings of a column, or of a slice of one."""
        return [self.lexicon[index] for index in column.tolist()]

    def sentences(self) -> list[list[str]]:
        """The tokens of each sentence."""
        words, starts = self.strings(self.form), self.sentence_starts.tolist()
        return [words[starts[index] : starts[index + 1]] for index in range(len(starts) - 1)]

    def sentence_of_tokens(self) -> Ints:
        """The sentence number of each token."""
        lengths = np.diff(self.sentence_starts)
        return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)

    def syntactic_heads(self) -> Ints:
        """The head token of each mention by the parse, whatever head the input declared."""
        mentions = self.mentions
        end = mentions.end.copy()
        for index, pieces in mentions.parts.items():
            end[index] = pieces[0][1]
        is_minor = (self.upos == self.lexicon.find("PUNCT")) | (self.flags & EMPTY_NODE > 0)
        return find_heads(self.parent, is_minor.view(np.uint8), mentions.start, end)

    def error(self, cause: str) -> InputError:
        """An error that says which document it is about, and where that was read."""
        about = f"document {self.name!r}: " if self.name else ""
        return InputError(about + cause, self.meta.get("path"), self.meta.get("line"))

    def _find_token_fault(self) -> str | None:
        size, starts = len(self.form), self.sentence_starts
        for name in STRING_COLUMNS:
            if not _holds(getattr(self, name), size, 0, len(self.lexicon)):
                return f"{name} must hold {size} int32 ids from the lexicon"
        if not _holds(self.parent, size, ROOT, size):
            return f"parent must hold {size} int32 token indices, or {ROOT}"
        if self.flags.dtype != np.uint8 or self.flags.shape != (size,):
            return f"flags must hold {size} bytes"
        is_rising = _holds(starts, len(starts), 0, size + 1) and (starts[1:] > starts[:-1]).all()
        if not (is_rising and len(starts) and starts[0] == 0 and starts[-1] == size):
            return f"sentence_starts must rise from 0 to {size}"
        if self.offsets is not None and (self.text is None or self.offsets.shape != (size, 2)):
            return f"offsets need a text, and the shape ({size}, 2)"
        return None

    def _find_mention_fault(self) -> str | None:
        mentions, size, count = self.mentions, len(self.form), len(self.mentions)
        if not count:
            return None
        outside = (mentions.start < 0) | (mentions.end <= mentions.start) | (mentions.end > size)
        if outside.any():
            span = int(mentions.start[outside][0]), int(mentions.end[outside][0])
            return f"the mention span {span} is empty or lies outside the {size} tokens"
        for index, pieces in mentions.parts.items():
            edges = [edge for piece in pieces for edge in piece]
            is_enclosed = edges[0] == mentions.start[index] and edges[-1] == mentions.end[index]
            if not is_enclosed or edges != sorted(edges) or any(a == b for a, b in pieces):
                return f"the pieces {pieces} of a mention are out of order or outside its span"
        if not (
            _holds(mentions.head, count, -1, size)
            and _holds(mentions.entity, count, 0, count)
            and _holds(mentions.type, count, -1, len(mentions.type_names))
        ):
            return "a mention's head, entity or type is out of range"
        return None


def _checked_clusters(clusters: Iterable[Iterable[Sequence[int]]], size: int) -> list[list[Span]]:
    try:
        checked = [
            [(operator.index(start), operator.index(end)) for start, end in spans]
            for spans in clusters
        ]
    except (TypeError, ValueError):
        raise InputError("clusters must be lists of (start, end) pairs of token numbers") from None
    for spans in checked:
        for (start, end), count in Counter(spans).items():
            if not 0 <= start < end <= size:
                raise InputError(
                    f"the span {start, end} is empty or lies outside the {size} tokens: "
                    "its end is the token after its last"
                )
            if count > 1:
                raise InputError(f"the span {start, end} is twice in one cluster")
    return checked


def _holds(column: Ints, size: int, low: int, high: int) -> bool:
    """Whether a column is `size` contiguous int32 values in [low, high)."""
    if column.dtype != np.int32 or column.shape != (size,) or not column.flags.c_contiguous:
        return False
    return all_within(column, low, high)
