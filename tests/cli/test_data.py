"""`corefx data`, against releases that the tests make and serve on loopback."""

import gzip
import io
import tarfile
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from corefx.formats import datasets, read
from corefx.formats.datasets import SPLITS, content_hash
from tests.formats.helpers import SAMPLES, content

CAFE = SAMPLES["conllu"][: SAMPLES["conllu"].index(b"# newdoc id = call")]
CORPORA = dict(datasets.CORPORA)
LISTING = (
    b"## dev\n\n * GUM_a_dev\n\n## test\n\n * GUM_a_test\n\n"
    b"## train\n\n * GUM_b_two\n * GUM_reddit_x\n * GUM_a_one\n"
)
NAMES = "GUM_a_dev", "GUM_a_test", "GUM_a_one", "GUM_b_two", "GUM_reddit_x"
GUM = {"splits.md": LISTING, "LICENSE.txt": b"Terms"} | {
    f"{folder}/{name}.conllu": CAFE.replace(b"cafe", name.encode())
    for folder in ("dep", "coref/ontogum/conllu")
    for name in NAMES
}


def release(files, links=(), commit=None):
    stream, headers = io.BytesIO(), {"comment": commit} if commit else {}
    with tarfile.open(fileobj=stream, mode="w", pax_headers=headers) as archive:
        for name, target in links:
            member = tarfile.TarInfo(f"top/{name}")
            member.type, member.linkname = tarfile.SYMTYPE, str(target)
            archive.addfile(member)
        for name, data in files.items():
            member = tarfile.TarInfo(name if name.startswith("/") else f"top/{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return gzip.compress(stream.getvalue(), compresslevel=1)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        status, body, sent = self.server.answers[0]
        if self.server.answers[1:]:
            del self.server.answers[0]
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:sent])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda _: None))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(cli, server, tmp_path, monkeypatch):
    for name in "gum", "ontogum":
        pin(monkeypatch, name, ["GUM_a_one", "GUM_b_two"], ["GUM_a_dev"])

    def run(corpus, body, status=200, sent=None, before=()):
        server.answers = [*before, (status, body, sent)]
        address = f"http://127.0.0.1:{server.server_port}/release.tar.gz"
        return cli("data", corpus, "--cache", tmp_path / "cache", "--source", address)

    return run


def pin(monkeypatch, corpus, *splits):
    """Expect these made-up documents in place of the real ones."""
    texts = (b"".join(CAFE.replace(b"cafe", name.encode()) for name in names) for names in splits)
    pinned = replace(CORPORA[corpus], hashes=tuple(map(content_hash, texts)))
    monkeypatch.setitem(datasets.CORPORA, corpus, pinned)


def files_under(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


def test_splits_are_built_once(fetch, tmp_path):
    status, out, _ = fetch("ontogum", release(GUM, commit=CORPORA["gum"].commit))
    folder = tmp_path / "cache" / "ontogum"
    assert status == 0 and "Zhu et al. (2021)" in out and str(folder / "dev.conll.gz") in out
    for suffix in ("conllu", "conll"):
        assert [d.name for d in read(folder / f"train.{suffix}.gz")] == ["GUM_a_one", "GUM_b_two"]
        assert [d.name for d in read(folder / f"dev.{suffix}.gz")] == ["GUM_a_dev"]
    assert (folder / "LICENSE.txt").read_bytes() == b"Terms"
    assert fetch("ontogum", b"", status=500) == (0, out, "")
    (folder / "dev.conll.gz").unlink()
    assert fetch("ontogum", release(GUM)).status == 0 and (folder / "dev.conll.gz").exists()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((release(GUM), 200, 400), "download failed"),
        ((release(GUM)[:400],), "release.tar.gz: the compressed file is cut off"),
        ((b"", 404), "download failed"),
        ((b"<html>Please sign in</html>",), "not a whole tar"),
        ((release(GUM, commit="f" * 40),), "not 72ce5ac1"),
        ((release({"splits.md": LISTING}),), "lacks dep/GUM_a_one.conllu"),
        ((release(GUM | {"dep/GUM_a_dev.conllu": CAFE[:300]}),), "dev split is not the release's"),
    ],
    ids=range(7),
)
def test_a_failure_leaves_nothing(fetch, tmp_path, answer, cause):
    status, _, err = fetch("gum", *answer)
    assert status == 1 and cause in err
    assert files_under(tmp_path) == ["cache"]


