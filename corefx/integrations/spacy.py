"""The spaCy component: `nlp.add_pipe("corefx")`. spaCy finds it by its entry point.

It reads only `doc.text`, so it works with any tokenizer, parser and model version.
"""

import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from corefx.base.checks import check_name
from corefx.base.errors import ModelError, UsageError

if TYPE_CHECKING:
    from corefx.pipeline.pipeline import Pipeline
    from corefx.results.mentions import Mention
    from corefx.results.resolution import Resolution

_MODEL_FILE = "corefx.model"
_HEADER_FILE = "corefx.json"
_VERSION = 1
# The config's default. It takes a stored model if there is one, where None insists on corefx's own.
_ANY_MODEL = ""
# Where spaCy itself would keep the extension's value.
_CLUSTERS_KEY: Any = "._.", "coref_clusters", None, None


class Component:
    """Sets fastcoref's two extensions, and `doc.spans["coref_clusters_N"]`, numbered from 1."""

    def __init__(
        self, nlp: Language, model: str | None, effort: str, prefix: str, encoder: str | None
    ) -> None:
        from corefx.resolvers.base import EFFORTS

        check_name("effort", effort, EFFORTS)
        self._nlp = nlp
        self._model, self._prefix = model, prefix
        self._options: dict[str, Any] = {"effort": effort, "encoder": encoder}

    @cached_property
    def pipeline(self) -> "Pipeline":
        # Loaded late: a saved spaCy pipeline brings its own copy, and the original may be gone.
        from corefx.pipeline.pipeline import load

        return load(self._model or None, **self._options)

    def __call__(self, doc: Doc, resolve_text: bool | None = None) -> Doc:
        """Unless `resolve_text` says otherwise, the text is rewritten if it is English."""
        from corefx.text.language import ENGLISH

        self._check_order()
        result = self.pipeline.resolve(doc.text)
        if resolve_text is None:
            resolve_text = result._table.language == ENGLISH
        # Again, for a process that was only sent the pickled component.
        _add_extensions()
        doc._.coref_clusters = result.get_clusters(as_strings=False)
        doc._.resolved_text = result.resolved_text if resolve_text else ""
        for key in list(doc.spans):
            prefix, _, number = key.rpartition("_")
            if prefix == self._prefix and number.isdigit():
                del doc.spans[key]
        span_of = _spans(doc, result)
        for number, cluster in enumerate(result.clusters, 1):
            key = f"{self._prefix}_{number}"
            spans = [span_of[mention] for mention in cluster if mention in span_of]
            attrs = {"name": cluster.name, "type": cluster.type}
            doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=spans)
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """A line of JSON, and then the model unless it is the one that comes with corefx."""
        with TemporaryDirectory() as folder:
            self.to_disk(folder)
            model = Path(folder, _MODEL_FILE).read_bytes() if self._model else b""
            return Path(folder, _HEADER_FILE).read_bytes() + model

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        header, _, model = data.partition(b"\n")
        with TemporaryDirectory() as folder:
            Path(folder, _HEADER_FILE).write_bytes(header)
            Path(folder, _MODEL_FILE).write_bytes(model)
            return self.from_disk(folder)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        if self._model:
            self.pipeline.save(Path(path, _MODEL_FILE))
        header = json.dumps({"version": _VERSION, "model": self._model or None})
        Path(path, _HEADER_FILE).write_bytes(f"{header}\n".encode())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Take the stored model, unless the config names another than it was copied from."""
        from corefx.pipeline.pipeline import load

        stored = self._stored_model(Path(path))
        if stored is not None and self._model in (_ANY_MODEL, stored):
            self.pipeline = load(Path(path, _MODEL_FILE), **self._options)
            self._model = stored
        return self

    def _stored_model(self, folder: Path) -> str | None:
        """The path that a folder's model was copied from, if it has one."""
        if not (folder / _HEADER_FILE).exists():
            # Version 0 had no header.
            file = folder / _MODEL_FILE
            return (self._model or str(file)) if file.exists() else None
        try:
            header = json.loads((folder / _HEADER_FILE).read_bytes())
            version, model = header["version"], header["model"]
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{folder / _HEADER_FILE}: it is damaged ({error})") from None
        if version != _VERSION:
            raise ModelError(f"{folder}: a newer corefx wrote this component (version {version})")
        return None if model is None else str(model)

    def _check_order(self) -> None:
        """spaCy does not move a document's span groups when its tokens are merged or split."""
        own = None
        for name, component in self._nlp.pipeline:
            if component is self:
                own = name
            elif own and self._nlp.get_pipe_meta(name).retokenizes:
                raise UsageError(
                    f"{name!r} changes the tokens, so it would shift the spans of {own!r}: "
                    f"add {own!r} after it"
                )


def _spans(doc: Doc, result: "Resolution") -> "dict[Mention, Span]":
    """Mentions widened to spaCy's tokens. Where several get one span, it is the longest one's."""
    owners: dict[tuple[int, int], tuple[Mention, Span]] = {}
    for mention in sorted(result.mentions, key=lambda each: each.start_char - each.end_char):
        if span := doc.char_span(mention.start_char, mention.end_char, alignment_mode="expand"):
            owners.setdefault((span.start, span.end), (mention, span))
    return dict(owners.values())


def _get_clusters(doc: Doc) -> list[list[tuple[int, int]]] | None:
    """With tuples, which a stored document has turned into lists."""
    clusters = doc.user_data.get(_CLUSTERS_KEY)
    return None if clusters is None else [list(map(tuple, cluster)) for cluster in clusters]


def _set_clusters(doc: Doc, clusters: list[list[tuple[int, int]]] | None) -> None:
    doc.user_data[_CLUSTERS_KEY] = clusters


def _add_extensions() -> None:
    if not Doc.has_extension("coref_clusters"):
        Doc.set_extension("coref_clusters", getter=_get_clusters, setter=_set_clusters)
    if not Doc.has_extension("resolved_text"):
        Doc.set_extension("resolved_text", default="")


@Language.factory(
    "corefx",
    default_config={
        "model": _ANY_MODEL,
        "effort": "high",
        "prefix": "coref_clusters",
        "encoder": None,
    },
    assigns=["doc.spans", "doc._.coref_clusters", "doc._.resolved_text"],
)
def make_component(
    nlp: Language, name: str, model: str | None, effort: str, prefix: str, encoder: str | None
) -> Component:
    _add_extensions()
    return Component(nlp, model, effort, prefix, encoder)
