"""The effort max beside the default one.

python -m benchmarks.max_effort [gum] [gap] [rewriting] [speed] [litbank] [russian] [spanish]

With COREFX_ENCODER_CACHE set, all but `speed` encode each window only once.
"""

import sys
from functools import partial
from statistics import mean

import corefx
from benchmarks.encoder_cache import cache_windows
from benchmarks.end_to_end import GENDERS, gap_f1, gap_rows, print_row, score
from benchmarks.harness import cpu_timed, data_folder
from benchmarks.rewriting import resolved, tally
from benchmarks.texts import raw_texts, tokens_alone
from corefx.encoder.transformer import Transformer
from corefx.pipeline.pipeline import Pipeline
from corefx.results.thresholds import DEFAULT_THRESHOLD

EFFORTS = ("high", "max")


def english() -> list[Pipeline]:
    return [corefx.load(effort=effort) for effort in EFFORTS]


def trained(corpus, **options) -> list[Pipeline]:
    """One model at both efforts."""
    pipeline = corefx.train(corpus, effort="max", **options)
    return [Pipeline._of(pipeline.resolver._fast, pipeline._front_end), pipeline]


def gum() -> None:
    key, pipelines = list(corefx.read(data_folder() / "gum/dev.conllu.gz")), english()
    print_row("GUM dev, CoNLL F1, no singletons", EFFORTS)
    print_row(
        "  given mentions, gold syntax", [score(p, key, key, "given").conll for p in pipelines]
    )
    found = [[each.document for each in p.pipe(map(tokens_alone, key))] for p in pipelines]
    for match in ("exact", "head"):
        scores = [corefx.score(key, response, match=match).conll for response in found]
        print_row(f"  gold tokens, {match} match", scores)


def gap() -> None:
    rows, pipelines = gap_rows(), english()
    print_row("GAP validation, F1 from raw text", EFFORTS)
    print_row("  overall", [gap_f1(pipeline, rows) for pipeline in pipelines])
    for gender, pronouns in GENDERS.items():
        some = [row for row in rows if row["Pronoun"].lower() in pronouns]
        print_row(f"  {gender}", [gap_f1(pipeline, some) for pipeline in pipelines])


def rewriting() -> None:
    """Each effort at its own default threshold."""
    print_row("GUM dev, pronouns", ("rewritten", "right"))
    for effort, pipeline in zip(EFFORTS, english(), strict=True):
        counted = tally(resolved(pipeline, "gum/dev.conllu.gz"))
        print_row(
            f"  {effort}", counted.at(pipeline.resolver._rewrite_threshold or DEFAULT_THRESHOLD)
        )


def speed() -> None:
    """The encoder's own calls are timed within the same run."""
    pipeline, texts = corefx.load(effort="max"), raw_texts()[::8]
    pipeline.resolve("Ada lost her keys.")
    run, seconds = Transformer.run, []

    def timed(self, ids):
        states, taken = cpu_timed(lambda: run(self, ids))
        seconds.append(taken)
        return states

    Transformer.run = timed
    results, whole = cpu_timed(lambda: list(pipeline.pipe(texts)))
    Transformer.run = run
    n_tokens, bare = sum(len(result.document) for result in results), sum(seconds)
    print(f"{n_tokens / whole:.0f} tokens a second, and the bare encoder {n_tokens / bare:.0f}")
    print(f"share of the bare encoder's speed: {bare / whole:.2f}")


def litbank() -> None:
    pipelines = trained(data_folder() / "litbank/train.conll.gz")
    key = list(corefx.read(data_folder() / "litbank/dev.conll.gz"))
    print_row("LitBank dev, CoNLL F1, with singletons", EFFORTS)
    for mentions in ("given", "detect"):
        scores = [score(p, key, key, mentions, singletons="keep").conll for p in pipelines]
        print_row(f"  --mentions {mentions}", scores)


def cross_validate(name: str) -> None:
    """Over two folds of a CorefUD development file's documents, with gold syntax."""
    documents = list(corefx.read(data_folder() / "corefud" / name / "dev.conllu.gz"))
    halves = documents[::2], documents[1::2]
    folds = [(trained(train), key) for train, key in (halves, halves[::-1])]
    print_row(f"{name}, CoNLL F1, no singletons", EFFORTS)
    for mentions in ("given", "detect"):
        scores = [[score(p, key, key, mentions).conll for p in both] for both, key in folds]
        print_row(f"  --mentions {mentions}", map(mean, zip(*scores, strict=True)))


MEASURES = {
    "gum": gum,
    "gap": gap,
    "rewriting": rewriting,
    "litbank": litbank,
    "russian": partial(cross_validate, "ru_rucor"),
    "spanish": partial(cross_validate, "es_ancora"),
}

if __name__ == "__main__":
    chosen = sys.argv[1:] or ["speed", "gum", "gap"]
    if "speed" in chosen:
        speed()
    cache_windows()
    for name, measure in MEASURES.items():
        if name in chosen:
            measure()
