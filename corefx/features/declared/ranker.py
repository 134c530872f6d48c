"""All the evidence of the type classifier and the link ranker, and how far back they look."""

from math import ceil

from corefx.features.candidates import Lookup, Reach
from corefx.features.declared import identity, mined, speakers
from corefx.features.templates import Comparison

_LOOKUPS = (
    Lookup("key", "key", 8),
    Lookup("content", "content", 2),
    Lookup("stems", "stems", 6),
    Lookup("heads", "heads", 3),
    Lookup("noun_sort", "sort", 6),
    Lookup("initials", "acronym", 1),
    Lookup("noun_gender", "gender", 3),
    Lookup("key", "awaited_key", 1),
    Lookup("pronoun", "pronoun", 3),
    *identity.LOOKUPS,
    *speakers.LOOKUPS,
    *mined.LOOKUPS,
)


def _reach(scale: float, noun_window: int, pronoun_window: int, same_sort: int) -> Reach:
    """Lookups by wording are scaled. A like sort alone gives few right links."""
    lookups = [
        each._replace(limit=same_sort if each.later == "sort" else ceil(scale * each.limit))
        for each in _LOOKUPS
    ]
    return Reach(noun_window, pronoun_window, lookups, horizon=3000)


REACHES = {
    "low": _reach(0.15, 2, 4, 1),
    "medium": _reach(0.33, 3, 8, 2),
    "high": _reach(0.66, 6, 16, 2),
}
TRAINING_REACH = _reach(1, 8, 24, 6)


TYPE_COLUMNS = (
    *("form", "number", "gender", "length", "is_coordinated"),
    *("head_lemma", "core_lemma", "ending", "shape", "xpos"),
    *("first_word", "determiner", "compound", "modifier"),
    *("deprel", "preposition", "governor_lemma", "previous_word", "next_word"),
    *mined.TYPE_COLUMNS,
)

MENTION_COLUMNS = (
    *("form", "type", "number", "likely_gender", "is_possessive", "is_reflexive"),
    "head_word",
    *mined.MENTION_COLUMNS,
    *speakers.MENTION_COLUMNS,
    *identity.MENTION_COLUMNS,
    *("first_word", "first_tag", "determiner", "possessor", "modifier"),
    *("is_coordinated", "length", "tail_length", "is_nested"),
    *("deprel", "governor_deprel", "has_copula", "preposition", "previous_word", "next_tag"),
    *("place_in_document", "document_size"),
    *("namesakes", "awaits_subject", "times_subject"),
    *("key_last_seen", "key_before", "key_after"),
)

COMPARISONS = (
    Comparison("forms", "cross", "form"),
    Comparison("roles", "cross", "role"),
    Comparison("entity types", "cross", "type"),
    Comparison("numbers", "cross", "number"),
    Comparison("kinds of referent", "cross", "referent"),
    Comparison("shapes of names", "cross", "name_shape"),
    # Distance
    Comparison("sentences apart", "gap", "sentence"),
    Comparison("mentions apart", "gap", "index"),
    Comparison("tokens apart", "gap", "end", "start"),
    Comparison("subjects apart", "gap", "subjects_so_far"),
    # Wording
    Comparison("same text", "match", "text"),
    Comparison("same noun", "match", "noun"),
    Comparison("same head word", "match", "head_word"),
    Comparison("same stem", "match", "noun_stem"),
    Comparison("same pronoun in the same voice", "match", "voiced_pronoun"),
    Comparison("nearest with the same head", "match", "ordinal", "key_previous"),
    Comparison("acronym of the antecedent", "match", "initials", "acronym"),
    Comparison("acronym spelled out", "match", "acronym", "initials"),
    Comparison("modifiers", "agreement", "modifiers"),
    Comparison("names", "agreement", "names"),
    Comparison("first names", "agreement", "first_name"),
    Comparison("last names", "agreement", "last_name"),
    Comparison("numerals", "agreement", "numbers"),
    Comparison("possessor", "agreement", "owner_key"),
    Comparison("shared words", "overlap", "words"),
    Comparison("shared stems", "overlap", "stems"),
    Comparison("shared words up to the head", "overlap", "phrase_words"),
    Comparison("shared names", "overlap", "name_words"),
    Comparison("antecedent's head among the words", "overlap", "heads", "words"),
    Comparison("head among the antecedent's words", "overlap", "words", "heads"),
    # Syntax
    Comparison("nesting", "nesting", "start", "end"),
    Comparison("path in the parse", "path", "head"),
    Comparison("apposition", "match", "head_at", "apposed_at"),
    Comparison("predicate of the antecedent", "match", "head_at", "described_at"),
    Comparison("subject of the antecedent", "match", "described_at", "head_at"),
    Comparison("subject of the antecedent's clause", "match", "clause_subject_at", "head_at"),
    Comparison("antecedent's head is that of the clause's subject", "match", "key", "subject_key"),
    Comparison("antecedent's head is that of the coming subject", "match", "key", "awaited_key"),
    Comparison("same governor", "match", "governor_at"),
    Comparison("same governing word", "match", "governor_lemma"),
    Comparison("same word before", "match", "previous_word"),
    Comparison("same word after", "match", "next_word"),
    *identity.COMPARISONS,
    *speakers.COMPARISONS,
    *mined.COMPARISONS,
    Comparison("similar types", "similarity", "type_vector"),
)

RULES = (*identity.RULES, *speakers.RULES, *mined.RULES)
