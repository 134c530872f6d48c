"""How much of the effort max's gain stays if only the most doubtful windows are encoded.

python -m benchmarks.doubtful_windows

GUM dev from tokens. A window's doubt is the sum of 1 - confidence over its fast mentions, for each
subword. The other windows keep the fast model's mentions and scores, and give no vectors.
"""

from unittest.mock import patch

import numpy as np

import corefx
from benchmarks.encoder_cache import cache_windows
from benchmarks.end_to_end import print_row, score
from benchmarks.harness import data_folder
from benchmarks.texts import tokens_alone
from corefx._core.base.arena import Arena
from corefx.base.arrays import as_ints
from corefx.encoder import reader
from corefx.encoder.ranking import EncodedLinks, Ranked
from corefx.encoder.windows import windows

SHARES = (0.1, 0.25, 0.5, 0.75)
DETECT, RANK = reader.Reader.detect, EncodedLinks._rank


def covered(tokens, stretches):
    return np.array([any(s.start <= token < s.end for s in stretches) for token in tokens], bool)


def detect(self, document, front_end):
    passages, found = DETECT(self, document, front_end)
    fast = np.stack([document.mentions.start, document.mentions.end])
    spans = np.hstack([found, fast[:, ~covered(fast[0], list(passages))]])
    return passages, as_ints(spans[:, np.lexsort([-spans[1], spans[0]])])


def rank(self, mentions, passages):
    links = self.ranker.rank(mentions, self.reaches["high"], self.min_probability, Arena())
    later = np.arange(len(mentions)).repeat(np.diff(links.starts))
    is_fast = ~covered(mentions["head"], list(passages))
    members = np.stack([links.first, later])[:, is_fast[later]]
    scores = links.scores[is_fast[later]] - self.threshold + self.reader.heads.link_threshold
    if not is_fast.all():
        with_fast_types = mentions.rows[is_fast]
        ranked = RANK(self, mentions, passages)
        mentions.rows[is_fast] = with_fast_types
        members, scores = np.hstack([members, ranked.members]), np.append(scores, ranked.scores)
    order = np.lexsort(members)
    return Ranked(members[:, order], scores[order])


def main() -> None:
    cache_windows()
    key = list(corefx.read(data_folder() / "gum/dev.conllu.gz"))
    documents, fast, best = list(map(tokens_alone, key)), corefx.load(), corefx.load(effort="max")
    tokenize = best.resolver._links.reader.transformer.tokenize
    doubts = {
        window.ids.tobytes(): sum(
            1 - each.confidence
            for each in result.mentions
            if window.start <= each.start_token < window.end
        )
        / len(window.ids)
        for result in fast.pipe(documents)
        for window in windows(result.document, tokenize)
    }

    def conll(ranking, share):
        chosen = set(ranking[: round(share * len(ranking))])

        def some(*arguments):
            return (window for window in windows(*arguments) if window.ids.tobytes() in chosen)

        with (
            patch.object(reader, "windows", some),
            patch.object(reader.Reader, "detect", detect),
            patch.object(EncodedLinks, "_rank", rank),
        ):
            return score(best, key, documents).conll

    by_doubt, listed = sorted(doubts, key=doubts.get, reverse=True), list(doubts)
    at_random = [listed[n] for n in np.random.default_rng(0).permutation(len(listed))]
    print_row("Share of the windows; CoNLL F1", ["by doubt", "at random"])
    print_row("  0", [score(fast, key, documents).conll] * 2)
    for share in SHARES:
        print_row(f"  {share}", [conll(ranking, share) for ranking in (by_doubt, at_random)])


if __name__ == "__main__":
    main()
