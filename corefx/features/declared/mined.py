"""The evidence from mined word knowledge."""

from corefx.features.candidates import Lookup
from corefx.features.templates import Comparison, Rule

_AFFINITIES = ("he_level", "she_level", "it_level", "they_level")

LOOKUPS = (Lookup("ordinal", "described", 1),)

TYPE_COLUMNS = (
    "coarse_class",
    "middle_class",
    "fine_class",
    "head_class",
    "governor_class",
    "semantic_class",
    "person_level",
    *_AFFINITIES,
)

MENTION_COLUMNS = ("coarse_class", "person_level", "description_level", *_AFFINITIES)

COMPARISONS = (
    Comparison("similar heads", "similarity", "core_vector"),
    Comparison("similar semantic classes", "similarity", "class_vector"),
    Comparison("fits the description best", "match", "ordinal", "described"),
)

RULES = (
    Rule(Comparison("surely what is described", "match", "ordinal", "surely_described"), "yes", 4),
    Rule(Comparison("person or thing", "agreement", "animacy", "pronoun_animacy"), "differ", -3),
)
