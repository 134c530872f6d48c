"""The spaCy component: `nlp.add_pipe("corefx")`. spaCy finds it by its entry point.

It reads only `doc.text`, so it works with any tokenizer, parser and model version.
"""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

if TYPE_CHECKING:
    from corefx.pipeline.pipeline import Pipeline

_MODEL_FILE = "corefx.model"


class Component:
    """Stores each cluster as `doc.spans["coref_clusters_N"]`, numbered from 1."""

    def __init__(self, model: str | None, effort: str, prefix: str) -> None:
        self._model, self._effort, self._prefix = model, effort, prefix

    @cached_property
    def pipeline(self) -> "Pipeline":
        # Loaded late: a saved spaCy pipeline brings its own copy, and the original may be gone.
        from corefx.pipeline.pipeline import load

        return load(self._model, effort=self._effort)

    def __call__(self, doc: Doc) -> Doc:
        clusters = self.pipeline.resolve(doc.text).clusters
        for key in list(doc.spans):
            prefix, _, number = key.rpartition("_")
            if prefix == self._prefix and number.isdigit():
                del doc.spans[key]
        for number, cluster in enumerate(clusters, 1):
            key = f"{self._prefix}_{number}"
            spans = [
                doc.char_span(m.start_char, m.end_char, alignment_mode="expand") for m in cluster
            ]
            attrs = {"name": cluster.name, "type": cluster.type}
            doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=list(filter(None, spans)))
        return doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        if self._model is not None:
            self.pipeline.save(Path(path) / _MODEL_FILE)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        from corefx.pipeline.pipeline import load

        if self._model is not None:
            self.pipeline = load(Path(path) / _MODEL_FILE, effort=self._effort)
        return self


@Language.factory(
    "corefx",
    default_config={"model": None, "effort": "high", "prefix": "coref_clusters"},
    assigns=["doc.spans"],
)
def make_component(
    nlp: Language, name: str, model: str | None, effort: str, prefix: str
) -> Component:
    return Component(model, effort, prefix)
