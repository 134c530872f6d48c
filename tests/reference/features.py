"""Slow, plain twins of the feature and ranking kernels, written on strings and sets."""

import math
from collections import Counter

import numpy as np

from corefx._core.document.lexicon import fold, string_hash
from corefx._core.features.comparisons import GAP_EDGES
from corefx._core.features.describe import COUNT_EDGES
from corefx._core.text.categories import Kind

CONTENT = {"NOUN", "PROPN", "NUM", "ADJ", "VERB", "X"}


def signed(value):
    return (value + 2**31) % 2**32 - 2**31


def hashed(*strings):
    return signed(sum(string_hash(fold(string)) for string in strings))


def bucket(count):
    return sum(count >= edge for edge in COUNT_EDGES)


def ancestors(document, token, reach):
    line = [token]
    while len(line) <= reach and document.parent[line[-1]] >= 0:
        line.append(int(document.parent[line[-1]]))
    return line


def path(document, first, second, reach):
    below = ancestors(document, second, reach)
    for up, token in enumerate(ancestors(document, first, reach)):
        if token in below:
            return up, below.index(token)
    return None


def describe(document, keys):
    """Some attributes of each mention: one or more from every step of the kernel."""
    words, tags, relations = map(document.strings, (document.form, document.upos, document.deprel))
    lemmas = [a or b for a, b in zip(document.strings(document.lemma), words, strict=True)]
    spans = list(zip(document.mentions.start.tolist(), document.mentions.end.tolist(), strict=True))
    rows = []
    for (start, end), head in zip(spans, document.syntactic_heads().tolist(), strict=True):
        children = [token for token in range(len(words)) if document.parent[token] == head]
        first_child = {relations[token]: token for token in reversed(children)}
        last_flat = max((token for token in children if relations[token] == "flat"), default=-1)
        core = last_flat if head < last_flat < end else head
        content = [token for token in range(start, end) if tags[token] in CONTENT]
        determiner, parent = first_child.get("det", -1), int(document.parent[head])
        rows.append(
            {
                "core": core,
                "core_lemma": hashed(lemmas[core]),
                "determiner": hashed(words[determiner]) if start <= determiner < end else 0,
                "is_coordinated": start <= first_child.get("conj", -1) < end,
                "is_pronoun": tags[head] in ("PRON", "DET"),
                "length": bucket(end - start),
                "sentence": int(document.sentence_of_tokens()[head]),
                "governor_lemma": hashed(lemmas[parent]) if parent >= 0 else 0,
                "apposed_at": parent + 1 if relations[head] == "appos" else 0,
                "previous_word": hashed(*words[max(start - 1, 0) : start]),
                "next_word": hashed(*words[end : end + 1]),
                "text": hashed(*(words[t] for t in range(start, end) if tags[t] != "PUNCT")),
                "content": hashed(*(lemmas[token] for token in content)),
                "modifiers": hashed(*(lemmas[token] for token in content if token < head)),
                "phrase": hashed(*(lemmas[token] for token in content if token <= core)),
                "is_nested": any(end <= other for _, other in spans[: len(rows)]),
            }
        )
    for index, row in enumerate(rows):
        same = [n for n, key in enumerate(keys) if key == keys[index] != 0]
        before, after = [n for n in same if n < index], [n for n in same if n > index]
        row.update(key_before=bucket(len(before)), key_after=bucket(len(after)))
        row.update(key_previous=max(before, default=-1) + 1)
    return rows


def attribute(mentions, index, name):
    """A column's value, a bag as a set, or a vector."""
    offset, width, shape = mentions.layout[name]
    value = mentions.rows[index, offset : offset + width]
    if shape == "column":
        return int(value[0] if width == 1 else value.view(np.int32)[0])
    if shape == "vector":
        return value.view(np.int8).astype(int)
    *words, _, size = value.view(np.uint32).tolist()
    return set(words[:size])


def compare(mentions, comparison, first, second):
    """The name of the outcome."""
    a = attribute(mentions, first, comparison.first)
    b = attribute(mentions, second, comparison.second or comparison.first)
    match comparison.operator:
        case "match":
            return "yes" if a == b != 0 else "no"
        case "agreement":
            return "unknown" if 0 in (a, b) else "agree" if a == b else "differ"
        case "gap":
            return comparison.outcomes[sum(b - a >= edge for edge in GAP_EDGES)]
        case "cross":
            return f"{a}, {b}"
        case "similarity":
            return str(min(max(math.floor(10 * (a @ b) / 127**2 + 0.5), 0), 10) / 10)
        case "overlap":
            return overlap(a, b)
        case "nesting":
            (start, end), (later_start, later_end) = (
                mentions.document.mentions.pieces(index)[0] for index in (first, second)
            )
            if later_start >= end:
                return {0: "adjacent", 1: "one token apart"}.get(later_start - end, "apart")
            inside = [["inside", "suffix"], ["prefix", "same"]][start == later_start]
            return "crossing" if later_end > end else inside[end == later_end]
    steps = path(mentions.document, a, b, 3)
    return "up {}, down {}".format(*steps) if steps else "far"


