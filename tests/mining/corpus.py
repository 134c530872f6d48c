"""Made-up biographies to mine."""

import json
import random

_PEOPLE = [("Mary", "She", "her"), ("Anna", "She", "her"), ("John", "He", "his")]
_TRADES = ["painter", "senator", "doctor"]
_TOWNS = ["Paris", "Boston", "Lima", "Oslo"]


def biography(seed):
    choose = random.Random(seed).choice
    (name, subject, possessive), trade, town = map(choose, (_PEOPLE, _TRADES, _TOWNS))
    sentences = [
        f"{subject} moved to {town} in {1900 + seed}.",
        f"The {trade} sold {possessive} house.",
        "The bridge is old, and it is closed.",
        "The students said that they liked the city.",
        "The children taught themselves Latin.",
    ]
    rest = [choose(sentences) for _ in range(2 + seed % 13)]
    return " ".join([f"{name} Smith lived in {town}.", sentences[0], *rest])


def write_corpus(path, seeds):
    path.write_text("".join(json.dumps({"text": biography(seed)}) + "\n" for seed in seeds))
    return path
