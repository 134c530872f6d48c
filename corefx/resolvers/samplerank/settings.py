"""A SampleRank resolver's settings: a preset, and the parts of it that the user replaced."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from corefx.base.archive import Section, State
from corefx.base.checks import check_count, check_name
from corefx.base.errors import UsageError
from corefx.engine import UPDATES, Learning, ProposerChoice, Search, SignalChoice
from corefx.resolvers.samplerank.design import Design
from corefx.resolvers.samplerank.paper import PaperDesign
from corefx.resolvers.samplerank.ranked import RankedDesign

DESIGNS: dict[str, type[Design]] = {"default": RankedDesign, "paper": PaperDesign}
# Far above real use; they keep a damaged model from walking for ever.
MOST_STEPS = 100_000_000
MOST_STEPS_PER_MENTION = 1_000_000


@dataclass(frozen=True)
class Settings:
    preset: str
    learning: Learning
    training: Search
    decoding: Search
    passes: int
    seed: int

    def __post_init__(self) -> None:
        for search in (self.training, self.decoding):
            if search.steps > MOST_STEPS or search.steps_per_item > MOST_STEPS_PER_MENTION:
                raise UsageError(
                    f"steps may be at most {MOST_STEPS:,}, and steps_per_mention at most "
                    f"{MOST_STEPS_PER_MENTION:,}"
                )

    @property
    def design(self) -> type[Design]:
        return DESIGNS[self.preset]

    @classmethod
    def choose(cls, preset: str, update: str | None, passes: int | None, seed: int) -> Self:
        check_name("preset", preset, tuple(DESIGNS))
        design = DESIGNS[preset]
        update = "cw" if update is None else update
        check_name("update", update, UPDATES)
        passes = design.passes if passes is None else passes
        check_count("passes", passes, 1)
        check_count("seed", seed, 0, 2**63 - 1)
        return cls(preset, *design.recipes[update], int(passes), int(seed))

    def with_signal(self, signal: SignalChoice | None) -> Self:
        if signal is None:
            return self
        return replace(self, learning=replace(self.learning, signal=signal))

    def with_walk(
        self, proposer: ProposerChoice | None, steps: int | None, steps_per_mention: float | None
    ) -> Self:
        """The same proposer and budget serve in training and in decoding."""
        changes: dict[str, Any] = {} if proposer is None else {"proposer": proposer}
        if steps is not None or steps_per_mention is not None:
            changes.update(steps=steps or 0, steps_per_item=steps_per_mention or 0)
        return replace(
            self,
            training=replace(self.training, **changes),
            decoding=replace(self.decoding, **changes),
        )

    def _to_state(self) -> State:
        if not isinstance(self.decoding.proposer, str):
            raise UsageError("a model with a proposer of your own cannot be stored")
        signal = self.learning.signal
        return {
            "preset": self.preset,
            "update": self.learning.update,
            "signal": signal if isinstance(signal, str) else None,
            "passes": self.passes,
            "seed": self.seed,
            "training": asdict(self.training),
            "decoding": asdict(self.decoding),
        }

    @classmethod
    def _from_state(cls, state: Section) -> Self:
        try:
            chosen = cls.choose(
                state.value("preset", str),
                state.value("update", str),
                state.value("passes", int),
                state.value("seed", int),
            ).with_signal(state.value("signal", str) if state.has("signal") else None)
            training, decoding = (
                Search(**state.value(name, dict)) for name in ("training", "decoding")
            )
            return replace(chosen, training=training, decoding=decoding)
        except (TypeError, UsageError) as error:
            raise state.damaged(str(error)) from None
