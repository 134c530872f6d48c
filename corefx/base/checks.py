"""Checks of settings, with messages that name the setting."""

import math
from collections.abc import Collection, Hashable
from numbers import Integral, Real

from corefx.base.errors import UsageError

# Far beyond any budget, and safe to add in the kernels' 64-bit counters.
MAX_STEPS = 2**60


def check_name(setting: str, value: object, names: Collection[str]) -> None:
    if not isinstance(value, str) or value not in names:
        raise UsageError(f"{setting} must be one of {', '.join(names)}, not {value!r}")


def check_flag(setting: str, value: object) -> None:
    if not isinstance(value, Hashable) or value not in (True, False):
        raise UsageError(f"{setting} must be True or False, not {value!r:.60}")


def check_count(setting: str, value: object, minimum: int = 0, maximum: int = MAX_STEPS) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise UsageError(f"{setting} must be a whole number of at least {minimum}, not {value!r}")
    if int(value) > maximum:
        raise UsageError(f"{setting} must be at most {maximum}, not {value!r}")


def check_amount(setting: str, value: object, *, positive: bool = False) -> None:
    number = float(value) if isinstance(value, Real) else math.nan
    if not 0 <= number < math.inf or (positive and number == 0):
        bound = "above 0" if positive else "of at least 0"
        raise UsageError(f"{setting} must be a finite number {bound}, not {value!r}")
