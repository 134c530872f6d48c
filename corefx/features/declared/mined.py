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

_SURELY_DESCRIBED = Comparison("surely what is described", "match", "ordinal", "surely_described")
_DESCRIBED_PERSON = Comparison("the person described", "agreement", "ordinal", "described_person")
_NO_NAME_FITS = Comparison("a name that does not fit", "match", "kind", "excluded_kind")
_ANIMACY = Comparison("person or thing", "agreement", "likely_animacy", "pronoun_animacy")

RULES = (
    Rule(_SURELY_DESCRIBED, "yes", 4),
    Rule(_DESCRIBED_PERSON, "differ", -3),
    Rule(_NO_NAME_FITS, "yes", -3),
    Rule(_ANIMACY, "differ", -3),
)