def test_one_download_gives_both_of_gums_corpora(fetch, server):
    assert fetch("gum", release(GUM)).status == fetch("ontogum", b"", status=404).status == 0
    assert server.requests == 1


def test_a_busy_server_or_a_broken_connection_is_tried_again(fetch, server):
    faults = [(429, b"", None), (503, b"", None), (200, release(GUM), 400)]
    assert fetch("gum", release(GUM), before=faults)[::2] == (0, "")
    assert server.requests == 4


def test_an_oversized_download_is_given_up(fetch, server, monkeypatch):
    monkeypatch.setattr(datasets, "_MAX_DOWNLOAD", 100)
    assert "is larger than" in fetch("gum", release(GUM)).err and server.requests == 1


def test_a_local_copy_needs_no_server(fetch, cli, tmp_path):
    (copy := tmp_path / "gum.tar.gz").write_bytes(release(GUM))
    assert cli("data", "gum", "--cache", tmp_path, "--source", copy).status == 0
    assert len(list(read(tmp_path / "gum" / "train.conllu.gz"))) == 2


@pytest.mark.parametrize("name", CORPORA)
def test_the_hashes_are_those_of_the_data_folder(data, name):
    paths = (data / name / f"{split}{CORPORA[name].suffixes[0]}.gz" for split in SPLITS)
    hashes = tuple(content_hash(gzip.decompress(path.read_bytes())) for path in paths)
    assert hashes == CORPORA[name].hashes


def test_an_archive_writes_only_the_corpus(fetch, tmp_path):
    strays = dict.fromkeys(["../../../up", str(tmp_path / "absolute"), "link/through"], b"x")
    only_gum = {name: data for name, data in GUM.items() if "ontogum" not in name}
    assert fetch("gum", release(only_gum | strays, links=[("link", tmp_path)])).status == 0
    made = ["LICENSE.txt", "dev.conllu.gz", "train.conllu.gz"]
    assert files_under(tmp_path) == ["cache", "cache/gum", *(f"cache/gum/{name}" for name in made)]


def test_litbank_is_split_as_in_the_data_folder(fetch, tmp_path, data):
    paths = [data / "litbank" / f"{split}.conll.gz" for split in ("train", "dev")]
    documents = sorted((d for path in paths for d in read(path)), key=lambda d: d.name)
    files = {f"coref/conll/{document.name}.conll": document.source.data for document in documents}
    assert fetch("litbank", release(files)).status == 0
    for path in paths:
        built = tmp_path / "cache" / "litbank" / path.name
        assert gzip.decompress(built.read_bytes()) == gzip.decompress(path.read_bytes())


def test_ontogum_is_converted_as_in_the_data_folder(fetch, tmp_path, data, monkeypatch):
    hashes = content_hash(GUM["dep/GUM_a_one.conllu"]), CORPORA["ontogum"].hashes[1]
    monkeypatch.setitem(datasets.CORPORA, "ontogum", replace(CORPORA["ontogum"], hashes=hashes))
    documents = list(read(data / "ontogum" / "dev.conllu.gz"))
    listing = "\n".join(["## train\n * GUM_a_one\n## dev", *(f" * {d.name}" for d in documents)])
    files = {f"coref/ontogum/conllu/{d.name}.conllu": d.source.data for d in documents}
    assert fetch("ontogum", release(GUM | files | {"splits.md": listing.encode()})).status == 0
    for name in ("dev.conllu.gz", "dev.conll.gz"):
        built, given = (folder / "ontogum" / name for folder in (tmp_path / "cache", data))
        assert content(read(built)) == content(read(given))


def test_ewt_keeps_its_train_and_dev_files_only(fetch, tmp_path, monkeypatch):
    pin(monkeypatch, "ewt", ["train"], ["dev"])
    files = {
        f"en_ewt-ud-{split}.conllu": CAFE.replace(b"cafe", split.encode())
        for split in ("train", "dev", "test")
    }
    status, out, _ = fetch("ewt", release(files, commit="15d613d8" + "0" * 32))
    folder = tmp_path / "cache" / "ewt"
    assert status == 0 and "CC BY-SA 4.0" in out
    assert files_under(folder) == ["LICENSE.txt", "dev.conllu.gz", "train.conllu.gz"]
    built = gzip.decompress((folder / "train.conllu.gz").read_bytes())
    assert built == files["en_ewt-ud-train.conllu"]
