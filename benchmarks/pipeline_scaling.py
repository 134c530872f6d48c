"""How the shipped pipeline scales with cores, with a document's length and with a batch's.

python -m benchmarks.pipeline_scaling [cores] [length] [batch]
"""

import itertools
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import fmean

import corefx
from benchmarks.harness import race, record, record_seconds
from benchmarks.texts import raw_texts

# Each copy adds three mentions of one entity.
REFRAIN = "Elizabeth Bennet smiled, and she took her coat."
WORDS_BETWEEN_REFRAINS = 105
BATCH = 100_000


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def in_new_process(function, *arguments):
    """Peak memory can be read only once in a process's life."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(function, *arguments).result()


def cores() -> None:
    pipeline, texts = corefx.load(), raw_texts("gum/train.conllu.gz")

    def run(jobs: int) -> list:
        return [result.get_clusters(False) for result in pipeline.pipe(texts, jobs=jobs)]

    seconds = race({"one": lambda: run(1), "two": lambda: run(2)}, rounds=20, summary=fmean)
    one, two = seconds.values()
    record_seconds("Resolving on 2 cores", "1 core", two, one)


def long_text(words: int) -> str:
    """GUM's paragraphs over and over, with one character who keeps coming back."""
    paragraphs = [part for text in raw_texts("gum/train.conllu.gz") for part in text.split("\n\n")]
    parts, written, refrains = [], 0, 0
    for paragraph in itertools.cycle(paragraphs):
        written += len(paragraph.split())
        due = written // WORDS_BETWEEN_REFRAINS - refrains
        parts += [paragraph, *[REFRAIN] * due]
        refrains += due
        if written >= words:
            return "\n\n".join(parts)
    raise AssertionError


def _resolve_long(text: str, rounds: int) -> tuple[int, int, float, float]:
    pipeline = corefx.load()
    pipeline.resolve(REFRAIN)
    before, seconds = peak_megabytes(), []
    for _ in range(rounds):
        result = None
        began = time.process_time()
        result = pipeline.resolve(text)
        seconds.append(time.process_time() - began)
    grown = peak_megabytes() - before
    return len(result.document), max(map(len, result.clusters)), fmean(seconds), grown


def length() -> None:
    texts = [long_text(words) for words in (78_000, 780_000)]
    turns = [[in_new_process(_resolve_long, text, 2) for text in texts] for _ in range(4)]
    runs = [
        (*tries[0][:2], fmean(run[2] for run in tries), fmean(run[3] for run in tries))
        for tries in zip(*turns, strict=True)
    ]
    for tokens, largest, seconds, megabytes in runs:
        print(
            f"{tokens:,} tokens, largest entity {largest:,}: {seconds:.2f} s, +{megabytes:.0f} MB"
        )
    (few, _, quick, small), (many, largest, slow, large) = runs
    work, rival = f"One document of {many:,} tokens, an entity of {largest:,}", f"{few:,} tokens"
    record(work, rival, f"{slow / quick:.1f}× the time", f"{slow:.2f} s", f"{quick:.2f} s")
    record(work, rival, f"{large / small:.1f}× the memory", f"{large:.0f} MB", f"{small:.0f} MB")


def _resolve_batch() -> list[tuple[int, float]]:
    # Every document has new words, which a cache without a bound would keep.
    texts = (f"Ada{n} lost her key{n}. She found it at {n} Mill Road." for n in range(BATCH))
    results = enumerate(corefx.load().pipe(texts), 1)
    return [(done, peak_megabytes()) for done, _ in results if done in (BATCH // 100, BATCH)]


def batch() -> None:
    began = time.perf_counter()
    shown = (f"{peak:.1f} MB after {done:,}" for done, peak in in_new_process(_resolve_batch))
    rate = BATCH / (time.perf_counter() - began)
    print(f"Peak memory: {', '.join(shown)} short documents ({rate:,.0f} a second)")


PARTS = {"cores": cores, "length": length, "batch": batch}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
