"""The evidence from speakers, quotations and structure."""

from corefx.features.candidates import Lookup
from corefx.features.templates import Comparison, Rule

LOOKUPS = (
    Lookup("party", "party", 2),
    Lookup("head_at", "topic_at", 1),
    Lookup("head_at", "likely_topic_at", 1),
    Lookup("participant", "participant", 2),
    Lookup("name_words", "participant_names", 2),
    Lookup("participant_names", "name_words", 1),
)

MENTION_COLUMNS = ("has_speaker", "is_quoted")

COMPARISONS = (
    Comparison("parts in the talk", "cross", "part"),
    Comparison("quoted turns apart", "gap", "exchange"),
    Comparison("voice", "agreement", "voice"),
    Comparison("speaker or listener", "agreement", "participant"),
    Comparison("side of the dialogue", "agreement", "side"),
    Comparison("antecedent acts before the quotation", "match", "head_at", "actor_at"),
    Comparison("antecedent says the quotation", "match", "head_at", "reporter_at"),
    Comparison("says the antecedent's quotation", "match", "reporter_at", "head_at"),
    Comparison("antecedent names the participant", "overlap", "name_words", "participant_names"),
    Comparison("names the antecedent's participant", "overlap", "participant_names", "name_words"),
)

RULES = (
    # Corpora are full of a generic "you", but in “I like you,” he said, it is someone else present.
    Rule(Comparison("another listens", "agreement", "addressable_at", "addresser_at"), "differ", 2),
    Rule(Comparison("same party to the talk", "match", "party"), "yes", 20),
    Rule(Comparison("antecedent is no party", "match", "is_outsider", "is_party"), "yes", -10),
    Rule(Comparison("answers the antecedent", "match", "turn_taken", "turn_answered"), "yes", -4),
    Rule(Comparison("antecedent is the speaker", "match", "party", "said_by"), "yes", -8),
    Rule(Comparison("antecedent is the listener", "match", "party", "said_to"), "yes", -8),
    Rule(Comparison("section", "agreement", "home_section", "confined_to"), "differ", -8),
    Rule(Comparison("topics of two headings", "agreement", "topic"), "differ", -6),
    Rule(Comparison("heading after a pronoun", "match", "is_pronoun", "is_heading"), "yes", -8),
    Rule(Comparison("opens the heading's section", "match", "head_at", "topic_at"), "yes", 8),
    Rule(Comparison("may describe the heading", "match", "head_at", "likely_topic_at"), "yes", 5),
)

ONE_VALUE = ("party",)
"""A cluster holds at most one known value of each."""
