"""The choices that change a score, and the official scorers' defaults."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, get_args

from corefx.base.errors import UsageError

Match: TypeAlias = Literal["exact", "partial", "head"]
Singletons: TypeAlias = Literal["drop", "keep"]
Zeros: TypeAlias = Literal["position", "dependency", "drop"]
Preset: TypeAlias = Literal["conll", "corefud"]

_CHOICES = {"match": Match, "singletons": Singletons, "zeros": Zeros, "preset": Preset}


@dataclass(frozen=True)
class Settings:
    match: Match = "exact"
    singletons: Singletons = "drop"
    zeros: Zeros = "position"
    preset: Preset | None = None

    @classmethod
    def choose(cls, **choices: str | None) -> Settings:
        """The defaults, or those of the preset, changed by each choice that is not None."""
        given = {name: value for name, value in choices.items() if value is not None}
        for name, value in given.items():
            if value not in (allowed := get_args(_CHOICES[name])):
                raise UsageError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")
        return replace(_PRESETS.get(given.get("preset", ""), cls()), **given)  # type: ignore[arg-type]

    def __str__(self) -> str:
        preset = f"preset {self.preset}, " if self.preset else ""
        return f"{preset}match {self.match}, singletons {self.singletons}, zeros {self.zeros}"


_PRESETS = {
    "conll": Settings("exact", "keep", "position"),
    "corefud": Settings("head", "drop", "dependency"),
}
