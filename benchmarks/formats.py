"""Reading GUM dev against udapi, and scoring it against scorch: python -m benchmarks.formats"""

import gzip
import math
import tempfile
from pathlib import Path

import udapi
from scorch import scores as scorch

import corefx
from benchmarks.harness import data_folder, race, record_seconds
from corefx.document.document import Document

Clusters = list[set[tuple[int, int]]]


def reading() -> dict[str, float]:
    """Seconds to read the plain file, with its entities."""

    def with_corefx() -> int:
        return sum(len(document.mentions) for document in corefx.read(path))

    def with_udapi() -> int:
        return len(udapi.Document(str(path)).coref_mentions)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "dev.conllu")
        path.write_bytes(gzip.decompress((data_folder() / "gum/dev.conllu.gz").read_bytes()))
        assert with_corefx() == with_udapi()
        return race({"corefx": with_corefx, "udapi": with_udapi}, rounds=5)


def clusters_of(document: Document) -> Clusters:
    mentions = document.mentions
    return [{mentions.pieces(row)[0] for row in cluster} for cluster in mentions.clusters()]


def scoring(singletons: str) -> dict[str, float]:
    """Seconds for MUC, B-cubed and CEAF-e of the head-match baseline, from sets of spans."""
    documents, resolver = (
        list(corefx.read(data_folder() / "gum/dev.conllu.gz")),
        corefx.HeadMatchResolver(),
    )
    answers = [resolver.predict(document).apply_to(document) for document in documents]
    smallest = 2 if singletons == "drop" else 1
    key, response = (
        {d.name: [entity for entity in clusters_of(d) if len(entity) >= smallest] for d in side}
        for side in (documents, answers)
    )

    def with_corefx() -> float:
        return corefx.score(key, response, singletons="keep").conll

    def with_scorch() -> list[float]:
        return [scorch.conll2012(key[name], response[name]) for name in key]

    ours = corefx.score(key, response, singletons="keep").by_document().values()
    assert all(map(math.isclose, (scores.conll for scores in ours), with_scorch()))
    return race({"corefx": with_corefx, "scorch": with_scorch}, rounds=5)


def main() -> None:
    races = {
        "Reading CoNLL-U with entities": reading(),
        "MUC, B-cubed, CEAF-e with singletons": scoring("keep"),
        "MUC, B-cubed, CEAF-e without singletons": scoring("drop"),
    }
    for task, seconds in races.items():
        (_, ours), (peer, theirs) = seconds.items()
        record_seconds(task, peer, ours, theirs)


if __name__ == "__main__":
    main()