def overlap(a, b):
    if not a & b:
        return "none"
    if a <= b or b <= a:
        return "equal" if a == b else "first within second" if a < b else "second within first"
    return "most" if 2 * len(a & b) >= min(len(a), len(b)) else "some"


def candidates(mentions, windows, lookups, horizon):
    """For lookups of columns."""
    found = []
    for later in range(len(mentions)):
        chosen = set(range(later)[::-1][: windows[mentions["is_pronoun"][later]]])
        for earlier_name, later_name, limit in lookups:
            value = mentions[later_name][later]
            sharers = [n for n in range(later) if mentions[earlier_name][n] == value != 0]
            lasts = mentions["kind"][later] == Kind.NAME_KIND or mentions["participant"][later]
            nearest = sharers[max(len(sharers) - limit, 0) :]
            far = [n for n in nearest if later - n > horizon]
            chosen.update(nearest[len(far) :], far[-1:] if lasts else [])
        found.append(sorted(chosen))
    return found


def link_scores(ranker, mentions, first, second, codes):
    sparse, dense = ranker.encoder.kernel.read(mentions.rows)
    units = ranker.encoder.embeddings[sparse].sum(axis=1) + dense @ ranker.encoder.mixer
    units = np.maximum(units, 0).astype(float)
    bases = np.cumsum([0, *(len(comparison.outcomes) for comparison in ranker.comparisons)])[:-1]
    hidden = (ranker.outcomes[bases + codes] * (codes > 0)[:, :, None]).sum(axis=1)
    hidden = hidden + units[first] @ ranker.projections[0] + units[second] @ ranker.projections[1]
    return np.maximum(hidden, 0) @ ranker.outputs[0] - units[second] @ ranker.outputs[1]


def paper_measures(mentions, corpus, first, second):
    """Section 5.1's measures by name; those that a filter rules out are missing."""
    document = mentions.document
    a, b = ({name: int(mentions[name][n]) for name in PAPER_COLUMNS} for n in (first, second))
    words = [fold(word) for word in document.strings(document.form)]
    spans = [words[side["start"] : side["end"]] for side in (a, b)]
    texts = [" ".join(span) for span in spans]
    sentences, tokens = b["sentence"] - a["sentence"], max(b["start"] - a["end"], 0)
    steps = path(document, a["head"], b["head"], 8)
    overlapping = [
        n
        for n in range(second)
        if attribute(mentions, n, "words") & attribute(mentions, second, "words")
    ]
    found = {
        "sentence distance": max(sentences, 0) / (max(sentences, 0) + 5),
        "token distance": tokens / (tokens + 100),
        "mention distance": (second - first - 1) / (second - first + 24),
        "same sentence": sentences == 0,
        "next sentence": sentences == 1,
        "nested": b["end"] <= a["end"],
        "closest overlap": overlapping[-1:] == [first],
        "c-command": bool(a["is_pronoun"] and steps and steps[0] == 1),
    }
    for measure, name in ("same gender", "likely_gender"), ("same number", "number"):
        if a[name] and b[name]:
            found[measure] = a[name] == b[name]
    if not (a["is_pronoun"] or b["is_pronoun"]):
        found["same head"] = a["core_word"] == b["core_word"]
        found["same text"] = a["text"] == b["text"]
        found["acronym"] = any(x["acronym"] == y["initials"] != 0 for x, y in ((a, b), (b, a)))
        found["first is a substring"] = texts[0] in texts[1]
        found["second is a substring"] = texts[1] in texts[0]
        left, right = (tfidf(span, corpus) for span in spans)
        found["cosine"] = sum(weight * right.get(word, 0) for word, weight in left.items())
    if a["kind"] == b["kind"] == 2:
        found["names: same head"], found["names: same text"] = (
            found["same head"],
            found["same text"],
        )
    return found


PAPER_COLUMNS = (
    *("start", "end", "head", "sentence", "is_pronoun", "kind", "likely_gender", "number"),
    *("core_word", "text", "acronym", "initials"),
)


def tfidf(words, corpus):
    vocabularies = [set(map(fold, document.strings(document.form))) for document in corpus]
    seen = Counter(word for vocabulary in vocabularies for word in vocabulary)
    weights = {
        word: count * (1 + math.log((1 + len(corpus)) / (1 + seen[word] * (seen[word] > 1))))
        for word, count in Counter(words).items()
    }
    length = math.hypot(*weights.values())
    return {word: weight / length for word, weight in weights.items()}
