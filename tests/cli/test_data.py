"""`corefx data`, against releases that the tests make and serve on loopback."""

import gzip
import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from corefx.formats import read
from tests.formats.helpers import SAMPLES, content

CAFE = SAMPLES["conllu"][: SAMPLES["conllu"].index(b"# newdoc id = call")]
SPLITS = (
    b"## dev\n\n * GUM_a_dev\n\n## test\n\n * GUM_a_test\n\n"
    b"## train\n\n * GUM_b_two\n * GUM_reddit_x\n * GUM_a_one\n"
)
NAMES = "GUM_a_dev", "GUM_a_test", "GUM_a_one", "GUM_b_two", "GUM_reddit_x"
GUM = {"splits.md": SPLITS, "LICENSE.txt": b"Terms"} | {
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
        status, body, sent = self.server.answer
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:sent])

    def log_message(self, *_):
        pass


@pytest.fixture
def fetch(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def run(corpus, body, status=200, sent=None):
            server.answer = status, body, sent
            address = f"http://127.0.0.1:{server.server_port}/release.tar.gz"
            return cli("data", corpus, "--cache", tmp_path / "cache", "--source", address)

        yield run
        server.shutdown()


def files_under(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


def test_splits_are_built_once(fetch, tmp_path):
    status, out, _ = fetch("ontogum", release(GUM, commit="72ce5ac1" + "0" * 32))
    folder = tmp_path / "cache" / "ontogum"
    assert status == 0 and "CC BY 4.0" in out and str(folder / "dev.conll.gz") in out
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
        ((release(GUM), 200, 400), "cut off"),
        ((release(GUM), 200, -4), "cut off"),
        ((b"", 404), "download failed"),
        ((b"<html>Please sign in</html>",), "not a whole tar"),
        ((release(GUM, commit="f" * 40),), "not 72ce5ac1"),
        ((release({"splits.md": SPLITS}),), "lacks dep/GUM_a_one.conllu"),
        ((release(GUM | {"dep/GUM_a_dev.conllu": CAFE[:300]}),), "GUM_a_dev.conllu, line"),
    ],
    ids=range(7),
)
def test_a_failure_leaves_nothing(fetch, tmp_path, answer, cause):
    status, _, err = fetch("gum", *answer)
    assert status == 1 and cause in err
    assert files_under(tmp_path) == ["cache"]


def test_an_archive_writes_only_the_corpus(fetch, tmp_path):
    strays = dict.fromkeys(["../../../up", str(tmp_path / "absolute"), "link/through"], b"x")
    assert fetch("gum", release(GUM | strays, links=[("link", tmp_path)])).status == 0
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


def test_ontogum_is_converted_as_in_the_data_folder(fetch, tmp_path, data):
    documents = list(read(data / "ontogum" / "dev.conllu.gz"))
    listing = "\n".join(["## train\n * GUM_a_one\n## dev", *(f" * {d.name}" for d in documents)])
    files = {f"coref/ontogum/conllu/{d.name}.conllu": d.source.data for d in documents}
    assert fetch("ontogum", release(GUM | files | {"splits.md": listing.encode()})).status == 0
    for name in ("dev.conllu.gz", "dev.conll.gz"):
        built, given = (folder / "ontogum" / name for folder in (tmp_path / "cache", data))
        assert content(read(built)) == content(read(given))


def test_ewt_keeps_its_train_and_dev_files_only(fetch, tmp_path):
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
