"""Pronouns that no name can replace, whatever they are linked to.

The rules read words and tags more than the tree, which is often wrong around a dummy "it".
"""

from __future__ import annotations

from corefx._core.entities.parsed import ParsedText
from corefx.text.english import usage

# "His own", "they all", "he who waits".
_NEED_A_PRONOUN = frozenset({"own", "all", "both", "each", "who", "himself", "herself"})
_EITHER_GENDER = ("he or she", "she or he", "him or her", "her or him", "his or her", "her or his")
_BE = frozenset({"be", "is", "was", "were", "been", "being", "'s"})
_LINKING = _BE | {"get", "grow", "become", "turn", "seem", "remain", "feel"}
_BEGIN = frozenset({"begin", "start", "stop", "keep", "go", "continue"})
_CLAUSE_ENDS = frozenset({".", "!", "?", ";", ":", ",", "(", "—", "--", '"', "”", "but"})
_MAX_CLAUSE_WORDS = 12


def is_fixed(parsed: ParsedText, token: int) -> bool:
    word = parsed.words[token]
    nearby = " ".join(parsed.words[max(token - 2, 0) : token + 3])
    return (
        (parsed.relation(token) == "expl" and not _asks_how(parsed, token))
        or not _NEED_A_PRONOUN.isdisjoint(parsed.words[token + 1 : token + 2])
        or any(word in pair.split() and f" {pair} " in f" {nearby} " for pair in _EITHER_GENDER)
        or _is_question_tag(parsed, token)
        or (word == "it" and _is_dummy(parsed, token))
    )


def _asks_how(parsed: ParsedText, token: int) -> bool:
    """As in "how tall is it?", where a parser often sees a dummy."""
    if (
        token < 3
        or parsed.words[token - 3] != "how"
        or parsed.words[token + 1 : token + 2] != ["?"]
    ):
        return False
    return parsed.words[token - 2] not in usage.WEATHER_AND_TIME


def _is_question_tag(parsed: ParsedText, token: int) -> bool:
    """As in "..., isn't she?"."""
    verb = token - 2 if token and parsed.words[token - 1] == "n't" else token - 1
    return (
        verb > 0
        and parsed.words[verb - 1] == ","
        and (parsed.tags[verb] == "AUX" or parsed.lemma(verb) in _BE | {"do", "have"})
        and parsed.words[token + 1 : token + 2] in (["?"], ["not"])
    )


def _is_dummy(parsed: ParsedText, token: int) -> bool:
    if _is_in_idiom(parsed, token):
        return True
    rest = _rest_of_clause(parsed, token)
    before = parsed.lemma(token - 1) if token else ""
    if before in usage.OBJECT_VERBS and rest and parsed.tags[rest[0]] in ("ADJ", "ADV", "DET"):
        return _has_clause(parsed, rest[1:5])
    if parsed.relation(token) in ("obj", "iobj", "obl", "nmod") and not _opens_with_verb(
        parsed, rest
    ):
        return False
    # In a question, the verb comes first.
    is_linked = before in _BE or (before in ("not", "n't") and parsed.lemma(token - 2) in _BE)
    for place, at in enumerate(rest):
        lemma = parsed.lemma(at)
        if lemma in _LINKING:
            is_linked = True
        elif parsed.tags[at] not in ("AUX", "ADV", "PART") and lemma not in _BEGIN | {"have"}:
            if lemma in usage.WEATHER_VERBS:
                return True
            if is_linked:
                return _is_dummy_predicate(parsed, rest[place:])
            return _is_dummy_verb(parsed, at, rest[place + 1 :])
        elif is_linked and lemma in usage.WEATHER_AND_TIME:
            return True
    return False


def _opens_with_verb(parsed: ParsedText, tokens: range) -> bool:
    return bool(tokens) and parsed.tags[tokens[0]] == "AUX"


def _is_in_idiom(parsed: ParsedText, token: int) -> bool:
    before = " ".join(map(parsed.lemma, range(max(token - 2, 0), token)))
    after = " ".join(map(parsed.lemma, range(token + 1, min(token + 3, len(parsed.words)))))
    around = f" {before} it {after} "
    return any(f" {idiom} " in around for idiom in usage.IDIOMS_WITH_IT)


def _rest_of_clause(parsed: ParsedText, token: int) -> range:
    end = token + 1
    while end <= token + _MAX_CLAUSE_WORDS and not parsed.starts_sentence(end):
        if parsed.words[end] in _CLAUSE_ENDS:
            break
        end += 1
    return range(token + 1, end)


def _is_dummy_verb(parsed: ParsedText, verb: int, rest: range) -> bool:
    """As in "it turned out that" and "it takes an hour to"."""
    lemma, words = parsed.lemma(verb), parsed.words[rest.start : rest.stop]
    if lemma in usage.CLAUSE_VERBS:
        has_subject = any(parsed.relation(at) == "nsubj" for at in rest[:5])
        if has_subject or not usage.CLAUSE_OPENERS.isdisjoint(words[:4]):
            return True
    if lemma == "take" and any(parsed.lemma(at) in usage.MEASURES for at in rest[:5]):
        return True
    return lemma in usage.INFINITIVE_VERBS and _has_clause(parsed, rest[:7])


def _is_dummy_predicate(parsed: ParsedText, predicate: range) -> bool:
    """What follows "it is": the time, the weather, a distance, or the start of a longer clause."""
    first, tag = predicate[0], parsed.tags[predicate[0]]
    if parsed.words[first] in usage.CLAUSE_OPENERS | {"as", "like"}:
        return True
    if tag == "VERB":
        # "It is said that", but not "it was built to last".
        is_report = parsed.words[first + 1 : first + 2] in (["that"], ["whether"], ["by"])
        has_that = "that" in parsed.words[first : predicate.stop]
        is_weather = parsed.words[first] in usage.WEATHER_AND_TIME
        return (
            (is_report and has_that) or is_weather or bool(parsed.children(first, "ccomp", "csubj"))
        )
    phrase = _up_to_preposition(parsed, predicate)
    last = phrase[-1]
    if (
        parsed.words[last] in usage.WEATHER_AND_TIME
        or parsed.words[first] in usage.WEATHER_AND_TIME
    ):
        return True
    if parsed.lemma(last) in usage.MEASURES or all(
        parsed.tags[at] in ("NUM", "ADP") for at in phrase
    ):
        return True
    # "It was Tom" says who someone was, with or without "who ...".
    if tag in ("PROPN", "PRON") and parsed.tags[last] in ("PROPN", "PRON"):
        return True
    if parsed.words[first] in ("a", "an") and parsed.words[last] not in usage.CLAUSE_NOUNS:
        return "who" in parsed.words[last : last + 2]
    return _has_clause(parsed, predicate[1:]) or parsed.words[first] in ("no", "worth")


def _up_to_preposition(parsed: ParsedText, tokens: range) -> range:
    ends = ("ADP", "SCONJ", "CCONJ", "PART", "PRON", "AUX")
    stops = (at for at in tokens[1:] if parsed.tags[at] in ends or parsed.fine_tags[at] == "WRB")
    return range(tokens.start, next(stops, tokens.stop))


def _has_clause(parsed: ParsedText, tokens: range) -> bool:
    """Whether an infinitive or a subordinate clause begins among the tokens, before any "and"."""
    for at in tokens:
        word = parsed.words[at]
        if word == "and":
            break
        is_infinitive = word == "to" and parsed.tags[at + 1 : at + 2] in (
            ["VERB"],
            ["AUX"],
            ["ADV"],
        )
        if is_infinitive or word in usage.CLAUSE_OPENERS:
            return True
    return False
