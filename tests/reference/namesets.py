"""The twin of csrc/entities/namesets.pyx: a set's score, from the census as dicts."""

from itertools import combinations
from math import inf, log, log1p

from corefx._core.entities.lists import Address
from corefx._core.entities.namesets import FEATURES

RELATIONS = [name for name in FEATURES if name.startswith("link: ")]
SURNAME_WITH = [name for name in FEATURES if name.startswith("surname with")]
FEMALE, STATED = 2, 3


def relation(tie):
    return RELATIONS[tie["relation"]].removeprefix("link: ")


def is_telling(variant):
    return bool(variant["rank"]) or 0 < variant["address"] < Address.RANK


def is_main_bearer(own, full, tie):
    is_plain = relation(tie) == "surname" and own["address"] <= Address.MISTER
    is_main = 4 * full["with_words"] >= 3 * own["namesakes"]
    return is_main and (is_plain or relation(tie) == "given name")


def link_features(own, full, tie, is_formal):
    by_surname = relation(tie) in ("surname", "same surname")
    found = {
        RELATIONS[tie["relation"]]: 1,
        SURNAME_WITH[own["address"]]: by_surname,
        "one has an article": own["has_article"] != full["has_article"],
        "one has a suffix": own["n_words"] > 1 and own["suffix"] != full["suffix"],
    }
    if by_surname and is_telling(own) and is_telling(full):
        part = "rank" if own["rank"] and full["rank"] else "address"
        if part == "rank" or relation(tie) == "same surname":
            found["titles differ"] = own[part] != full[part]
        elif own[part] != full[part]:
            found["title differs from the full name's"] = log(own["count"])
    if by_surname and not own["address"] and full["gender"] == FEMALE:
        found["bare surname of a woman" + ", in a formal text" * is_formal] = 1
    if is_main_bearer(own, full, tie):
        found[f"main bearer of the {relation(tie)}"] = 1
    return found


def context_features(own, full, tie):
    if is_main_bearer(own, full, tie) or relation(tie) in ("shorter full name", "same words"):
        return {}
    near, apart, meetings = tie["near"], tie["apart"], tie["apart"] + tie["in_sentence"]
    differ = not any(own[part] and full[part] for part in ("given", "surname"))
    is_titled = Address.MISTER <= own["address"] == full["address"] <= Address.MISS
    missus = ", one as Mrs." * (Address.MISSUS in (own["address"], full["address"]))
    return {
        "titled given name is frequent": log1p(near)
        * (relation(tie) == "surname" and is_titled and full["count"] > 1),
        "excess meetings in a sentence": log1p(max(meetings - 0.04 * near - 0.7, 0)),
        "share of meetings in a sentence": meetings / (near + 4),
        "fewer meetings than two people have": log1p(max(0.1 * tie["alike"] - meetings, 0))
        * differ,
        "both narrated" + missus: log1p(tie["narrated"]) * differ,
        "two people of a clause": log1p(max(apart - 0.015 * near - 0.7, 0)),
        "ever two people of a clause": 8 * apart > near,
    }


def pieces(members, are_joined):
    piece = {member: {member} for member in members}
    for pair in filter(are_joined, combinations(members, 2)):
        both = piece[pair[0]] | piece[pair[1]]
        piece.update(dict.fromkeys(both, both))
    return {member: min(each) for member, each in piece.items()}


def count_distinct(part, members, variants, ties):
    def are_joined(pair):
        (one, other), tie = (variants[member][part] for member in pair), ties.get(pair)
        is_alias = tie and tie["relation"] >= RELATIONS.index("link: apposition")
        return (one and one == other) or (
            tie and tie[f"joins_{part}"] and ((one and other) or is_alias)
        )

    piece = pieces(members, are_joined)
    return len({piece[member] for member in members if variants[member][part]})


def answer_features(used, piece, variants, may_bridge):
    within = across = near = meetings = 0
    for pair, tie in used.items():
        share = min(tie["answered"] / (max(variants[each]["n_called"] for each in pair) + 2), 1)
        if piece[pair[0]] == piece[pair[1]]:
            is_quiet = 8 * (tie["in_sentence"] + tie["apart"]) <= tie["near"]
            within += share * log1p(tie["answered"]) * is_quiet
        else:
            across = max(across, share * log1p(max(tie["answered"] - 2, 0)))
            near += tie["near"]
            meetings += tie["in_sentence"] + 2 * tie["apart"]
    return {
        "answers to it": within,
        "across pieces: answers to it": across * (8 * meetings <= near) * may_bridge,
        "across pieces: near, but not in one sentence": log1p(max(near - 20 * meetings - 8, 0)),
    }


def score(members, variants, ties, is_formal, weights):
    """`members` ascend, and none is listed. A tie's `shorter` and `fuller` are items."""

    def dot(features):
        return sum(weights[name] * value for name, value in features.items())

    own = [variants[member] for member in members]
    certainty = [max((v["certainty"] for v in own if v["gender"] == g), default=0) for g in (1, 2)]
    if min(certainty) == STATED or len({v["suffix"] for v in own} - {0}) > 1:
        return -inf
    used = {pair: ties[pair] for pair in combinations(members, 2) if pair in ties}
    total, links = 0, {}
    for tie in used.values():
        ends = variants[tie["shorter"]], variants[tie["fuller"]]
        total += dot(context_features(*ends, tie))
        if tie["relation"]:
            links.setdefault(tie["shorter"], []).append(dot(link_features(*ends, tie, is_formal)))
    piece = pieces(members, lambda pair: pair in used and used[pair]["relation"])
    n_pieces, addresses = len(set(piece.values())), {v["address"] for v in own}
    n_given, n_surnames = (count_distinct(p, members, variants, used) for p in ("given", "surname"))
    ranks = {v["rank"] for v in own if not v["given"]} - {0}
    titles = {v["address"] for v in own if is_telling(v) and not v["given"]}
    has_full_name = any(v["given"] and v["surname"] for v in own)
    answers = answer_features(used, piece, variants, max(n_given, n_surnames) < 2)
    whole = {
        "pieces beyond one": n_pieces - 1,
        "a given name beside a surname": n_pieces - 1 == n_given == n_surnames == 1 > has_full_name,
        "given names beyond one": max(n_given - 1, 0),
        "surnames beyond one": max(n_surnames - 1, 0),
        "ranks beyond one": len(ranks) > 1,
        "a surname with two sorts of title": len(titles) > 1,
        "Mrs. and Miss": {Address.MISSUS, Address.MISS} <= addresses,
        "a guessed gender differs": min(certainty) == 1,
        "a likely gender differs": min(certainty) == 2,
    }
    return total + sum(map(max, links.values())) + dot(whole | answers)
