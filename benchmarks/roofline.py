"""How far the two slowest stages are from what the core can do: python -m benchmarks.roofline

Both are sums of looked-up weights, so the measure is the bytes that they move. The limit is a bare
C loop that makes as many look-ups, at random, in a table of the same size. The text is GUM dev.
"""

import ctypes
from functools import partial

import numpy as np

import corefx
from benchmarks.harness import compile_c, race
from benchmarks.texts import raw_texts
from corefx._core.base.arena import Arena
from corefx._core.ranking.layers import WIDTH, aligned_zeros
from corefx._core.text.annotator import tag_batch
from corefx._core.text.parser import Beam
from corefx.document.batch import borrowed_batch
from corefx.features.templates import compare
from corefx.text.syntax import BEAM_WIDTH
from corefx.text.tokenizer import tokenize_batch

ROUNDS = 30
CACHE_LINE = 64
SHORT_ROW, FLOAT_ROW = 2 * WIDTH, 4 * WIDTH
SPARSE_OPERATORS = ("match", "agreement", "overlap")


def report(stage: str, run, loop, table: np.ndarray, count: int, size: int, tokens: int) -> None:
    """`count` look-ups of `size` bytes each."""
    places = np.random.default_rng(0).integers(len(table) - 4, size=count, dtype=np.uint32)
    bare = partial(loop, table.ctypes, places.ctypes, ctypes.c_long(count))
    ours, limit = race({"ours": run, "limit": bare}, ROUNDS).values()
    moved = count * size
    print(
        f"{stage}: {1e6 * ours / tokens:.2f} µs and {moved / tokens / 1e3:.1f} kB a token, "
        f"{moved / ours / 1e9:.0f} GB/s; the bare loop {moved / limit / 1e9:.0f} GB/s; "
        f"{limit / ours:.0%} of the limit"
    )


def ranker(pipeline: corefx.Pipeline, library: ctypes.CDLL) -> None:
    fitted = pipeline.resolver._fitted
    network, reach = fitted.pairs.ranker, fitted.pairs.reaches["high"]
    asked = [*network.comparisons, *(rule.comparison for rule in network.rules)]
    is_dense = np.array([each.operator not in SPARSE_OPERATORS for each in asked])
    documents = [result.document for result in pipeline.pipe(raw_texts())]
    corpus, moved = [fitted.describe(document, ()) for document in documents], 0
    for mentions in corpus:
        pairs = reach.candidates(mentions)
        codes = compare(mentions, asked, pairs.first, pairs.second)
        moved += SHORT_ROW * np.count_nonzero(codes | is_dense[:, None])
        rows, dense = network.encoder.kernel.read(mentions.rows)
        live = np.count_nonzero(network.encoder.encode(rows, dense))
        # A pair also reads its mentions' parts and the output weights; a live unit, two rows.
        moved += FLOAT_ROW * (3 * len(pairs.first) + rows.size + np.count_nonzero(dense) + 2 * live)

    def run(scratch: Arena = Arena()) -> None:  # noqa: B008
        for mentions in corpus:
            network.rank(mentions, reach, fitted.pairs.min_probability, scratch)

    table = aligned_zeros(len(network.outcomes), WIDTH, dtype=np.int16)
    table[:] = 1
    count, tokens = int(moved // SHORT_ROW), sum(map(len, documents))
    report("Ranking links", run, library.add_rows, table, count, SHORT_ROW, tokens)


def parser(pipeline: corefx.Pipeline, library: ctypes.CDLL) -> None:
    syntax = pipeline._front_end.syntax
    with borrowed_batch() as batch:
        for text in raw_texts():
            batch.add_text(text)
        tokenize_batch(batch)
        tokens = syntax.vocabulary.read(batch)
        sentences = tag_batch(syntax._kernels[0], tokens)
        beam = Beam(syntax.parser.kernel, tokens, BEAM_WIDTH, syntax.beam_gap)
        beam.parse(sentences)
        # Each feature's three weights cost a whole cache line.
        count, run = beam.n_scored * syntax.parser.kernel.n_features, partial(beam.parse, sentences)
        table = syntax.parser.weights
        report("Parsing", run, library.fetch_weights, table, count, CACHE_LINE, tokens.size)


if __name__ == "__main__":
    english, loops = corefx.load(), compile_c("roofline.c", "-O3", "-march=native")
    ranker(english, loops)
    parser(english, loops)
