"""The evidence from mined word knowledge."""

from corefx.features.candidates import Lookup
from corefx.features.templates import Comparison, Rule

_AFFINITIES = ("he_level", "she_level", "it_level", "they_level")

LOOKUPS: tuple[Lookup, ...] = ()

TYPE_COLUMNS = (
    "coarse_class",
    "middle_class",
    "fine_class",
    "head_class",
    "governor_class",
    *_AFFINITIES,
)

MENTION_COLUMNS = ("coarse_class", *_AFFINITIES)

COMPARISONS = (Comparison("similar heads", "similarity", "core_vector"),)

RULES: tuple[Rule, ...] = ()
