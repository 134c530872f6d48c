"""The evidence and the constraints from the entity table."""

from corefx.features.candidates import Lookup
from corefx.features.templates import Comparison, Rule

LOOKUPS = (
    Lookup("full_names", "full_names", 3),
    Lookup("head_at", "binder_at", 2),
    Lookup("title", "bare_noun", 1),
)

MENTION_COLUMNS = ("is_name_part", "is_dummy", "rivals")

COMPARISONS = (
    Comparison("forms of one name", "overlap", "full_names"),
    Comparison("full name", "agreement", "outer_name"),
    Comparison("same name", "match", "own_name"),
    Comparison("subject of its verb", "match", "ordinal", "coargument"),
    Comparison("contrasting modifiers", "match", "ordinal", "contrast"),
    Comparison("nearest that agrees", "match", "ordinal", "nearest_agreeing"),
    Comparison("latest subject that agrees", "match", "ordinal", "agreeing_subject"),
    Comparison("binder", "agreement", "head_at", "binder_at"),
    Comparison("person, thing or several", "cross", "entity_class"),
)

_BINDER = Comparison("bound by grammar", "agreement", "head_at", "binder_at")
# Corpora have too few of these to teach what every reader knows.
RULES = (
    Rule(_BINDER, "agree", 5),
    Rule(_BINDER, "differ", -3),
    Rule(Comparison("nickname, acronym or alias", "match", "outer_name", "short_for"), "yes", 6),
    Rule(Comparison("one person's name", "match", "person_name"), "yes", 2),
    Rule(Comparison("called by its title", "match", "title", "bare_noun"), "yes", 4),
    Rule(Comparison("same numbered label", "match", "label"), "yes", 5),
    Rule(Comparison("the topic", "match", "ordinal", "topic"), "yes", 2.5),
    Rule(Comparison("part of a longer name", "cross", "is_name_part"), "1, 0", -6),
)

ONE_VALUE = ("stated_gender", "marital_title", "name_suffix", "pronoun_class")
"""A cluster holds at most one known value of each."""
SHARED_VALUE = ("full_names",)
"""Bags: the mentions of a cluster that have any value must all have one in common."""
CANNOT_LINK = (
    "coargument",
    "other_object",
    "container",
    "conjunct",
    "contrast",
    "second_contrast",
)
"""The ordinals of mentions that may not be in a mention's cluster."""
