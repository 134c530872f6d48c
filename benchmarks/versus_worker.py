"""One side of `benchmarks.versus`: does the job that each line of input names, and answers it.

It runs against older checkouts too, so it uses only the public API.
"""

import json
import os
import select
import sys
import warnings
from pathlib import Path

import corefx


def main(file: str) -> None:
    texts, pipeline = json.loads(Path(file).read_text()), corefx.load()
    articles, corpus = texts["articles"], []

    def articles_until_told():
        while not select.select([sys.stdin], [], [], 0)[0]:
            yield from pipeline.pipe(articles)
        sys.stdin.readline()

    def read_corpus():
        corpus[:] = corefx.read(Path(os.environ["COREFX_DATA"], "gum/train.conllu.gz"))
        return ()

    def train():
        corefx.SampleRankResolver().fit(corpus)
        return ()

    # A few lines of the articles are in other languages.
    warnings.simplefilter("ignore", corefx.CorefxWarning)
    jobs = {
        "articles": lambda: pipeline.pipe(articles),
        "sentences": lambda: pipeline.pipe(texts["sentences"], on_error="skip"),
        "one resolve": lambda: map(pipeline.resolve, texts["short"]),
        "two threads": lambda: pipeline.pipe(articles, jobs=2),
        "articles until told": articles_until_told,
        "read corpus": read_corpus,
        "train": train,
    }
    for result in pipeline.pipe(articles[:20]):
        result.get_clusters()
    print(corefx.__file__, flush=True)
    while job := sys.stdin.readline().strip():
        for result in jobs[job]():
            result.get_clusters()
        print("done", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
