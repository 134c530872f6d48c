"""Twins of the census, the ties and the matching of listed names, in csrc/entities/."""

import re
from collections import Counter
from typing import NamedTuple

NEIGHBOURS, MAX_LOOK_BACK, SCENE = 6, 16, 200


class Use(NamedTuple):
    name: tuple[str, str, str]
    """A title, a given name and a surname, of which any may be empty."""
    head: int
    is_quoted: bool


def variants(uses):
    """Each name's count, in order of first use."""
    return Counter(use.name for use in uses)


def relation(one, other):
    """What the shorter of two names is to the fuller."""
    shorter, fuller = sorted((one[1:], other[1:]), key=all)
    if shorter == fuller:
        return "same words" if all(fuller) else "same given name" if fuller[0] else "same surname"
    if all(fuller) and shorter in ((fuller[0], ""), ("", fuller[1])):
        return "given name" if shorter[0] else "surname"
    return "none"


def meetings(uses):
    """By pair of names: how often one is used soon after the other, alike, and in narration."""
    counts = {"near": Counter(), "alike": Counter(), "narrated": Counter()}
    for place, later in enumerate(uses):
        nearest = {}
        for earlier in uses[:place][::-1][:MAX_LOOK_BACK]:
            if earlier.name == later.name or later.head - earlier.head > SCENE:
                break
            nearest.setdefault(earlier.name, earlier)
        for earlier in list(nearest.values())[:NEIGHBOURS]:
            pair = frozenset((earlier.name, later.name))
            counts["near"][pair] += 1
            counts["alike"][pair] += earlier.is_quoted == later.is_quoted
            counts["narrated"][pair] += not (earlier.is_quoted or later.is_quoted)
    return counts


def key(name):
    """Runs of letters, runs of digits and other symbols, whatever the case and the separators."""
    return tuple(re.findall(r"[^\W\d_]+|\d+|[^\w\s.]", name.lower()))


def listed_spans(tokens, names):
    """The leftmost and longest matches, as a name for each half-open span of tokens."""
    name_of, found, start = {key(name): name for name in names}, {}, 0
    while start < len(tokens):
        ends = range(min(start + max(map(len, name_of)), len(tokens)), start, -1)
        keys = {end: key(" ".join(tokens[start:end])) for end in ends}
        end = next((end for end in keys if keys[end] in name_of and key(tokens[end - 1])), None)
        if end:
            found[start, end] = name_of[keys[end]]
        start = end or start + 1
    return found
