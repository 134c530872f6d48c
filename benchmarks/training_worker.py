"""One side of `benchmarks.training`. It runs against older checkouts too."""

import json
import resource
import sys
import time
import warnings
from itertools import product
from pathlib import Path

import numpy as np

import corefx
from corefx import SampleRankResolver

GRID = {
    "update": ("cw", "mira", "perceptron"),
    "signal": ("link", "accuracy", "bcub", "nmi"),
    "proposer": ("guided", "adaptive", "split-merge", "single-flip"),
    "seed": (0, 1),
}


def sweep(gum: Path, every: str) -> dict[str, float]:
    documents = list(corefx.read(gum / "train.conllu.gz"))[:: int(every)]
    options = (dict(zip(GRID, values, strict=True)) for values in product(*GRID.values()))
    resolvers = [SampleRankResolver(**each) for each in options]
    began = time.process_time()
    SampleRankResolver.fit_many(resolvers, documents)
    return {"seconds": time.process_time() - began, "documents": len(documents)}


def edited(document: corefx.Document, copy: int) -> corefx.Document:
    """Two words change places, so that no copy is exact and all must be learned."""
    form = document.form.copy()
    place = np.flatnonzero(form[1:] != form[:-1])[copy]
    form[[place, place + 1]] = form[[place + 1, place]]
    return document.replace(form=form)


def large(gum: Path, copies: str, kind: str) -> dict[str, float]:
    """Each copy is read anew and has names of its own. Memory is the whole process's peak."""
    documents = (
        (edited(each, copy) if kind == "edited" else each).replace(name=f"{each.name} {copy}")
        for copy in range(int(copies))
        for each in corefx.read(gum / "train.conllu.gz")
    )
    warnings.simplefilter("ignore", corefx.CorefxWarning)
    resolver = SampleRankResolver().fit(documents)
    seconds, peak = time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    dev = list(corefx.read(gum / "dev.conllu.gz"))
    conll = corefx.score(dev, [resolver.predict(each).apply_to(each) for each in dev]).conll
    gigabytes = peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
    return {"seconds": seconds, "gigabytes": gigabytes, "conll": conll}


if __name__ == "__main__":
    folder, job, *arguments = sys.argv[1:]
    found = {"sweep": sweep, "large": large}[job](Path(folder), *arguments)
    print(json.dumps(found | {"package": corefx.__file__}))
