"""The name that each entity of a result is shown under."""

from __future__ import annotations

from corefx._core.entities.namer import Namer

_MAX_LABEL_LENGTH = 40


class EntityNames(Namer):
    def label(self, entity: int) -> str:
        """Its best name or, failing that, the beginning of its first mention."""
        if name := self.best(entity):
            return name.text
        first = self.first(entity)
        label = self.parsed.quote(self.parsed.starts[first], self.parsed.ends[first])
        return label if len(label) <= _MAX_LABEL_LENGTH else label[: _MAX_LABEL_LENGTH - 1] + "…"
