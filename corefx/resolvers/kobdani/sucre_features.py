"""SUCRE's pair features, in the seven families that Kobdani et al. (2011) name."""

from corefx.features.templates import Comparison

_STRING = (
    Comparison("same text", "match", "text"),
    Comparison("same content words", "match", "content"),
    Comparison("same head", "match", "core_word"),
    Comparison("same head lemma", "match", "noun"),
    Comparison("same pronoun", "match", "pronoun"),
    Comparison("shared words", "overlap", "words"),
)
_DISTANCE = (
    Comparison("sentence distance", "gap", "sentence"),
    Comparison("mention distance", "gap", "index"),
)
_SPAN = (
    Comparison("nesting", "nesting", "start", "end"),
    Comparison("lengths", "cross", "length"),
)
_PART_OF_SPEECH = (
    Comparison("kinds", "cross", "kind"),
    Comparison("forms", "cross", "form"),
)
_GRAMMATICAL = (
    Comparison("roles", "cross", "role"),
    Comparison("apposition", "match", "head_at", "apposed_at"),
    Comparison("possessive", "cross", "is_possessive"),
    Comparison("reflexive", "cross", "is_reflexive"),
)
_SEMANTIC = (
    Comparison("semantic class", "agreement", "coarse_class"),
    Comparison("shared names", "overlap", "name_words"),
    Comparison("acronym", "match", "initials", "acronym"),
)
_AGREEMENT = (
    Comparison("number", "agreement", "number"),
    Comparison("gender", "agreement", "gender"),
    Comparison("person", "agreement", "person"),
)

PAPER_FEATURES = (
    *_STRING,
    *_DISTANCE,
    *_SPAN,
    *_PART_OF_SPEECH,
    *_GRAMMATICAL,
    *_SEMANTIC,
    *_AGREEMENT,
)

DEFAULT_FEATURES = (
    *PAPER_FEATURES,
    Comparison("same words up to the head", "match", "phrase"),
    Comparison("shared modifiers", "overlap", "modifier_words"),
    Comparison("possessor", "agreement", "possessor"),
    Comparison("predicate", "match", "head_at", "predicated_at"),
    Comparison("clause that 'it' stands for", "match", "head_at", "expletive_at"),
    Comparison("expletive", "cross", "is_expletive"),
    Comparison("same governor", "match", "governor_at"),
    Comparison("subject of the clause", "match", "head_at", "clause_subject_at"),
    Comparison("same participant", "match", "participant"),
    Comparison("same pronoun from the same voice", "match", "voiced_pronoun"),
    Comparison("speaker of the quotation", "match", "head_at", "reporter_at"),
    Comparison("nearest with this head", "match", "ordinal", "key_previous"),
    Comparison("earlier uses of the heads", "cross", "key_before"),
    Comparison("likely pronoun", "agreement", "likely_pronoun"),
    Comparison("animacy", "agreement", "animacy"),
    Comparison("similarity of the heads", "similarity", "core_vector"),
)
