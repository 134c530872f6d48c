"""Mining on one core, from text to table, against spaCy's small model merely parsing.

python -m benchmarks.mining [ARTICLES]
python -m benchmarks.mining cores

Both get the same first 400 articles. With ARTICLES, such as 63000, that many are mined first, for
the time of each stage and the peak memory. `cores` times two cores against one, on 6,000 articles.
"""

import resource
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import fmean

from threadpoolctl import threadpool_limits

import corefx
from benchmarks.harness import data_folder, race, record_rates, record_seconds
from benchmarks.pipeline_speed import NOT_PARSING
from corefx.mining.articles import read_articles

COMPARED_ARTICLES = 400
SCALING_ARTICLES = 6000


def mine(shards: list[Path], articles: int) -> tuple[int, float]:
    """Print what mining takes, and return the tokens and the seconds of CPU time."""
    miner, seconds = corefx.Miner(), Counter()
    current, since = "reading articles", time.process_time()

    def clock(stage, done, total, note=""):
        nonlocal current, since
        seconds[current] += time.process_time() - since
        current, since = stage, time.process_time()

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "wiki.assoc")
        table = miner.mine(shards, path, limit=articles, progress=clock)
        clock("", 0, 0)
        size = path.stat().st_size
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    rate = table.source.tokens / seconds.total()
    print(table.summary())
    print("  " + ", ".join(f"{stage} {taken:.1f} s" for stage, taken in seconds.items()))
    print(f"  {rate:,.0f} tokens/s, a table of {size / 1e6:,.0f} MB, peak memory {peak:.2f} GiB")
    return table.source.tokens, seconds.total()


def parse_with_spacy(shard: Path) -> float:
    import spacy

    texts = [article.text for article in islice(read_articles(shard), COMPARED_ARTICLES)]
    nlp = spacy.load("en_core_web_sm", exclude=NOT_PARSING)
    began = time.process_time()
    for _ in nlp.pipe(texts, batch_size=16):
        pass
    return time.process_time() - began


def cores(shards: list[Path]) -> None:
    def run(jobs: int, articles: int = SCALING_ARTICLES) -> None:
        with tempfile.TemporaryDirectory() as folder:
            corefx.Miner(jobs=jobs).mine(shards, Path(folder, "wiki.assoc"), limit=articles)

    # Imports and loading would count against whichever rival came first.
    run(1, COMPARED_ARTICLES)
    one, two = race({"one": partial(run, 1), "two": partial(run, 2)}, 3, fmean).values()
    record_seconds(f"Mining {SCALING_ARTICLES:,} articles on 2 cores", "1 core", two, one)


def against_spacy(shards: list[Path], sizes: list[int]) -> None:
    runs = {articles: mine(shards, articles) for articles in sizes}
    turns = [(mine(shards, COMPARED_ARTICLES), parse_with_spacy(shards[0])) for _ in range(3)]
    runs[COMPARED_ARTICLES], parsing = map(min, zip(*turns, strict=True))
    theirs = runs[COMPARED_ARTICLES][0] / parsing
    for articles, (tokens, taken) in runs.items():
        work = f"Mining {articles:,} articles, text to table"
        record_rates(work, "spaCy's small tagger and parser", "tokens", tokens / taken, theirs)


if __name__ == "__main__":
    wikipedia = sorted((data_folder() / "wikipedia").glob("articles-*.jsonl.xz"))
    with threadpool_limits(1):
        if sys.argv[1:] == ["cores"]:
            cores(wikipedia)
        else:
            against_spacy(wikipedia, list(map(int, sys.argv[1:])))
